import type { JsonObject } from "../json.ts";
import type { Field } from "../odoo/schema.ts";
import type { Row } from "../odoo/session.ts";
import type { ViewField } from "../odoo/views.ts";
import { RESULT_BYTES } from "./budget.ts";
import type { Model } from "./model.ts";
import { asObject } from "./present.ts";
import { readRows, withoutClosedColumns } from "./reader.ts";
import { type Column, chooseColumns, showable } from "./selection.ts";
import {
  DECORATIONS,
  formFields,
  listFields,
  noteCompany,
  toTable,
  viewsOrNone,
  visibleFields,
  withCurrencies,
} from "./table.ts";

const MAX_LINE_TABLES = 4;
const MAX_LINE_COLUMNS = 12;
const MAX_LINES = 100;
const LONG_TEXT = 20_000;

const CHATTER = {
  messages: { field: "message_ids", limit: 8, columns: ["date", "author_id", "subtype_id", "body"] },
  activities: {
    field: "activity_ids",
    limit: 20,
    columns: ["activity_type_id", "summary", "date_deadline", "user_id", "note"],
  },
};

export type Part = "lines" | keyof typeof CHATTER;

/** A one2many, shown as a table of its own inside the record. */
type Nest = { name: string; field: Field; related: Model; limit: number; columns: Column[] };

/** Records with their lines and chatter, all in one read where Odoo allows. Without `fields`, as the form shows them. */
export async function readWhole(
  model: Model,
  ids: number[],
  fields: string[] | undefined,
  parts: Part[],
): Promise<JsonObject[]> {
  const chosen = fields && (await chooseColumns(model, fields));
  const own = chosen ?? (await formColumns(model));
  const nests = await nestsOf(model, parts);
  const nested = nests.flatMap(({ name, field, limit, columns }) =>
    columns.map((column) => ({ name: `${name}.${column.name}`, hops: [{ model, field }, ...column.hops], limit })),
  );
  // A column that the caller named is never dropped, and keeps all of its lines.
  const required = chosen ?? [];
  const { columns: open, result: rows } = await withoutClosedColumns(
    model,
    chosen ? nested : [...own, ...nested],
    (selection) => readRows(model, selection, ids),
    required,
  );
  const shown = chosen ?? own.filter((column) => open.includes(column));
  noteCompany(model, chosen ?? shown.filter(({ hops }) => rows.some((row) => row[hops[0]?.field.name ?? ""])));

  const tableBytes = Math.max(3000, (RESULT_BYTES * 0.7) / (ids.length * Math.max(1, nests.length)));
  return rows.map((row) => {
    const values = Object.entries(asObject(row, shown, Math.max(2000, LONG_TEXT / ids.length)));
    const record = {
      id: row.id,
      ...Object.fromEntries(chosen ? values : values.filter(([, value]) => !isBlank(value))),
    };
    for (const { name, field, related, limit, columns } of nests) {
      const lines = (row[field.name] ?? []) as Row[];
      const readable = columns.filter((column) => open.some((known) => known.name === `${name}.${column.name}`));
      if (readable.length === 0 || (lines.length === 0 && !(name in CHATTER))) continue;
      const telling = readable.filter(({ name }) => name !== "discount" || lines.some(({ discount }) => discount));
      const table = toTable(telling, lines.slice(0, limit), tableBytes);
      if (table.rows.length < lines.length && !(name in CHATTER))
        model.odoo.notes.add(`${name} is cut short. Search ${related.name} for all of it.`);
      Object.assign(record, { [name]: { model: related.name, ...table, total: lines.length } });
    }
    return record;
  });
}

function isBlank(value: unknown): boolean {
  return value === null || (Array.isArray(value) && value.length === 0);
}

async function formColumns(model: Model): Promise<Column[]> {
  const { form, list } = await viewsOrNone(model);
  const fields = [model.find("display_name"), ...formFields(model, form.fields), ...listFields(model, list.fields)];
  const columns = await withCurrencies(model, await showable(model, fields));
  const partner = columns.find(({ name, hops }) => name === "partner_id" && hops[0]?.field.relation === "res.partner");
  const hasAddress = partner && !model.find("street") && model.odoo.mayRead("res.partner");
  return hasAddress ? [...columns, ...(await chooseColumns(model, ["partner_id.contact_address"]))] : columns;
}

/**
 * A view may show the template in place of the product, whose id differs, or leave both to a widget. It may also hide
 * a discount that explains the subtotal.
 */
function lineFields(model: Model, fields: ViewField[]): (Field | undefined)[] {
  const asProduct = (field: ViewField) =>
    field.name === "product_template_id" && model.find("product_id")
      ? { ...field, name: "product_id", hidden: false }
      : field;
  const listed = visibleFields(model, fields.map(asProduct)).slice(0, MAX_LINE_COLUMNS);
  return listed.length > 0 ? [...listed, model.find("discount")] : [model.find("display_name")];
}

async function nestsOf(model: Model, parts: Part[]): Promise<Nest[]> {
  const nests: Nest[] = [];
  const add = async (name: string, field: Field, limit: number, choose: (related: Model) => (Field | undefined)[]) => {
    if (!model.odoo.mayRead(field.relation ?? "") || (await model.withholds(field)))
      return void model.odoo.guard.withheld.add(name);
    const related = await model.related(field);
    nests.push({ name, field, related, limit, columns: await showable(related, choose(related), true) });
  };
  if (parts.includes("lines")) {
    for (const { name, hidden, lines = [] } of (await viewsOrNone(model)).form.fields) {
      const field = model.find(name);
      const isNew = field?.type === "one2many" && !nests.some((nest) => nest.field === field);
      if (!isNew || hidden || DECORATIONS.test(name) || nests.length >= MAX_LINE_TABLES) continue;
      await add(model.nameOf(field), field, MAX_LINES, (related) => lineFields(related, lines));
    }
  }
  for (const [name, { field: fieldName, limit, columns }] of Object.entries(CHATTER)) {
    if (!parts.includes(name as Part)) continue;
    const field = model.find(fieldName);
    if (field) await add(name, field, limit, (related) => columns.map((column) => related.find(column)));
    else model.odoo.notes.add(`${model.name} has no ${name}.`);
  }
  return nests;
}
