// The versions that cannot run in the live suite. Each reply is written from that version's source, or for a saas series
// from the releases on both sides of it.
import { afterEach, describe, expect, it, vi } from "vitest";
import { FIELDS, REFUSAL, run, stored } from "./support/scripted-series.ts";

afterEach(() => vi.unstubAllGlobals());

const model = "x.order";
const TODAY = ["saas~18.4", "saas~19.1", "20.0"];

describe("a search", () => {
  const search = (series, script, more = {}) =>
    run(series, "odoo_search_read", { model, fields: ["partner_id"], limit: 1, ...more }, script);
  const flat = [{ id: 7, partner_id: [3, "Ann"] }];
  const table = { rows: [[7, [3, "Ann"]]], total: 9 };

  it.each(["10.0", "11.0", "12.0"])("on %s is counted apart", async (series) => {
    const result = await search(series, { search_read: flat, search_count: 9 });
    expect(result).toMatchObject({ ...table, link: "https://odoo.example/web#id={id}&model=x.order&view_type=form" });
    expect(result.sent.search_read).toEqual([[], ["id", "partner_id"], 0, 1, "id desc"]);
  });

  it.each(["13.0", "15.0", "16.0"])("on %s names its fields in a list", async (series) => {
    const result = await search(series, { web_search_read: { records: flat, length: 9 } });
    expect(result).toMatchObject(table);
    expect(result.sent.web_search_read[1]).toEqual(["id", "partner_id"]);
  });

  it.each(["saas~17.2", ...TODAY])("on %s names them in a specification", async (series) => {
    const records = [{ id: 7, partner_id: { id: 3, display_name: "Ann" } }];
    const result = await search(series, { web_search_read: { records, length: 9 } });
    expect(result).toMatchObject(table);
    expect(result.sent.web_search_read[1]).toEqual({ id: {}, partner_id: { fields: { display_name: {} } } });
    expect(result.link.endsWith("/odoo/x.order/{id}")).toBe(TODAY.includes(series));
  });

  it("on 16 has no `any`, so the related records are looked up", async () => {
    const domain = [["partner_id", "not any", [["name", "=", "Ann"]]]];
    const { sent } = await search("16.0", { search: [3], search_count: 1 }, { domain, limit: 0 });
    expect([sent.search[0], sent.search_count[0]]).toEqual([[["name", "=", "Ann"]], [["partner_id", "not in", [3]]]]);
  });

  it("on 12 cannot be made in another company", async () => {
    await expect(search("12.0", {}, { company: 2 })).rejects.toThrow("only in the user's current company");
  });

  it("on 20 takes the name that a field has on 19", async () => {
    const script = {
      fields_get: { ...FIELDS, uom_id: stored("many2one", { relation: "uom.uom" }) },
      web_search_read: { records: [{ id: 7, uom_id: { id: 1, display_name: "Units" } }], length: 1 },
    };
    const result = await search("20.0", script, { model: "stock.move", fields: ["product_uom"] });
    expect(result).toMatchObject({ columns: ["id", "product_uom"], rows: [[7, [1, "Units"]]] });
  });
});

