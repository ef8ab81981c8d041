import { expect, it, onTestFinished } from "vitest";
import { createForTest, idsOf, otherCompany, plain, sorted, useReaders } from "./support/reading.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

onEachOdoo("totals", (odoo) => {
  const team = useReaders(gateway, odoo);
  const group = (args) => team.admin.ok("odoo_read_group", args);
  const create = createForTest(odoo);

  it("never adds up orders in two currencies", async () => {
    const [euro, dollar] = [odoo.ref("base.EUR"), odoo.ref("base.USD")];
    const ids = [];
    for (const currency_id of [euro, dollar]) {
      const pricelist_id = await create("product.pricelist", { name: unique("Prices"), currency_id });
      const line = { product_id: odoo.ref("product.product_product_4"), price_unit: currency_id === euro ? 100 : 7 };
      ids.push(
        await create("sale.order", {
          partner_id: odoo.ref("base.res_partner_3"),
          pricelist_id,
          order_line: [[0, 0, line]],
        }),
      );
    }
    const total = (some) =>
      group({
        model: "sale.order",
        domain: [
          ["id", "in", some],
          ["state", "=", "draft"],
        ],
        aggregates: ["amount_untaxed"],
      });
    const both = await total(ids);
    expect(sorted(plain(both.rows))).toEqual(
      sorted([
        [euro, 100],
        [dollar, 7],
      ]),
    );
    expect(both).toMatchObject({
      columns: ["currency_id", "amount_untaxed:sum"],
      notes: [expect.stringContaining("Do not add"), expect.stringContaining("price_subtotal of sale.report")],
    });
    expect(both.currency).toBeUndefined();
    expect(await total([ids[0]])).toMatchObject({ rows: [[100]], currency: "EUR" });
    const listed = (some) =>
      team.admin.ok("odoo_search_read", {
        model: "sale.order",
        domain: [["id", "in", some]],
        fields: ["amount_untaxed"],
        order: "id",
      });
    expect(await listed([ids[0]])).toMatchObject({ rows: [[ids[0], 100]], currency: "EUR" });
    const mixed = await listed(ids);
    expect(mixed).toMatchObject({ columns: ["id", "amount_untaxed"], notes: [expect.stringContaining("EUR and USD")] });
    expect(mixed.currency).toBeUndefined();
    const lines = { model: "sale.order.line", domain: [["order_id", "=", ids[0]]] };
    const currencyOf = async (...fields) => (await team.admin.ok("odoo_search_read", { ...lines, fields })).currency;
    expect(await currencyOf("price_subtotal", "currency_id")).toBe("EUR");
    for (const other of ["product_id.list_price", "price_unit"])
      expect(await currencyOf("price_subtotal", other)).toBeUndefined();
    const first = { model: "sale.order", domain: [["id", "in", ids]], aggregates: ["amount_untaxed"], limit: 1 };
    for (const groupby of [["name"], ["currency_id"]])
      expect(await group({ ...first, groupby })).not.toHaveProperty("all_groups");
  });

  it("gives the sum of all groups beside them, unless a record can be in several", async () => {
    const args = { model: "res.partner", aggregates: ["__count", "color:sum", "color:avg"], limit: 1 };
    const [[count, sum]] = (await group(args)).rows;
    const { all_groups } = await group({ ...args, groupby: ["country_id"] });
    expect(all_groups).toEqual({ __count: count, "color:sum": sum });
    expect(await group({ ...args, groupby: ["country_id"], limit: 500 })).toMatchObject({ all_groups });
    if (odoo.major >= 15) expect(await group({ ...args, groupby: ["category_id"] })).not.toHaveProperty("all_groups");
  });

  it("splits by company currency, but not in a report that Odoo has converted", async () => {
    const other = otherCompany(odoo);
    const [euro, dollar] = [odoo.ref("base.EUR"), odoo.ref("base.USD")];
    const name = unique("Deal");
    for (const company_id of [1, other.id])
      await create("crm.lead", { name, company_id, team_id: false, user_id: false, expected_revenue: company_id });
    odoo.psql(`UPDATE res_company SET currency_id = ${euro} WHERE id != 1`);
    onTestFinished(() => void odoo.psql(`UPDATE res_company SET currency_id = ${dollar} WHERE id != 1`));
    const admin = await (await gateway.tenant(odoo)).as("admin");
    const deals = await admin.ok("odoo_read_group", {
      model: "crm.lead",
      domain: [["name", "=", name]],
      aggregates: ["expected_revenue"],
    });
    expect(sorted(plain(deals.rows))).toEqual(
      sorted([
        [dollar, 1],
        [euro, other.id],
      ]),
    );
    const revenue = await admin.ok("odoo_read_group", {
      model: "account.invoice.report",
      aggregates: ["price_subtotal"],
    });
    expect(revenue).toMatchObject({ columns: ["price_subtotal:sum"], currency: "USD" });
  });

  it("counts locked orders as confirmed on every version", async () => {
    const id = odoo.ref("sale.sale_order_7");
    const set = (locked) => (odoo.major >= 17 ? `locked = ${locked}` : `state = '${locked ? "done" : "sale"}'`);
    odoo.psql(`UPDATE sale_order SET ${set(true)} WHERE id = ${id}`);
    onTestFinished(() => void odoo.psql(`UPDATE sale_order SET ${set(false)} WHERE id = ${id}`));
    const domain = [
      ["state", "=", "sale"],
      ["locked", "=", true],
      ["id", "=", id],
    ];
    expect(idsOf(await team.admin.ok("odoo_search_read", { model: "sale.order", domain }))).toEqual([id]);
  });

  // biome-ignore format: a total that falls into a trap, its hint, and the filter that avoids it
  it.each([
    ["account.move", "amount_residual_signed", "drafts and cancelled", [["state", "=", "posted"], ["move_type", "=", "out_invoice"]]],
    ["account.invoice.report", "price_subtotal", "vendor bills", [["state", "=", "posted"], ["move_type", "=", "out_invoice"]]],
    ["account.move.line", "balance", "income is negative", [["account_id.internal_group", "=", "income"]]],
    ["account.move.line", "debit", "parent_state = posted", [["move_id", "any", [["state", "=", "posted"]]]]],
    ["sale.report", "price_subtotal", "Includes quotations", [["state", "=", "sale"]]],
    ["stock.quant", "quantity", "virtual locations", [["location_id.usage", "=", "internal"]]],
  ])("warns beside a careless total of %s %s, and not beside a careful one", async (model, field, hint, domain) => {
    expect((await group({ model, aggregates: [field] })).notes.join()).toContain(hint);
    expect(String((await group({ model, aggregates: [field], domain })).notes)).not.toContain(hint);
  });

  it.each([
    [{ groupby: ["date_order:fortnight"] }, "day, week, month"],
    [{ groupby: ["order_line.product_id"] }, "several records"],
    [{ aggregates: ["name:sum"] }, "has no sum"],
    [{ aggregates: ["order_line.price_total:sum"] }, "the model that stores it"],
    [{ groupby: ["state"], order: "amount_total desc" }, "Order by one of: state, __count"],
  ])("refuses the grouping %j with the fix", async (args, fix) => {
    const { error } = await team.admin.call("odoo_read_group", { model: "sale.order", ...args });
    expect(`${error.kind}: ${error.message} ${error.fix}`).toMatch(new RegExp(`^invalid: .*${fix}`));
  });
});
