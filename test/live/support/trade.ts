import { beforeAll } from "vitest";
import { unique } from "./suite.ts";

/** A customer with terms, a vendor, and a taxed service and stocked product, all new, to sell and buy by name. */
export async function setUpTrade(odoo) {
  const make = async (model, stem, values = {}) => {
    const name = unique(stem);
    return { name, id: await odoo.call(model, "create", [{ name, ...values }]) };
  };
  const tax = await make("account.tax", "Sales tax", { amount: 10, type_tax_use: "sale" });
  const terms = odoo.ref("account.account_payment_term_30days");
  const priced = { list_price: 100, taxes_id: [[6, 0, [tax.id]]], invoice_policy: "order" };
  const stocked = odoo.major >= 18 ? { type: "consu", is_storable: true } : { type: "product" };
  const vendor = await make("res.partner", "Vendor", { property_supplier_payment_term_id: terms });
  const sold = { seller_ids: [[0, 0, { [odoo.major >= 16 ? "partner_id" : "name"]: vendor.id, price: 60 }]] };
  return {
    make,
    tax,
    terms,
    vendor,
    customer: await make("res.partner", "Customer", { email: "buyer@example.com", property_payment_term_id: terms }),
    service: await make("product.product", "Service", { ...priced, type: "service" }),
    goods: await make("product.product", "Goods", { ...priced, ...stocked, ...sold, supplier_taxes_id: [[6, 0, []]] }),
  };
}

/** For a group of tests: that trade, a tenant and its admin's client, once the group has started. */
export function useTrade(gateway, odoo) {
  const context = {};
  beforeAll(async () => {
    const tenant = await gateway.tenant(odoo);
    Object.assign(context, await setUpTrade(odoo), { tenant, admin: await tenant.as("admin") });
  });
  return context;
}

/** The first row of one of Odoo's tables. */
export const rowOf = (odoo, table, id) => odoo.sql(`SELECT * FROM ${table} WHERE id = ${id}`)[0];

export const madeOf = (result, model) => result.made.filter((record) => record.model === model).map(({ id }) => id);
