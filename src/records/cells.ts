import type { Column as FileColumn, Value } from "../files/formats/write.ts";
import { isObject } from "../json.ts";
import { isNumeric, isTemporal, isToMany } from "../odoo/schema.ts";
import type { Row } from "../odoo/session.ts";
import { maskTokens } from "../policy/withheld.ts";
import type { Hop } from "./model.ts";
import { present } from "./present.ts";
import type { Column } from "./selection.ts";

/** A value as a file holds it: whole, with a linked record by its name and a list separated by commas. */
export function cellAt(row: Row, [hop, ...rest]: Hop[]): Value {
  if (!hop) return null;
  const { model, field } = hop;
  const value = row[field.name];
  if (field.relation && !isNumeric(field)) {
    const one = (linked: unknown): Value => {
      if (!isObject(linked)) return (linked as number | false | undefined) || null;
      if (rest.length > 0) return cellAt(linked as Row, rest);
      return maskTokens(model.odoo.guard.policy, String(linked.display_name || linked.id));
    };
    return Array.isArray(value) ? value.map(one).join(", ") || null : one(value);
  }
  const shown = present(model.odoo, field, value, Number.POSITIVE_INFINITY);
  if (typeof shown === "number" || typeof shown === "boolean" || shown === null) return shown;
  return maskTokens(model.odoo.guard.policy, typeof shown === "string" ? shown : JSON.stringify(shown));
}

export function fileColumn({ name, hops }: Column): FileColumn {
  const field = hops.at(-1)?.field;
  if (!field || hops.some((hop) => isToMany(hop.field))) return { name, type: "text" };
  if (isTemporal(field) || field.type === "boolean") return { name, type: field.type as FileColumn["type"] };
  return { name, type: isNumeric(field) ? "number" : "text" };
}
