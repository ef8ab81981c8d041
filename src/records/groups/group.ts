import { Failure } from "../../failure.ts";
import type { JsonObject } from "../../json.ts";
import { supports } from "../../odoo/compat/features.ts";
import type { Domain } from "../../odoo/domain/tree.ts";
import { type Field, isNumeric } from "../../odoo/schema.ts";
import type { Named, Row } from "../../odoo/session.ts";
import { readAll } from "../computed.ts";
import type { Model } from "../model.ts";
import { ownersOf } from "../owners.ts";
import { isPerCompany, ownCompanyField } from "../per-company.ts";
import { present } from "../present.ts";
import { readRows } from "../reader.ts";
import { selectionOf } from "../selection.ts";
import { noteCompany } from "../table.ts";
import { bucketOf } from "../time.ts";
import { fetchGroups, type Grouping, type RawGroup } from "./fetch.ts";
import { aggregateValues, type Group, mergeGroups, partsOf, sortGroups } from "./merge.ts";
import type { Aggregate, Key, Sort } from "./request.ts";

/** Up to here the groups are counted. Past it Odoo still ranks them all, and sends the first. */
const COUNTED_GROUPS = 1000;
const MERGEABLE_GROUPS = 20_000;

export type GroupQuery = { domain: Domain; keys: Key[]; aggregates: Aggregate[]; sorts: Sort[]; context: JsonObject };

/**
 * Where this Odoo cannot group by a key itself (a path, or ISO weeks), it groups more finely and the groups are
 * merged here, so that every version gives the same rows.
 */
export async function groupRecords(
  model: Model,
  query: GroupQuery,
  mustMerge = false,
): Promise<{ groups: Group[]; complete: boolean }> {
  const { domain, keys, aggregates, sorts, context } = query;
  const terms = keys.map((key) => termOf(model, key));
  const groupby = [...new Set(terms.map(({ term }) => term))];
  const dates = groupby.flatMap((term) => (term.includes(":") ? term.split(":")[0] : []));
  if (new Set(dates).size < dates.length) {
    throw new Failure(
      "invalid",
      "One date is grouped by twice.",
      "Use the finer unit alone: its buckets name the year too.",
    );
  }
  const aggregatesKey = aggregates.some(({ field }) => groupby.includes(field?.name ?? ""));
  const merging =
    mustMerge ||
    aggregatesKey ||
    aggregates.some((aggregate) => isComputed(model, aggregate)) ||
    terms.some(({ exact }) => !exact) ||
    !supports(model.odoo.version, "aggregateAliases");
  const parts = merging ? aggregates.flatMap(partsOf) : aggregates;
  const most = merging ? MERGEABLE_GROUPS : COUNTED_GROUPS;
  const odooSorts = sorts.map((sort) => ({
    ...sort,
    column: terms[keys.findIndex(({ name }) => name === sort.column)]?.term ?? sort.column,
  }));
  const raw = await fetchOrCompute(model, {
    domain,
    groupby,
    aggregates: parts,
    sorts: merging ? [] : odooSorts,
    limit: most + 1,
    context,
  });
  if (merging && raw.length > most) {
    throw new Failure(
      "too_large",
      `This grouping needs over ${most} groups from Odoo.`,
      "Narrow the domain, or group by less.",
    );
  }
  // Odoo ranks empty sums first, and they could crowd the largest out.
  const ranked = parts.findIndex(({ name }) => name === sorts[0]?.column && sorts[0].descending);
  if (raw.length > most && ranked >= 0 && !raw[0]?.values[ranked]) return groupRecords(model, query, true);

  let groups: Group[] = raw.map(({ values }) =>
    Object.fromEntries(parts.map(({ name }, index) => [name, values[index]])),
  );
  for (const [index, key] of keys.entries()) {
    const { term, followed } = terms[index] as Term;
    const given = raw.map((group) => group.keys[groupby.indexOf(term)]);
    let values = given;
    if (key.owner) values = await ownersOf(model, key.owner, given);
    else if (followed) values = await follow(key, given);
    for (const [position, group] of groups.entries()) group[key.name] = showKey(model, key, values[position]);
  }
  const names = keys.map(({ name }) => name);
  const distinct = new Set(groups.map((group) => JSON.stringify(names.map((name) => group[name]))));
  // NULL is shown as 0 or as empty text, but is a group of its own to Odoo.
  if (!merging && distinct.size < groups.length) return groupRecords(model, query, true);
  if (merging) groups = mergeGroups(groups, names, aggregates);
  for (const group of groups)
    for (const aggregate of aggregates) group[aggregate.name] = showAggregate(model, aggregate, group[aggregate.name]);

  // Odoo orders a relation as its model does, which is best, but puts empty sums first.
  const byKey = sorts.findIndex(({ column }) => names.includes(column));
  const local = merging
    ? [...sorts, ...names.map((column) => ({ column, descending: false }))]
    : sorts.slice(0, byKey < 0 ? undefined : byKey);
  return { groups: sortGroups(groups, local), complete: raw.length <= most };
}

