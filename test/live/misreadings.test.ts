import { expect, it, onTestFinished } from "vitest";
import { createForTest, idsOf, otherCompany, useReaders } from "./support/reading.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

onEachOdoo("answers that are easy to misread", (odoo) => {
  const team = useReaders(gateway, odoo);
  const search = (args) => team.admin.ok("odoo_search_read", args);
  const notesOf = async (args, tool = "odoo_read_group") => String((await team.admin.ok(tool, args)).notes);
  const create = createForTest(odoo);

  it("names the companies that a total adds up, when there are several", async () => {
    const other = otherCompany(odoo);
    const name = unique("Deal");
    for (const company_id of [1, other.id])
      await create("crm.lead", { name, company_id, team_id: false, user_id: false });
    const [{ name: first }] = odoo.sql("SELECT name FROM res_company WHERE id = 1");
    const args = { model: "crm.lead", domain: [["name", "=", name]] };
    for (const groupby of [[], ["type"], ["create_date:week"]])
      expect(await notesOf({ ...args, groupby })).toContain(`several companies: ${first}, ${other.name}`);
    for (const one of [{ company: other.id }, { groupby: ["company_id"] }, { domain: [["company_id", "=", 1]] }])
      expect(await notesOf({ ...args, ...one })).not.toContain("companies");
    expect(await search({ ...args, limit: 0 })).toMatchObject({ total: 2, covers: "all of this user's companies" });
    expect(await search({ ...args, limit: 0, company: 1 })).not.toHaveProperty("covers");
  });

  it("finds a variant with no code by the name that it is shown under, archived too", async () => {
    const attribute_id = await create("product.attribute", {
      name: unique("Material"),
      value_ids: ["Wood", "Steel"].map((name) => [0, 0, { name }]),
    });
    const values = await odoo.call("product.attribute.value", "search", [[["attribute_id", "=", attribute_id]]]);
    const name = unique("Desk");
    await create("product.template", {
      name,
      attribute_line_ids: [[0, 0, { attribute_id, value_ids: [[6, 0, values]] }]],
    });
    const model = "product.product";
    const { rows } = await search({ model, query: name, fields: ["display_name"] });
    const [id, shown] = rows.find(([, text]) => text === `${name} (Wood)`);
    expect(idsOf(await search({ model, query: shown }))).toEqual([id]);
    for (const operator of ["=", "ilike"]) {
      const templates = await search({ model: "product.template", domain: [["product_variant_ids", operator, shown]] });
      expect(templates.total).toBe(1);
    }
    await odoo.call(model, "write", [[id], { active: false }]);
    expect(await team.admin.ok("odoo_read", { model, ids: [shown], fields: ["active"] })).toMatchObject({
      records: [{ id }],
      notes: [expect.stringContaining("was archived")],
    });
    await odoo.call(model, "write", [[id], { active: true }]);
  });

  it.each(
    "product.product product.category res.partner stock.picking.type stock.location account.account account.journal account.tax sale.order.line".split(
      " ",
    ),
  )("finds records of %s by the names that it shows", async (model) => {
    const { rows } = await search({ model, fields: ["display_name"], order: "id", limit: 4 });
    expect(rows.length).toBeGreaterThan(0);
    for (const [id, shown] of rows) {
      const { records, error } = await team.admin.call("odoo_read", { model, ids: [shown], fields: ["id"] });
      // Records may share a name, and then the error lists them.
      expect(records ? `(id ${records[0].id})` : error.message).toContain(`(id ${id})`);
      expect(idsOf(await search({ model, query: shown, fields: ["id"], limit: 500 }))).toContain(id);
    }
  });

  it("says that lost leads are left out, until they are asked for", async () => {
    const outcome = odoo.major >= 19 ? "won_status" : "probability";
    const args = { model: "crm.lead", domain: [["type", "=", "opportunity"]] };
    for (const key of [outcome, "active"]) expect(await notesOf({ ...args, groupby: [key] })).toContain("Lost ones");
    expect(await notesOf({ ...args, groupby: [outcome], archived: true })).not.toContain("Lost ones");
    const closed = { model: "crm.lead", domain: [["probability", "in", [0, 100]]] };
    expect(await notesOf(closed, "odoo_search_read")).toContain("Lost ones");
    expect(await notesOf({ ...closed, archived: true }, "odoo_search_read")).not.toContain("Lost ones");
    expect(await notesOf(args, "odoo_search_read")).not.toContain("Lost ones");
  });

  it("says that a colleague's orders are not looked at for 'has none'", async () => {
    const partner_id = await create("res.partner", { name: unique("Customer") });
    await create("sale.order", { partner_id, user_id: odoo.ref("base.user_admin") });
    const drafts = (operator) => ({
      model: "res.partner",
      domain: [
        ["id", "=", partner_id],
        ["sale_order_ids", operator, [["state", "=", "draft"]]],
      ],
    });
    expect((await search(drafts("not any"))).total).toBe(0);
    const { total, notes } = await team.sales.ok("odoo_search_read", drafts("not any"));
    expect([total, String(notes)]).toEqual([1, expect.stringContaining("only what this user may see")]);
    expect(await notesOf(drafts("any"), "odoo_search_read")).not.toContain("may see");
  });

  it("says what is_company means where Odoo works it out, in a filter, a path and a group", async () => {
    const id = await create("res.partner", { name: unique("No tax ID"), is_company: true });
    await odoo.call("res.partner", "write", [[id], { vat: false }]);
    const isComputed = !odoo.sql(`SELECT is_company FROM res_partner WHERE id = ${id}`)[0].is_company;
    expect(isComputed).toBe(odoo.series > 19);
    const notes = [
      await notesOf({ model: "res.partner", domain: [["is_company", "=", true]] }, "odoo_search_read"),
      await notesOf({ model: "sale.order", domain: [["partner_id.is_company", "=", false]] }),
      await notesOf({ model: "res.partner", groupby: ["is_company"] }),
    ];
    for (const note of notes) expect(note.includes("A company without a tax ID is false")).toBe(isComputed);
  });

  it("shows a date whose year has fewer than four digits", async () => {
    const id = await create("crm.lead", { name: unique("Early") });
    odoo.psql(`UPDATE crm_lead SET date_closed = '0001-06-15 12:00', date_deadline = '0202-03-04' WHERE id = ${id}`);
    const { rows } = await search({
      model: "crm.lead",
      domain: [["id", "=", id]],
      fields: ["date_closed", "date_deadline"],
    });
    expect(rows).toEqual([[id, expect.stringMatching(/^0001-06-15T/), "0202-03-04"]]);
  });

  it.runIf(odoo.major >= 19)("gives the invoice report's total with its taxes, or not at all", async () => {
    const [{ id, total }] = odoo.sql(`SELECT id, amount_total_signed AS total FROM account_move WHERE company_id = 1
      AND move_type = 'out_invoice' AND state = 'posted' AND amount_tax > 0 AND amount_total = amount_total_signed`);
    const args = { model: "account.invoice.report", domain: [["move_id", "=", id]] };
    const sum = (field) => team.admin.call("odoo_read_group", { ...args, aggregates: [`${field}:sum`] });
    expect((await sum("price_total_currency")).rows[0][0]).toBeCloseTo(total, 1);
    const { rows, error } = await sum("price_total");
    if (odoo.series !== 19.4) return expect(rows[0][0]).toBeCloseTo(total, 1);
    expect(error).toMatchObject({ kind: "invalid", message: expect.stringContaining("leaves the taxes out") });
    expect((await search(args)).columns).not.toContain("price_total");
    const own = await odoo.call(args.model, "search_read", [args.domain, ["price_total"]]);
    expect(own.reduce((all, { price_total }) => all + price_total, 0)).toBeLessThan(total);
  });

  it("gives a way to find who never ordered that counts contacts' orders and no quotations", async () => {
    const [quoted, buyer] = [
      await create("res.partner", { name: unique("Quoted"), is_company: true }),
      await create("res.partner", { name: unique("Buyer"), is_company: true }),
    ];
    const contact = await create("res.partner", { name: unique("Contact"), parent_id: buyer });
    await create("sale.order", { partner_id: quoted });
    const order = await create("sale.order", { partner_id: contact, state: "sale" });
    onTestFinished(() => odoo.call("sale.order", "write", [[order], { state: "draft" }]));
    const naive = await search({
      model: "res.partner",
      domain: [
        ["id", "in", [quoted, buyer]],
        ["sale_order_ids", "=", false],
      ],
    });
    const key = "partner_id.commercial_partner_id";
    expect([idsOf(naive), String(naive.notes)]).toEqual([[buyer], expect.stringContaining(key)]);
    const { rows } = await team.admin.ok("odoo_read_group", {
      model: "sale.order",
      domain: [
        ["state", "=", "sale"],
        [key, "in", [quoted, buyer]],
      ],
      groupby: [key],
    });
    expect(rows.map(([[id]]) => id)).toEqual([buyer]);
  });

  it.each([
    ["purchase.order", "date_order", "date_approve", "deadline for ordering"],
    ["purchase.report", "date_order", "date_approve", "deadline for ordering"],
    ["stock.picking", "scheduled_date", "has_deadline_issue", "Late filter"],
    ["purchase.order", "date_planned", "effective_date", "awaited or late"],
  ])("on %s, says what %s misses until %s is used", async (model, date, better, hint) => {
    const domain = [[date, "<", "now"]];
    expect(await notesOf({ model, domain, limit: 0 }, "odoo_search_read")).toContain(hint);
    expect(await notesOf({ model, groupby: [`${date}:month`] })).toContain(hint);
    expect(await notesOf({ model, domain: [...domain, [better, "!=", false]] })).not.toContain(hint);
  });

  it("says that finished tasks keep their deadline", async () => {
    const domain = [["date_deadline", "<", "today"]];
    const notes = (more) => notesOf({ model: "project.task", domain: [...domain, ...more] }, "odoo_search_read");
    // Odoo 17 has only the state, whose choices speak for themselves.
    const hasClosed = odoo.major < 17 || odoo.major >= 18;
    expect((await notes([])).includes("finished tasks")).toBe(hasClosed);
    if (hasClosed) expect(await notes([["is_closed", "=", false]])).not.toContain("finished tasks");
  });

  it("says where a lost lead has no closing date", async () => {
    const args = { model: "crm.lead", domain: [["date_closed", ">=", "2020"]], archived: true };
    for (const tool of ["odoo_read_group", "odoo_search_read"])
      expect((await notesOf(args, tool)).includes("no date_closed")).toBe(odoo.major < 15);
  });

  it.each([
    [["in_invoice", "in_refund"], "we owe vendors"],
    [["Vendor Bill"], "we owe vendors"],
    [["out_invoice"], "customers owe"],
    [["out_invoice", "in_invoice"], "customers owe"],
  ])("beside what is due on %j, speaks only of what %s", async (types, hint) => {
    const args = {
      model: "account.move",
      domain: [["move_type", "in", types]],
      aggregates: ["amount_residual_signed"],
    };
    expect((await notesOf(args)).match(/we owe vendors|customers owe/g)).toEqual([hint]);
  });

  it.each([
    ["stock value", "stock.quant", "sum value"],
    ["margin", "account.invoice.report", "100%"],
    ["products never sold", "product.product", "no customer invoice line"],
    ["reordering", "stock.warehouse.orderpoint", "product_min_qty"],
  ])("knows where to find %s", async (query, model, hint) => {
    const { rows } = await team.admin.ok("odoo_models", { query });
    expect(rows[0]).toEqual([model, expect.any(String), expect.stringContaining(hint)]);
    expect(rows.filter(([name]) => name.startsWith("ir."))).toEqual([]);
  });

  it("shows an order's products, invoice status, and discounts where there are any", async () => {
    const product_id = odoo.ref("product.product_product_4");
    for (const discount of [10, 0]) {
      const order_line = [[0, 0, { product_id, product_uom_qty: 8, price_unit: 70, discount }]];
      const id = await create("sale.order", { partner_id: odoo.ref("base.res_partner_3"), order_line });
      const [order] = (await team.admin.ok("odoo_read", { model: "sale.order", ids: [id] })).records;
      const line = Object.fromEntries(order.order_line.columns.map((name, at) => [name, order.order_line.rows[0][at]]));
      expect([order.invoice_status, line.product_id[0], line.product_template_id]).toEqual([
        "no",
        product_id,
        undefined,
      ]);
      expect(line.discount).toBe(discount || undefined);
    }
  });

  it("says which product, location and company a reordering rule is for", async () => {
    const { columns } = await search({ model: "stock.warehouse.orderpoint" });
    expect(columns).toEqual(expect.arrayContaining(["product_id", "location_id", "company_id"]));
  });
});
