import { expect, test } from "vitest";
import { approved } from "./support/decide.ts";
import { chatter, create, execute, press, unlink, write } from "./support/policy.ts";
import { proxiedTenant } from "./support/proxied.ts";
import { answering, failing } from "./support/proxy.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";
import { rowOf, useTrade } from "./support/trade.ts";
import { newUser } from "./support/users.ts";

const gateway = await useGateway();
const PARTNER = "res.partner";

onEachOdoo("repeats and history", (odoo) => {
  const context = useTrade(gateway, odoo);
  const contact = async (values = {}) => (await context.make(PARTNER, "Contact", values)).id;
  const isReplayed = async (call) => Boolean((await context.admin.ok(...call)).replayed);
  const document = async (model, values) =>
    (await context.admin.ok(...create(model, { partner_id: context.customer.id, ...values }))).ids[0];

  async function postedInvoice() {
    const { admin, service } = context;
    const id = await document("account.move", {
      move_type: "out_invoice",
      invoice_line_ids: [{ product_id: service.id }],
    });
    await admin.ok(...press("account.move", id, "action_post"));
    return id;
  }

  test("a wizard whose saving is lost, or whose button is not carried out, leaves nothing and can be answered again", async () => {
    const { proxy, client } = await proxiedTenant(gateway, odoo);
    const id = await postedInvoice();
    const { wizard_id } = await client.ok(...press("account.move", id, "action_register_payment"));
    const pay = () => client.call("odoo_action", { wizard_id, values: { amount: 10 } });
    for (const [methods, status, kind] of [
      [["create", "web_save"], 502, "unavailable"],
      [["action_create_payments"], 429, "rate_limited"],
    ]) {
      proxy.intercept = failing(({ method }) => methods.includes(method), answering(status), 1);
      const { error } = await pay();
      expect([error.kind, error.committed]).toEqual([kind, undefined]);
    }
    await pay();
    expect(rowOf(odoo, "account_move", id).amount_residual).toBe(100);
  });

  test("a retried payment is not paid again after a note, an activity or a file", async () => {
    const { admin } = context;
    const id = await postedInvoice();
    const pay = press("account.move", id, "action_register_payment", { values: { amount: 10 } });
    await admin.ok(...pay);
    for (const aside of [
      chatter("account.move", id, "post_note", { body: "Paid" }),
      chatter("account.move", id, "schedule_activity", { subject: "Check" }),
      execute("account.move", "message_post", id, [], { body: "Again", subtype_xmlid: "mail.mt_note" }),
      ["odoo_attach", { model: "account.move", res_id: id, text: "Receipt" }],
    ]) {
      await admin.ok(...aside);
      expect(await isReplayed(pay), aside[0]).toBe(true);
    }
    expect(rowOf(odoo, "account_move", id).amount_residual).toBe(100);
  });

  test("what adds up is added once, whatever came between a call and its retry", async () => {
    const { admin, service } = context;
    const id = await document("sale.order", { origin: unique("Once") });
    const round = (text) => [
      chatter("sale.order", id, "post_note", { body: text }),
      chatter("sale.order", id, "schedule_activity", { subject: text }),
      execute("sale.order", "message_post", id, [], { body: `Raw ${text}`, subtype_xmlid: "mail.mt_note" }),
      ["odoo_attach", { model: "sale.order", res_id: id, name: text, text }],
      write("sale.order", id, { order_line: [{ product_id: service.id, name: text }] }),
    ];
    for (const call of [...round("Alpha"), ...round("Beta"), press("sale.order", id, "action_confirm")])
      await admin.ok(...call);
    for (const call of round("Alpha")) expect(await isReplayed(call), JSON.stringify(call)).toBe(true);
    const counts = [
      `mail_message WHERE model = 'sale.order' AND res_id = ${id} AND body LIKE '<p>%Alpha</p>'`,
      `mail_activity WHERE res_model = 'sale.order' AND res_id = ${id} AND summary = 'Alpha'`,
      `ir_attachment WHERE res_model = 'sale.order' AND res_id = ${id} AND name = 'Alpha.txt'`,
      `sale_order_line WHERE order_id = ${id} AND name = 'Alpha'`,
    ].map((rows) => odoo.sql(`SELECT id FROM ${rows}`).length);
    expect(counts).toEqual([2, 1, 1, 1]);
  });

  test("a part payment is not paid again after another, or after a write", async () => {
    const id = await postedInvoice();
    const pay = (amount) => press("account.move", id, "action_register_payment", { values: { amount } });
    for (const call of [pay(10), pay(20), write("account.move", id, { ref: "Paid in part" })])
      await context.admin.ok(...call);
    expect([await isReplayed(pay(10)), rowOf(odoo, "account_move", id).amount_residual]).toEqual([true, 80]);
  });

  test.each([
    ["odoo_action", press],
    ["odoo_execute", (model, id, method) => execute(model, method, id)],
  ])("%s presses a button again once it has been taken back, by whomever", async (_tool, pressing) => {
    const id = await postedInvoice();
    const [reset, post] = ["button_draft", "action_post"].map((name) => pressing("account.move", id, name));
    expect([await isReplayed(reset), await isReplayed(reset)]).toEqual([false, true]);
    await context.admin.ok(...post);
    expect([await isReplayed(reset), rowOf(odoo, "account_move", id).state]).toEqual([false, "draft"]);
    await odoo.call("account.move", "action_post", [[id]]);
    expect([await isReplayed(reset), rowOf(odoo, "account_move", id).state]).toEqual([false, "draft"]);
  });

  test("following, a translation and a deleted file are asked for anew", async () => {
    const id = await contact();
    const [follow, unfollow] = ["follow", "unfollow"].map((name) => chatter(PARTNER, id, name));
    const french = (fr_FR) => [
      "odoo_translate",
      { model: "product.product", res_id: context.goods.id, field: "name", translations: { fr_FR } },
    ];
    const replays = [];
    for (const call of [unfollow, follow, follow, unfollow, follow, ...["Un", "Deux", "Un", "Un"].map(french)])
      replays.push(await isReplayed(call));
    expect(replays).toEqual([false, false, true, false, false, false, false, false, true]);
    expect(odoo.sql(`SELECT id FROM mail_followers WHERE res_model = '${PARTNER}' AND res_id = ${id}`)).toHaveLength(1);

    const attach = ["odoo_attach", { model: PARTNER, res_id: id, text: "Terms" }];
    await odoo.call("ir.attachment", "unlink", [[(await context.admin.ok(...attach)).attachment_id]]);
    expect([await isReplayed(attach), await isReplayed(attach)]).toEqual([false, true]);
  });

  test("a write that could not be read back is not sent again, and its repeat claims nothing", async () => {
    const { proxy, client } = await proxiedTenant(gateway, odoo);
    const id = await contact();
    const call = write(PARTNER, id, { ref: "First" });
    let isSaved = false;
    proxy.intercept = async ({ method }, controls) => {
      if (isSaved) return answering(403)(controls);
      isSaved = method === "write";
      await controls.pass();
    };
    expect((await client.ok(...call)).notes.join()).toContain("could not be read back");
    proxy.intercept = undefined;
    await odoo.call(PARTNER, "write", [[id], { ref: "Theirs" }]);
    expect((await client.ok(...call)).notes.join()).toContain("may have changed since");
    expect(rowOf(odoo, "res_partner", id).ref).toBe("Theirs");
    await client.ok(...write(PARTNER, id, { ref: "Second" }));
    await client.ok(...call);
    expect(rowOf(odoo, "res_partner", id).ref).toBe("First");
  });

  test("a line's value is set again, whether it was changed on the line or through its order", async () => {
    const order = await document("sale.order", { order_line: [{ product_id: context.service.id }] });
    const [{ id }] = odoo.sql(`SELECT id FROM sale_order_line WHERE order_id = ${order}`);
    const direct = write("sale.order.line", id, { product_uom_qty: 5 });
    const nested = write("sale.order", order, { order_line: [{ id, product_uom_qty: 3 }] });
    for (const [call, quantity] of [
      [direct, 5],
      [nested, 3],
      [direct, 5],
      [nested, 3],
    ]) {
      expect([await isReplayed(call), await isReplayed(call)]).toEqual([false, true]);
      expect(rowOf(odoo, "sale_order_line", id).product_uom_qty).toBe(quantity);
    }
  });

  test.each([
    ["a list", (line) => [line]],
    ["an object", (line) => line],
    ["a command in a text", (line) => JSON.stringify([[0, 0, line]])],
  ])("a line given as %s is added once, unless it has been deleted", async (_title, shape) => {
    const order = await document("sale.order", { origin: unique("Lines") });
    const lines = () => odoo.sql(`SELECT id FROM sale_order_line WHERE order_id = ${order}`).map(({ id }) => id);
    const add = write("sale.order", order, { order_line: shape({ product_id: context.service.id }) });
    await context.admin.ok(...add);
    await odoo.call("sale.order.line", "write", [lines(), { product_uom_qty: 4 }]);
    expect(await isReplayed(add)).toBe(true);
    await odoo.call("sale.order.line", "unlink", [lines()]);
    expect([await isReplayed(add), lines().length]).toEqual([false, 1]);
  });

  test("a value that was already there is set again once someone has changed it", async () => {
    const id = await contact({ city: "Ghent" });
    const same = write(PARTNER, id, { city: "Ghent" });
    expect([await isReplayed(same), await isReplayed(same)]).toEqual([false, false]);
    const both = write(PARTNER, id, { city: "Ghent", street: "Quay 1", country_id: "Belgium" });
    expect([await isReplayed(both), await isReplayed(both)]).toEqual([false, true]);
    await odoo.call(PARTNER, "write", [[id], { city: "Bonn" }]);
    expect([await isReplayed(both), rowOf(odoo, "res_partner", id).city]).toEqual([false, "Ghent"]);
  });

  test("a create is made again only when all of its records are gone", async () => {
    const call = create(PARTNER, [{ name: unique("One") }, { name: unique("Two") }]);
    const { ids } = await context.admin.ok(...call);
    await odoo.call(PARTNER, "unlink", [[ids[0]]]);
    await odoo.call(PARTNER, "write", [[ids[1]], { active: false }]);
    expect((await context.admin.ok(...call)).notes.join()).toContain("may have changed since");
    await odoo.call(PARTNER, "unlink", [[ids[1]]]);
    expect(await isReplayed(call)).toBe(false);
  });

  test("a repeat behind another write has the last word", async () => {
    const { proxy, client } = await proxiedTenant(gateway, odoo);
    const id = await contact();
    const set = (ref) => client.ok(...write(PARTNER, id, { ref }));
    await set("A");
    const last = Promise.withResolvers();
    const overtake = async ({ pass }) => {
      last.resolve(set("A"));
      // This call needs no turn, and arrives after the repeat.
      await client.ok("odoo_changes");
      await pass();
    };
    proxy.intercept = failing(({ method }) => method === "write", overtake, 1);
    await set("B");
    expect(await last.promise).not.toHaveProperty("replayed");
    expect(rowOf(odoo, "res_partner", id).ref).toBe("A");
  });

  test("stored results are not shown under another policy", async () => {
    const tenant = await gateway.tenant(odoo);
    const admin = await tenant.as("admin");
    const name = unique("Hidden");
    const made = create(PARTNER, { name: unique("Shown"), ref: name });
    await admin.ok(...made);
    const { change_id: id } = await admin.ok(
      ...write(PARTNER, await contact({ name: unique("Shown") }), { ref: name }),
    );
    await tenant.set({ rate_limit: 1000 });
    expect(await admin.text("odoo_changes", { id })).toContain(name);

    await tenant.set({ policy: { version: 1, fields: { withhold: ["res.partner.ref"] } } });
    for (const call of [["odoo_changes", { id }], ["odoo_changes"], made])
      expect(await admin.text(...call)).not.toContain(name);
    expect(await admin.ok("odoo_changes", { id })).toMatchObject({ status: "done" });
    expect(await admin.ok(...made)).toMatchObject({ status: "done", replayed: true });
  });

  test("a key that Odoo has refused opens no history", async () => {
    const { login, secret, archive } = await newUser(odoo);
    const client = await context.tenant.as(login, { secret });
    await client.ok("odoo_changes");
    await archive();
    for (const call of [["odoo_search_read", { model: PARTNER }], ["odoo_changes"]])
      expect((await client.call(...call)).error).toMatchObject({ kind: "auth" });
  });

  test("the audit names what a button, an undo and a held undo send", async () => {
    const tenant = await gateway.tenant(odoo);
    const admin = await tenant.as("admin");
    const model = "crm.lead";
    const made = await admin.ok(...create(model, { name: unique("Lead"), type: "opportunity" }));
    await admin.call("odoo_undo", { change_id: made.change_id });
    const { change_id } = await admin.ok(...write(model, made.ids, { city: "Ghent" }));
    await admin.ok("odoo_undo", { change_id });
    await admin.ok(...press(model, made.ids, "action_set_won_rainbowman"));
    await approved(admin, odoo, await admin.call(...unlink(model, made.ids)));

    const accessOf = async (tool) => (await tenant.audit({ tool })).map(({ access }) => access);
    const read = { model, operation: "read" };
    expect(await accessOf("odoo_undo")).toEqual(["unlink", "write"].map((operation) => [read, { model, operation }]));
    expect(await accessOf("odoo_action")).toEqual([
      [read, { model, operation: "call", method: "action_set_won_rainbowman" }],
    ]);
    expect(await accessOf("odoo_unlink")).toEqual(Array(2).fill([{ model, operation: "unlink" }]));
  });
});
