import { failedWith } from "../../failure.ts";
import { isIdList, isObject, type JsonObject } from "../../json.ts";
import { type Field, isToMany } from "../../odoo/schema.ts";
import type { Row } from "../../odoo/session.ts";
import { fitting, RESULT_BYTES } from "../budget.ts";
import { stillThere } from "../existing.ts";
import type { Model } from "../model.ts";
import { asObject, present } from "../present.ts";
import { readFields } from "../read-fields.ts";
import { readRows, withoutClosedColumns } from "../reader.ts";
import { isSame } from "../same.ts";
import { showable } from "../selection.ts";
import type { Compared } from "./aftermath.ts";

const MAX_MADE = 20;
const MAX_OTHER_CHANGES = 6;
/** The fields that say where a record stands. */
const STANDING =
  /^(name|number|state|active|stage_id|locked|(amount_)?residual|quantity|lost_reason(_id)?|\w+_state|invoice_status)$/;
/** Links to documents that Odoo computes on the fly. */
const COMPUTED_LINKS = ["invoice_ids", "picking_ids"];
/** New records of these models are how Odoo does the work, and not what a person asked for. */
const MACHINERY =
  /^(mail|rating|ir|res\.users|procurement|stock\.(move|reference|valuation)|account\.(move\.line|partial|edi))\b|\.line$/;

/** A button's return value proves nothing, so its records are compared before and after. */
export async function observe(model: Model, ids: number[]): Promise<Row[]> {
  const isTelling = ({ name, type, stored }: Field) =>
    (stored || COMPUTED_LINKS.includes(name)) &&
    !["html", "json", "properties"].includes(type) &&
    !/^(write_|__last|message_follower)/.test(name);
  // Ids are enough here, and reading names would need rights on every related model.
  return readFields(model, ids, [model.find("display_name"), ...model.fields.filter(isTelling)], { names: false });
}

export type Effects = {
  records: JsonObject[];
  made: JsonObject[];
  opened: JsonObject[];
  happened: boolean;
  compared: Compared;
};

/** What is different now, and what was made. `action` is the button's answer, which may point at a record. */
export async function effectsSince(model: Model, before: Row[], action: unknown, startedAt: number): Promise<Effects> {
  const remaining = await stillThere(
    model,
    before.map(({ id }) => id),
  );
  const after = new Map((await observe(model, [...remaining])).map((row) => [row.id, row]));
  const linked = new Map<string, Set<number>>();
  const known = new Set<string>();
  const add = (relation: string, id: number) => linked.set(relation, (linked.get(relation) ?? new Set()).add(id));
  const unchanged = new Set<number>();

  const records = before.map((old) => {
    known.add(`${model.odooName}/${old.id}`);
    const now = after.get(old.id);
    const fields = model.fields.filter(({ name }) => now && name in old && name in now && name !== "display_name");
    const changed = fields.filter(({ name }) => !isSame(old[name], now?.[name]));
    if (now && changed.length === 0) unchanged.add(old.id);
    if (!now) return { id: old.id, name: old.display_name, deleted: true };
    for (const field of fields.filter(isToMany)) {
      for (const id of old[field.name] as number[]) known.add(`${field.relation}/${id}`);
      if (!MACHINERY.test(field.relation ?? ""))
        for (const id of now[field.name] as number[]) add(field.relation ?? "", id);
    }
    const values = changed.filter((field) => !isToMany(field));
    const standing = values.filter(({ name }) => STANDING.test(name));
    const pairs = (standing.length > 0 ? standing : values.slice(0, MAX_OTHER_CHANGES)).map((field) => [
      model.nameOf(field),
      [old, now].map((row) => shown(model, field, row)),
    ]);
    return {
      id: now.id,
      name: now.display_name,
      ...(pairs.length > 0 ? { changed: Object.fromEntries(pairs) } : { state: now.state }),
    };
  });

  const happened = unchanged.size < records.length;
  for (const [relation, ids] of linked) for (const id of ids) if (known.has(`${relation}/${id}`)) ids.delete(id);
  const pointed = pointedAt(action);
  for (const id of pointed?.ids ?? []) add(pointed?.model ?? "", id);
  const made: JsonObject[] = [];
  const opened: JsonObject[] = [];
  for (const [relation, ids] of linked) {
    if (ids.size > MAX_MADE)
      model.odoo.notes.add(`Of ${ids.size} ${relation} records, the first ${MAX_MADE} are listed.`);
    for (const { isRecent, ...record } of await summarize(model, relation, [...ids].slice(0, MAX_MADE), startedAt)) {
      (isRecent && !known.has(`${relation}/${record.id}`) ? made : opened).push(record);
    }
  }
  const listed = fitting(records, (record) => record, RESULT_BYTES / 2);
  if (listed.length < records.length)
    model.odoo.notes.add(`Of ${records.length} records, the first ${listed.length} are listed.`);
  const untouched = records.filter((record) => unchanged.has(record.id)).map(({ id }) => id);
  if (happened && untouched.length > 0 && records.length > 1)
    model.odoo.notes.add(`These did not change: ids ${untouched.join(", ")}.`);
  const compared = before.flatMap((old): Compared => {
    const now = after.get(old.id);
    return now ? [[old, now]] : [];
  });
  return { records: listed, made, opened, happened: happened || made.length > 0, compared };
}

