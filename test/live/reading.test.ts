import { expect, it } from "vitest";
import { createForTest, idsOf, otherCompany, plain, useReaders } from "./support/reading.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

// biome-ignore format: a call, and what its error must say
const REFUSED = [
  [{ model: "res.partner", fields: ["emial"] }, "Did you mean email"],
  [{ model: "sale.orders" }, "Did you mean sale.order"],
  [{ model: "helpdesk.ticket" }, "Odoo Enterprise"],
  [{ model: "sale.order", domain: [["state", "=", "confirmed"]] }, "sale (Sales Order)"],
  [{ model: "sale.order", domain: [["partner_id", "=", "Gemini"]] }, "Did you mean Gemini Furniture (id"],
  [{ model: "sale.order", domain: [["amount_total", ">", "1,000"]] }, "plain number"],
  [{ model: "sale.order", domain: [["date_order", ">", "01/02/2027"]] }, "year first"],
  [{ model: "sale.order", domain: [["date_order", "like", "2027"]] }, "is for text"],
  [{ model: "sale.order", domain: [["name.id", "=", 1]] }, "not a relation"],
  [{ model: "res.partner", domain: [["contact_address", "ilike", "Fairfield"]] }, "cannot filter by it"],
  [{ model: "sale.order", order: "invoice_ids" }, "not stored"],
  [{ model: "sale.order", order: "order_line.name" }, "in another model"],
  [{ model: "account.tax.repartition.line", query: "x" }, "no name to search by"],
  [{ model: "res.partner", company: "Nobody Ltd" }, "Use one of"],
  [{ model: "res.partner", lang: "tlh" }, "fr_FR"],
];

