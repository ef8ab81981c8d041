import { isObject, type JsonObject } from "../json.ts";
import { supports } from "../odoo/compat/features.ts";
import type { Field } from "../odoo/schema.ts";
import type { Named, Row } from "../odoo/session.ts";
import { withTaxLines } from "./forms/tax-lines.ts";
import { invoiceKind, kindField } from "./invoices.ts";
import type { Model } from "./model.ts";
import { kindOfRule } from "./prices.ts";

/** Values that Odoo's form would send along with these, and without which the given ones do not hold. */
export function companionsOf(model: Model, values: JsonObject, isNew: boolean): JsonObject {
  const lacks = (name: string) => Boolean(model.find(name)) && !(name in values);
  const companions: JsonObject = {};
  // Payment terms overrule a due date, at the latest when the invoice is posted.
  if (values.invoice_date_due && lacks("invoice_payment_term_id")) companions.invoice_payment_term_id = false;
  if (values.date_due && model.name === "account.invoice" && lacks("payment_term_id"))
    companions.payment_term_id = false;
  // Odoo takes a price that equals this field for its own, and replaces it when the quantity changes.
  if (isNew && values.price_unit && lacks("technical_price_unit")) companions.technical_price_unit = 0;
  if (isNew && values.display_type && model.name === "purchase.order.line" && lacks("product_qty"))
    companions.product_qty = 0;
  // A product would otherwise be bought by the piece, and its stock be dropped.
  if (isNew && values.uom_id && lacks("uom_po_id")) companions.uom_po_id = values.uom_id;
  if (isNew && "qty_available" in values && (values.type ?? "consu") === "consu" && lacks("is_storable"))
    companions.is_storable = true;
  for (const [name, value] of Object.entries(isNew ? kindOfRule(model, values) : {}))
    if (lacks(name)) companions[name] = value;
  return companions;
}

const ON_JOURNAL_ITEMS = [
  "partner_id",
  "currency_id",
  "invoice_date",
  "invoice_date_due",
  "invoice_payment_term_id",
  "invoice_cash_rounding_id",
];

/** The fields that `withCompanions` needs of each record. */
export function companionFields(model: Model): (Field | undefined)[] {
  return [model.find("country_id"), model.find("state_id"), kindField(model)];
}

/** The same for a change, where it depends on what the record holds. */
export async function withCompanions(model: Model, values: JsonObject, row: Row): Promise<JsonObject> {
  const isMoving = "country_id" in values && isObject(row.country_id) && row.country_id.id !== values.country_id;
  const completed = { ...(isMoving && row.state_id ? { state_id: false } : {}), ...values };
  if (model.name === "account.invoice") return withTaxLines(model, completed, row.id);
  const isOldInvoice = invoiceKind(model, row) && !supports(model.odoo.version, "computedLines");
  if (!isOldInvoice || !ON_JOURNAL_ITEMS.some((name) => name in values)) return completed;
  const given = (values.invoice_line_ids ?? []) as unknown[];
  return { ...completed, invoice_line_ids: [...(await followingItems(model, row.id, values)), ...given] };
}

/**
 * Before Odoo 16 an invoice carries its terms and currency to its journal items only when its lines are written too,
 * and only the form moves the debt to a new customer. Odoo 15 does not give the currency to items that already exist.
 */
async function followingItems(moves: Model, id: number, values: JsonObject): Promise<unknown[]> {
  const lines = await moves.related(await moves.field("line_ids"));
  const items = await lines.read<Row[]>("search_read", { args: [[["move_id", "=", id]], ["account_internal_type"]] });
  const { partner_id: partner, currency_id } = values;
  const currency = currency_id && supports(moves.odoo.version, "itemsAlwaysHaveCurrency") ? { currency_id } : {};
  if (!partner)
    return items.map((item) => [1, item.id, { ...currency, ...(partner === false && { partner_id: false }) }]);
  const partners = await moves.related(await moves.field("partner_id"));
  const read = async (own: number, fields: string[]) =>
    (await partners.read<[Row]>("read", { ids: [own], args: [fields] }))[0];
  const [debtor] = (await read(partner as number, ["commercial_partner_id"])).commercial_partner_id as Named;
  const accounts = await read(debtor, ["property_account_receivable_id", "property_account_payable_id"]);
  return items.map((item) => {
    const account = accounts[`property_account_${item.account_internal_type}_id`] as Named | undefined;
    return [1, item.id, { ...currency, partner_id: debtor, ...(account && { account_id: account[0] }) }];
  });
}
