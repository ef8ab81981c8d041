import { isObject, type JsonObject } from "../json.ts";
import { fieldsIn, holds, type ViewCondition } from "../odoo/conditions.ts";
import type { Row } from "../odoo/session.ts";
import type { ViewButton } from "../odoo/views.ts";
import type { Model } from "./model.ts";
import { readRows, withoutClosedColumns } from "./reader.ts";
import { showable } from "./selection.ts";

/** The buttons that the form shows on each record. One whose condition cannot be evaluated counts as shown. */
export async function buttonStates(
  model: Model,
  ids: number[],
  buttons: ViewButton[],
): Promise<Map<number, { buttons: ViewButton[]; record: JsonObject }>> {
  const names = [
    "state",
    ...buttons.flatMap(({ invisible, context = "" }) => [...invisible, context].flatMap(fieldsIn)),
  ];
  const columns = await showable(
    model,
    names.map((name) => model.find(name)),
  );
  const { result: rows } = await withoutClosedColumns(model, columns, (selection) => readRows(model, selection, ids));
  return new Map(
    rows.map((row) => {
      const record = { ...asFormValues(row), context: {}, uid: model.odoo.user.id };
      return [row.id, { record, buttons: buttons.filter(({ invisible }) => !anyHolds(invisible, record)) }];
    }),
  );
}

export async function visibleButtons(
  model: Model,
  ids: number[],
  buttons: ViewButton[],
): Promise<Map<number, ViewButton[]>> {
  return new Map([...(await buttonStates(model, ids, buttons))].map(([id, state]) => [id, state.buttons]));
}

export function anyHolds(conditions: ViewCondition[], record: JsonObject): boolean {
  return conditions.some((condition) => holds(condition, record));
}

/** A view's expressions see ids where a row has records. */
export function asFormValues(row: Row): JsonObject {
  const plain = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(plain) : isObject(value) && "id" in value ? value.id : value;
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [name, plain(value)]));
}

/** By the name that odoo_action takes: the method's or, for a button that has none, its label. */
export function labelsOf(buttons: ViewButton[]): Record<string, string> {
  const labels: Record<string, string> = {};
  for (const { name, label, type } of buttons) labels[type === "object" ? name : label] ??= label;
  return labels;
}
