import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, it, onTestFinished } from "vitest";
import { addFiftyContacts } from "./support/partners.ts";
import { idsOf, useReaders } from "./support/reading.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

const READING =
  "odoo_context odoo_version odoo_models odoo_describe odoo_search_read odoo_read odoo_read_group search fetch";
const tokens = (value) => countTokens(typeof value === "string" ? value : JSON.stringify(value));

onEachOdoo("what a question costs", (odoo) => {
  const team = useReaders(gateway, odoo);
  const cost = async (tool, args) => {
    await team.admin.ok(tool, args);
    return tokens(args) + tokens(await team.admin.text(tool, args));
  };

  it("the tool list is within 5,000 tokens, and the tools that read records within 1,600", async () => {
    const tools = await team.admin.tools();
    const reading = tools.filter(({ name }) => READING.split(" ").includes(name));
    expect(reading).toHaveLength(9);
    expect(tokens(reading)).toBeLessThanOrEqual(1600);
    expect(tokens(tools)).toBeLessThanOrEqual(5000);
  });

  it("50 contacts with 6 fields take at most 0.78 of the tokens of compact JSON objects", async () => {
    const { args, objects, ids } = await addFiftyContacts(odoo);
    onTestFinished(() => odoo.call("res.partner", "unlink", [ids]));
    const ours = await cost("odoo_search_read", args);
    expect(objects).toHaveLength(50);
    expect(idsOf(await team.admin.ok("odoo_search_read", args))).toEqual(ids);
    expect(ours / tokens(objects)).toBeLessThanOrEqual(0.78);
  });

  it("describing sale.order takes at most 2,000 tokens", async () => {
    expect(await cost("odoo_describe", { model: "sale.order" })).toBeLessThanOrEqual(2000);
  });

  it("an order with lines, address and messages takes 2 round trips, or one for each relation before 17", async () => {
    const args = { model: "sale.order", ids: [odoo.ref("sale.sale_order_7")], include: ["messages"] };
    const trips = await team.warmTrips(team.admin, "odoo_read", args);
    expect(trips.length).toBeLessThanOrEqual(odoo.major >= 17 ? 2 : 6);
  });

  it.each([
    ["search", "odoo_search_read", { model: "sale.order", domain: [["partner_id.is_company", "=", true]] }],
    ["ranking", "odoo_search_read", { model: "sale.order", order: "amount_total desc", limit: 3 }],
    ["count", "odoo_search_read", { model: "sale.order", domain: [["state", "=", "sale"]], limit: 0 }],
    [
      "aggregate",
      "odoo_read_group",
      { model: "sale.order", groupby: ["date_order:week"], aggregates: ["amount_total"] },
    ],
    ["signed total", "odoo_read_group", { model: "account.move", aggregates: ["amount_total_signed"] }],
  ])("a warm %s is one round trip, also after the object was evicted", async (_kind, tool, args) => {
    expect(await team.warmTrips(team.admin, tool, args)).toHaveLength(1);
    await team.tenant.evict();
    expect(await team.proxy.during(() => team.admin.ok(tool, args))).toHaveLength(1);
  });

  it("dotted paths take one round trip, or one for each level before 17, however many rows there are", async () => {
    const args = {
      model: "sale.order",
      order: "id",
      fields: ["partner_id.country_id.code", "order_line.product_id.default_code"],
    };
    expect(await team.warmTrips(team.admin, "odoo_search_read", args)).toHaveLength(odoo.major >= 17 ? 1 : 5);
  });

  it("a table of dates and ids is cut near 20,000 tokens, and goes on from next_offset", async () => {
    const name = unique("Tag");
    const ids = await odoo.call("res.partner.category", "create", [Array.from({ length: 500 }, () => ({ name }))]);
    const fields = ["create_date", "write_date", "create_uid.create_date", "create_uid.write_date", "color"];
    const args = { model: "res.partner.category", domain: [["name", "=", name]], fields, order: "id", limit: 500 };
    const text = await team.admin.text("odoo_search_read", args);
    const { rows, total, next_offset: offset, notes } = JSON.parse(text);
    const next = await team.admin.ok("odoo_search_read", { ...args, offset });
    await odoo.call("res.partner.category", "unlink", [ids]);
    expect(tokens(text)).toBeGreaterThan(15_000);
    expect(tokens(text)).toBeLessThan(22_000);
    expect([total, offset, next.rows[0][0]]).toEqual([500, rows.length, ids[rows.length]]);
    expect(notes).toEqual([expect.stringContaining(`Cut at ${rows.length} rows`)]);
  });
});
