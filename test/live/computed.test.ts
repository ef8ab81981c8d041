import { expect, it, onTestFinished } from "vitest";
import { idsOf, otherCompany, plain, sorted, useReaders } from "./support/reading.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

onEachOdoo("values that Odoo does not store", (odoo) => {
  const team = useReaders(gateway, odoo);
  const search = (args) => team.admin.ok("odoo_search_read", args);
  const group = (args) => team.admin.ok("odoo_read_group", args);
  const all = (model, fields) => odoo.call(model, "search_read", [[], fields]);
  const sum = (rows, field) => rows.reduce((total, row) => total + row[field], 0);

  it("ranks products by their forecast, page after page", async () => {
    const products = await all("product.product", ["virtual_available"]);
    const ranked = products.toSorted((a, b) => b.virtual_available - a.virtual_available || b.id - a.id);
    const args = { model: "product.product", fields: ["virtual_available"], order: "virtual_available desc", limit: 5 };
    const [first, second] = [await search(args), await search({ ...args, offset: 5 })];
    expect([...first.rows, ...second.rows]).toEqual(ranked.slice(0, 10).map((row) => [row.id, row.virtual_available]));
    expect(first).toMatchObject({ total: products.length, next_offset: 5 });
  });

  it("orders by a field of a related record", async () => {
    const found = await search({ model: "sale.order", fields: ["name"], order: "partner_id.id desc, id", limit: 500 });
    expect(idsOf(found)).toEqual(
      odoo.sql("SELECT id FROM sale_order ORDER BY partner_id DESC, id").map(({ id }) => id),
    );
  });

  it("aggregates quantities by category, and ranks the groups", async () => {
    const products = await all("product.product", ["qty_available", "categ_id"]);
    const expected = [...Map.groupBy(products, ({ categ_id }) => categ_id[0] ?? null)].map(([id, rows]) => {
      const total = sum(rows, "qty_available");
      return [id, total, total / rows.length, Math.max(...rows.map((row) => row.qty_available)), rows.length];
    });
    const { rows } = await group({
      model: "product.product",
      groupby: ["categ_id"],
      aggregates: ["qty_available:sum", "qty_available:avg", "qty_available:max", "__count"],
      order: "qty_available:sum desc",
    });
    expect(sorted(plain(rows))).toEqual(sorted(plain(expected)));
    expect(rows[0][1]).toBe(Math.max(...expected.map(([, total]) => total)));
  });

  it("sums the value of stock, and of none", async () => {
    const stocked = odoo.major >= 18 ? { type: "consu", is_storable: true } : { type: "product" };
    const counted = odoo.major >= 15 ? "inventory_quantity_auto_apply" : "inventory_quantity";
    const ids = [];
    for (const standard_price of [5, 7.5]) {
      const product_id = await odoo.call("product.product", "create", [
        { name: unique("Goods"), standard_price, ...stocked },
      ]);
      const quant = { product_id, location_id: odoo.ref("stock.stock_location_stock"), [counted]: 3 };
      await odoo.call("stock.quant", "create", [quant], { context: { inventory_mode: true } });
      ids.push(product_id);
    }
    const domain = [
      ["location_id.usage", "=", "internal"],
      ["product_id", "in", ids],
    ];
    const args = { model: "stock.quant", aggregates: ["value"], company: 1 };
    expect((await group({ ...args, domain })).rows).toEqual([[37.5]]);
    expect((await group({ ...args, domain: [["id", "=", 0]] })).rows).toEqual([[0]]);
  });

  it("values each company's stock at its own costs", async () => {
    const stocked = odoo.major >= 18 ? { type: "consu", is_storable: true } : { type: "product" };
    const counted = odoo.major >= 15 ? "inventory_quantity_auto_apply" : "inventory_quantity";
    const other = otherCompany(odoo).id;
    const product_id = await odoo.call("product.product", "create", [
      { name: unique("Goods"), company_id: false, ...stocked },
    ]);
    for (const [company, standard_price, quantity] of [
      [1, 5, 3],
      [other, 40, 2],
    ]) {
      const context = { allowed_company_ids: [company], inventory_mode: true };
      const [{ id }] = odoo.sql(`SELECT lot_stock_id AS id FROM stock_warehouse WHERE company_id = ${company}`);
      await odoo.call("product.product", "write", [[product_id], { standard_price }], { context });
      await odoo.call("stock.quant", "create", [{ product_id, location_id: id, [counted]: quantity }], { context });
    }
    const cost =
      odoo.major >= 18
        ? "SELECT (standard_price ->> q.company_id::text)::float FROM product_product WHERE id = q.product_id"
        : `SELECT value_float FROM ir_property WHERE name = 'standard_price' AND company_id = q.company_id
           AND res_id = 'product.product,' || q.product_id`;
    const quants = odoo.sql(`SELECT q.id, q.company_id, (${cost}) AS cost, q.quantity * (${cost}) AS value
      FROM stock_quant q JOIN stock_location l ON l.id = q.location_id
      WHERE q.product_id = ${product_id} AND l.usage = 'internal' ORDER BY value DESC`);
    expect(quants.map(({ value }) => value)).toEqual([80, 15]);
    const domain = [
      ["location_id.usage", "=", "internal"],
      ["product_id", "=", product_id],
    ];
    const args = { model: "stock.quant", domain, aggregates: ["value"] };
    expect(await group(args)).toMatchObject({ rows: [[sum(quants, "value")]], currency: "USD" });
    const split = await group({ ...args, groupby: ["company_id"], order: "value desc" });
    expect(plain(split.rows)).toEqual(quants.map(({ company_id, value }) => [company_id, value]));
    for (const order of ["value desc", "quantity"]) {
      const { rows } = await search({
        model: "stock.quant",
        domain,
        fields: ["product_id.standard_price", "value"],
        order,
      });
      expect(rows).toEqual(quants.map(({ id, cost, value }) => [id, cost, value]));
    }

    odoo.psql(`UPDATE res_company SET currency_id = ${odoo.ref("base.EUR")} WHERE id = ${other}`);
    onTestFinished(
      () => void odoo.psql(`UPDATE res_company SET currency_id = ${odoo.ref("base.USD")} WHERE id = ${other}`),
    );
    const admin = await (await gateway.tenant(odoo)).as("admin");
    expect(plain((await admin.ok("odoo_read_group", { ...args, order: "value desc" })).rows)).toEqual([
      [odoo.ref("base.EUR"), 80],
      [odoo.ref("base.USD"), 15],
    ]);
  });

  it("adds up, ranks and filters the costs of products in the companies that own them", async () => {
    const name = unique("Service");
    const ids = [];
    for (const [company_id, standard_price] of [
      [1, 5],
      [otherCompany(odoo).id, 40],
    ]) {
      const context = { allowed_company_ids: [company_id] };
      ids.push(await odoo.call("product.product", "create", [{ name, company_id, standard_price }], { context }));
    }
    const args = { model: "product.product", domain: [["name", "=", name]] };
    expect((await group({ ...args, aggregates: ["standard_price:sum"] })).rows).toEqual([[45]]);
    expect((await search({ ...args, fields: ["standard_price"], order: "standard_price" })).rows).toEqual([
      [ids[0], 5],
      [ids[1], 40],
    ]);
    const costing = (operator) => ({ ...args, domain: [...args.domain, ["standard_price", operator, 10]] });
    const dear = await search({ ...costing(">"), fields: ["name"] });
    expect([idsOf(dear), dear.notes]).toEqual([[ids[1]], [expect.stringContaining("standard_price: as in")]]);
    expect((await group({ ...costing("<"), aggregates: ["standard_price:sum"] })).rows).toEqual([[5]]);
    expect((await team.admin.ok("odoo_export", { ...costing(">"), fields: ["name"] })).total).toBe(1);
    const { error } = await team.admin.call("odoo_export", { ...args, order: "standard_price" });
    expect(error?.fix).toMatch(odoo.major >= 18 ? "Pass company" : "own stored fields");
  });

  it("neither sorts by a withheld field nor adds it up", async () => {
    const policy = { version: 1, fields: { withhold: ["product.product.qty_available"] } };
    const admin = await (await gateway.tenant(odoo, { policy })).as("admin");
    const calls = { odoo_search_read: { order: "qty_available" }, odoo_read_group: { aggregates: ["qty_available"] } };
    for (const [tool, args] of Object.entries(calls))
      expect((await admin.call(tool, { model: "product.product", ...args })).error?.kind).toBe("policy");
  });

  it("refuses past 1,000 records, with a fix that works", async () => {
    const name = unique("Region");
    odoo.psql(
      `INSERT INTO res_country_state (name, code, country_id) SELECT '${name}', '${name}' || n, ${odoo.ref("base.aq")} FROM generate_series(1, 1001) n`,
    );
    onTestFinished(() => void odoo.psql(`DELETE FROM res_country_state WHERE name = '${name}'`));
    const [{ id }] = odoo.sql(`SELECT min(id) AS id FROM res_country_state WHERE name = '${name}'`);
    const model = "res.country.state";
    const domain = [["name", "=", name]];
    const calls = {
      odoo_search_read: { order: "display_name" },
      odoo_read_group: { aggregates: ["display_name:count"] },
    };
    for (const [tool, args] of Object.entries(calls)) {
      const { error } = await team.admin.call(tool, { model, domain, ...args });
      expect(error).toMatchObject({ kind: "too_large", fix: expect.stringContaining("Narrow the domain") });
      const fewer = await team.admin.ok(tool, { model, domain: [...domain, ["id", ">", id]], ...args });
      expect(args.order ? fewer.total : fewer.rows[0][0]).toBe(1000);
    }
  });
});
