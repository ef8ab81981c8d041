import { isObject, type JsonObject } from "../json.ts";
import { supports } from "../odoo/compat/features.ts";
import type { Row } from "../odoo/session.ts";
import type { Model } from "./model.ts";

/** Values that Odoo's form would send along with these, and without which the given ones do not hold. */
export function companionsOf(model: Model, values: JsonObject, isNew: boolean): JsonObject {
  const lacks = (name: string) => Boolean(model.find(name)) && !(name in values);
  const companions: JsonObject = {};
  // Payment terms overrule a due date, at the latest when the invoice is posted.
  if (values.invoice_date_due && lacks("invoice_payment_term_id")) companions.invoice_payment_term_id = false;
  // Odoo takes a price that equals this field for its own, and replaces it when the quantity changes.
  if (isNew && values.price_unit && lacks("technical_price_unit")) companions.technical_price_unit = 0;
  if (isNew && values.display_type && model.name === "purchase.order.line" && lacks("product_qty"))
    companions.product_qty = 0;
  return companions;
}

const ON_JOURNAL_ITEMS = ["partner_id", "currency_id", "invoice_date", "invoice_date_due", "invoice_payment_term_id"];

/** The fields that `withCompanions` needs of each record. */
export function companionFields(model: Model): string[] {
  return ["country_id", "state_id", ...(resyncsByLines(model) ? ["invoice_line_ids"] : [])];
}

/** The same for a change, where it depends on what the record holds. */
export function withCompanions(values: JsonObject, row: Row | undefined): JsonObject {
  const companions: JsonObject = {};
  const isMoving = "country_id" in values && isObject(row?.country_id) && row.country_id.id !== values.country_id;
  if (isMoving && row?.state_id) companions.state_id = false;
  const [line] = (row?.invoice_line_ids ?? []) as number[];
  if (line && row?.move_type !== "entry" && ON_JOURNAL_ITEMS.some((name) => name in values)) {
    companions.invoice_line_ids = [[1, line, {}]];
  }
  return { ...companions, ...values };
}

/** Before Odoo 16 an invoice carries its customer, terms and currency to its journal items only when its lines are written too. */
function resyncsByLines(model: Model): boolean {
  return model.name === "account.move" && !supports(model.odoo.version, "computedLines");
}
