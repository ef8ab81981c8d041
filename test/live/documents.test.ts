import { createHash, randomBytes } from "node:crypto";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium } from "./support/browser.ts";
import { download, ended, inkOf, metered, upload } from "./support/files.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

onEachOdoo("documents", async (odoo) => {
  const team = await gateway.tenant(odoo);
  const demo = await team.as("demo");
  const customer = unique("Printed");
  const partner_id = await odoo.call("res.partner", "create", [{ name: customer, email: "printed@example.com" }]);
  const contact = { model: "res.partner", res_id: partner_id };
  const product_id = await odoo.call("product.product", "create", [{ name: unique("Advice"), type: "service" }]);
  const make = async (model, values) =>
    (await demo.ok("odoo_create", { model, values: { partner_id, ...values } })).ids[0];
  const quote = (lines) => make("sale.order", { order_line: Array(lines).fill({ product_id }) });

  async function attach(name, bytes) {
    const file = await upload(demo, bytes, { name, tool: "odoo_attach", args: contact });
    return (await demo.ok("odoo_attach", { ...contact, file })).attachment_id;
  }

  test("a renamed file keeps its extension, and a workbook is not taken for text", async () => {
    const { url } = await demo.ok("odoo_export", {
      model: "res.partner",
      domain: [["id", "=", partner_id]],
      format: "xlsx",
    });
    const res_id = await odoo.call("res.partner", "create", [{ name: unique("Renamed") }]);
    const { name, attachment_id } = await demo.ok("odoo_attach", { ...contact, res_id, file: url, name: "List v1.2" });
    expect(name).toBe("List v1.2.xlsx");
    expect((await demo.ok("odoo_documents", { attachment_id })).notes).toEqual([
      expect.stringContaining("an Office or zip file"),
    ]);
  });

  /** What this user has left in Odoo, or caused it to send. */
  const traces = () =>
    [
      "ir_attachment WHERE res_model <> 'ir.ui.view' AND",
      "mail_template WHERE",
      "mail_message WHERE",
      "mail_mail WHERE",
      "mail_compose_message WHERE",
    ].map((from) => odoo.sql(`SELECT count(*) FROM ${from} create_uid = ${odoo.ref("base.user_demo")}`)[0].count);

  test("two quotations print to one PDF, in order, on a read-only connection, and nothing is left behind", async () => {
    const ids = [await quote(1), await quote(6)].reverse();
    const reader = await (await gateway.tenant(odoo, { readonly: true })).as("demo");
    const before = traces();
    const { url, total } = await ended(reader, reader.ok("odoo_report", { model: "sale.order", ids }));
    const pages = await inkOf(await download(reader, url));

    expect(total).toBe(2);
    // Some sample companies put pages of their own around each quotation.
    const [long, short] = [pages.splice(0, pages.length / 2), pages].map((some) =>
      some.reduce((sum, ink) => sum + ink, 0),
    );
    expect(long).toBeGreaterThan(short);
    expect(short).toBeGreaterThan(20);
    expect(traces()).toEqual(before);
    expect(odoo.sql(`SELECT DISTINCT state FROM sale_order WHERE id IN (${ids})`)).toEqual([{ state: "draft" }]);
  });

  test("an invoice's PDF takes one call and 300 tokens, and can be attached and read back", async () => {
    const posted = Object.entries({ move_type: "out_invoice", state: "posted", company_id: 1 });
    const domain = posted.map(([name, value]) => [name, "=", value]);
    const [invoice] = await odoo.callAs("demo")("account.move", "search_read", [domain, ["name"], 0, 1, "id"]);
    const meter = metered(demo);
    const { url } = await meter.call("odoo_report", { model: "account.move", ids: [invoice.id] });
    expect(meter.tokens).toBeLessThanOrEqual(300);
    const { attachment_id } = await demo.ok("odoo_attach", { ...contact, file: url });
    expect(await demo.ok("odoo_documents", { attachment_id })).toMatchObject({
      name: `${invoice.name.replaceAll("/", "_")}.pdf`,
      mimetype: "application/pdf",
      file_size: (await download(demo, url)).length,
    });
  });

  test("a report that no mail template has is printed too", async () => {
    const admin = await team.as("admin");
    const invoice = { model: "account.move", values: { partner_id, move_type: "out_invoice" } };
    const { ids } = await admin.ok("odoo_create", invoice);
    const { url } = await admin.ok("odoo_report", { model: invoice.model, ids, report: "account.report_invoice" });
    expect(await inkOf(await download(admin, url))).toHaveLength(1);
    expect(odoo.sql("SELECT id FROM mail_template WHERE create_uid = 2 AND name::text LIKE '%assistant%'")).toEqual([]);
  });

  test("an ordinary user's prints of a transfer add no template that a mail composer offers", async () => {
    const [{ id }] = odoo.sql(
      "SELECT id FROM stock_picking WHERE name LIKE '%OUT%' AND company_id = 1 ORDER BY id LIMIT 1",
    );
    const slip = { model: "stock.picking", ids: [id], report: "stock.report_picking" };
    for (const _ of [1, 2]) {
      const { url } = await ended(demo, demo.ok("odoo_report", slip));
      expect((await inkOf(await download(demo, url)))[0]).toBeGreaterThan(20);
    }
    const report = odoo.major < 16 ? `AND report_template = ${odoo.ref("stock.action_report_picking")}` : "";
    const left = odoo.sql(`SELECT model FROM mail_template WHERE name::text LIKE '%assistant%' ${report}`);
    expect(left).toEqual(odoo.major < 16 ? [{ model: null }] : []);
  });

  test.runIf(odoo.major >= 18)("an invoice that has been sent comes as it was issued", async () => {
    const invoice_user_id = odoo.ref("base.user_demo");
    const values = {
      move_type: "out_invoice",
      partner_id,
      invoice_user_id,
      invoice_line_ids: [[0, 0, { product_id }]],
    };
    const id = await odoo.call("account.move", "create", [values]);
    await odoo.call("account.move", "action_post", [[id]]);
    const sending = await odoo.call("account.move.send.wizard", "create", [
      { move_id: id, sending_methods: ["manual"] },
    ]);
    await odoo.call("account.move.send.wizard", "action_send_and_print", [[sending]]);
    const { url, notes } = await demo.ok("odoo_report", { model: "account.move", ids: [id] });
    const checksum = createHash("sha1")
      .update(await download(demo, url))
      .digest("hex");
    expect(notes).toEqual([expect.stringContaining("as it was issued")]);
    expect(
      odoo.sql(`SELECT checksum FROM ir_attachment WHERE res_field = 'invoice_pdf_report_file' AND res_id = ${id}`),
    ).toEqual([{ checksum }]);
  });

  test.runIf(odoo.major >= 17)("the template of a print that was cut off is deleted by a later one", async () => {
    const values = { name: "PDF for an assistant (safe to delete)", active: false };
    const id = await odoo.call("mail.template", "create", [values]);
    const demoId = odoo.ref("base.user_demo");
    odoo.psql(
      `UPDATE mail_template SET create_uid = ${demoId}, create_date = create_date - interval '2 hours' WHERE id = ${id}`,
    );
    await demo.ok("odoo_report", { model: "sale.order", ids: [await quote(2)] });
    expect(odoo.sql(`SELECT id FROM mail_template WHERE id = ${id}`)).toEqual([]);
  });

  test("printing names what cannot be printed", async () => {
    const id = await quote(1);
    const errorOf = async (user, args) =>
      (await user.call("odoo_report", { model: "sale.order", ids: [id], ...args })).error;
    expect((await errorOf(demo, { report: "Nothing" })).fix).toContain("Quotation / Order");
    expect((await errorOf(await team.as("sales"))).message).toContain("that this user can see");
    expect((await errorOf(demo, { model: "res.country", ids: ["FR"] })).message).toContain("no PDF report");
  });

  test("a report that a dialog fills is refused, as it would come out empty", async () => {
    const pricelist = { model: "product.product", ids: [product_id], report: "product.report_pricelist" };
    expect((await demo.call("odoo_report", pricelist)).error.message).toBe(
      `"Pricelist" takes its content from a dialog, which Odoo's API cannot fill in.`,
    );
    const { error } = await demo.call("odoo_report", { ...pricelist, report: undefined });
    expect(error.kind).toBe("invalid");
    expect(error.fix).not.toContain("Pricelist");
  });

  test("a report outside the Print menu is printed, and one that is broken says why", async () => {
    const admin = await team.as("admin");
    const key = `test.report_${partner_id}`;
    const out = odoo.major >= 15 ? "t-out" : "t-esc";
    const arch = (body) => `<t t-name="${key}"><t t-call="web.basic_layout">${body}</t></t>`;
    const view = await odoo.call("ir.ui.view", "create", [
      { name: key, key, type: "qweb", arch: arch(`<p t-foreach="docs" t-as="o" ${out}="o.name"/>`) },
    ]);
    await odoo.call("ir.model.data", "create", [
      { module: "test", name: key.slice(5), model: "ir.ui.view", res_id: view },
    ]);
    const report = await odoo.call("ir.actions.report", "create", [
      { name: key, model: "res.partner", report_name: key, report_type: "qweb-pdf" },
    ]);
    onTestFinished(() => odoo.call("ir.actions.report", "unlink", [[report]]));
    const args = { model: "res.partner", ids: [partner_id], report };
    const { url } = await ended(admin, admin.ok("odoo_report", args));
    expect((await inkOf(await download(admin, url)))[0]).toBeGreaterThan(20);

    await odoo.call("ir.ui.view", "write", [[view], { arch: arch(`<p ${out}="docs.no_such_field"/>`) }]);
    const { error } = await ended(admin, admin.call("odoo_report", args));
    expect(error.message).toContain("has no attribute 'no_such_field'");
    expect(error.message).not.toContain(out);
  });

  test("text is attached, listed and read, with its tokens masked", async () => {
    const text = "Été https://odoo.example/my/orders/1?access_token=0123456789abcdef";
    const { attachment_id } = await demo.ok("odoo_attach", { ...contact, name: "notes.md", text });
    const { rows } = await demo.ok("odoo_documents", { model: "res.partner", res_id: customer });
    expect(rows[0].slice(0, 2)).toEqual([attachment_id, "notes.md"]);
    const read = await demo.ok("odoo_documents", { attachment_id });
    expect(read.text).toBe(text.replace("0123456789abcdef", "[withheld]"));
    expect(String(await download(demo, read.url))).toBe(read.text);
  });

  test("an administrator's HTML is attached as text, not as a page", async () => {
    const admin = await team.as("admin");
    const page = { ...contact, name: "page.html", text: "<html><b>Hello</b></html>" };
    expect(await admin.ok("odoo_attach", page)).toMatchObject({ mimetype: "text/plain" });
  });

  test("a PDF's text is read", async () => {
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.setContent("<p>Contrat signé</p>");
    const attachment_id = await attach("contract.pdf", await page.pdf());
    expect(await demo.ok("odoo_documents", { attachment_id })).toMatchObject({ pages: 1, text: "Contrat signé" });
  });

  test("a picture comes as an image, a long text is cut, and any other file comes by link", async () => {
    const params = {
      name: "odoo_documents",
      arguments: { attachment_id: await attach("dot.png", Buffer.from(PNG, "base64")) },
    };
    const { result } = await (await demo.post("tools/call", params)).json();
    expect(result.content[1]).toEqual({ type: "image", data: PNG, mimeType: "image/png" });
    expect(result.content[0].text).not.toContain(PNG);

    const long = await demo.ok("odoo_documents", { attachment_id: await attach("long.txt", '"é"\n'.repeat(50_000)) });
    expect(Buffer.byteLength(JSON.stringify(long))).toBeLessThan(48_000);
    expect(long.notes).toEqual([expect.stringContaining("The text is cut")]);

    const bytes = randomBytes(300_000);
    const other = await demo.ok("odoo_documents", { attachment_id: await attach("data.bin", bytes) });
    expect(other.text).toBeUndefined();
    expect((await download(demo, other.url)).equals(bytes)).toBe(true);
  });

  test("text that is not UTF-8 is read by its mark, or once its encoding is given", async () => {
    const text = "Été https://odoo.example/?access_token=0123456789abcdef";
    const masked = text.replace("0123456789abcdef", "[withheld]");
    const unicode = await demo.ok("odoo_documents", {
      attachment_id: await attach("a.txt", Buffer.from(`\ufeff${text}`, "utf16le")),
    });
    expect([unicode.text, String(await download(demo, unicode.url))]).toEqual([masked, `\ufeff${masked}`]);

    const attachment_id = await attach("b.txt", Buffer.from(text, "latin1"));
    const unread = await demo.ok("odoo_documents", { attachment_id });
    expect([unread.text, unread.notes]).toEqual([undefined, [expect.stringContaining('windows-1252 reads "Été')]]);
    expect(await demo.ok("odoo_documents", { attachment_id, encoding: "windows-1252" })).toMatchObject({
      text: masked,
    });
    for (const encoding of ["utf-16le", "ansi"])
      expect((await demo.call("odoo_documents", { attachment_id, encoding })).error?.kind).toBe("invalid");
  });

  test("a file of 25 MB is attached, and comes back whole by link", async () => {
    const bytes = randomBytes(25 * 2 ** 20);
    const attachment_id = await attach("large.bin", bytes);
    onTestFinished(() => odoo.call("ir.attachment", "unlink", [[attachment_id]]));
    const { url } = await demo.ok("odoo_documents", { attachment_id });
    expect(url).toContain(gateway.url);
    expect((await download(demo, url)).equals(bytes)).toBe(true);
  });

  test("a long text has every token masked, over XML-RPC too", async () => {
    const line = "é https://odoo.example/my/orders/1?access_token=0123456789abcdef\n";
    const attachment_id = await attach("long.log", line.repeat(40_000));
    const user = await (await gateway.tenant(odoo, { transport: "xmlrpc" })).as("demo");
    const { url } = await user.ok("odoo_documents", { attachment_id });
    expect(String(await download(user, url)) === line.replace("0123456789abcdef", "[withheld]").repeat(40_000)).toBe(
      true,
    );
  });

  test("attachments and reports follow the policy of their record", async () => {
    const { attachment_id } = await demo.ok("odoo_attach", { ...contact, text: "closed" });
    const policy = { version: 1, models: { "res.partner": { read: false }, "sale.order": { read: false } } };
    const closed = await (await gateway.tenant(odoo, { policy })).as("demo");
    const [{ id: picture }] = odoo.sql("SELECT id FROM ir_attachment WHERE res_field = 'image_1920' LIMIT 1");
    const results = [
      await closed.call("odoo_documents", { attachment_id }),
      await closed.call("odoo_documents", contact),
      await closed.call("odoo_attach", { ...contact, text: "more" }),
      await closed.call("odoo_report", { model: "sale.order", ids: [1] }),
      await demo.call("odoo_documents", { attachment_id: picture }),
    ];
    expect(results.map(({ error }) => error?.kind)).toEqual(Array(5).fill("policy"));
  });
});
