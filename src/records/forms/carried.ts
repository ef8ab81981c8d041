import { isObject, type JsonObject } from "../../json.ts";
import type { Row } from "../../odoo/session.ts";
import type { Model } from "../model.ts";

/** A document's field that its form copies to the field of the same name on every line, and `write` does not. */
const CARRIED: Record<string, { field: string; lines: string }> = {
  "purchase.order": { field: "date_planned", lines: "order_line" },
};

export function carriedBy(model: Model, given: JsonObject): { field: string; lines: string } | undefined {
  const carried = CARRIED[model.name];
  return carried && given[carried.field] ? carried : undefined;
}

/** `values` are `given` as the form completed them. A line for which the caller gave a value of its own keeps that. */
export async function carryToLines(
  model: Model,
  given: JsonObject,
  values: JsonObject,
  id?: number,
): Promise<JsonObject> {
  const carried = carriedBy(model, given);
  if (!carried) return values;
  const { field, lines } = carried;
  const copy = { [field]: given[field] };
  const [asked = [], completed = []] = [given[lines], values[lines]] as (unknown[][] | undefined)[];
  const hasOwn = (line: unknown) => isObject(line) && field in line;
  const commands = completed.map(([code, key, line], index) =>
    code === 0 && isObject(line) && !line.display_type && !hasOwn(asked[index]?.[2])
      ? [code, key, { ...line, ...copy }]
      : [code, key, line],
  );
  if (id) {
    const list = await model.field(lines);
    const args = [[[list.inverse, "=", id]], ["display_type"]];
    const present = await (await model.related(list)).read<Row[]>("search_read", { args });
    const isSettled = (row: Row) =>
      asked.some(([code, key, extra]) =>
        code === 6
          ? !(extra as number[]).includes(row.id)
          : code === 5 || (key === row.id && (code === 2 || code === 3 || hasOwn(extra))),
      );
    // In a command of its own, so that a new quantity still brings its price.
    commands.push(...present.filter((row) => !row.display_type && !isSettled(row)).map((row) => [1, row.id, copy]));
  }
  return commands.length > 0 ? { ...values, [lines]: commands } : values;
}