describe("a total by month", () => {
  const term = "date_order:month";
  const total = (series, script, aggregates = ["quantity:sum", "__count"]) =>
    run(series, "odoo_read_group", { model, groupby: [term], aggregates, order: "__count desc" }, script);
  const [march, april] = ["2026-03-01 08:00:00", "2026-04-01 07:00:00"];
  const classic = (from, values) => ({
    [term]: "a label",
    __domain: ["&", ["date_order", ">=", from], ["date_order", "<", "?"]],
    ...values,
  });
  const rows = [
    ["2026-04", 1.5, 3],
    ["2026-03", 8, 2],
  ];

  it.each(["10.0", "11.0"])("on %s has no aliases, and is ranked here", async (series) => {
    const read_group = [classic(march, { quantity: 8, __count: 2 }), classic(april, { quantity: 1.5, __count: 3 })];
    const result = await total(series, { read_group });
    expect(result.rows).toEqual(rows);
    expect(result.sent.read_group.slice(1)).toEqual([
      ["id", "date_order", "quantity"],
      [term],
      0,
      20_001,
      false,
      false,
    ]);
    await expect(total(series, { read_group }, ["quantity:max", "__count"])).rejects.toThrow(
      "cannot compute quantity:max",
    );
  });

  it.each([
    ["12.0", () => undefined],
    ["13.0", () => undefined],
    ["15.0", (from) => ({ date_order: { from } })],
    ["16.0", (from) => ({ [term]: { from } })],
  ])("on %s is counted and ranked under aliases", async (series, range) => {
    const read_group = [
      classic(april, { a00: 1.5, a01: 3, __range: range(april) }),
      classic(march, { a00: 8, a01: 2, __range: range(march) }),
    ];
    const result = await total(series, { read_group });
    expect(result.rows).toEqual(rows);
    expect(result.sent.read_group.slice(1)).toEqual([
      ["a00:sum(quantity)", "a01:count(id)"],
      [term],
      0,
      1001,
      `a01 desc,${term}`,
      false,
    ]);
  });

  it.each(["saas~18.2", ...TODAY])(
    "on %s never calls read_group, which is deprecated, gone or has another signature",
    async (series) => {
      const formatted_read_group = [
        { [term]: [april, "April"], "quantity:sum": 1.5, __count: 3 },
        { [term]: [march, "March"], "quantity:sum": 8, __count: 2 },
      ];
      const result = await total(series, { formatted_read_group });
      expect(result.rows).toEqual(rows);
      expect(result.sent.formatted_read_group.slice(1, 3)).toEqual([[term], ["quantity:sum", "__count"]]);
    },
  );

  it.each([
    ["15.0", "sale.report", "price_total", undefined],
    ["16.0", "sale.report", "price_total", "USD"],
    ["15.0", "purchase.report", "price_total", "USD"],
    ["16.0", "account.invoice.report", "price_subtotal", "USD"],
    ["16.0", "account.invoice.report", "price_total", "EUR"],
    ["18.0", "account.invoice.report", "price_subtotal_currency", "EUR"],
  ])("on %s knows the currency of %s %s", async (series, report, field, currency) => {
    const fields_get = {
      ...FIELDS,
      [field]: stored("float"),
      currency_id: stored("many2one", { relation: "res.currency" }),
    };
    const script = { fields_get, read_group: [{ a00: 5, currency_id: [2, "EUR"] }] };
    const result = await run(series, "odoo_read_group", { model: report, aggregates: [field] }, script);
    expect([result.rows, result.currency]).toEqual([[[5]], currency]);
  });
});

// odoo/models.py: on 14, read_group groups only by fields that have a column.
it("groups by a many2many on 16, and not on 14", async () => {
  const script = {
    fields_get: { ...FIELDS, tag_ids: stored("many2many", { relation: "x.tag" }) },
    read_group: [{ tag_ids: [1, "Red"], a00: 2 }],
  };
  const group = (series) => run(series, "odoo_read_group", { model, groupby: ["tag_ids"] }, script);
  expect((await group("16.0")).rows).toEqual([[[1, "Red"], 2]]);
  await expect(group("14.0")).rejects.toThrow("Odoo 15 or later");
});

// odoo/addons/base/models/res_users.py: res.users.apikeys has no expiration_date before 18.
it("on 16 does not ask when the key expires", async () => {
  const { key_expires, sent } = await run("16.0", "odoo_version", {}, {});
  expect([key_expires, sent.search_read]).toEqual([null, undefined]);
});

describe("discovery", () => {
  const views = (list) => ({
    [list]: { arch: `<${list}><field name="quantity"/></${list}>` },
    form: { arch: "<form/>" },
  });

  it.each([
    ["10.0", "load_views", { fields_views: views("tree") }, "check_access_rights", ["unlink", false]],
    ["15.0", "load_views", { fields_views: views("tree") }, "check_access_rights", ["unlink", false]],
    ["16.0", "get_views", { views: views("list") }, "check_access_rights", ["unlink", false]],
    ["saas~19.1", "get_views", { views: views("list") }, "has_access", [[], "unlink"]],
  ])("on %s describes with %s", async (series, layout, reply, access, accessArgs) => {
    const result = await run(series, "odoo_describe", { model }, { [layout]: reply, [access]: true });
    expect(Object.keys(result.fields)).toEqual(["name", "quantity"]);
    expect(result.sent[access]).toEqual(accessArgs);
  });

  it.each([
    ["13.0", { "ir.model.search_read": [{ model: "sale.order", name: "Sales Order" }] }, []],
    ["15.0", { "ir.model.search_read": REFUSAL }, [expect.stringContaining("only the usual ones")]],
    ["16.0", { get_available_models: [{ model: "sale.order", display_name: "Sales Order" }] }, []],
  ])("on %s finds a model for an ordinary user", async (series, script, notes) => {
    const result = await run(series, "odoo_models", { query: "quotations" }, { search_read: REFUSAL, ...script });
    expect([result.rows[0][0], result.notes]).toEqual(["sale.order", notes]);
  });

  it("on 12 says that invoices are elsewhere, and gives no hint that is wrong there", async () => {
    const result = await run("12.0", "odoo_read_group", { model: "account.move" }, { read_group: [{ a00: 4 }] });
    expect(result.notes).toEqual([expect.stringContaining("Invoices and bills are in account.invoice")]);
  });
});
