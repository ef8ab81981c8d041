import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { signedIn } from "./support/console.ts";
import { openApproval } from "./support/decide.ts";
import { transportsOf } from "./support/proxy.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";
import { madeOf, rowOf, useTrade } from "./support/trade.ts";

const gateway = await useGateway();

onEachOdoo("buttons and wizards", (odoo) => {
  const context = useTrade(gateway, odoo);
  const press = (model, ids, action, more = {}) => context.admin.ok("odoo_action", { model, ids, action, ...more });
  const create = async (model, values, client = context.admin) =>
    (await client.ok("odoo_create", { model, values: [values], request_key: unique("") })).ids;
  const order = (product, quantity, client = undefined) =>
    create(
      "sale.order",
      { partner_id: context.customer.name, order_line: [{ product_id: product.name, product_uom_qty: quantity }] },
      client,
    );
  const draftInvoice = () =>
    create("account.move", {
      move_type: "out_invoice",
      partner_id: context.customer.name,
      invoice_line_ids: [{ product_id: context.service.name }],
    });
  const postedInvoice = async () => {
    const ids = await draftInvoice();
    await press("account.move", ids, "action_post");
    return ids;
  };
  const setDone = async (picking, quantity) => {
    const [{ id }] = odoo.sql(`SELECT id FROM stock_move WHERE picking_id = ${picking}`);
    await context.admin.ok("odoo_write", {
      model: "stock.move",
      ids: [id],
      values: { [odoo.major >= 17 ? "quantity" : "quantity_done"]: quantity },
    });
  };

  test("a quotation by names is confirmed, invoiced, posted and paid in 5 calls and 1,200 tokens", async () => {
    const transcript = [];
    const call = async (tool, args) => {
      const text = await context.admin.text(tool, args);
      transcript.push(JSON.stringify(args), text);
      return JSON.parse(text);
    };
    const values = [
      { partner_id: context.customer.name, order_line: [{ product_id: context.service.name, product_uom_qty: 2 }] },
    ];
    const { ids } = await call("odoo_create", { model: "sale.order", values });
    const confirmed = await call("odoo_action", { model: "sale.order", ids, action: "Confirm" });
    const invoice = madeOf(
      await call("odoo_action", { model: "sale.order", ids, action: "Create Invoice", values: {} }),
      "account.move",
    );
    await call("odoo_action", { model: "account.move", ids: invoice, action: "action_post" });
    const paid = await call("odoo_action", {
      model: "account.move",
      ids: invoice,
      action: "action_register_payment",
      values: {},
    });

    expect(confirmed.records[0].changed.state).toEqual(["draft", "sale"]);
    expect(rowOf(odoo, "account_move", invoice[0])).toMatchObject({
      state: "posted",
      amount_total: 220,
      amount_residual: 0,
    });
    expect(rowOf(odoo, "account_payment", madeOf(paid, "account.payment")[0]).amount).toBe(220);
    expect(encode(transcript.join("")).length).toBeLessThanOrEqual(1200);
  });

  test("the verbs of the tool's description work, whatever this version calls their buttons", async () => {
    const purchase = await create("purchase.order", {
      partner_id: context.vendor.name,
      order_line: [{ product_id: context.goods.name, product_qty: 1 }],
    });
    expect(await press("purchase.order", purchase, "send")).toMatchObject({ status: "needs_input" });
    await press("purchase.order", purchase, "confirm");
    expect(rowOf(odoo, "purchase_order", purchase[0]).state).toBe("purchase");

    const [invoice, unwanted] = [await draftInvoice(), await draftInvoice()];
    await press("account.move", invoice, "Post");
    await press("account.move", invoice, "pay", { values: {} });
    expect(rowOf(odoo, "account_move", invoice[0])).toMatchObject({ state: "posted", amount_residual: 0 });
    await press("account.move", unwanted, "cancel");
    expect(rowOf(odoo, "account_move", unwanted[0]).state).toBe("cancel");
  });

  test("a partial delivery asks about a backorder, and its wizard is answered once", async () => {
    const [picking] = madeOf(
      await press("sale.order", await order(context.goods, 5), "action_confirm"),
      "stock.picking",
    );
    await setDone(picking, 2);
    const asked = await press("stock.picking", [picking], "Validate");
    expect(asked).toMatchObject({
      status: "needs_input",
      buttons: { process: "Create Backorder", process_cancel_backorder: "No Backorder" },
    });
    expect(rowOf(odoo, "stock_picking", picking).state).not.toBe("done");

    const { wizard_id } = asked;
    const stranger = await context.tenant.as("demo");
    expect((await stranger.call("odoo_action", { wizard_id, button: "process" })).error.message).toMatch(
      /not this user's/,
    );
    const done = await context.admin.ok("odoo_action", { wizard_id, button: "Create Backorder" });
    expect(await context.admin.ok("odoo_action", { wizard_id, button: "Create Backorder" })).toMatchObject({
      replayed: true,
      made: done.made,
    });
    expect((await context.admin.call("odoo_action", { wizard_id, button: "process" })).error.message).toMatch(
      /answered already/,
    );
    expect(rowOf(odoo, "stock_picking", picking).state).toBe("done");
    expect(
      odoo.sql(
        `SELECT p.id, m.product_uom_qty AS open FROM stock_picking p JOIN stock_move m ON m.picking_id = p.id WHERE backorder_id = ${picking}`,
      ),
    ).toEqual([{ id: madeOf(done, "stock.picking")[0], open: 3 }]);
  });

  test("a purchase gets the vendor's price and terms, and goes through to its bill", async () => {
    const ids = await create("purchase.order", {
      partner_id: context.vendor.name,
      order_line: [{ product_id: context.goods.name, product_qty: 4 }],
    });
    expect(rowOf(odoo, "purchase_order", ids[0])).toMatchObject({ amount_total: 240, payment_term_id: context.terms });
    const [receipt] = madeOf(await press("purchase.order", ids, "button_confirm"), "stock.picking");
    const early = await context.admin.call("odoo_action", {
      model: "purchase.order",
      ids,
      action: "action_create_invoice",
    });
    expect(early.error.message).toMatch(/is not offered/);

    await setDone(receipt, 4);
    await press("stock.picking", [receipt], "button_validate");
    const bill = madeOf(await press("purchase.order", ids, "action_create_invoice"), "account.move");
    await context.admin.ok("odoo_write", { model: "account.move", ids: bill, values: { invoice_date: "today" } });
    await press("account.move", bill, "action_post");
    expect(rowOf(odoo, "account_move", bill[0])).toMatchObject({
      move_type: "in_invoice",
      state: "posted",
      amount_total: 240,
    });
  });

  test("a credit note is made from an invoice", async () => {
    const ids = await postedInvoice();
    const [note] = madeOf(
      await press("account.move", ids, "action_reverse", { values: { reason: "Damaged" } }),
      "account.move",
    );
    expect(rowOf(odoo, "account_move", note)).toMatchObject({
      move_type: "out_refund",
      reversed_entry_id: ids[0],
      amount_total: 110,
    });
  });

  test("a wrong answer keeps the wizard open, and the corrected one pays once", async () => {
    const ids = await postedInvoice();
    const asked = await press("account.move", ids, "action_register_payment", {
      values: { amount: 30, journal_id: "No such bank" },
    });
    expect(asked).toMatchObject({
      status: "needs_input",
      problem: expect.stringContaining("No such bank"),
      fields: { amount: { value: 110 } },
    });
    const answer = { wizard_id: asked.wizard_id, values: { amount: 30 } };
    await Promise.all([context.admin.ok("odoo_action", answer), context.admin.ok("odoo_action", answer)]);
    expect(rowOf(odoo, "account_move", ids[0]).amount_residual).toBe(80);
  });

  test.each(["Lost", "crm.lead.lost"])("a salesperson loses a lead with a reason, through %s", async (action) => {
    const sales = await context.tenant.as("sales");
    const ids = await create("crm.lead", { name: unique("Lead"), type: "opportunity" }, sales);
    await sales.ok("odoo_action", { model: "crm.lead", ids, action, values: { lost_reason_id: "Too expensive" } });
    const lead = rowOf(odoo, "crm_lead", ids[0]);
    expect([lead.active, lead.lost_reason_id ?? lead.lost_reason]).toEqual([false, odoo.ref("crm.lost_reason_1")]);
  });

  test("a salesperson, who cannot read what a button opens, invoices an order in French", async () => {
    const sales = await context.tenant.as("sales");
    const ids = await order(context.service, 1, sales);
    await sales.ok("odoo_action", { model: "sale.order", ids, action: "Confirmer", lang: "fr_FR" });
    const result = await sales.ok("odoo_action", {
      model: "sale.order",
      ids,
      action: "Create Invoice",
      values: {},
      lang: "fr_FR",
    });
    expect(rowOf(odoo, "account_move", madeOf(result, "account.move")[0]).amount_total).toBe(110);
  });

  test("a stock count sets the quantity instead of adding to it", async () => {
    const product = await context.make(
      "product.product",
      "Counted",
      odoo.major >= 18 ? { is_storable: true } : { type: "product" },
    );
    const location = odoo.ref("stock.stock_location_stock");
    for (const counted of [7, 4]) {
      const ids = await create("stock.quant", {
        product_id: product.name,
        location_id: "WH/Stock",
        inventory_quantity: counted,
      });
      if (odoo.major >= 15) await press("stock.quant", ids, "action_apply_inventory");
      expect(
        odoo.sql(
          `SELECT sum(quantity) FROM stock_quant WHERE product_id = ${product.id} AND location_id = ${location}`,
        ),
      ).toEqual([{ sum: counted }]);
    }
    const raw = await context.admin.call("odoo_create", {
      model: "stock.quant",
      values: { product_id: product.id, location_id: location, quantity: 9 },
    });
    expect(raw.error.fix).toMatch(/inventory_quantity/);
  });

  test("a quotation is sent only after approval, and the page shows to whom and what", async () => {
    const [id] = await order(context.service, 1);
    const held = await context.admin.call("odoo_action", {
      model: "sale.order",
      ids: [id],
      action: "action_quotation_send",
      values: {},
    });
    const notified = () =>
      odoo.sql(`SELECT n.res_partner_id FROM ${odoo.major >= 15 ? "mail_notification" : "mail_message_res_partner_needaction_rel"} n
                JOIN mail_message m ON m.id = n.mail_message_id WHERE m.model = 'sale.order' AND m.res_id = ${id}`);
    expect([held.status, rowOf(odoo, "sale_order", id).state, notified()]).toEqual(["pending_approval", "draft", []]);

    const page = await openApproval(held.url, odoo);
    for (const text of ["buyer@example.com", "is ready for review", ".pdf"]) expect(page.html).toContain(text);
    await page.approve();
    expect(await context.admin.ok("odoo_changes", { id: held.approval_id })).toMatchObject({ status: "done" });
    expect([rowOf(odoo, "sale_order", id).state, notified()]).toEqual([
      "sent",
      [{ res_partner_id: context.customer.id }],
    ]);
  });

  test("a quotation is not sent to a customer who has no address", async () => {
    const customer = await context.make("res.partner", "Unreachable");
    const ids = await create("sale.order", { partner_id: customer.id });
    const asked = await press("sale.order", ids, "action_quotation_send", { values: {} });
    expect(asked).toMatchObject({
      status: "needs_input",
      problem: expect.stringMatching(/no email address|partner_ids/),
    });
  });

  test("a button that the form hides is not pressed, and one that does nothing is no success", async () => {
    const ids = await order(context.goods, 1);
    await press("sale.order", ids, "action_confirm");
    const attempt = async (action) =>
      (await context.admin.call("odoo_action", { model: "sale.order", ids, action })).error;
    expect(await attempt("action_draft")).toMatchObject({
      kind: "invalid",
      fix: expect.stringContaining("action_cancel"),
    });
    expect(await attempt("Launch")).toMatchObject({ kind: "invalid", message: expect.stringContaining("no button") });
    expect(await attempt("action_view_delivery")).toMatchObject({
      kind: "odoo",
      message: expect.stringContaining("did not change"),
      fix: expect.stringContaining("Go on with those in opened"),
    });
    expect(rowOf(odoo, "sale_order", ids[0]).state).toBe("sale");
    const member = await signedIn(context.tenant, "admin", odoo.keys.admin);
    expect((await member.get("activity")).text).toContain("No change seen");
  });

  test.each(transportsOf(odoo))("ids and wizards get through over %s", async (transport) => {
    const client = await (await gateway.tenant(odoo, { transport })).as("admin");
    const ids = await order(context.service, 1, client);
    await client.ok("odoo_execute", { model: "sale.order", method: "action_confirm", args: [ids] });
    const result = await client.ok("odoo_action", { model: "sale.order", ids, action: "Create Invoice", values: {} });
    expect(rowOf(odoo, "account_move", madeOf(result, "account.move")[0]).amount_total).toBe(110);
  });
});
