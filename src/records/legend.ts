import { failedWith } from "../failure.ts";
import { isObject, type JsonObject } from "../json.ts";
import { type Field, isToMany } from "../odoo/schema.ts";
import type { Row } from "../odoo/session.ts";
import type { Model } from "./model.ts";
import type { Odoo } from "./odoo.ts";
import type { Plan } from "./plan.ts";

/** What Odoo calls a field, its choices, and the fields of its lines. */
export type Term = { field: string; label: string; choices?: Field["choices"]; lines?: Term[] };

/** A plan's values keep the technical names that an assistant works with. This has the words that a person knows. */
export async function legendOf(odoo: Odoo, { subject, calls, records }: Plan): Promise<Term[]> {
  const shown = records.flatMap(({ values }) => values);
  const terms: Term[] = [];
  for (const name of new Set([subject ?? [], calls].flat().map(({ model }) => model))) {
    const model = await unlessClosed(odoo.open(name));
    if (!model) continue;
    // The label tells a field from a method's argument, or another model's field, of the same name.
    const own = shown.filter(({ field, label }) => model.find(field)?.label === label);
    const rows = own.map((value) => ({ [value.field]: value.new }));
    terms.push(...(await termsOf(model, rows)));
  }
  return terms;
}

/** What Odoo calls the plan's records, if they have a type and share it: an invoice's model is Journal Entry. */
export async function kindOf(odoo: Odoo, { subject, calls, records }: Plan): Promise<string | undefined> {
  const name = (subject ?? calls[0])?.model;
  const ids = records.flatMap(({ id }) => id ?? []);
  const model = name && ids.length > 0 ? await unlessClosed(odoo.open(name)) : undefined;
  if (!model?.find("type_name")) return undefined;
  const rows = await unlessClosed(model.read<Row[]>("search_read", { args: [[["id", "in", ids]], ["type_name"]] }));
  const [kind, another] = new Set(rows?.map((row) => row.type_name));
  return typeof kind === "string" && another === undefined ? kind : undefined;
}

async function termsOf(model: Model, rows: JsonObject[]): Promise<Term[]> {
  const terms: Term[] = [];
  for (const name of new Set(rows.flatMap(Object.keys))) {
    const field = model.find(name);
    if (!field) continue;
    const lines = isToMany(field) ? rows.flatMap((row) => linesIn(row[name])) : [];
    const related = lines.length > 0 ? await unlessClosed(model.related(field)) : undefined;
    const { label, choices } = field;
    terms.push({ field: name, label, choices, lines: related && (await termsOf(related, lines)) });
  }
  return terms;
}

/** A line is shown as an edit that holds its values, or in a wizard as the values themselves. */
function linesIn(value: unknown): JsonObject[] {
  return (Array.isArray(value) ? value : [])
    .filter(isObject)
    .map((item) => [item.create, item.values, item].find(isObject) ?? {});
}

function unlessClosed<T>(reading: Promise<T>): Promise<T | undefined> {
  return reading.catch((error: unknown) => {
    if (failedWith(error, "policy", "access", "invalid")) return undefined;
    throw error;
  });
}
