import { Failure } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import type { Domain } from "../odoo/domain/tree.ts";
import { type Field, isToMany } from "../odoo/schema.ts";
import type { Row } from "../odoo/session.ts";
import { sortGroups } from "./groups/merge.ts";
import { hintsAbout } from "./hints.ts";
import type { Hop, Model } from "./model.ts";
import { parseOrder } from "./order.ts";
import { ownCompanyField } from "./per-company.ts";
import { type Page, readRows, type Search, searchRows } from "./reader.ts";
import { type Column, isWithheld, type Selection, selectionOf } from "./selection.ts";

/** Odoo sorts and aggregates only what it stores. For this many records, the gateway does it instead. */
const MAX_RECORDS = 1000;

export type SortColumn = Column & { descending: boolean };

export function isPlainValue(field: Field): boolean {
  return !isToMany(field) && !["binary", "html", "json", "properties", "properties_definition"].includes(field.type);
}

/** Every matching record with just these columns. */
export async function readAll(model: Model, columns: Column[], domain: Domain, context: JsonObject): Promise<Row[]> {
  for (const column of columns) {
    // The guard would leave it out, and every record would seem to have no value.
    if (await isWithheld(column))
      throw new Failure("policy", `The policy withholds ${column.name}.`, "Use another field.");
  }
  const search = { domain, order: "id", limit: MAX_RECORDS, offset: 0, context };
  const { rows, total } = await searchRows(model, new Map(), search);
  const ids = rows.map(({ id }) => id);
  if (total <= MAX_RECORDS) return readRows(model, await selectionOf(columns), ids);
  const names = columns.map(({ name }) => name);
  const isStored = columns.every(
    ({ hops }) => hops.length === 1 && hops[0]?.field.groupable && hops[0].field.perCompany,
  );
  throw new Failure(
    "too_large",
    `${names.join(", ")} must be read record by record, which is done for up to 1,000. ${total} match.`,
    [
      isStored ? "Pass company." : "Narrow the domain, or get every value with odoo_export and no order.",
      ...hintsAbout(model, names),
    ].join(" "),
  );
}

/** The terms of an order that Odoo cannot apply itself, or nothing if it can. */
export async function gatewayOrder(model: Model, order = ""): Promise<SortColumn[] | undefined> {
  const terms: SortColumn[] = [];
  for (const { name, descending } of parseOrder(order)) {
    const { hops } = await model.path(name);
    if (!hops.every(({ field }) => isPlainValue(field))) return undefined;
    terms.push({ name, descending, hops });
  }
  return terms.some(
    ({ hops }) => hops.length > 1 || !hops[0]?.field.sortable || (hops[0].field.perCompany && ownCompanyField(model)),
  )
    ? terms
    : undefined;
}

export async function searchSorted(
  model: Model,
  selection: Selection,
  { domain, limit, offset, context }: Omit<Search, "order">,
  terms: SortColumn[],
): Promise<Page> {
  const rows = await readAll(model, terms, domain, context);
  if (terms[0]?.descending) rows.reverse();
  const sorted = sortGroups(
    rows.map((row) => ({ ...Object.fromEntries(terms.map(({ name, hops }) => [name, rank(row, hops)])), id: row.id })),
    terms.map(({ name, descending }) => ({ column: name, descending })),
  );
  const ids = sorted.slice(offset, offset + limit).map(({ id }) => Number(id));
  return { rows: await readRows(model, selection, ids), total: rows.length };
}

function rank(row: Row, hops: Hop[]): unknown {
  const value = hops.reduce<unknown>((found, { field }) => (found ? (found as Row)[field.name] : null), row);
  const type = hops.at(-1)?.field.type;
  if (value === false || value === "") return type === "boolean" ? false : null;
  return (type === "many2one" ? (value as Row | null)?.display_name : value) ?? null;
}
