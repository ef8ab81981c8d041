import { expect, test } from "vitest";
import { ended } from "./support/files.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

const RULE = "product.pricelist.item";

onEachOdoo("price lists", async (odoo) => {
  const admin = await (await gateway.tenant(odoo)).as("admin");
  const run = (model, lines, rest = {}) =>
    ended(admin, admin.call("odoo_import", { model, csv: lines.join("\n"), ...rest }));
  const [product, code, vendor] = [unique("Lamp"), unique("SKU"), unique("Vendor")];
  const variant = await odoo.call("product.product", "create", [
    { name: product, default_code: code, list_price: 200 },
  ]);
  const [{ template }] = odoo.sql(`SELECT product_tmpl_id AS template FROM product_product WHERE id = ${variant}`);
  const partner_id = await odoo.call("res.partner", "create", [{ name: vendor }]);

  async function pricelist() {
    const name = unique("Trade");
    const id = await odoo.call("product.pricelist", "create", [{ name }]);
    const rules = () =>
      odoo.sql(`SELECT applied_on, compute_price FROM product_pricelist_item WHERE pricelist_id = ${id}`);
    const price = async () => {
      const values = { partner_id, pricelist_id: id, order_line: [{ product_id: variant }] };
      const { ids } = await admin.ok("odoo_create", { model: "sale.order", values });
      return odoo.sql(`SELECT amount_untaxed FROM sale_order WHERE id = ${ids[0]}`)[0].amount_untaxed;
    };
    return { name, id, rules, price };
  }

  test.for([
    ["Product,Price", () => `${product},150`, "1_product", "fixed", 150],
    ["SKU,Unit price", () => `${code},140`, "0_product_variant", "fixed", 140],
    ["Product,Discount (%)", () => `${product},10`, "1_product", "percentage", 180],
    ["Product,price_surcharge", () => `${product},5`, "1_product", "formula", 205],
  ])("a rule headed %s gives that price on a quotation", async ([headings, row, applied_on, compute_price, price]) => {
    const list = await pricelist();
    expect(await run(RULE, [`Pricelist,${headings}`, `${list.name},${row()}`])).toMatchObject({ created: 1 });
    expect(list.rules()).toEqual([{ applied_on, compute_price }]);
    expect(await list.price()).toBe(price);
  });

  test("a price holds all through its last day", async () => {
    const list = await pricelist();
    const [{ tz }] = await odoo.call("res.users", "read", [[odoo.ref("base.user_admin")], ["tz"]]);
    const today = new Date().toLocaleDateString("sv", { timeZone: tz || "UTC" });
    await run(RULE, ["Pricelist,Product,Price,Valid to", `${list.name},${product},150,${today}`]);
    expect(await list.price()).toBe(150);
  });

  test("a discount made by odoo_create is no fixed price of 0", async () => {
    const list = await pricelist();
    const values = { pricelist_id: list.id, product_tmpl_id: template, percent_price: 25 };
    await admin.ok("odoo_create", { model: RULE, values });
    expect(await list.price()).toBe(150);
  });

  test("a row without its product or its price is a bad row, and a rule for everything must say so", async () => {
    const list = await pricelist();
    const rows = [`${product},1,150`, ",10,120", `${product},20,`].map((row) => `${list.name},${row}`);
    const { error } = await run(RULE, ["Pricelist,Product,MOQ,Price", ...rows]);
    expect(error.problems).toEqual([
      { lines: [3], problem: expect.stringContaining("would price every product") },
      { lines: [4], problem: expect.stringContaining("would sell for nothing") },
    ]);
    expect(list.rules()).toEqual([]);
    await run(RULE, ["Pricelist,applied_on,Discount %", `${list.name},3_global,50`]);
    expect(await list.price()).toBe(100);
  });

  test("the price that Odoo computes is not dropped in silence, unless the file is an export", async () => {
    const list = await pricelist();
    const { error } = await run(RULE, ["pricelist_id,product_tmpl_id,price", `${list.id},${template},150`]);
    expect(error.message).toMatch(/^Odoo works out "price" by itself\. Did you mean .*fixed_price/);

    await run(RULE, ["Pricelist,Product,Price", `${list.name},${product},150`]);
    const fields = ["id", "product_tmpl_id", "price"];
    const { url } = await admin.ok("odoo_export", { model: RULE, domain: [["pricelist_id", "=", list.id]], fields });
    expect(await admin.ok("odoo_import", { model: RULE, file: url, key: "id" })).toMatchObject({ unchanged: 1 });
  });

  test("a vendor's price for a variant shows on the product, and a column of remarks is left out and named", async () => {
    const model = "product.supplierinfo";
    const { notes } = await run(model, ["Product,Supplier,Price,Remarks", `${code},${vendor},80,checked`]);
    expect(notes).toEqual(["Not imported, as product.supplierinfo has no field for remarks: Remarks."]);
    await admin.ok("odoo_create", { model, values: { product_id: variant, partner_id, price: 70 } });
    expect(odoo.sql(`SELECT price FROM product_supplierinfo WHERE product_tmpl_id = ${template} ORDER BY id`)).toEqual([
      { price: 80 },
      { price: 70 },
    ]);
    const { error } = await run(model, ["Product,Supplier,Price", `,${vendor},80`]);
    expect(error.problems).toEqual([{ lines: [2], problem: "A new vendor price needs its product. Fill it in." }]);
  });
});
