import { isObject, type JsonObject } from "../json.ts";
import type { Named, Row } from "../odoo/session.ts";
import type { Model } from "./model.ts";
import type { ShownValue } from "./plan.ts";
import { presentFields } from "./undo/snapshot.ts";

/** Puts each changed line's present values beside its new ones, so that a person sees both. */
export async function withOldLines(
  model: Model,
  shown: ShownValue[],
  lines: Record<string, Row[]>,
): Promise<ShownValue[]> {
  const completed: ShownValue[] = [];
  for (const value of shown) {
    const field = await model.field(value.field);
    const rows = lines[field.name];
    const related = rows && (await model.related(field));
    const withOld = (edit: JsonObject) => {
      const row = isObject(edit.values) && rows?.find(({ id }) => id === (edit.update as Named)[0]);
      return row && related
        ? { ...edit, old: presentFields(related, row, Object.keys(edit.values as JsonObject)) }
        : edit;
    };
    completed.push(related && Array.isArray(value.new) ? { ...value, new: value.new.map(withOld) } : value);
  }
  return completed;
}
