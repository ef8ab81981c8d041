import { Failure, failedWith } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import { fieldsIn } from "../odoo/conditions.ts";
import type { Row } from "../odoo/session.ts";
import type { ViewField } from "../odoo/views.ts";
import { anyHolds, asFormValues } from "./buttons.ts";
import { companionFields } from "./companions.ts";
import type { Model } from "./model.ts";
import { readFields } from "./read-fields.ts";

/** What the records are like before a change, as far as that decides what the change means. */
export type Placed = { rows: Row[]; lockedOn: (row: Row) => string[] };

/** From Odoo 17 only the form knows that a confirmed order's customer, say, can no longer be changed. */
export async function readPlaced(model: Model, ids: number[], names: string[]): Promise<Placed> {
  const wanted = names.map((name) => model.find(name)?.name);
  const occurrences = (await formFields(model)).filter(({ name, hidden }) => !hidden && wanted.includes(name));
  const conditional = occurrences.filter(({ readonly }) => readonly.some((condition) => condition !== true));
  const inConditions =
    conditional.length > 0
      ? occurrences.flatMap(({ invisible, readonly }) => [...invisible, ...readonly]).flatMap(fieldsIn)
      : [];
  const needed = ["state", "company_id", ...inConditions].map((name) => model.find(name));
  const rows = await readFields(model, ids, [...needed, ...companionFields(model)]);
  const lockedOn = (row: Row) => {
    const record = { ...asFormValues(row), context: {} };
    const shown = occurrences.filter(({ invisible }) => !anyHolds(invisible, record));
    const isLocked = (name: string) => shown.every((field) => field.name !== name || anyHolds(field.readonly, record));
    return [...new Set(conditional.filter((field) => shown.includes(field)).map(({ name }) => name))].filter(isLocked);
  };
  return { rows, lockedOn };
}

export function requireUnlocked(model: Model, { rows, lockedOn }: Placed): void {
  for (const row of rows) {
    const locked = lockedOn(row);
    if (locked.length === 0) continue;
    const message = `Odoo's form does not let ${locked.join(", ")} be changed on ${model.name} ${row.id}${row.state ? `, which is in state ${row.state}` : ""}.`;
    throw new Failure(
      "invalid",
      message,
      row.state ? "Reset it to draft or unlock it first." : "Change it where it comes from, such as the parent record.",
    );
  }
}

/** Odoo changes or deletes any line that a command names, whichever record it belongs to. */
export async function requireOwnLines(model: Model, ids: number[], values: JsonObject): Promise<void> {
  for (const [name, commands] of Object.entries(values)) {
    const field = model.find(name);
    const named =
      field?.type === "one2many"
        ? (commands as [number, number, JsonObject][]).filter(([code]) => code >= 1 && code <= 3)
        : [];
    if (!field || named.length === 0) continue;
    const [row] = ids.length === 1 ? await readFields(model, ids, [field]) : [];
    const own = new Set((row?.[name] ?? []) as number[]);
    const foreign = named.map(([, id]) => id).filter((id) => !own.has(id));
    if (foreign.length > 0) {
      const message = `${foreign.join(", ")} is not among the ${name} of ${ids.length === 1 ? `${model.name} ${ids[0]}` : "every one of these records"}.`;
      throw new Failure(
        "invalid",
        message,
        "Change the lines of one existing record at a time, by the ids that odoo_read shows.",
      );
    }
    for (const [code, id, below] of named)
      if (code === 1) await requireOwnLines(await model.related(field), [id], below);
  }
}

async function formFields(model: Model): Promise<ViewField[]> {
  try {
    return (await model.views()).form.fields;
  } catch (error) {
    // A model whose form this user cannot load is still writable.
    if (failedWith(error, "access", "odoo")) return [];
    throw error;
  }
}
