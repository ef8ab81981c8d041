import { describe, expect, test } from "vitest";
import { create, execute, group, importOf, outcomeOf, press, search, unlink, write } from "./support/policy.ts";
import { onEachOdoo, useGateway } from "./support/suite.ts";
import { setUpTrade } from "./support/trade.ts";

const gateway = await useGateway();

onEachOdoo("a rule on invoices", async (odoo) => {
  const { customer, vendor, service } = await setUpTrade(odoo);
  const header = { move_type: "out_invoice", partner_id: customer.id };
  const work = { name: "Work", quantity: 1, price_unit: 10 };
  const draft = await odoo.call("account.move", "create", [{ ...header, invoice_line_ids: [[0, 0, work]] }]);
  const [{ id: line }] = odoo.sql(`SELECT id FROM account_move_line WHERE move_id = ${draft} AND name = 'Work'`);
  async function confirmed(model, partner, method) {
    const order_line = [[0, 0, { product_id: service.id }]];
    const id = await odoo.call(model, "create", [{ partner_id: partner.id, order_line }]);
    await odoo.call(model, method, [[id]]);
    return id;
  }
  const sale = await confirmed("sale.order", customer, "action_confirm");
  await odoo.call("product.product", "write", [[service.id], { purchase_method: "purchase" }]);
  const purchase = await confirmed("purchase.order", vendor, "button_confirm");
  const books = () =>
    odoo.sql(`SELECT l.id, l.name FROM account_move_line l JOIN account_move m ON m.id = l.move_id
      WHERE m.partner_id IN (${customer.id}, ${vendor.id}) ORDER BY l.id`);

  async function under(rule, others = {}) {
    const team = await gateway.tenant(odoo, { policy: { version: 1, models: { "account.move": rule, ...others } } });
    const admin = await team.as("admin");
    return async (call) => outcomeOf(await admin.call(...call));
  }
  const reword = write("account.move.line", line, { name: "Play" });
  const invoiceTheSale = press("sale.order", sale, "Create Invoice", { values: {} });

  describe("that makes them read-only", async () => {
    const outcome = await under({ create: false, write: false, unlink: false, call: false });

    test.for([
      ["changing a line", "write", reword],
      ["adding a line", "write", create("account.move.line", { ...work, move_id: draft })],
      ["deleting a line", "write", unlink("account.move.line", line)],
      ["importing a line", "write", importOf("account.move.line", { id: line, name: "Play" })],
      ["a method of a line", "call", execute("account.move.line", "remove_move_reconcile", line)],
      ["invoicing an order", "create", invoiceTheSale],
      ["billing a purchase", "create", press("purchase.order", purchase, "Create Bill")],
    ])("refuses %s", async ([, operation, call]) => {
      const before = books();
      expect(await outcome(call)).toBe(`models.account.move.${operation}`);
      expect(books()).toEqual(before);
    });

    test("leaves their lines readable, and orders open", async () => {
      expect(await outcome(search("account.move.line"))).toBe("allowed");
      expect(await outcome(write("sale.order", sale, { client_order_ref: "Open" }))).toBe("allowed");
    });
  });

  test("against their buttons also refuses the dialog that posts them", async () => {
    const outcome = await under({ call: false });
    const post = press("account.move", draft, "validate.account.move", { values: {} });
    expect(await outcome(post)).toBe("models.account.move.call");
    expect(odoo.sql(`SELECT state FROM account_move WHERE id = ${draft}`)).toEqual([{ state: "draft" }]);
  });

  test("that hides them hides their lines and their report, unless those have a rule", async () => {
    const outcome = await under({ read: false });
    expect(await outcome(search("account.move.line"))).toBe("models.account.move.read");
    expect(await outcome(group("account.invoice.report"))).toBe("models.account.move.read");
    const opened = await under({ read: false }, { "account.move.line": { read: true, reason: "Totals" } });
    expect(await opened(group("account.move.line"))).toBe("allowed");
  });

  test("that asks for approval holds both", async () => {
    const outcome = await under({ create: "approve", write: "approve" });
    const before = books();
    expect([await outcome(reword), await outcome(invoiceTheSale)]).toEqual(["held", "held"]);
    expect(books()).toEqual(before);
  });

  test("against changes still lets one be made with its lines", async () => {
    const outcome = await under({ write: false });
    expect(await outcome(create("account.move", { ...header, invoice_line_ids: [work] }))).toBe("allowed");
    const takesALine = execute("account.move", "create", undefined, [{ ...header, line_ids: [[4, line]] }]);
    expect(await outcome(takesALine)).toBe("models.account.move.write");
  });
});
