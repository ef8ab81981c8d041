import type { Aggregate, Sort } from "./request.ts";

/** One row of the result, by column name. */
export type Group = Record<string, unknown>;

/** What Odoo must compute for each of its groups, so that several of them can be merged into one. */
export function partsOf(aggregate: Aggregate): Aggregate[] {
  const part = (fn: Aggregate["fn"]) => ({ ...aggregate, name: `${aggregate.name}/${fn}`, fn });
  if (aggregate.fn === "avg") return [part("sum"), part("count")];
  return [aggregate.fn === "count_distinct" ? part("array_agg") : aggregate];
}

export function mergeGroups(groups: Group[], keys: string[], aggregates: Aggregate[]): Group[] {
  const merged = Map.groupBy(groups, (group) => JSON.stringify(keys.map((key) => group[key])));
  return [...merged.values()].map((parts) => ({
    ...parts[0],
    ...Object.fromEntries(aggregates.map((aggregate) => [aggregate.name, combine(aggregate, parts)])),
  }));
}

/** The sums and counts of all the groups together, from which a group's share follows. */
export function addUp(groups: Group[], aggregates: Aggregate[]): Group | undefined {
  const additive = aggregates.filter(({ fn }) => fn === "sum" || fn === "count");
  return additive.length > 0 ? Object.fromEntries(additive.map((own) => [own.name, combine(own, groups)])) : undefined;
}

/** What Odoo would give for a part, from the values of a group's records. */
export function aggregateValues(part: Aggregate, values: unknown[]): unknown {
  const filled = values.filter((value) => value !== null && value !== undefined);
  if (part.fn === "count") return filled.length;
  return part.fn === "array_agg" ? filled : combine(part, [{ [part.name]: filled }]);
}

function combine({ name, fn }: Aggregate, groups: Group[]): unknown {
  const values = (column: string) =>
    groups.flatMap((group) => group[column]).filter((value) => value !== null && value !== false);
  // Amounts have few decimals, and adding them in binary would invent more.
  const sum = (column: string) => Number(Math.sumPrecise(values(column) as number[]).toPrecision(14));
  if (fn === "avg") return sum(`${name}/count`) > 0 ? sum(`${name}/sum`) / sum(`${name}/count`) : null;
  if (fn === "count_distinct") return new Set(values(`${name}/array_agg`)).size;
  if (fn === "min" || fn === "max")
    return (
      values(name)
        .sort(compare)
        .at(fn === "min" ? 0 : -1) ?? null
    );
  return sum(name);
}

/** Empty values come last in either direction. */
export function sortGroups(groups: Group[], sorts: Sort[]): Group[] {
  return groups.toSorted((a, b) => {
    for (const { column, descending } of sorts) {
      const [left, right] = [a[column], b[column]].map((value) => (Array.isArray(value) ? value[1] : value));
      const order =
        left === null || right === null
          ? Number(left === null) - Number(right === null)
          : compare(left, right) * (descending ? -1 : 1);
      if (order !== 0) return order;
    }
    return 0;
  });
}

function compare(a: unknown, b: unknown): number {
  return typeof a === "string" && typeof b === "string" ? a.localeCompare(b, "en") : Number(a) - Number(b);
}
