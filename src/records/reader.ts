import { failedWith } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import { supports } from "../odoo/compat/features.ts";
import { type Domain, toOdooDomain } from "../odoo/domain/tree.ts";
import type { Field } from "../odoo/schema.ts";
import type { Named, Row } from "../odoo/session.ts";
import type { Model } from "./model.ts";
import { leadingWithEmpties } from "./order.ts";
import { inOwnCompanies } from "./per-company.ts";
import { type Column, type Selection, selectionOf } from "./selection.ts";

/**
 * On every version a row comes back in one shape: a many2one is `{id, display_name, …}` or false,
 * and an x2many is a list of ids or, where it has a selection below it, of rows.
 */
export type Page = { rows: Row[]; total: number };
export type Search = { domain: Domain; order: string; limit: number; offset: number; context: JsonObject };

/** Odoo drops the rows that the user may not see after it has applied the limit and the offset. */
const FILTERED_AFTER_PAGING = ["mail.message", "mail.activity", "ir.attachment"];

export function count(model: Model, domain: Domain, context: JsonObject): Promise<number> {
  return model.read("search_count", { args: [toOdooDomain(domain)], context });
}

export function searchRows(model: Model, selection: Selection, search: Search): Promise<Page> {
  const field = leadingWithEmpties(model, search.order);
  return field ? withEmptiesLast(model, selection, search, field) : readPage(model, selection, search);
}

async function withEmptiesLast(model: Model, selection: Selection, search: Search, field: Field): Promise<Page> {
  const { domain, limit, offset, context } = search;
  if (offset === 0) {
    const page = await readPage(model, new Map([[field.name, { field }], ...selection]), search);
    if (page.rows.length === 0 || page.rows[0]?.[field.name]) return page;
  }
  const where = (operator: "=" | "!="): Domain => ({
    type: "and",
    parts: [domain, { type: "condition", path: field.name, operator, value: false }],
  });
  const filled = await readPage(model, selection, { ...search, domain: where("!=") });
  const rest = { domain: where("="), limit: limit - filled.rows.length, offset: Math.max(0, offset - filled.total) };
  const empty =
    rest.limit > 0
      ? await readPage(model, selection, { ...search, ...rest })
      : { rows: [], total: await count(model, rest.domain, context) };
  return { rows: [...filled.rows, ...empty.rows], total: filled.total + empty.total };
}

/** Asks for more and more ids from the start, until enough are left for the page. */
async function readFilteredPage(model: Model, selection: Selection, search: Search): Promise<Page> {
  const { domain, order, limit, offset, context } = search;
  const total = await count(model, domain, context);
  let ids: number[] = [];
  for (let asked = 4 * (offset + limit); offset < total && ids.length < Math.min(offset + limit, total); asked *= 16) {
    const isLast = asked > 64 * total;
    ids = await model.read("search", { args: [toOdooDomain(domain), 0, isLast ? null : asked, order], context });
    if (isLast) break;
  }
  return { rows: await readRows(model, selection, ids.slice(offset, offset + limit)), total };
}

async function readPage(model: Model, selection: Selection, search: Search): Promise<Page> {
  if (FILTERED_AFTER_PAGING.includes(model.name)) return readFilteredPage(model, selection, search);
  return inOwnCompanies(
    model,
    selection,
    {},
    (wider) => fetchPage(model, wider, search),
    (part, ids, company) => fetchRows(model, part, ids, { ...search.context, ...company }),
  );
}

async function fetchPage(model: Model, selection: Selection, search: Search): Promise<Page> {
  const { domain, order, limit, offset, context } = search;
  const { version } = model.odoo;
  const nested = supports(version, "nestedReads");
  const args = [toOdooDomain(domain), nested ? specificationOf(selection) : namesOf(selection), offset, limit, order];
  const { records: rows, length } = supports(version, "webSearchRead")
    ? await model.read<{ records: Row[]; length: number }>("web_search_read", { args, context })
    : { records: await model.read<Row[]>("search_read", { args, context }), length: undefined };
  if (!nested) await readLevels(selection, rows, {});
  // Past the last row, Odoo reports a length of 0.
  if (rows.length === 0 && offset > 0) return { rows, total: await count(model, domain, context) };
  return { rows, total: length ?? (rows.length < limit ? offset + rows.length : await count(model, domain, context)) };
}

