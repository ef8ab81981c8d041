import { expect, test } from "vitest";
import { approved } from "./support/decide.ts";
import { ended } from "./support/files.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";
import { madeOf, rowOf, useTrade } from "./support/trade.ts";

const gateway = await useGateway();

onEachOdoo("where Odoo reports success and keeps something else", (odoo) => {
  const context = useTrade(gateway, odoo);
  const create = (model, values) => context.admin.ok("odoo_create", { model, values, request_key: unique("") });
  const make = async (model, values) => (await create(model, values)).ids[0];
  const write = (model, id, values) => context.admin.call("odoo_write", { model, ids: [id], values });
  const press = (model, ids, action, values = undefined) =>
    context.admin.call("odoo_action", { model, ids: [ids].flat(), action, values });
  const undo = ({ change_id }) => context.admin.call("odoo_undo", { change_id });
  const order = (order_line = [{ product_id: context.service.id }]) =>
    make("sale.order", { partner_id: context.customer.id, order_line });
  const invoice = (more = {}) =>
    make("account.move", {
      move_type: "out_invoice",
      partner_id: context.customer.id,
      invoice_line_ids: [{ product_id: context.service.id }],
      ...more,
    });
  const linesOf = (id) => odoo.sql(`SELECT * FROM sale_order_line WHERE order_id = ${id} ORDER BY sequence, id`);

  test("a line of another record is neither changed nor deleted", async () => {
    const [mine, other] = [await order(), await order()];
    const [{ id }] = linesOf(other);
    for (const order_line of [[{ id, product_uom_qty: 9 }], { remove: [id] }]) {
      expect((await write("sale.order", mine, { order_line })).error.message).toContain("is not among");
    }
    expect(linesOf(other)).toMatchObject([{ product_uom_qty: 1 }]);
  });

  test("an invoice line keeps its product's tax where that is the company's default one too", async () => {
    const [company] = await odoo.call("res.company", "read", [
      [odoo.ref("base.main_company")],
      ["account_sale_tax_id"],
    ]);
    const [tax] = company.account_sale_tax_id;
    const product = await context.make("product.product", "Usual", { list_price: 100, taxes_id: [[6, 0, [tax]]] });
    const id = await invoice({ invoice_line_ids: [{ product_id: product.id }] });
    expect(rowOf(odoo, "account_move", id)).toMatchObject({ amount_untaxed: 100, amount_tax: 15 });
  });

  test("an invoice line without a product has no tax, in a dry run too", async () => {
    const invoice_line_ids = [
      { name: "Heading", display_type: "line_section" },
      { name: "Work", price_unit: 100 },
    ];
    const values = { move_type: "out_invoice", partner_id: context.customer.id, invoice_line_ids };
    const { totals } = await context.admin.ok("odoo_create", { model: "account.move", values, dry_run: true });
    const untaxed = { amount_untaxed: 100, amount_tax: 0 };
    expect([totals[0], rowOf(odoo, "account_move", await invoice(values))]).toMatchObject([untaxed, untaxed]);
  });

  test("a dry run that adds a tax to a line counts the one that is there too", async () => {
    const id = await invoice();
    const [line] = (await odoo.call("account.move", "read", [[id], ["invoice_line_ids"]]))[0].invoice_line_ids;
    const tax = await context.make("account.tax", "Levy", { amount: 5, type_tax_use: "sale" });
    const values = { invoice_line_ids: [{ id: line, tax_ids: { add: [tax.name] } }] };
    const { totals } = await context.admin.ok("odoo_write", {
      model: "account.move",
      ids: [id],
      values,
      dry_run: true,
    });
    await write("account.move", id, values);
    expect([totals[0], rowOf(odoo, "account_move", id)]).toMatchObject([{ amount_tax: 15 }, { amount_tax: 15 }]);
  });

  test("an invoice's journal items follow its currency", async () => {
    const currency_id = odoo.ref("base.EUR");
    const id = await invoice();
    await write("account.move", id, { currency_id });
    expect(odoo.sql(`SELECT DISTINCT currency_id FROM account_move_line WHERE move_id = ${id}`)).toEqual([
      { currency_id },
    ]);
    expect(rowOf(odoo, "account_move", id)).toMatchObject({ currency_id, amount_total: 110 });
  });

  test("an invoice's journal items follow its customer, and follow it back", async () => {
    const id = await invoice();
    const other = await context.make("res.partner", "Other");
    const partners = () => odoo.sql(`SELECT DISTINCT partner_id FROM account_move_line WHERE move_id = ${id}`);
    const changed = await write("account.move", id, { partner_id: other.id });
    expect(partners()).toEqual([{ partner_id: other.id }]);
    await undo(changed);
    expect(partners()).toEqual([{ partner_id: context.customer.id }]);

    await write("account.move", id, { invoice_date: "2031-01-01", invoice_payment_term_id: "45 Days" });
    expect(odoo.sql(`SELECT max(date_maturity) FROM account_move_line WHERE move_id = ${id}`)).toEqual([
      { max: "2031-02-15" },
    ]);
  });

  test("a due date that was given survives posting, whatever the customer's terms", async () => {
    const id = await invoice({ invoice_date_due: "2035-06-30" });
    await press("account.move", id, "action_post");
    expect(odoo.sql(`SELECT max(date_maturity) FROM account_move_line WHERE move_id = ${id}`)).toEqual([
      { max: "2035-06-30" },
    ]);
  });

  test("a change of quantity does to an agreed price what Odoo's form does, and shows a new one", async () => {
    const id = await order([{ product_id: context.service.id, price_unit: 3 }]);
    const [line] = linesOf(id);
    const typed = { order_id: id, product_id: line.product_id, product_uom_qty: 2, price_unit: 3 };
    const spec = Object.fromEntries(Object.keys(typed).map((name) => [name, odoo.major >= 17 ? {} : "1"]));
    const form = await odoo.call("sale.order.line", "onchange", [[line.id], typed, ["product_uom_qty"], spec]);
    const price_unit = odoo.major >= 18 ? 3 : 100;
    expect(form.value.price_unit ?? 3).toBe(price_unit);

    const { changes } = await write("sale.order", id, { order_line: [{ id: line.id, product_uom_qty: 2 }] });
    expect(linesOf(id)[0].price_unit).toBe(price_unit);
    expect(changes[0].changed_lines[0].new.price_unit ?? 3).toBe(price_unit);
    await write("sale.order", id, { order_line: [{ id: line.id, product_uom_qty: 5, price_unit: 3 }] });
    expect(linesOf(id)[0]).toMatchObject({ product_uom_qty: 5, price_unit: 3 });
  });

  test("plain text in an HTML field keeps its words and lines", async () => {
    const description = "One\nMail Bob <bob@example.com> if x<5 & more";
    const id = await make("project.task", { name: unique("Task"), description });
    const { rows } = await context.admin.ok("odoo_search_read", {
      model: "project.task",
      domain: [["id", "=", id]],
      fields: ["description"],
    });
    expect(rows[0][1]).toBe(description);
  });

  test("a value that Odoo drops is an error, or is named beside what was saved", async () => {
    const value_ids = ["White", "Black"].map((name) => [0, 0, { name }]);
    const attribute = await context.make("product.attribute", "Colour", { value_ids });
    const values = odoo
      .sql(`SELECT id FROM product_attribute_value WHERE attribute_id = ${attribute.id}`)
      .map(({ id }) => id);
    const attribute_line_ids = [{ attribute_id: attribute.id, value_ids: values }];
    const made = await create("product.template", { name: unique("Varied"), standard_price: 5, attribute_line_ids });
    expect(made.notes.join()).toContain("standard_price");
    expect((await write("product.template", made.ids[0], { standard_price: 9 })).error.message).toContain(
      "did not keep",
    );
  });

  test("the form's own rules apply: a meeting's end, a state's country, a section, an account's code, a transfer's places", async () => {
    const meeting = await make("calendar.event", { name: unique("Meeting"), start: "2020-12-03T10:00Z", duration: 2 });
    expect(rowOf(odoo, "calendar_event", meeting).stop).toBe("2020-12-03T12:00:00");

    const contact = await make("res.partner", { name: unique("Mover"), country_id: "US", state_id: "CA" });
    await write("res.partner", contact, { country_id: "France" });
    expect(rowOf(odoo, "res_partner", contact).state_id).toBeNull();
    expect((await write("res.partner", contact, { state_id: "Texas" })).error.kind).toBe("invalid");

    const purchase = await make("purchase.order", {
      partner_id: context.vendor.id,
      order_line: [{ display_type: "line_section", name: "Parts" }],
    });
    expect(odoo.sql(`SELECT name FROM purchase_order_line WHERE order_id = ${purchase}`)).toEqual([{ name: "Parts" }]);

    const line_ids = [
      { account_id: "400000", name: "In", credit: 5 },
      { account_id: "600000", name: "Out", debit: 5 },
    ];
    expect(rowOf(odoo, "account_move", await make("account.move", { move_type: "entry", line_ids })).amount_total).toBe(
      5,
    );

    const transfer = await make("stock.picking", {
      picking_type_id: odoo.ref("stock.picking_type_out"),
      partner_id: context.customer.id,
    });
    expect(rowOf(odoo, "stock_picking", transfer).location_id).toBe(odoo.ref("stock.stock_location_stock"));
  });

  test("a confirmed order's customer is changed neither by a write nor by an undo", async () => {
    const id = await order();
    const other = await context.make("res.partner", "Other");
    const changed = await write("sale.order", id, { partner_id: other.id });
    await press("sale.order", id, "action_confirm");
    expect((await write("sale.order", id, { partner_id: context.customer.id })).error.kind).toBe("invalid");
    expect((await undo(changed)).error.left_alone[0].why).toContain("can no longer be changed");
    expect(rowOf(odoo, "sale_order", id).partner_id).toBe(other.id);
  });

  test("an import keeps to the same rules", async () => {
    const other = await context.make("res.partner", "Other");
    const run = (model, id) =>
      ended(
        context.admin,
        context.admin.call("odoo_import", { model, csv: `id,partner_id\n${id},${other.id}`, key: "id" }),
      );
    const [confirmed, draft] = [await order(), await invoice()];
    await press("sale.order", confirmed, "action_confirm");
    expect((await run("sale.order", confirmed)).error.kind).toBe("invalid");
    expect(rowOf(odoo, "sale_order", confirmed).partner_id).toBe(context.customer.id);

    expect(await run("account.move", draft)).toMatchObject({ updated: 1 });
    expect(odoo.sql(`SELECT DISTINCT partner_id FROM account_move_line WHERE move_id = ${draft}`)).toEqual([
      { partner_id: other.id },
    ]);
  });

  test("undo restores an address that Odoo overwrote, and deletes nothing that was only linked or added later", async () => {
    const company = await context.make("res.partner", "Company", { is_company: true, city: "Worktown" });
    const [moved, linked] = [
      await make("res.partner", { name: unique("Bob"), city: "Hometown" }),
      await make("res.partner", { name: unique("Ann") }),
    ];
    const changed = await write("res.partner", moved, { parent_id: company.id });
    // From saas~19.3 Odoo saves the person's address by changing the type instead.
    expect(changed.changes[0].new).toMatchObject(odoo.series >= 19.3 ? { type: "other" } : { city: "Worktown" });
    await undo(changed);
    expect(rowOf(odoo, "res_partner", moved)).toMatchObject({ parent_id: null, city: "Hometown", type: "contact" });
    expect(
      (await undo(await write("res.partner", company.id, { child_ids: { add: [linked] } }))).error.left_alone,
    ).toHaveLength(1);

    const project = await create("project.project", { name: unique("Project") });
    const task = await make("project.task", { name: "Later", project_id: project.ids[0] });
    odoo.psql(`UPDATE project_task SET write_date = write_date + interval '1 minute' WHERE id = ${task}`);
    expect((await undo(project)).error.left_alone[0].why).toContain("added to");
  });

  test("removed lines come back in their places", async () => {
    const section = (name) => ({ display_type: "line_section", name });
    const id = await order([section("A"), section("B"), section("C")]);
    await undo(await write("sale.order", id, { order_line: { remove: [linesOf(id)[0].id] } }));
    expect(linesOf(id).map(({ name }) => name)).toEqual(["A", "B", "C"]);
  });

  test("an answer that the wizard would ignore is not accepted", async () => {
    const id = await order();
    await press("sale.order", id, "action_confirm");
    expect(await press("sale.order", id, "Create Invoice", { amount: 10 })).toMatchObject({
      status: "needs_input",
      problem: expect.stringContaining("does not use amount"),
    });
    const deposit = await press("sale.order", id, "Create Invoice", {
      advance_payment_method: "percentage",
      amount: 10,
    });
    expect(rowOf(odoo, "account_move", madeOf(deposit, "account.move")[0]).amount_untaxed).toBe(10);
  });

  /** A delivery that is done: 4 of the goods, and 3 of a second product. */
  async function delivered() {
    const second = await context.make("product.product", "Second", { type: "consu" });
    const id = await order([
      { product_id: context.goods.id, product_uom_qty: 4 },
      { product_id: second.id, product_uom_qty: 3 },
    ]);
    const [picking] = madeOf(await press("sale.order", id, "action_confirm"), "stock.picking");
    for (const move of odoo.sql(`SELECT id, product_uom_qty FROM stock_move WHERE picking_id = ${picking}`)) {
      await write("stock.move", move.id, { [odoo.major >= 17 ? "quantity" : "quantity_done"]: move.product_uom_qty });
    }
    await press("stock.picking", picking, "button_validate");
    return { picking, second };
  }
  const hasReturnWizard = odoo.series < 19.3;

  test.runIf(hasReturnWizard)("a return takes back only what was named", async () => {
    const { picking, second } = await delivered();
    const one = { product_id: context.goods.id, quantity: 1 };
    let result = await press("stock.picking", picking, "Return", { product_return_moves: [one] });
    if (result.wizard_id) {
      const values = { product_return_moves: [one, { product_id: second.id, quantity: 0 }] };
      result = await context.admin.ok("odoo_action", { wizard_id: result.wizard_id, values, button: "Return" });
    }
    const returned = odoo.sql(
      `SELECT product_id, product_uom_qty FROM stock_move WHERE picking_id = ${madeOf(result, "stock.picking")[0]}`,
    );
    expect(returned).toEqual([{ product_id: context.goods.id, product_uom_qty: 1 }]);
  });

  test.skipIf(hasReturnWizard)("a return without a wizard refuses values, and is filled in as a draft", async () => {
    const { picking, second } = await delivered();
    const values = { product_return_moves: [{ product_id: context.goods.id, quantity: 1 }] };
    expect((await press("stock.picking", picking, "Return", values)).error.message).toContain("Nothing was pressed");
    expect(odoo.sql(`SELECT id FROM stock_picking WHERE return_id = ${picking}`)).toEqual([]);

    const result = await press("stock.picking", picking, "Return");
    expect(result.notes.join()).toContain("quantities of 0");
    const [draft] = madeOf(result, "stock.picking");
    const { changed_lines } = await press("stock.picking", draft, "Return All");
    expect(changed_lines).toMatchObject([
      { product_id: [context.goods.id, context.goods.name], old: { product_uom_qty: 0 }, new: { product_uom_qty: 4 } },
      { product_id: [second.id, second.name], old: { product_uom_qty: 0 }, new: { product_uom_qty: 3 } },
    ]);
    expect((await press("stock.picking", draft, "Clear")).changed_lines).toHaveLength(2);

    await write("stock.picking", draft, { move_ids: [{ id: changed_lines[0].id, product_uom_qty: 1 }] });
    const { wizard_id } = await press("stock.picking", draft, "Validate");
    await context.admin.ok("odoo_action", { wizard_id, button: "Remove lines" });
    expect(odoo.sql(`SELECT product_id, quantity, state FROM stock_move WHERE picking_id = ${draft}`)).toEqual([
      { product_id: context.goods.id, quantity: 1, state: "done" },
    ]);
    expect((await press("stock.picking", draft, "Exchange", values)).error.message).toContain("Nothing was pressed");
  });

  test.runIf(odoo.series >= 19.1)("where Odoo decides what is a company, the refusal says by what", async () => {
    const values = { name: unique("Firm"), is_company: true };
    const { error } = await context.admin.call("odoo_create", { model: "res.partner", values });
    expect(error.fix).toContain("has a vat and no parent_id");
    const id = await make("res.partner", { name: values.name, vat: "BE0477472701" });
    expect(rowOf(odoo, "res_partner", id).is_company).toBe(true);
  });

  test("converting a lead keeps its salesperson", async () => {
    const user_id = odoo.ref("base.user_demo");
    const id = await make("crm.lead", {
      name: unique("Lead"),
      type: "lead",
      user_id,
      contact_name: unique("Prospect"),
    });
    await press("crm.lead", id, "Convert to Opportunity", {});
    expect(rowOf(odoo, "crm_lead", id)).toMatchObject({ type: "opportunity", user_id, partner_id: expect.any(Number) });
  });

  test("a lead that is to be converted without a customer gets none", async () => {
    const id = await make("crm.lead", { name: unique("Lead"), type: "lead", contact_name: unique("Prospect") });
    const { error } = await press("crm.lead", id, "Convert to Opportunity", { action: "nothing" });
    // From saas~19.3 the button asks nothing, and always makes one.
    if (odoo.series >= 19.3) expect(error.message).toContain("Nothing was pressed");
    expect(rowOf(odoo, "crm_lead", id).partner_id).toBeNull();
  });

  test("a document does not pass for a wizard", async () => {
    const ref = unique("Stray");
    expect((await press("res.partner", context.customer.id, "account.move", { ref })).error.message).toContain(
      "no wizard",
    );
    expect(odoo.sql(`SELECT id FROM account_move WHERE ref = '${ref}'`)).toEqual([]);
  });

  test("a wizard is held for the records that it acts on, and runs on those that the page showed", async () => {
    const leads = async (count) =>
      (
        await create(
          "crm.lead",
          Array.from({ length: count }, () => ({ name: unique("Lead"), type: "opportunity" })),
        )
      ).ids;
    const active = (ids) => odoo.sql(`SELECT id FROM crm_lead WHERE active AND id IN (${ids})`).length;
    const under = async (policy) => (await gateway.tenant(odoo, { policy: { version: 1, ...policy } })).as("admin");
    const ids = await leads(3);
    const lose = { model: "crm.lead", ids, action: "crm.lead.lost", values: {} };
    expect(
      (await (await under({ models: { "crm.lead": { write: false } } })).call("odoo_action", lose)).error.kind,
    ).toBe("policy");
    expect((await (await under({ approval: { bulk_over: 2 } })).call("odoo_action", lose)).status).toBe(
      "pending_approval",
    );
    expect(active(ids)).toBe(3);

    const wizards = () => odoo.sql("SELECT id FROM crm_merge_opportunity").length;
    const before = wizards();
    const held = await press("crm.lead", ids.slice(0, 2), "crm.merge.opportunity", {});
    // While it waits, no saved wizard exists that could be pointed at other leads.
    expect([wizards(), active(ids)]).toEqual([before, 3]);
    expect((await approved(context.admin, odoo, held)).status).toBe("done");
    expect([active(ids.slice(0, 2)), active(ids.slice(2))]).toEqual([1, 1]);
  });
});