onEachOdoo("reading records", (odoo) => {
  const team = useReaders(gateway, odoo);
  const search = (args) => team.admin.ok("odoo_search_read", args);
  const create = createForTest(odoo);

  it.each(REFUSED)("refuses %j with the fix", async (args, fix) => {
    const { error } = await team.admin.call("odoo_search_read", args);
    expect(error?.kind).toBe("invalid");
    expect(`${error.message} ${error.fix}`).toContain(fix);
  });

  it("takes arguments as models and n8n really send them", async () => {
    const sloppy = {
      model: "Sale.Order",
      domain: "[('state','in',['Quotation'])]",
      fields: "name, partner_id",
      ...{ limit: "3", order: "", company: null, toolCallId: "call_1", action: "sendMessage" },
    };
    expect(plain((await search(sloppy)).rows)).toEqual(
      plain(odoo.sql("SELECT id, name, partner_id FROM sale_order WHERE state = 'draft' ORDER BY id DESC LIMIT 3")),
    );
    const id = odoo.ref("product.product_product_4");
    const [{ display_name: name }] = await odoo.call("product.product", "read", [[id], ["display_name"]]);
    const { records } = await team.admin.ok("odoo_read", { model: "product.product", ids: name, fields: ["active"] });
    expect(records).toEqual([{ id, active: true }]);
  });

  it.each([
    ["too many rows", { limit: 501 }],
    ["too many fields", { fields: Array.from({ length: 101 }, (_, index) => `f${index}`) }],
    ["too many conditions", { domain: Array(1001).fill(["id", ">", 0]) }],
    ["too many values", { domain: [["id", "in", Array(10_001).fill(1)]] }],
    [
      "too deep a domain",
      {
        domain: [
          ...Array(40)
            .fill(["|", ["id", "=", 1], "&", ["id", "=", 2]])
            .flat(),
          ["id", "=", 3],
        ],
      },
    ],
    ["too long a path to show", { fields: [`${"parent_id.".repeat(8)}name`] }],
    ["too long a path to filter by", { domain: [[`${"parent_id.".repeat(8)}name`, "=", "x"]] }],
  ])("refuses %s before any call to Odoo", async (_what, args) => {
    const seen = await team.proxy.during(async () => {
      const { error } = await team.admin.call("odoo_search_read", { model: "res.partner.industry", ...args });
      expect(error.kind).toBe("too_large");
    });
    expect(seen).toEqual([]);
  });

  it("shows the list view's columns by default, and only counts with limit 0", async () => {
    const { columns } = await search({ model: "sale.order", fields: [] });
    expect(columns).toEqual(expect.arrayContaining(["name", "partner_id", "amount_total", "currency_id", "state"]));
    const [{ count }] = odoo.sql("SELECT count(*) FROM sale_order");
    expect(await search({ model: "sale.order", limit: 0 })).toMatchObject({ rows: [], total: count });
  });

  it("gives an invoice's customer in a list, and its totals when it is opened", async () => {
    const [invoice] = odoo.sql(
      "SELECT id, amount_total, payment_state FROM account_move WHERE move_type = 'out_invoice'",
    );
    expect((await search({ model: "account.move", limit: 1 })).columns.join()).toContain("partner");
    const { records } = await team.admin.ok("odoo_read", { model: "account.move", ids: [invoice.id] });
    expect(records[0]).toMatchObject(invoice);
  });

  it.each(["product.template", "product.product"])(
    "keeps empty translated texts of %s in a negative filter",
    async (model) => {
      const all = await odoo.call(model, "search_read", [[], ["description_sale"]]);
      const text = all.find(({ description_sale }) => description_sale).description_sale;
      const others = all.filter(({ description_sale }) => description_sale !== text).length;
      for (const [operator, value] of [
        ["!=", text],
        ["not in", [text, "none"]],
        ["not ilike", text],
      ]) {
        const { total } = await search({ model, domain: [["description_sale", operator, value]], limit: 0 });
        expect(total, operator).toBe(others);
      }
    },
  );

  it("never shows a file inline, and turns HTML into text", async () => {
    const ids = [odoo.ref("base.res_partner_3")];
    expect((await team.admin.text("odoo_read", { model: "res.partner", ids })).length).toBeLessThan(4000);
    expect(await team.admin.ok("odoo_read", { model: "res.partner", ids, fields: ["image_1920"] })).toMatchObject({
      records: [{ id: ids[0] }],
      notes: ["image_1920 is a file, and files are never shown inline."],
    });
    const id = await create("project.task", { name: unique("Task"), description: "<p>Salt &amp; <b>pepper</b></p>" });
    const task = await search({ model: "project.task", domain: ["id", "=", id], fields: ["description"] });
    expect(task.rows).toEqual([[id, "Salt & pepper"]]);
  });

  it("names an id that does not exist, and the records that share a name", async () => {
    const name = unique("Twin");
    const twins = [await create("res.partner", { name }), await create("res.partner", { name })];
    const read = async (ids) => (await team.admin.call("odoo_read", { model: "res.partner", ids })).error.message;
    expect(await read([twins[0], 99_999_999])).toContain("has the id 99999999");
    expect(await read([name])).toContain(`(id ${twins[0]}), ${name} (id ${twins[1]})`);
  });

  it("searches a model by the field that names its records, whatever that is called", async () => {
    const activities = await odoo.call("mail.activity", "search_read", [[["summary", "ilike", "call"]], ["id"]]);
    expect(activities).not.toEqual([]);
    expect((await search({ model: "mail.activity", query: "call", limit: 0 })).total).toBe(activities.length);
  });

  it("finds a contact by name for an ordinary user", async () => {
    const { records } = await team.sales.ok("odoo_read", { model: "res.partner", ids: ["Gemini Furniture"] });
    expect(records[0].id).toBe(odoo.ref("base.res_partner_3"));
  });

  it("has default fields over XML-RPC too, though old versions cannot send their views that way", async () => {
    const demo = await (await gateway.tenant(odoo, { transport: "xmlrpc" })).as("demo");
    const [order] = odoo.sql(
      `SELECT id, amount_total FROM sale_order WHERE user_id = ${odoo.ref("base.user_demo")} ORDER BY id LIMIT 1`,
    );
    const model = "sale.order";
    expect((await demo.ok("odoo_search_read", { model, limit: 1 })).columns).toContain("amount_total");
    expect((await demo.ok("odoo_describe", { model })).fields).toHaveProperty("partner_id");
    const { records } = await demo.ok("odoo_read", { model, ids: [order.id] });
    expect(records[0]).toMatchObject({ ...order, order_line: { model: "sale.order.line" } });
  });

  it("withholds secrets from an administrator", async () => {
    const result = await search({ model: "sale.order", fields: ["name", "access_token"], limit: 1 });
    expect(result).toMatchObject({ columns: ["id", "name"], policy_withheld_fields: ["access_token"] });
    expect((await team.admin.call("odoo_search_read", { model: "ir.config_parameter" })).error.kind).toBe("policy");
  });

  it("leaves out and names a default column that Odoo refuses, and gives the rest", async () => {
    const closed = { name: "odoo.exceptions.AccessError", message: "Not for you", arguments: [], debug: "" };
    team.proxy.intercept = async ({ method, body, path }, { response, pass }) => {
      if (method !== "web_search_read" || !body.includes("amount_total")) return pass();
      const reply = path === "/jsonrpc" ? { jsonrpc: "2.0", error: { data: closed } } : closed;
      response
        .writeHead(reply === closed ? 403 : 200, { "content-type": "application/json" })
        .end(JSON.stringify(reply));
    };
    const { columns, rows, notes } = await search({ model: "sale.order", limit: 1 }).finally(() => {
      team.proxy.intercept = undefined;
    });
    expect([columns.includes("amount_total"), columns.includes("partner_id"), rows.length]).toEqual([false, true, 1]);
    expect(notes).toEqual(["Odoo does not give this user amount_total of sale.order."]);
  });

  it("lists employees to a user outside HR, whom Odoo may refuse their views", async () => {
    const [{ count }] = odoo.sql("SELECT count(*) FROM hr_employee WHERE active AND company_id = 1");
    expect((await team.sales.ok("odoo_search_read", { model: "hr.employee" })).total).toBe(count);
  });

  it("takes today's field names, notes one that is missing when shown, and refuses it in a filter", async () => {
    const lines = await search({ model: "sale.order.line", fields: ["product_uom_id", "tax_ids"], limit: 1 });
    expect(lines.columns).toEqual(["id", "product_uom_id", "tax_ids"]);
    const [field, remedy] = odoo.major >= 19 ? ["mobile", "Use phone."] : ["won_status", "probability = 100"];
    const shown = await search({ model: "crm.lead", fields: ["name", field], limit: 1 });
    expect(shown).toMatchObject({ columns: ["id", "name"], notes: [expect.stringContaining(remedy)] });
    const filtered = await team.admin.call("odoo_search_read", { model: "crm.lead", domain: [[field, "=", "x"]] });
    expect(filtered.error.fix).toContain(remedy);
  });

  it("pages through messages, which Odoo filters only after it has paged them", async () => {
    const domain = [["model", "in", ["sale.order", "crm.lead", "product.template"]]];
    const visible = await odoo.callAs("sales")("mail.message", "search", [domain, 0, null, "id desc"]);
    const page = (offset) =>
      team.sales.ok("odoo_search_read", { model: "mail.message", domain, fields: ["date"], limit: 2, offset });
    const [first, second] = [await page(0), await page(2)];
    expect(visible.length).toBeGreaterThan(2);
    expect([first.total, ...idsOf(first), ...idsOf(second)]).toEqual([visible.length, ...visible.slice(0, 4)]);
  });

  it("reads a cost in the company that is asked for, and says which", async () => {
    const other = otherCompany(odoo);
    const id = await create("product.product", { name: unique("Lamp"), standard_price: 10 });
    await odoo.call("product.product", "write", [[id], { standard_price: 12 }], {
      context: { allowed_company_ids: [other.id] },
    });
    const args = { model: "product.product", domain: [["id", "=", id]], fields: ["standard_price"] };
    expect(await search(args)).toMatchObject({ rows: [[id, 10]], notes: [expect.stringContaining("San Francisco")] });
    expect(await search({ ...args, company: other.name })).toMatchObject({ rows: [[id, 12]], company: other.name });
  });

  it("reads in another language, and adds activities, attachments, translations and buttons", async () => {
    const germany = { model: "res.country", ids: ["DE"], fields: ["name"] };
    const [record] = (await team.admin.ok("odoo_read", { ...germany, lang: "fr", include: ["translations"] })).records;
    expect(record).toMatchObject({ name: "Allemagne", translations: { en_US: { name: "Germany" } } });

    const id = await create("sale.order", { partner_id: odoo.ref("base.res_partner_3") });
    await odoo.call("ir.attachment", "create", [
      { name: "plan.txt", ...odoo.content("hi"), res_model: "sale.order", res_id: id },
    ]);
    const [{ id: res_model_id }] = odoo.sql("SELECT id FROM ir_model WHERE model = 'sale.order'");
    const activity_type_id = odoo.ref("mail.mail_activity_data_todo");
    await odoo.call("mail.activity", "create", [
      { res_model_id, res_id: id, activity_type_id, summary: "Ring", user_id: 2 },
    ]);
    const include = ["activities", "attachments", "buttons"];
    const { records, notes } = await team.admin.ok("odoo_read", { model: "sale.order", ids: [id], include });
    expect(records[0].activities.rows).toEqual([expect.arrayContaining(["Ring"])]);
    expect(records[0].attachments.rows).toEqual([expect.arrayContaining(["plan.txt", 2])]);
    expect(records[0].buttons).toHaveProperty("action_confirm");
    expect(records[0].buttons).not.toHaveProperty("action_draft");
    expect(notes).toBeUndefined();
  });
});
