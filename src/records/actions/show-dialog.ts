import { Failure } from "../../failure.ts";
import type { JsonObject } from "../../json.ts";
import { type Field, isToMany } from "../../odoo/schema.ts";
import type { Named, Row } from "../../odoo/session.ts";
import { tierOf } from "../../policy/tiers.ts";
import type { Line } from "../forms/lines.ts";
import { Lookups } from "../lookups.ts";
import type { Model } from "../model.ts";
import type { ShownValue } from "../plan.ts";
import { present } from "../present.ts";
import { describeRecipients } from "../recipients.ts";
import type { Dialog } from "./wizard.ts";

const MAX_CHOICES = 20;
/** A person must be able to read all of a message before approving it. */
const WHOLE_TEXT = 100_000;

/** The wizard's visible values, with records by name. */
export async function showDialog(dialog: Dialog, maxText = WHOLE_TEXT): Promise<ShownValue[]> {
  const lookups = new Lookups();
  const { model, values, slots } = dialog.form;
  for (;;) {
    const shown: ShownValue[] = [];
    for (const { field, lines = [] } of dialog.visible) {
      const columns = slots
        .find((slot) => slot.field === field)
        ?.lines?.filter((slot) => lines.some(({ name, hidden }) => name === slot.field.name && !hidden));
      const value = await show(model, field, values[field.name], {
        lookups,
        maxText,
        columns: columns?.map((slot) => slot.field),
      });
      shown.push({ field: model.nameOf(field), label: field.label, new: value });
    }
    if (!(await lookups.run())) return shown;
  }
}

/** For a wizard that sends: who will get it. Odoo reports success even when nobody can. */
export async function recipientsOf(dialog: Dialog): Promise<ShownValue[]> {
  const { model, values } = dialog.form;
  const field = model.find("partner_ids") ?? model.find("mail_partner_ids");
  const lines =
    field && tierOf(model.odooName) === "outbound" && !/^sms\./.test(model.name)
      ? (values[field.name] as Line[] | undefined)
      : undefined;
  if (!field || !lines?.length) return [];
  const recipients = await describeRecipients(
    await model.related(field),
    lines.flatMap(({ id }) => id ?? []),
  );
  return [{ field: "to", label: "Sent to", new: [...recipients, "and the record's followers"].join("\n") }];
}

/** What a caller needs to answer the wizard. */
export async function describeDialog(dialog: Dialog): Promise<JsonObject> {
  const shown = await showDialog(dialog, 1000);
  const entries = dialog.visible.map(({ field, required }, index) => {
    const choices = field.choices?.slice(0, MAX_CHOICES);
    const isEditable = dialog.isEditable(field) || undefined;
    const kind = isEditable && {
      type: field.relation ?? field.type,
      required: required || undefined,
      choices: choices && Object.fromEntries(choices),
    };
    return [shown[index]?.field, { label: field.label, ...kind, value: shown[index]?.new ?? undefined }] as const;
  });
  const names = entries.map(([name]) => name);
  const mayAppear = dialog.layout.fields
    .filter(({ name, hidden }) => !hidden && !names.includes(name) && dialog.form.model.find(name)?.readonly === false)
    .map(({ name }) => name);
  return {
    fields: Object.fromEntries(entries.filter(([, entry]) => entry.type || entry.value)),
    fields_for_other_choices: mayAppear.length > 0 ? [...new Set(mayAppear)] : undefined,
  };
}

type Showing = { lookups: Lookups; maxText: number; columns?: Field[] };

async function show(model: Model, field: Field, value: unknown, showing: Showing): Promise<unknown> {
  if (!field.relation || !value) return present(model.odoo, field, value, showing.maxText);
  const related = model.odoo.mayRead(field.relation) ? await model.related(field) : undefined;
  if (related?.name === "ir.attachment" && isToMany(field)) {
    // By name alone, as Odoo makes a wizard's attachments anew each time it is opened.
    const ids = (value as Line[]).flatMap(({ id }) => id ?? []);
    const files = ids.length > 0 ? await related.read<Row[]>("read", { ids, args: [["name"]] }) : [];
    return files.length > 0 ? files.map(({ name }) => name).sort() : null;
  }
  const nameOf = (id: number): Named | number => {
    try {
      return (related && showing.lookups.get(related, id)) ?? id;
    } catch (error) {
      if (error instanceof Failure) return id;
      throw error;
    }
  };
  if (!isToMany(field)) return nameOf(value as number);
  const items = [];
  for (const line of value as Line[]) {
    const cells: JsonObject = {};
    for (const column of related ? (showing.columns ?? []) : []) {
      if (column.name in line.values)
        cells[column.name] = await show(related as Model, column, line.values[column.name], {
          ...showing,
          columns: undefined,
        });
    }
    items.push(Object.keys(cells).length > 0 || !line.id ? cells : nameOf(line.id));
  }
  return items.length > 0 ? items : null;
}
