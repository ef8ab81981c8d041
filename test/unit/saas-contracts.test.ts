// What changes between two stable releases, and in 20. A number is a pull request of odoo/odoo.
// What is said of saas~19.3 and 19.4 was read in their source.
import { afterEach, describe, expect, it, vi } from "vitest";
import { Facts } from "../../src/odoo/facts.ts";
import { readContent } from "../../src/records/attachments.ts";
import { FIELDS, run, stored } from "./support/scripted-series.ts";

afterEach(() => vi.unstubAllGlobals());

const found = (record) => ({ records: [{ id: 7, ...record }], length: 1 });
const search = (series, model, fields, more = {}, record = {}) =>
  run(
    series,
    "odoo_search_read",
    { model, fields },
    { fields_get: { ...FIELDS, ...more }, web_search_read: found(record) },
  );

it.each([
  ["saas~17.1", ["base.group_user"]],
  ["saas~17.2", [[2], "base.group_user"]],
])("on %s asks for a group as has_group expects (151597)", async (series, args) => {
  const script = { search_count: 0, has_group: true };
  const { session, sent } = await run(series, "odoo_search_read", { model: "x.order", limit: 0 }, script);
  await session.hasGroup("base.group_user");
  expect(sent.has_group).toEqual(args);
});

describe("the invoice report", () => {
  const currency = stored("many2one", { relation: "res.currency" });
  const companies = [
    { id: 1, name: "One", currency_id: [1, "USD"] },
    { id: 2, name: "Two", currency_id: [2, "EUR"] },
  ];
  const total = (series, amounts, script) =>
    run(
      series,
      "odoo_read_group",
      { model: "account.invoice.report", aggregates: Object.keys(amounts).slice(0, 1) },
      {
        fields_get: {
          ...FIELDS,
          ...amounts,
          currency_id: currency,
          company_id: stored("many2one", { relation: "res.company" }),
        },
        ...script,
      },
    );

  it.each([
    ["saas~17.4", [], "EUR"],
    ["saas~17.4", ["price_total_currency"], "USD"],
    ["saas~18.1", [], "EUR"],
    ["saas~18.1", ["price_total_currency"], "USD"],
  ])("on %s with %j has the total of an invoice in euros in %s (189852)", async (series, others, code) => {
    const amounts = Object.fromEntries(["price_total", ...others].map((name) => [name, stored("float")]));
    const result = await total(series, amounts, {
      read_group: [{ a00: 5, a01: 1, a02: 1, currency_id: [2, "EUR"] }],
    });
    expect([result.rows, result.currency]).toEqual([[[5]], code]);
  });

  it.each(["saas~19.3", "saas~19.4"])(
    "on %s is converted to one currency (account_invoice_report.py)",
    async (series) => {
      const amounts = { price_subtotal: stored("float") };
      const result = await total(series, amounts, { formatted_read_group: [{ "price_subtotal:sum": 5, __count: 1 }] });
      expect([result.rows, result.currency]).toEqual([[[5]], "USD"]);
    },
  );

  it("on 20 is in each company's currency (258091)", async () => {
    const field = stored("monetary", { currency_field: "company_currency_id", aggregator: "sum_currency" });
    const result = await total(
      "20.0",
      { price_subtotal: field },
      {
        "res.company.search_read": companies,
        formatted_read_group: companies.map(({ id, currency_id }) => ({
          "company_id.currency_id": currency_id,
          "price_subtotal:sum": id,
        })),
      },
    );
    expect(result.sent.formatted_read_group[1]).toEqual(["company_id.currency_id"]);
    expect(result.currency).toBeUndefined();
    expect(result.rows).toEqual(companies.map(({ id, currency_id }) => [currency_id, id]));
  });
});

it.each([
  ["saas~19.1", ["in_process", "paid"], ["state", "=", "paid"]],
  ["saas~19.2", ["paid", "reconciled"], ["state", "in", ["paid", "reconciled"]]],
])("on %s finds every paid payment among the states %j (240954)", async (series, states, condition) => {
  const state = stored("selection", { selection: states.map((key) => [key, key]) });
  const { sent } = await run(
    series,
    "odoo_search_read",
    { model: "account.payment", domain: [["state", "=", "paid"]], limit: 0 },
    { fields_get: { ...FIELDS, state }, search_count: 0 },
  );
  expect(sent.search_count).toEqual([[condition]]);
});