/** Odoo would add up one company's values of a field that it keeps for each. */
function isComputed(model: Model, { field }: Aggregate): boolean {
  return field !== undefined && (!field.groupable || (isPerCompany(model, field) && Boolean(ownCompanyField(model))));
}

/** For a field that it does not store, Odoo lists the records of each group, and their values are added up here. */
async function fetchOrCompute(model: Model, grouping: Grouping): Promise<RawGroup[]> {
  const { aggregates, domain, context } = grouping;
  const fields = new Set(aggregates.filter((part) => isComputed(model, part)).flatMap(({ field }) => field ?? []));
  if (fields.size === 0) return fetchGroups(model, grouping);
  const columns = [...fields].map((field) => ({ name: model.nameOf(field), hops: [{ model, field }] }));
  const rows = new Map((await readAll(model, columns, domain, context)).map((row) => [row.id, row]));
  noteCompany(model, columns);
  const stored = aggregates.filter((part) => !isComputed(model, part));
  const members: Aggregate = { name: "id:array_agg", field: await model.field("id"), fn: "array_agg" };
  const groups = await fetchGroups(model, { ...grouping, aggregates: [...stored, members] });
  const valueIn = (id: number, { name, type }: Field) => {
    const value = rows.get(id)?.[name];
    if (type === "boolean") return String(value);
    return value === false ? null : type === "many2one" ? (value as Row | undefined)?.id : value;
  };
  return groups.map(({ keys, values }) => ({
    keys,
    values: aggregates.map((part) => {
      if (!part.field || !isComputed(model, part)) return values[stored.indexOf(part)];
      const { field } = part;
      return aggregateValues(
        part,
        ((values.at(-1) || []) as number[]).map((id) => valueIn(id, field)),
      );
    }),
  }));
}

/** `followed` says that Odoo groups by the first hop alone. */
type Term = { term: string; exact: boolean; followed: boolean };

function termOf(model: Model, { hops, granularity, owner }: Key): Term {
  const native =
    hops.length === 1 || (supports(model.odoo.version, "groupByPath") && hops.every(({ field }) => field.groupable));
  if (!native || owner) return { term: hops[0]?.field.name ?? "", exact: false, followed: true };
  const path = hops.map(({ field }) => field.name).join(".");
  // From Odoo 17 a week starts on the day that the user's language says.
  const unit = granularity === "week" ? "day" : granularity;
  return { term: unit ? `${path}:${unit}` : path, exact: unit === granularity, followed: false };
}

/** The value at the rest of the key's path, for each record that Odoo grouped by. */
async function follow({ name, hops }: Key, records: unknown[]): Promise<unknown[]> {
  const rest = hops.slice(1);
  const ids = records.map((record) => (record ? (record as Named)[0] : 0));
  const rows = await readRows(
    rest[0]?.model as Model,
    await selectionOf([{ name, hops: rest }]),
    [...new Set(ids)].filter(Boolean),
  );
  const keyOf = (row: Row) => rest.reduce<unknown>((value, { field }) => value && (value as Row)[field.name], row);
  const values = new Map(rows.map((row) => [row.id, keyOf(row)]));
  return ids.map((id) => values.get(id) ?? false);
}

function showKey({ odoo }: Model, { field, granularity }: Key, value: unknown): unknown {
  if (granularity) return value ? bucketOf(String(value), granularity, odoo.user.zone) : null;
  return Array.isArray(value) ? value.slice(0, 2) : present(odoo, field, isNumeric(field) ? value || 0 : value);
}

function showAggregate({ odoo }: Model, { field, fn }: Aggregate, value: unknown): unknown {
  if (!field || fn.startsWith("count")) return value || 0;
  return present(odoo, field, fn === "sum" ? value || 0 : value);
}