export async function readRows(
  model: Model,
  selection: Selection,
  ids: number[],
  context: JsonObject = {},
): Promise<Row[]> {
  if (ids.length === 0) return [];
  const { rows } = await inOwnCompanies(
    model,
    selection,
    context,
    async (wider) => ({ rows: await fetchRows(model, wider, ids, context) }),
    (part, owned, company) => fetchRows(model, part, owned, { ...context, ...company }),
  );
  return rows;
}

async function fetchRows(model: Model, selection: Selection, ids: number[], context: JsonObject): Promise<Row[]> {
  if (supports(model.odoo.version, "nestedReads"))
    return model.read("web_read", { ids, args: [specificationOf(selection)], context });
  const rows = await model.read<Row[]>("read", { ids, args: [namesOf(selection)], context });
  await readLevels(selection, rows, context);
  return rows;
}

/** For columns that the caller did not choose: one that Odoo cannot give this user is left out and named. */
export async function withoutClosedColumns<T>(
  model: Model,
  columns: Column[],
  read: (selection: Selection) => Promise<T>,
  required: Column[] = [],
): Promise<{ columns: Column[]; result: T }> {
  const attempt = async (some: Column[]) => read(await selectionOf([...required, ...some]));
  const isRefusal = (error: unknown) => failedWith(error, "access", "odoo") && !model.odoo.facts.schemaWasStale;
  try {
    return { columns, result: await attempt(columns) };
  } catch (error) {
    if (!isRefusal(error)) throw error;
  }
  // If even this fails, the fault is not in a column that can be left out.
  await attempt([]);
  const openOf = async (some: Column[]): Promise<Column[]> => {
    if (some.length === 1) return [];
    const open: Column[] = [];
    const middle = Math.ceil(some.length / 2);
    for (const half of [some.slice(0, middle), some.slice(middle)]) {
      try {
        await attempt(half);
        open.push(...half);
      } catch (error) {
        if (!isRefusal(error)) throw error;
        open.push(...(await openOf(half)));
      }
    }
    return open;
  };
  const open = await openOf(columns);
  const closed = columns.filter((column) => !open.includes(column)).map(({ name }) => name);
  if (closed.length > 0) model.odoo.notes.add(`Odoo does not give this user ${closed.join(", ")} of ${model.name}.`);
  return { columns: open, result: await attempt(open) };
}

function namesOf(selection: Selection): string[] {
  return [...new Set(["id", ...selection.keys()])];
}

function specificationOf(selection: Selection): JsonObject {
  const specification: JsonObject = { id: {} };
  for (const [name, { field, below, limit }] of selection) {
    const fields = below && specificationOf(below.selection);
    specification[name] = field.type === "many2one" ? { fields: { ...fields, display_name: {} } } : { fields, limit };
  }
  return specification;
}

/** One read for each relation, however many rows there are. */
async function readLevels(selection: Selection, rows: Row[], context: JsonObject): Promise<void> {
  for (const [name, { field, below, limit }] of selection) {
    const isOne = field.type === "many2one";
    if (!isOne && !below) continue;
    const linked = (row: Row) => (row[name] || []) as number[];
    const ids = new Set(rows.flatMap((row) => linked(row).slice(0, isOne ? 1 : limit)));
    const related = new Map(
      (below ? await readRows(below.model, below.selection, [...ids], context) : []).map((row) => [row.id, row]),
    );
    for (const row of rows) {
      if (!isOne) row[name] = linked(row).map((id) => related.get(id) ?? { id });
      else if (row[name]) {
        const [id, display_name] = row[name] as Named;
        row[name] = { ...related.get(id), id, display_name };
      }
    }
  }
}