it.each([
  ["stock.quant", "product_uom_id", "uom_id", stored("many2one", { relation: "uom.uom" })],
  ["product.product", "expense_policy", "reinvoice_policy", stored("selection", { selection: [["no", "No"]] })],
])("on 20, %s has %s under the name %s", async (model, today, later, field) => {
  const { columns, notes } = await search("20.0", model, [today], { [later]: field }, { [later]: false });
  expect(columns).toEqual(["id", today]);
  expect(notes.join()).not.toContain(today);
});

it.each([
  ["mrp.production", "product_uom_id", "uom_id"],
  ["mrp.bom.line", "product_uom_id", "uom_id"],
  ["repair.order", "product_uom", "uom_id"],
  ["account.journal", "bank_acc_number", "bank_account_number"],
])("on saas~19.3, %s has %s under the name %s", async (model, today, later) => {
  const { rows, sent } = await search("saas~19.3", model, [today], { [later]: stored("char") }, { [later]: "x" });
  expect(Object.keys(sent.web_search_read[1])).toContain(later);
  expect(rows).toEqual([[7, "x"]]);
});

it.each([
  ["saas~19.3", "hr.applicant", "user_id", "recruiter_id"],
  ["saas~19.3", "account.analytic.line", "timesheet_invoice_id", "reinvoice_move_id"],
  ["saas~19.4", "res.partner", "company_registry", "additional_identifiers"],
])("on %s, a filter of %s on %s is sent to %s", async (series, model, field, remedy) => {
  const given = { model, domain: [[field, "!=", false]], limit: 0 };
  const refusal = await run(series, "odoo_search_read", given, {}).catch((error) => error);
  expect(refusal.fix).toContain(remedy);
});

describe("a change that is dated only by a later series", () => {
  it("gives today's name on a saas series that already has the later one", async () => {
    const script = {
      fields_get: { ...FIELDS, uom_id: stored("many2one", { relation: "uom.uom" }) },
      get_views: { views: { list: { arch: '<list><field name="name"/><field name="uom_id"/></list>' } } },
      web_search_read: found({ name: "Desk", uom_id: false }),
    };
    const { columns } = await run("saas~19.2", "odoo_search_read", { model: "purchase.order.line" }, script);
    expect(columns).toEqual(["id", "name", "product_uom_id"]);
  });

  it("gives the remedy on a saas series that already lacks the field", async () => {
    const { notes } = await search("saas~18.2", "product.template", ["name", "packaging_ids"]);
    expect(notes).toEqual([expect.stringContaining("Use uom_ids")]);
    await expect(search("18.0", "product.template", ["packaging_ids"])).rejects.toThrow("that this user can see");
  });

  it("calls a unit's factor inverted only while it is (184131)", async () => {
    const before = await search("saas~18.1", "uom.uom", ["name"], { factor_inv: { type: "float" } });
    const after = await search("saas~18.2", "uom.uom", ["name"]);
    expect([before.notes, after.notes]).toEqual([[expect.stringContaining("inverted")], []]);
  });
});

it.each([
  ["saas~19.2", { datas: "SGk=" }],
  ["saas~19.3", { raw: "SGk=" }],
  ["saas~19.4", { raw: "SGk=" }],
  ["20.0", { raw: { content: "SGk=", size: 2, filename: "a.txt" } }],
])("on %s reads an attachment from %j (245916, 266082)", async (series, row) => {
  const { session } = await search(series, "x.order", ["name"], { [Object.keys(row)[0]]: { type: "binary" } });
  const read = async ({ args: [[, field]] }) => [{ name: "a.txt", [field]: row[field] }];
  const { bytes } = await readContent({ facts: new Facts(session), guard: { read } }, 1);
  expect(bytes.toString()).toBe("Hi");
});
