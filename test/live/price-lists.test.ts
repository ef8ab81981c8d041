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

  test("a price list is updated by its product and quantity, and another list is left alone", async () => {
    const [list, other] = [await pricelist(), await pricelist()];
    await run(RULE, ["Pricelist,Product,Price", `${other.name},${product},190`]);
    const file = (heading, ...rows) => [`Pricelist,${heading},MOQ,Price`, ...rows.map((row) => `${list.name},${row}`)];
    const first = file("Product", `${product},,150`, `${product},10,120`);
    const key = "Pricelist, Product, MOQ";
    expect(await run(RULE, first, { key })).toMatchObject({ created: 2, updated: 0 });
    expect(await run(RULE, first, { key, request_key: "again" })).toMatchObject({
      created: 0,
      updated: 0,
      unchanged: 2,
    });

    const byCode = file("SKU", `${code},0,155`, `${code},10.0,120`, `${code},50,99`);
    const result = await run(RULE, byCode, { key: "pricelist + sku + moq" });
    expect(result).toMatchObject({ created: 1, updated: 1, unchanged: 1 });
    expect([await list.price(), await other.price()]).toEqual([155, 190]);
  });

  test("a discount for a rule that has a fixed price is a bad row, until the file changes its kind", async () => {
    const list = await pricelist();
    await run(RULE, ["Pricelist,Product,Price", `${list.name},${product},150`]);
    const key = "Pricelist, Product";
    const { error } = await run(RULE, ["Pricelist,Product,Discount %", `${list.name},${product},10`], { key });
    expect(error?.problems).toEqual([
      { lines: [2], problem: expect.stringContaining("percentage under compute_price") },
    ]);
    await run(RULE, ["Pricelist,Product,Discount %,compute_price", `${list.name},${product},10,percentage`], { key });
    expect(await list.price()).toBe(180);
  });

  test("a key that says too little is refused, and changes nothing", async () => {
    const [list, other] = [await pricelist(), await pricelist()];
    const name = unique("Shade");
    await odoo.call("product.product", "create", [{ name }]);
    const problemsOf = async (rows, key) =>
      (await run(RULE, ["Pricelist,Product,MOQ,Price", ...rows], { key })).error.problems;
    await run(RULE, ["Pricelist,Product,Price", `${other.name},${name},9`]);
    const rows = [
      `${list.name},${name},1,8`,
      `${list.name},${name},5,7`,
      `${list.name},,5,7`,
      `${list.name},Nothing such,1,1`,
    ];
    expect(await problemsOf(rows.slice(0, 1), "Product")).toEqual([
      { lines: [2], problem: expect.stringContaining("Add Pricelist to key") },
    ]);
    expect(await problemsOf(rows, "Pricelist, Product")).toEqual([
      { lines: [3], problem: expect.stringContaining("Line 2 has the same") },
      { lines: [4], problem: expect.stringContaining("The key is empty") },
      { lines: [5], problem: expect.stringContaining("Nothing such") },
    ]);
    expect(list.rules()).toEqual([]);
    await run(RULE, ["Pricelist,Product,MOQ,Price", ...rows.slice(0, 2)]);
    expect(await problemsOf(rows.slice(0, 1), "Pricelist, Product")).toEqual([
      { lines: [2], problem: expect.stringMatching(/Records \d+ and \d+ both have this/) },
    ]);
  });

  test("a vendor's list updates the price of each variant, and not that of their product", async () => {
    const model = "product.supplierinfo";
    const seller = unique("Seller");
    await odoo.call("res.partner", "create", [{ name: seller }]);
    const desk = odoo.ref("product.product_product_4_product_template");
    const desks = odoo.sql(
      `SELECT id FROM product_product WHERE active AND product_tmpl_id = ${desk} ORDER BY id LIMIT 2`,
    );
    await run(model, ["product_tmpl_id,Vendor,Price", `${desk},${seller},500`]);
    const file = (price) => [
      "product_id,Vendor,Price",
      ...desks.map(({ id }, index) => `${id},${seller},${price + index}`),
    ];
    const key = "product_id, Vendor";
    expect(await run(model, file(400), { key })).toMatchObject({ created: 2, updated: 0 });
    expect(await run(model, file(410), { key })).toMatchObject({ created: 0, updated: 2 });
    const { rows } = await admin.ok("odoo_search_read", {
      model,
      domain: [["partner_id.name", "=", seller]],
      fields: ["price"],
      order: "id",
    });
    expect(rows.map(([, price]) => price)).toEqual([500, 410, 411]);
  });

  test("a vendor's code that another vendor uses too does not take over that one's price", async () => {
    const model = "product.supplierinfo";
    const [first, second, own] = [unique("First"), unique("Second"), unique("1001")];
    for (const name of [first, second]) await odoo.call("res.partner", "create", [{ name }]);
    const desk = odoo.ref("product.product_product_4_product_template");
    const file = (name, price) => ["product_tmpl_id,Vendor,product_code,Price", `${desk},${name},${own},${price}`];
    const prices = () =>
      odoo
        .sql(`SELECT price FROM product_supplierinfo WHERE product_code = '${own}' ORDER BY id`)
        .map(({ price }) => price);
    await run(model, file(first, 10));
    const { error } = await run(model, file(second, 20), { key: "product_code" });
    expect(prices()).toEqual([10]);
    expect(error.problems).toEqual([{ lines: [2], problem: expect.stringContaining("Add Vendor to key") }]);
    await run(model, file(first, 11), { key: "product_code" });
    await run(model, file(second, 20), { key: "product_code, Vendor" });
    expect(prices()).toEqual([11, 20]);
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
