import { isBlank } from "../../files/formats/table.ts";
import type { JsonObject } from "../../json.ts";
import { type Field, isNumeric, isToMany } from "../../odoo/schema.ts";
import { rowsWith } from "../by-field.ts";
import { condition } from "../conditions.ts";
import type { Model } from "../model.ts";
import { byProduct, ownsPrice, throughLastDay } from "../prices.ts";
import { liveFirst } from "../resolve.ts";
import { convert, refuseAccidentalIds } from "./convert.ts";
import { attempt, type Entry } from "./entry.ts";
import { emptyKey, keyForm } from "./keys.ts";
import { respellNames } from "./names.ts";
import type { Column, Source } from "./source.ts";

/** A key that has a linked record among its columns, such as a vendor price's product, vendor and quantity. */

const isLink = ({ type }: Field) => type === "many2one";

/** A stock count finds its record without a key. */
export function isLinkedKey(model: Model, columns: Column[]): boolean {
  const fields = columns.map(({ field }) => field);
  const isUsable = (field: Field) => field.searchable && !isToMany(field) && field.name !== "id";
  return model.name !== "stock.quant" && fields.some(isLink) && fields.every(isUsable);
}

/** The record of each entry, if it has one. */
export async function idsByLinkedKey(model: Model, source: Source, entries: Entry[]): Promise<(number | undefined)[]> {
  const keys = await readKeys(model, source, entries);
  const wanted = [...keys.values()];
  await byProduct(model, wanted);
  const fields = Object.keys(wanted[0] ?? {}).flatMap((name) => model.find(name) ?? []);
  const formOf = (values: JsonObject) => JSON.stringify(fields.map((field) => keyForm(field, values[field.name])));
  const byForm = Map.groupBy(await candidates(model, fields, wanted), formOf);
  const heading = source.keyColumns.map((column) => column.heading).join(", ");
  const lines = new Map<string, number>();
  return entries.map((entry) => {
    const key = keys.get(entry);
    if (!key) return undefined;
    const first = Math.min(source.firstLineLike(source.keyColumns, entry), lines.get(formOf(key)) ?? entry.line);
    lines.set(formOf(key), first);
    const [row, another] = liveFirst(byForm.get(formOf(key)) ?? []);
    const fix = "Add the column that tells them apart to key.";
    if (first < entry.line) entry.problems.push(`${heading}: Line ${first} has the same. ${fix}`);
    else if (another) entry.problems.push(`${heading}: Records ${row?.id} and ${another.id} both have this. ${fix}`);
    return row?.id;
  });
}

/** With "Product" or a vendor's own code alone as key, one vendor's list would take over the prices of another. */
export function refuseNewOwner(model: Model, { key, columns }: Source, { record, values, problems }: Entry): void {
  for (const { heading, field } of record && key?.field.name !== "id" ? columns : []) {
    const isOwner = ownsPrice(model, field) || (!key && isLink(field) && field.required);
    if (isOwner && field.name in values)
      problems.push(`${heading}: The key finds record ${record?.id}, which has another. Add ${heading} to key.`);
  }
}

/** Each sound row's key, as Odoo would save it. */
async function readKeys(model: Model, source: Source, entries: Entry[]): Promise<Map<Entry, JsonObject>> {
  const numbers = source.keyColumns.filter(({ field }) => isNumeric(field)).map(({ field }) => field.name);
  const usual = numbers.length > 0 ? await model.read<JsonObject>("default_get", { args: [numbers] }) : {};
  const probes = entries.map((entry): Entry => {
    const given: JsonObject = {};
    for (const column of source.keyColumns) {
      const { field, index, read } = column;
      const cell = entry.cells[index] ?? null;
      const value = attempt(entry, column, () => {
        if (!isBlank(cell)) return throughLastDay(model, field, read(cell));
        if (isNumeric(field)) return usual[field.name] ?? 0;
        throw emptyKey();
      });
      if (value !== undefined) given[field.name] = value;
    }
    // It shares the entry's list of problems.
    return { ...entry, given };
  });
  await respellNames(model, source, probes);
  await convert(model, source, probes);
  // One bad row leaves all of them unconverted.
  const sound = probes.filter(({ problems }) => problems.length === 0);
  if (sound.length < probes.length) await convert(model, source, sound);
  for (const probe of sound) refuseAccidentalIds(model, source, probe);
  const keyOf = ({ values }: Entry) =>
    Object.fromEntries(source.keyColumns.map(({ field }) => [field.name, values[field.name]]));
  return new Map(
    probes.flatMap((probe, index) => (probe.problems.length > 0 ? [] : [[entries[index] as Entry, keyOf(probe)]])),
  );
}

/** The records that link to what the keys link to, with plain ids for links. */
async function candidates(model: Model, fields: Field[], keys: JsonObject[]) {
  const idsOf = ({ name }: Field) => [...new Set(keys.map((key) => key[name]))];
  // A variant is searched for through its product.
  const isSearched = (field: Field) =>
    isLink(field) && !(field.name === "product_id" && fields.some(({ name }) => name === "product_tmpl_id"));
  const [first, ...others] = fields.filter(isSearched);
  if (!first) return [];
  const rows = await rowsWith(model, first.name, idsOf(first), {
    within: { type: "and", parts: others.map((field) => condition(field.name, "in", idsOf(field))) },
    also: fields.map(({ name }) => name),
  });
  for (const row of rows)
    for (const { name } of fields.filter(isLink)) row[name] = Array.isArray(row[name]) && row[name][0];
  await byProduct(model, rows);
  return rows;
}
