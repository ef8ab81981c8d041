import { Failure } from "../../failure.ts";
import { quote } from "../../json.ts";
import { supports } from "../../odoo/compat/features.ts";
import { type Field, isNumeric, isTemporal, isToMany } from "../../odoo/schema.ts";
import { isPlainValue } from "../computed.ts";
import type { Hop, Model } from "../model.ts";
import { parseOrder } from "../order.ts";
import { type Owner, ownerOf } from "../owners.ts";
import { GRANULARITIES, type Granularity } from "../time.ts";

const FUNCTIONS = ["sum", "avg", "min", "max", "count", "count_distinct"] as const;

/** `hops` lead to the field whose value names the group. */
export type Key = { name: string; hops: Hop[]; field: Field; granularity?: Granularity; owner?: Owner };
/** With no field, it counts rows. */
export type Aggregate = { name: string; field?: Field; fn: (typeof FUNCTIONS)[number] | "array_agg" };
export type Sort = { column: string; descending: boolean };

export const ROW_COUNT: Aggregate = { name: "__count", fn: "count" };

export async function parseKey(model: Model, spec: string): Promise<Key> {
  const [text = "", unit] = spec.split(":").map((part) => part.trim());
  const owner = ownerOf(model, text);
  const hops = await groupableHops(model, owner?.via ?? text);
  const field = hops.at(-1)?.field as Field;
  if (!isTemporal(field)) {
    if (unit)
      throw new Failure("invalid", `${text} is not a date, so it has no ${quote(unit)}.`, `Group by ${text} alone.`);
    return { name: text, hops, field, owner };
  }
  const units = GRANULARITIES.filter((known) => known !== "hour" || field.type === "datetime");
  const granularity = units.find((known) => known === (unit?.toLowerCase() ?? "month"));
  if (!granularity)
    throw new Failure("invalid", `${text} cannot be grouped by ${quote(unit)}.`, `Use ${units.join(", ")}.`);
  return { name: `${text}:${granularity}`, hops, field, granularity };
}

/** A related field that Odoo cannot group by is replaced by the path that it mirrors. */
export async function groupableHops(model: Model, text: string): Promise<Hop[]> {
  const { hops } = await model.path(text);
  const [first, ...rest] = hops;
  const refuse = (why: string) =>
    new Failure(
      "invalid",
      `Odoo cannot group ${model.name} by ${text}: ${why}.`,
      "Group by a stored field or a path of many2one fields.",
    );
  if (hops.slice(0, -1).some(({ field }) => field.type !== "many2one")) throw refuse("it leads to several records");
  if (hops.some(({ field }) => ["one2many", "binary", "html", "json", "properties"].includes(field.type)))
    throw refuse("of its type");
  if (rest.at(-1)?.field.type === "many2many") throw refuse("it leads to several records");
  if (first?.field.type === "many2many") {
    if (first.field.stored && supports(model.odoo.version, "groupByMany2many")) return hops;
    throw refuse("that needs a stored many2many and Odoo 15 or later");
  }
  if (first?.field.groupable) return hops;
  if (!first?.field.related) throw refuse("it is computed on the fly");
  return groupableHops(model, [...first.field.related, ...rest.map(({ field }) => field.name)].join("."));
}

export async function parseAggregate(model: Model, spec: string): Promise<Aggregate> {
  if (/^(__count|count(\((\*|id)?\))?)$/i.test(spec.trim())) return ROW_COUNT;
  const [, sqlFunction, sqlField] = /^\s*(\w+)\((\w+)\)\s*$/.exec(spec) ?? [];
  const [text = "", asked, extra] = sqlField ? [sqlField, sqlFunction] : spec.split(":").map((part) => part.trim());
  const { field, hops } = await model.path(text);
  const fn = FUNCTIONS.find((known) => known === (asked?.toLowerCase() ?? field.aggregator ?? "sum"));
  if (!fn || extra) {
    throw new Failure(
      "invalid",
      `${quote(spec)} is not an aggregate.`,
      `Use __count, or field:function with ${FUNCTIONS.join(", ")}.`,
    );
  }
  if (hops.length > 1 || isToMany(field) || !(field.groupable || isPlainValue(field))) {
    const message = `Odoo cannot aggregate ${text}: it is not a value stored in ${model.name}.`;
    throw new Failure(
      "invalid",
      message,
      "Aggregate in the model that stores it, or use a report model (odoo_models).",
    );
  }
  const isOrdered = isNumeric(field) || isTemporal(field) || field.type === "char";
  if (((fn === "sum" || fn === "avg") && !isNumeric(field)) || ((fn === "min" || fn === "max") && !isOrdered)) {
    throw new Failure(
      "invalid",
      `${text} is a ${field.type}, which has no ${fn}.`,
      `Use ${text}:count_distinct, or group by it.`,
    );
  }
  return { name: `${text}:${fn}`, field, fn };
}

/** A column may be named without its function or unit, where that is clear. */
export function parseSorts(order: string, columns: string[]): Sort[] {
  return parseOrder(order).map(({ name, descending }) => {
    const wanted = name === "count" ? "__count" : name;
    const matches = columns.includes(wanted) ? [wanted] : columns.filter((column) => column.startsWith(`${wanted}:`));
    if (matches.length === 1) return { column: matches[0] as string, descending };
    throw new Failure(
      "invalid",
      `${quote(name)} is not one column of this result.`,
      `Order by one of: ${columns.join(", ")}.`,
    );
  });
}
