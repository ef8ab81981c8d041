import { Failure, failedWith } from "../../failure.ts";
import type { JsonObject } from "../../json.ts";
import { isInDoubt, supports } from "../../odoo/compat/features.ts";
import { type Domain, toOdooDomain } from "../../odoo/domain/tree.ts";
import type { Model } from "../model.ts";
import { type Aggregate, ROW_COUNT, type Sort } from "./request.ts";

/** Odoo's own grouping. `groupby` is in Odoo's terms, and `sorts` name those terms or the aggregates. */
export type Grouping = {
  domain: Domain;
  groupby: string[];
  aggregates: Aggregate[];
  sorts: Sort[];
  limit: number;
  context: JsonObject;
};

/** A date key is the start of its bucket: a day, or a moment in UTC. */
export type RawGroup = { keys: unknown[]; values: unknown[] };

export async function fetchGroups(model: Model, grouping: Grouping): Promise<RawGroup[]> {
  const { version } = model.odoo;
  if (!supports(version, "formattedReadGroup")) return fetchClassic(model, grouping);
  return fetchFormatted(model, grouping).catch((error: unknown) => {
    const isMissing = failedWith(error, "odoo") && error.details.missing === "method";
    if (isMissing && isInDoubt(version, "formattedReadGroup")) return fetchClassic(model, grouping);
    throw error;
  });
}

function orderOf({ sorts, groupby, aggregates }: Grouping, termOf: (aggregate: Aggregate) => string): string | false {
  const terms = sorts.map(({ column, descending }) => {
    const aggregate = aggregates.find(({ name }) => name === column);
    return `${aggregate ? termOf(aggregate) : column}${descending ? " desc" : " asc"}`;
  });
  const tieBreakers = groupby.filter((term) => !sorts.some(({ column }) => column === term));
  return groupby.length > 0 && terms.length > 0 && [...terms, ...tieBreakers].join(",");
}

async function fetchFormatted(model: Model, grouping: Grouping): Promise<RawGroup[]> {
  const { domain, groupby, aggregates, limit, context } = grouping;
  const termOf = ({ field, fn }: Aggregate) => (field ? `${field.name}:${fn}` : "__count");
  const args = [
    toOdooDomain(domain),
    groupby,
    [...new Set(aggregates.map(termOf))],
    [],
    0,
    limit,
    orderOf(grouping, termOf),
  ];
  const groups = await model.read<JsonObject[]>("formatted_read_group", { args, context });
  return groups.map((group) => ({
    keys: groupby.map((term) => (term.includes(":") && group[term] ? (group[term] as unknown[])[0] : group[term])),
    values: aggregates.map((aggregate) => group[termOf(aggregate)]),
  }));
}

/** Older versions drop an aggregate of a field that is grouped by. It follows from the group's key and size. */
async function fetchClassic(model: Model, grouping: Grouping): Promise<RawGroup[]> {
  const { groupby, aggregates } = grouping;
  const keyIndex = ({ field }: Aggregate) => groupby.indexOf(field?.name ?? "");
  const computed = aggregates.filter((aggregate) => keyIndex(aggregate) < 0);
  if (computed.length === aggregates.length) return readGroups(model, grouping);
  const groups = await readGroups(model, { ...grouping, aggregates: [...computed, ROW_COUNT] });
  return groups.map(({ keys, values }) => ({
    keys,
    values: aggregates.map((aggregate) =>
      computed.includes(aggregate)
        ? values[computed.indexOf(aggregate)]
        : ofEqualValues(aggregate, [keys[keyIndex(aggregate)]].flat()[0], Number(values.at(-1))),
    ),
  }));
}

function ofEqualValues({ fn }: Aggregate, value: unknown, rows: number): unknown {
  if (value === false || value === null) return null;
  return {
    sum: Number(value) * rows,
    count: rows,
    count_distinct: 1,
    array_agg: [value],
    avg: value,
    min: value,
    max: value,
  }[fn];
}

async function readGroups(model: Model, grouping: Grouping): Promise<RawGroup[]> {
  const { domain, groupby, aggregates, limit, context } = grouping;
  const hasAliases = supports(model.odoo.version, "aggregateAliases");
  const termOf = (aggregate: Aggregate) => {
    if (hasAliases) return `a${String(aggregates.indexOf(aggregate)).padStart(2, "0")}`;
    return aggregate.field?.name ?? "__count";
  };
  const unable = (aggregate: Aggregate) =>
    new Failure(
      "invalid",
      `Odoo ${model.odoo.version.name} cannot compute ${aggregate.name.split("/")[0]} with this grouping.`,
      "Do not aggregate a field that you group by. Before Odoo 12, use __count or a field's own total.",
    );
  const unsupported = aggregates.find(({ field, fn }) => !hasAliases && field && fn !== (field.aggregator ?? "sum"));
  if (unsupported) throw unable(unsupported);
  const fields = hasAliases
    ? aggregates.map((aggregate) => `${termOf(aggregate)}:${aggregate.fn}(${aggregate.field?.name ?? "id"})`)
    : ["id", ...groupby.map((term) => term.split(":")[0]), ...aggregates.flatMap(({ field }) => field?.name ?? [])];
  const args = [toOdooDomain(domain), fields, groupby, 0, limit, orderOf(grouping, termOf), false];
  const groups = await model.read<JsonObject[]>("read_group", { args, context });
  // Older versions drop an aggregate that they cannot compute, without a word.
  const dropped = aggregates.find((aggregate) => groups[0] && !(termOf(aggregate) in groups[0]));
  if (dropped) throw unable(dropped);
  return groups.map((group) => ({
    keys: groupby.map((term) => (term.includes(":") && group[term] ? bucketStart(group, term) : group[term])),
    values: aggregates.map((aggregate) => group[termOf(aggregate)]),
  }));
}

/** The group's own value is a translated label. Before Odoo 16 its range is only in the first terms of its domain. */
function bucketStart(group: JsonObject, term: string): unknown {
  const range = (group.__range as Record<string, { from: string } | undefined> | undefined)?.[term];
  const name = term.split(":")[0];
  return (
    range?.from ?? (group.__domain as unknown[][]).find(([path, operator]) => path === name && operator === ">=")?.[2]
  );
}