/** Whether each value that a press reported as changed is the old one again. */
export async function areAsBefore(model: Model, records: Effects["records"]): Promise<boolean> {
  if (!records.every(({ changed }) => changed)) return false;
  const ids = records.map(({ id }) => Number(id));
  const rows = new Map((await observe(model, ids)).map((row) => [row.id, row]));
  return records.every(({ id, changed }) =>
    Object.entries(changed as Record<string, unknown[]>).every(([name, [old, now]]) => {
      const [field, row] = [model.find(name), rows.get(Number(id))];
      // A long text that changed past the part that is shown looks as before from the start.
      return field && row && !isSame(old, now) && isSame(shown(model, field, row), old);
    }),
  );
}

function shown(model: Model, field: Field, row: Row): unknown {
  return present(model.odoo, field, row[field.name], 200);
}

function pointedAt(action: unknown): { model: string; ids: number[] } | undefined {
  if (!isObject(action) || typeof action.res_model !== "string" || action.target === "new") return undefined;
  const byIds = Array.isArray(action.domain)
    ? action.domain.find((term) => term?.[0] === "id" && term[1] === "in")?.[2]
    : undefined;
  return { model: action.res_model, ids: action.res_id ? [Number(action.res_id)] : isIdList(byIds) ? byIds : [] };
}

/** Odoo's clock and ours may differ a little. */
const CLOCK_SLACK_MS = 60_000;

async function summarize({ odoo }: Model, relation: string, ids: number[], startedAt: number) {
  if (ids.length === 0 || !odoo.mayRead(relation)) return [];
  odoo.guard.follow(relation);
  const model = await odoo.open(relation);
  const columns = await showable(
    model,
    ["display_name", "state", model.find("amount_total") ? "amount_total" : "amount", "create_date"].map((name) =>
      model.find(name),
    ),
  );
  try {
    const { columns: open, result } = await withoutClosedColumns(model, columns, (selection) =>
      readRows(model, selection, ids),
    );
    return result.map((row) => {
      const { display_name: name, create_date: created, ...rest } = asObject(row, open);
      return {
        model: model.name,
        id: row.id,
        name,
        ...rest,
        link: model.linkTo(row.id),
        isRecent: !(Date.parse(String(created)) < startedAt - CLOCK_SLACK_MS),
      };
    });
  } catch (error) {
    // A salesperson's order makes a delivery that they may not open.
    if (failedWith(error, "access")) return ids.map((id) => ({ model: model.name, id, isRecent: true }));
    throw error;
  }
}
