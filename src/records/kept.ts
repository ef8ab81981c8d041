import type { JsonObject } from "../json.ts";
import { isNumeric, isToMany } from "../odoo/schema.ts";
import type { Row } from "../odoo/session.ts";
import type { Model } from "./model.ts";
import { isSame } from "./same.ts";
import { toStored } from "./undo/snapshot.ts";

/** The given fields that can be compared with what Odoo reads back. It rewrites HTML as it sees fit. */
export function comparable(model: Model, values: JsonObject[]): string[] {
  return [...new Set(values.flatMap(Object.keys))].filter((name) => {
    const field = model.find(name);
    return field && !isToMany(field) && !["html", "json", "properties"].includes(field.type);
  });
}

/** The fields in which Odoo, though it reported success, holds something else than it was given. */
export function notKept(model: Model, given: JsonObject, row: Row): string[] {
  const stored = toStored(row);
  return comparable(model, [given]).filter((name) => {
    const field = model.find(name);
    if (!field || !(name in stored)) return false;
    if (isNumeric(field)) return Math.abs(Number(given[name]) - Number(stored[name])) > 1e-9;
    return !isSame(given[name] || false, stored[name] || false);
  });
}
