import { beforeAll, expect, onTestFinished, test } from "vitest";
import { approved } from "./support/decide.ts";
import { execute, outcomeOf, press } from "./support/policy.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";
import { rowOf, setUpTrade } from "./support/trade.ts";

const gateway = await useGateway();
const ORDER = "sale.order";

onEachOdoo("server actions", (odoo) => {
  const context = {};
  beforeAll(async () => Object.assign(context, await setUpTrade(odoo)));
  const salesperson = async (settings) => (await gateway.tenant(odoo, settings)).as("sales");
  const order = () => odoo.callAs("sales")(ORDER, "create", [{ partner_id: context.customer.id }]);
  const refOf = (id) => rowOf(odoo, "sale_order", id).client_order_ref;

  async function temporary(model, values) {
    const id = await odoo.call(model, "create", [values]);
    onTestFinished(() => odoo.call(model, "unlink", [[id]]));
    return id;
  }

  async function serverAction(code, more = {}) {
    const values = { name: unique("Stamp"), model_id: odoo.ref("sale.model_sale_order"), state: "code", code };
    return { label: values.name, id: await temporary("ir.actions.server", { ...values, ...more }) };
  }

  test("an entry of the Action menu waits for approval, runs once on all its records, and is audited", async () => {
    const tenant = await gateway.tenant(odoo);
    const sales = await tenant.as("sales");
    const ids = [await order(), await order()];
    const states = () => ids.map((id) => rowOf(odoo, "sale_order", id).state);
    const action = odoo.ref("sale.model_sale_order_action_quotation_sent");
    const [{ name: label }] = await odoo.call("ir.actions.server", "read", [[action], ["name"]]);
    expect((await sales.call(...press(ORDER, ids, "Launch"))).error.fix).toContain(label);
    expect((await sales.call(...press(ORDER, ids, "Share"))).error.message).toContain("single record");
    const call = press(ORDER, ids, label);
    const held = await sales.call(...call);
    expect(states()).toEqual(["draft", "draft"]);
    const { result } = await approved(sales, odoo, held);
    expect(result.records.map(({ changed }) => changed.state)).toEqual(Array(2).fill(["draft", "sent"]));
    expect([states(), (await sales.ok(...call)).replayed]).toEqual([["sent", "sent"], true]);
    const method = `server_action_${action}`;
    const logged = (await tenant.audit({ tool: "odoo_action" })).flatMap(({ access }) => access);
    expect(logged).toContainEqual({ model: ORDER, operation: "call", method });
  });

  test("a form's button runs its server action with its context, and only where the form shows it", async () => {
    const { id: action, label } = await serverAction("record.write({'client_order_ref': env.context['stamp']})");
    // As Studio or a module would have it. On Odoo 19 nothing else tells a salesperson what kind of action it is.
    await odoo.call("ir.model.data", "create", [
      { module: "studio_customization", name: `stamp_${action}`, model: "ir.actions.server", res_id: action },
    ]);
    const hidden = odoo.major >= 17 ? `invisible="state != 'draft'"` : 'states="draft"';
    const button = `<button name="${action}" type="action" string="${label}" context="{'stamp': 'Seen'}" ${hidden}/>`;
    await temporary("ir.ui.view", {
      name: label,
      model: ORDER,
      inherit_id: odoo.ref("sale.view_order_form"),
      arch: `<xpath expr="//header" position="inside">${button}</xpath>`,
    });
    const sales = await salesperson();
    const [id, other, sent] = [await order(), await order(), await order()];
    await odoo.call(ORDER, "write", [[sent], { state: "sent" }]);
    expect(outcomeOf(await sales.call(...press(ORDER, sent, label)))).toContain("not offered");
    expect(outcomeOf(await sales.call(...press(ORDER, [id, other], label)))).toContain("single record");
    await approved(sales, odoo, await sales.call(...press(ORDER, id, label)));
    expect([id, other, sent].map(refOf)).toEqual(["Seen", null, null]);
  });

  test("the policy decides, and no action runs that the user is not offered", async () => {
    const code = "records.write({'client_order_ref': 'Ran'})";
    const bound = await serverAction(code, { binding_model_id: odoo.ref("sale.model_sale_order") });
    const unbound = await serverAction(code);
    const ruled = (call) => salesperson({ policy: { version: 1, models: { [ORDER]: { call, reason: "Test" } } } });
    const id = await order();
    const closed = await ruled(false);
    expect(outcomeOf(await closed.call(...press(ORDER, id, bound.label)))).toBe("models.sale.order.call");

    const open = await ruled([bound.id, unbound.id].map((action) => `server_action_${action}`));
    for (const call of [press(ORDER, id, String(unbound.id)), execute(ORDER, `server_action_${unbound.id}`, id)])
      expect(await open.call(...call)).toHaveProperty("error");
    expect(refOf(id)).toBe(null);
    await open.ok(...press(ORDER, id, bound.label));
    expect(refOf(id)).toBe("Ran");
  });

  test("code that works on other records is not run again by a retry, whatever came between", async () => {
    const [id, other] = [await order(), await order()];
    const code = `other = model.browse(${other})\nother.write({'client_order_ref': (other.client_order_ref or '') + 'x'})`;
    const { label } = await serverAction(code, { binding_model_id: odoo.ref("sale.model_sale_order") });
    const sales = await salesperson({ profile: "full" });
    await sales.call(...press(ORDER, id, label));
    await sales.ok("odoo_write", { model: ORDER, ids: [id], values: { origin: "Between" } });
    const { replayed } = await sales.call(...press(ORDER, id, label));
    expect([replayed, refOf(other)]).toEqual([true, "x"]);
  });

  test("a press that only adds to the end of a long text is not run again by a retry", async () => {
    const id = await order();
    const long = "y".repeat(300);
    await odoo.call(ORDER, "write", [[id], { client_order_ref: long }]);
    const code = "record.write({'client_order_ref': record.client_order_ref + 'x'})";
    const { label } = await serverAction(code, { binding_model_id: odoo.ref("sale.model_sale_order") });
    const sales = await salesperson({ profile: "full" });
    await sales.ok(...press(ORDER, id, label));
    const { replayed } = await sales.ok(...press(ORDER, id, label));
    expect([replayed, refOf(id)]).toEqual([true, `${long}x`]);
  });

  test("a wizard in the Action menu is ordinary work", async () => {
    const id = await order();
    await odoo.call(ORDER, "write", [[id], { order_line: [[0, 0, { product_id: context.service.id }]] }]);
    await odoo.call(ORDER, "action_confirm", [[id]]);
    const label = odoo.major >= 18 ? "Create invoice(s)" : "Create invoices";
    const { made } = await (await salesperson()).ok(...press(ORDER, id, label, { values: {} }));
    expect(rowOf(odoo, "account_move", made[0].id).amount_total).toBe(110);
  });

  test("a wizard that a server action opens is answered like any other", async () => {
    const opens = "{'type': 'ir.actions.act_window', 'res_model': 'sale.advance.payment.inv', 'target': 'new'}";
    const { label } = await serverAction(`action = ${opens}`, { binding_model_id: odoo.ref("sale.model_sale_order") });
    const id = await order();
    await odoo.call(ORDER, "write", [[id], { order_line: [[0, 0, { product_id: context.service.id }]] }]);
    await odoo.call(ORDER, "action_confirm", [[id]]);
    const sales = await salesperson();
    const { result } = await approved(sales, odoo, await sales.call(...press(ORDER, id, label, { values: {} })));
    expect(rowOf(odoo, "account_move", result.made[0].id).amount_total).toBe(110);
  });
});
