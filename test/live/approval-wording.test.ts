import { expect, onTestFinished, test } from "vitest";
import { signedIn } from "./support/console.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

onEachOdoo("an approval page", (odoo) => {
  async function setUp(models = {}) {
    const tenant = await gateway.tenant(odoo, { policy: { version: 1, models } });
    const [assistant, person] = [await tenant.as("admin"), await signedIn(tenant, "admin", odoo.keys.admin)];
    const name = unique("Buyer");
    const id = await odoo.call("res.partner", "create", [{ name, email: "buyer@example.com" }]);
    onTestFinished(() => odoo.call("res.partner", "write", [[id], { active: false }]));
    /** The page that a call is held for, above its technical details. */
    async function pageFor(tool, args) {
      const { url } = await assistant.call(tool, args);
      const { html, text } = await person.get(url);
      return { url, html, text: text.split("Technical details")[0] };
    }
    return { person, name, id, pageFor };
  }

  test("uses Odoo's labels for models, lines and choices, and puts the currency with the total", async () => {
    const { person, name, id, pageFor } = await setUp({ "res.partner": { write: "approve" } });
    const values = { child_ids: [{ name: "Dock", type: "invoice", function: "Porter" }] };
    const change = await pageFor("odoo_write", { model: "res.partner", ids: [id], values });
    expect(change.text).toMatch(/Address Type: Invoice.*Job Position: Porter/s);
    expect(change.text).not.toContain("res.partner");
    expect(change.html).toContain("Job Position: function");

    const contact = await pageFor("odoo_unlink", { model: "res.partner", ids: [id] });
    expect(contact.html).toContain(`<h1>Delete Contact ${name}</h1>`);
    expect(contact.text).toMatch(/buyer@example.com.*Created on/s);
    expect((await person.get("activity")).text).toContain(`Delete Contact ${name}`);
    const order = await pageFor("odoo_unlink", { model: "sale.order", ids: [Number(odoo.ref("sale.sale_order_1"))] });
    expect(order.text).toMatch(/Total[\d,]+\.\d\d [A-Z]{3}/);
    expect(contact.text + order.text).not.toContain("Currency");
  });

  test("shows a message as it will look, with markup as text and links spelt out", async () => {
    const { id, pageFor } = await setUp();
    const body = "**Dear** <b>you</b>, see [the terms](https://example.com/terms)";
    const request = { model: "res.partner", res_id: id, sub_action: "send_message", body };
    expect((await pageFor("odoo_communication", request)).html).toContain(
      "<strong>Dear</strong> &lt;b&gt;you&lt;/b&gt;, see <u>the terms</u> (https://example.com/terms)",
    );
  });

  test("calls an invoice an invoice, and shows how it is sent without a widget's JSON", async () => {
    const { id, pageFor } = await setUp();
    const lines = [[0, 0, { name: "Advice", quantity: 1, price_unit: 10 }]];
    const values = { move_type: "out_invoice", partner_id: id, invoice_line_ids: lines };
    const invoice = await odoo.call("account.move", "create", [values]);
    await odoo.call("account.move", "action_post", [[invoice]]);
    const request = { model: "account.move", ids: [invoice], action: "action_invoice_sent", values: {} };
    const { html, text } = await pageFor("odoo_action", request);
    expect(html).toMatch(/<h1>[^<]*: Invoice INV/);
    expect(text).toMatch(/Attachments.*\.pdf/s);
    expect(text).not.toMatch(/checked|placeholder|Widget/);
  });

  test("names each problem that stopped a change", async () => {
    const { person, pageFor } = await setUp();
    const ids = [];
    for (const name of [unique("Gone"), unique("Gone")]) ids.push(await odoo.call("res.partner", "create", [{ name }]));
    const { url } = await pageFor("odoo_unlink", { model: "res.partner", ids });
    await odoo.call("res.partner", "unlink", [ids]);
    const { html } = await person.submit(url, { decision: "approve" });
    expect(html).toMatch(new RegExp(`2 problems.*<li>[^<]*${ids[0]}.*<li>[^<]*${ids[1]}`));
  });
});
