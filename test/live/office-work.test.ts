import { expect, test } from "vitest";
import { approved, openApproval } from "./support/decide.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";
import { madeOf, rowOf, useTrade } from "./support/trade.ts";
import { newUser } from "./support/users.ts";

const gateway = await useGateway();

onEachOdoo("what an office is told", (odoo) => {
  const context = useTrade(gateway, odoo);
  const attempt = (model, ids, action, more) => context.admin.call("odoo_action", { model, ids, action, ...more });
  const press = (model, ids, action, more) => context.admin.ok("odoo_action", { model, ids, action, ...more });
  const write = (model, ids, values) => context.admin.ok("odoo_write", { model, ids, values });
  const create = async (model, values) =>
    (await context.admin.ok("odoo_create", { model, values: [values], request_key: unique("") })).ids;
  const order = (product) =>
    create("sale.order", { partner_id: context.customer.id, order_line: [{ product_id: product.id }] });
  const purchase = (more) =>
    create("purchase.order", {
      partner_id: context.customer.id,
      order_line: [{ product_id: context.goods.id, product_qty: 10, price_unit: 20 }],
      ...more,
    });
  const draftInvoice = () =>
    create("account.move", {
      move_type: "out_invoice",
      partner_id: context.customer.id,
      invoice_line_ids: [{ product_id: context.service.id }],
    });
  const invoice = async () => {
    const ids = await draftInvoice();
    await press("account.move", ids, "Confirm");
    return ids;
  };

  // The sample Odoo has no mail server.
  test.each([
    ["account.move", invoice],
    ["sale.order", () => order(context.service)],
    ["purchase.order", purchase],
  ])("mail about a %s that did not go out is not called sent", async (model, make) => {
    const held = await attempt(model, await make(), "Send", { values: {} });
    const { result } = await approved(context.admin, odoo, held);
    expect(result.delivery).toContainEqual([context.customer.name, "exception"]);
    expect(result.notes.join()).toMatch(new RegExp(`could not mail it to .*${context.customer.name}`));
    expect((await openApproval(held.url, odoo)).html).toContain("could not mail it to");
  });

  test("a purchase's expected arrival reaches its lines and its receipt, and can be undone", async () => {
    const line = { product_id: context.goods.id, product_qty: 10 };
    const ids = await purchase({
      partner_id: context.vendor.id,
      date_planned: "2031-01-15T12:00Z",
      order_line: [
        line,
        { display_type: "line_section", name: "Later" },
        { ...line, date_planned: "2031-03-01T12:00Z" },
      ],
    });
    const lines = () =>
      odoo.sql(`SELECT id, date_planned::date AS day, price_unit FROM purchase_order_line
                WHERE order_id = ${ids[0]} ORDER BY id`);
    const days = () => lines().map(({ day }) => day);
    expect(days()).toEqual(["2031-01-15", null, "2031-03-01"]);

    const moved = await write("purchase.order", ids, { date_planned: "2031-02-10T12:00Z" });
    expect([days(), moved.changes[0].changed_lines.length]).toEqual([["2031-02-10", null, "2031-02-10"], 2]);
    await context.admin.ok("odoo_undo", { change_id: moved.change_id });
    expect(days()).toEqual(["2031-01-15", null, "2031-03-01"]);

    const [first, , last] = lines();
    await write("purchase.order", ids, {
      date_planned: "2031-02-20T12:00Z",
      order_line: { add: [{ id: first.id, product_qty: 3 }, line], remove: [last.id] },
    });
    expect(lines().filter(({ day }) => day)).toMatchObject(Array(2).fill({ day: "2031-02-20", price_unit: 60 }));
    const [receipt] = madeOf(await press("purchase.order", ids, "Confirm"), "stock.picking");
    expect(rowOf(odoo, "stock_picking", receipt).scheduled_date).toMatch(/^2031-02-20/);
  });

  test("a quantity given to Validate receives nothing, and the fix receives that quantity", async () => {
    const ids = madeOf(await press("purchase.order", await purchase(), "Confirm"), "stock.picking");
    const quantity = odoo.major >= 17 ? "quantity" : "quantity_done";
    const { error } = await attempt("stock.picking", ids, "Validate", { values: { quantity: 6 } });
    expect(error.fix).toContain(`odoo_write move_ids: [{id, ${quantity}}]`);
    expect(rowOf(odoo, "stock_picking", ids[0]).state).toBe("assigned");

    const [{ id }] = odoo.sql(`SELECT id FROM stock_move WHERE picking_id = ${ids[0]}`);
    const written = await write("stock.picking", ids, { move_ids: [{ id, [quantity]: 6 }] });
    const done = await press("stock.picking", ids, "Validate", { button: "Create Backorder" });
    expect(rowOf(odoo, "stock_move", id)).toMatchObject({ state: "done", product_uom_qty: 6 });
    expect(JSON.stringify([written, done])).not.toContain("text messages");
  });

  test("a record's own field is refused as a button's value, whether or not the button is known", async () => {
    const ids = await draftInvoice();
    for (const action of ["Confirm", "button_cancel"]) {
      const { error } = await attempt("account.move", ids, action, { values: { invoice_date: "2031-01-05" } });
      expect(error.fix).toContain("Write it first with odoo_write");
    }
    expect(rowOf(odoo, "account_move", ids[0]).state).toBe("draft");
    await press("account.move", ids, "button_cancel", { values: { why: "For a wizard that nobody knows" } });
    expect(rowOf(odoo, "account_move", ids[0]).state).toBe("cancel");
  });

  test("an order cannot be invoiced before its delivery, but for a down payment", async () => {
    const values = { type: "consu", invoice_policy: "delivery", list_price: 100, taxes_id: [[6, 0, []]] };
    const ids = await order(await context.make("product.product", "On delivery", values));
    const delivery = madeOf(await press("sale.order", ids, "Confirm"), "stock.picking");
    const { error } = await attempt("sale.order", ids, "Create Invoice", { values: {} });
    expect(error.message).toContain("Nothing can be invoiced yet");
    expect((await press("sale.order", ids, "Create Invoice")).problem).toContain("Nothing can be invoiced yet");
    const advance = await press("sale.order", ids, "Create Invoice", { values: { amount: 10 } });
    expect(rowOf(odoo, "account_move", madeOf(advance, "account.move")[0]).amount_untaxed).toBe(10);

    const delivered = await press("stock.picking", delivery, "Validate", { values: {} });
    expect(delivered.notes.join()).toContain("text messages");
  });

  test("a button that is missing for want of a right says so", async () => {
    const ids = await draftInvoice();
    const { login, secret, archive } = await newUser(odoo, "sales_team.group_sale_salesman_all_leads");
    const seller = await context.tenant.as(login, { secret });
    const confirm = await seller.call("odoo_action", { model: "account.move", ids, action: "Confirm" });
    const other = await seller.call("odoo_action", { model: "account.tax", ids: [context.tax.id], action: "Apply" });
    await archive();
    expect(confirm.error).toMatchObject({ kind: "access", message: expect.stringContaining("right to press") });
    expect(other.error).toMatchObject({ kind: "access", message: expect.stringContaining("right to change") });
  });

  test("records of one name are told apart, and a second contact like the first is pointed out", async () => {
    const name = unique("Twin");
    const email = `${name.slice(5)}@example.com`;
    const contact = (values) => context.admin.ok("odoo_create", { model: "res.partner", values: [values] });
    const [first, second] = [await contact({ name, email }), await contact({ name, email: `other-${email}` })];
    expect([first.notes, second.notes]).toEqual([undefined, undefined]);
    const { error } = await context.admin.call("odoo_read", { model: "res.partner", ids: [name] });
    expect(error.message).toContain(`(id ${first.ids[0]}) with Email "${email}", ${name} (id ${second.ids[0]}) with`);
    await write("res.partner", second.ids, { company_id: odoo.ref("base.main_company") });
    const apart = await context.admin.call("odoo_read", { model: "res.partner", ids: [name] });
    expect(apart.error.message).toMatch(/\) with no Company, .*\) with Company "[^"]+"\.$/);
    const third = await contact({ name: name.toUpperCase(), email: email.toUpperCase() });
    expect(third.notes).toEqual([expect.stringContaining(`there already: ${name} (id ${first.ids[0]}).`)]);
  });

  test("a button that opens a new record's form gives what creates that record", async () => {
    const ids = await create("crm.lead", {
      name: unique("Deal"),
      type: "opportunity",
      partner_id: context.customer.id,
    });
    const { error, to_create } = await attempt("crm.lead", ids, "New Quotation");
    expect(error.message).toContain("form of a new sale.order");
    const made = await context.admin.ok("odoo_create", to_create);
    expect(rowOf(odoo, "sale_order", made.ids[0])).toMatchObject({
      opportunity_id: ids[0],
      partner_id: context.customer.id,
    });
  });

  test("other versions' labels work, and a posted credit note gives its invoice's balance", async () => {
    const ids = await invoice();
    await press("account.move", ids, "Register Payment", { values: { amount: 10 } });
    const label = odoo.major >= 17 ? "Add Credit Note" : "Credit Note";
    const note = madeOf(await press("account.move", ids, label, { values: {} }), "account.move");
    const { credited } = await press("account.move", note, "Confirm");
    const { amount_residual, payment_state } = rowOf(odoo, "account_move", ids[0]);
    expect(credited).toMatchObject([{ id: ids[0], amount_residual, payment_state }]);
  });
});
