import { Failure } from "../failure.ts";
import { isObject, type JsonObject } from "../json.ts";
import { parseLiteral } from "../odoo/python-literal.ts";
import type { Hop } from "./model.ts";
import { isEmpty, misfit } from "./scalars.ts";

/** One thing to do to an x2many. `record` and `records` are references, not yet resolved. */
export type Edit =
  | { action: "create"; values: JsonObject }
  | { action: "update"; record: unknown; values: JsonObject }
  | { action: "add" | "remove" | "delete"; record: unknown }
  | { action: "set"; records: unknown[] };

const FORMS =
  'Use a list of ids or names to replace it, {"add":[…],"remove":[…]} to edit it, ' +
  'or a list of objects for lines: new ones, or with an "id" to change one.';

/** Reads the value of an x2many in any of the forms that callers use, Odoo's own commands included. */
export function readEdits(hop: Hop, given: unknown, isNew: boolean): Edit[] {
  const value = typeof given === "string" && /^\s*[[({]/.test(given) ? parseLiteral(given) : given;
  if (isEmpty(value)) return [{ action: "set", records: [] }];
  if (isObject(value)) return isEditObject(value) ? readEditObject(hop, value) : [readLine(value)];
  if (!Array.isArray(value)) return [{ action: "set", records: [value] }];

  const asCommand = readCommand(value);
  const isFlat = value.every((item) => typeof item === "string" || (typeof item === "number" && item > 0));
  if (isFlat && !isNew && (asCommand?.action === "add" || asCommand?.action === "remove") && value.length === 2) {
    const message = `${JSON.stringify(value)} for ${hop.field.name} could be two ids, or a command to ${asCommand.action} one.`;
    throw new Failure(
      "invalid",
      message,
      `Use {"set":${JSON.stringify(value)}} or {"${asCommand.action}":[${value[1]}]}.`,
    );
  }
  if (isFlat) return [{ action: "set", records: value }];
  if (asCommand) return [asCommand];
  return value.map((item: unknown) => {
    const edit = isObject(item) ? readLine(item) : Array.isArray(item) ? readCommand(item) : undefined;
    if (!edit) throw misfit(hop, item, FORMS);
    return edit;
  });
}

function isEditObject(value: JsonObject): boolean {
  const keys = Object.keys(value);
  return keys.length > 0 && keys.every((key) => ["set", "add", "remove"].includes(key));
}

function readEditObject(hop: Hop, { set, add = [], remove = [] }: JsonObject): Edit[] {
  const removal = hop.field.type === "one2many" ? "delete" : "remove";
  return [
    ...(set === undefined ? [] : [{ action: "set", records: [set].flat() } as const]),
    ...[remove].flat().map((record): Edit => ({ action: removal, record })),
    ...[add].flat().map((record): Edit => (isObject(record) ? readLine(record) : { action: "add", record })),
  ];
}

function readLine({ id, ...values }: JsonObject): Edit {
  if (id === undefined || isEmpty(id)) return { action: "create", values };
  return Object.keys(values).length > 0 ? { action: "update", record: id, values } : { action: "add", record: id };
}

function readCommand([code, record, extra, ...rest]: unknown[]): Edit | undefined {
  if (rest.length > 0) return undefined;
  if (code === 0 && isObject(extra)) return { action: "create", values: extra };
  if (code === 1 && isObject(extra)) return { action: "update", record, values: extra };
  if (code === 6 && Array.isArray(extra)) return { action: "set", records: extra };
  if (extra) return undefined;
  if (code === 5 && !record) return { action: "set", records: [] };
  const action = code === 2 ? "delete" : code === 3 ? "remove" : code === 4 ? "add" : undefined;
  return action && record ? { action, record } : undefined;
}
