import { failedWith } from "../../failure.ts";
import { isNumeric } from "../../odoo/schema.ts";
import type { Model } from "../model.ts";
import { KEPT_BY_ODOO, requireWritable } from "../writable.ts";
import type { Target } from "./headings.ts";
import { howToCount, isOnHand } from "./stock.ts";

/** A linked record is found by these, so `country_id.code` can set a country. */
export const IDENTIFYING = "id display_name name code default_code barcode login ref vat email".split(" ");

/** Why a column cannot be imported, and where its values belong. Nothing, if it can. */
export async function obstacleTo(model: Model, { field, via }: Target): Promise<string | undefined> {
  if (field.name === "id") return undefined;
  if (field.type === "one2many") {
    const link = field.inverse ? `, with the column that names this record mapped to ${field.inverse}` : "";
    return `Its values are records of their own. Import them into ${field.relation} afterwards${link}.`;
  }
  if (["binary", "json", "properties"].includes(field.type)) return `A cell cannot hold a ${field.type} field.`;
  if (via === "external id") return "External ids are not read. Give names, or Odoo's own ids.";
  const elsewhere = `It belongs to the linked record. Import it into ${field.relation}.`;
  if (via && !IDENTIFYING.includes(via)) return elsewhere;
  try {
    await requireWritable({ model, field }, undefined);
    const isFound = !via || ["id", "display_name"].includes(via) || (await model.related(field)).find(via)?.searchable;
    return isFound ? undefined : elsewhere;
  } catch (error) {
    if (!failedWith(error, "invalid")) throw error;
    return isOnHand(model, field) ? howToCount(model) : `${error.message} ${error.fix}`;
  }
}

/** Whether nothing is lost with this column, beside those that are imported. */
export function isRedundant({ field, via }: Target, imported: Target[]): boolean {
  const has = (name: string) => imported.some((column) => column.field.name === name);
  if (KEPT_BY_ODOO.includes(field.name)) return true;
  if (via) return has(field.name);
  if (["display_name", "complete_name"].includes(field.name)) return has("name");
  return isNumeric(field) && field.name.startsWith("price_") && has("price_unit");
}

/** What people edit in an export although no import may simply set it. */
export function isTempting(model: Model, { field }: Target): boolean {
  return field.name === "state" ? field.readonly : isOnHand(model, field);
}
