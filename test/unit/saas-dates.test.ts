// Each Odoo here has a change earlier or later than the map says. The answer must not depend on the date.
import { afterEach, expect, it, vi } from "vitest";
import { Facts } from "../../src/odoo/facts.ts";
import { FIELDS, run, stored } from "./support/scripted-series.ts";

afterEach(() => vi.unstubAllGlobals());

it.each([
  ["saas~18.1", "sale.order.line", "tax_id", "tax_ids"],
  ["saas~18.1", "purchase.order.line", "tax_ids", "tax_ids"],
  ["saas~18.2", "purchase.order.line", "taxes_id", "tax_ids"],
  ["saas~19.1", "stock.move", "uom_id", "product_uom"],
  ["saas~19.2", "stock.move", "product_uom", "product_uom"],
])("on %s, %s shows its %s as %s", async (series, model, own, today) => {
  const script = {
    fields_get: { ...FIELDS, [own]: stored("char") },
    get_views: { views: { list: { arch: `<list><field name="name"/><field name="${own}"/></list>` } } },
    web_search_read: { records: [{ id: 7, name: "Desk", [own]: "x" }], length: 1 },
  };
  const { columns } = await run(series, "odoo_search_read", { model }, script);
  expect(columns).toEqual(["id", "name", today]);
});

it.each([
  ["saas~19.2", ["raw"], "raw"],
  ["saas~19.3", ["raw", "datas"], "datas"],
])("on %s, of the fields %j, an attachment's content is in %s", async (series, names, expected) => {
  const fields = Object.fromEntries(names.map((name) => [name, { type: "binary" }]));
  const script = { search_count: 0, "ir.attachment.fields_get": { ...FIELDS, ...fields } };
  const { session } = await run(series, "odoo_search_read", { model: "x.order", limit: 0 }, script);
  expect(await new Facts(session).contentField()).toBe(expected);
});

it.each([
  ["saas~17.4", "product.product", "is_storable", "type", "product"],
  ["saas~18.4", "purchase.order", "locked", "state", "done"],
])("on %s, %s without %s is filtered by %s = %s", async (series, model, lacking, field, value) => {
  const fields_get = { ...FIELDS, [field]: stored("selection", { selection: [[value, value]] }) };
  const given = { model, domain: [[lacking, "=", true]], limit: 0 };
  const { sent } = await run(series, "odoo_search_read", given, { fields_get, search_count: 0 });
  expect(sent.search_count).toEqual([[[field, "=", value]]]);
});

it("gives the remedy for a field that went before its date", async () => {
  const given = { model: "res.partner", domain: [["mobile", "=", "1"]], limit: 0 };
  const refusal = await run("saas~18.1", "odoo_search_read", given, {}).catch((error) => error);
  expect(refusal.fix).toBe("Use phone.");
});
