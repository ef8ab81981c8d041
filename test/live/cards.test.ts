import { beforeAll, expect, it } from "vitest";
import { useCardHost } from "./support/card-host.ts";
import { createForTest } from "./support/reading.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();
const show = await useCardHost();

const MARKUP = '<img src="http://127.0.0.1:1/x" onerror="document.body.remove()"></script><b>&amp;';
const PHONE = { theme: "dark", width: 320 };
const cells = (frame) =>
  frame.locator("tbody tr").evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

/** Each panel of the chart, as its caption and its bars' labels, values and lengths in percent. */
const panels = (frame) =>
  frame.locator("figure").evaluateAll((figures) =>
    figures.map((figure) => ({
      caption: figure.querySelector("figcaption")?.textContent,
      bars: [...figure.querySelectorAll("li")].map(({ children: [name, track, value] }) => [
        name.textContent,
        value.textContent,
        Math.round((100 * track.firstChild.getBoundingClientRect().width) / track.getBoundingClientRect().width),
      ]),
    })),
  );

onEachOdoo("the chat card", (odoo) => {
  const create = createForTest(odoo);
  const team = {};
  beforeAll(async () => {
    team.admin = await (await gateway.tenant(odoo)).as("admin");
  });

  /** Draft invoices of the given amounts, each as [customer, currency, amount, type]. */
  async function invoices(...wanted) {
    const ref = unique("Card");
    for (const [customer, currency, price_unit, move_type = "out_invoice"] of wanted) {
      const lines = [[0, 0, { name: "Work", quantity: 1, price_unit, tax_ids: [[6, 0, []]] }]];
      const parties = { partner_id: customer, currency_id: odoo.ref(`base.${currency}`) };
      await create("account.move", { ref, move_type, ...parties, invoice_line_ids: lines });
    }
    return { model: "account.move", domain: [["ref", "=", ref]], groupby: ["partner_id"] };
  }
  const customers = async () => {
    const stem = unique("Card");
    const names = [`${stem} A`, `${stem} B`];
    return [...names, await create("res.partner", { name: names[0] }), await create("res.partner", { name: names[1] })];
  };

  it("draws a page of a search, says that it is one, and opens a row through the host", async () => {
    const args = { model: "sale.order", fields: ["name", "partner_id"], order: "id", limit: 3 };
    const card = await show(team.admin, "odoo_search_read", args);
    const { rows, total, link } = card.data;
    expect(card.result.content).toHaveLength(1);
    expect(card.result.structuredContent).toBeUndefined();
    expect(await cells(card.frame)).toEqual(rows.map(([id, name, partner]) => [String(id), name, partner[1]]));
    expect(await card.text()).toContain(`3 of ${total} rows`);
    expect(await panels(card.frame)).toEqual([]);
    await card.frame.getByRole("button").first().click();
    await expect.poll(card.opened).toEqual([link.replace("{id}", rows[0][0])]);
    expect(await card.faults()).toEqual([]);
  });

  it("charts totals to scale, on both sides of zero, with their currency and notes", async () => {
    const [a, b, first, second] = await customers();
    const question = await invoices([first, "USD", 3000.5], [second, "USD", 1000, "out_refund"]);
    const card = await show(team.admin, "odoo_read_group", { ...question, aggregates: ["amount_total_signed"] }, PHONE);
    const bars = [
      [a, "3,000.50", 75],
      [b, "-1,000.00", 25],
    ];
    expect(await panels(card.frame)).toEqual([{ bars }]);
    expect(await cells(card.frame)).toEqual(bars.map((bar) => bar.slice(0, 2)));
    expect(card.data.notes.length).toBeGreaterThan(0);
    for (const shown of [...card.data.notes, "USD", card.data.covers]) expect(await card.text()).toContain(shown);
    expect(await card.faults()).toEqual([]);
  });

  it("gives each currency its own scale, and counts one scale", async () => {
    const [a, b, first, second] = await customers();
    const question = await invoices([first, "USD", 100], [second, "USD", 50], [first, "EUR", 9000]);
    const aggregates = ["amount_total", "__count"];
    const card = await show(team.admin, "odoo_read_group", { ...question, aggregates, order: "amount_total:sum desc" });
    expect(await panels(card.frame)).toEqual([
      { caption: "Currency: EUR", bars: [[a, "9,000", 100]] },
      {
        caption: "Currency: USD",
        bars: [
          [a, "100", 100],
          [b, "50", 50],
        ],
      },
    ]);
    expect(await card.faults()).toEqual([]);
    await card.frame.getByRole("button", { name: "Count" }).click();
    const counts = [`${a} · EUR`, `${a} · USD`, `${b} · USD`].map((name) => [name, "1", 100]);
    await expect.poll(() => panels(card.frame)).toEqual([{ bars: counts }]);
  });

  it("says when the chart or the table leaves groups out", async () => {
    const card = await show(team.admin, "odoo_read_group", {
      model: "res.country.state",
      groupby: ["country_id"],
      limit: 20,
    });
    expect((await panels(card.frame))[0].bars).toHaveLength(12);
    expect(await card.text()).toContain("the first 12 of these 20 rows");
    expect(await card.text()).toContain(`20 of ${card.data.total} rows`);
  });

  it("draws a record with its lines and messages, and follows the host's theme", async () => {
    const args = { model: "sale.order", ids: [odoo.ref("sale.sale_order_7")], include: ["messages", "buttons"] };
    const card = await show(team.admin, "odoo_read", args, PHONE);
    const [order] = card.data.records;
    expect(await card.frame.locator("summary").innerText()).toBe(order.name);
    expect(await card.text()).toContain(`Partner\n${order.partner_id[1]}`);
    expect(await cells(card.frame.getByRole("table", { name: "Order line" }))).toHaveLength(order.order_line.total);
    expect(await card.faults()).toEqual([]);
    const background = () => card.frame.evaluate(() => getComputedStyle(document.body).backgroundColor);
    expect(await background()).toBe("rgb(33, 30, 39)");
    await card.page.evaluate(() => window.bridge.sendHostContextChange({ theme: "light" }));
    await expect.poll(background).toBe("rgb(255, 255, 255)");
    expect(await card.faults()).toEqual([]);
  });

  it("links a held change to its page, and can do nothing else", async () => {
    const id = await create("res.partner", { name: unique("Card") });
    const args = { model: "res.partner", ids: [id], reason: "A duplicate" };
    const card = await show(team.admin, "odoo_unlink", args);
    const { summary, why, url, approval_id } = card.data;
    for (const shown of ["Held for approval", summary, ...why]) expect(await card.text()).toContain(shown);
    await card.frame.getByRole("button").click();
    await expect.poll(card.opened).toEqual([url]);
    expect((await card.sent()).filter((method) => !method.includes("notifications"))).toEqual([
      "ui/initialize",
      "ui/open-link",
    ]);
    expect((await team.admin.call("odoo_changes", { id: approval_id })).status).toBe("pending_approval");
    expect(await card.faults()).toEqual([]);

    const refused = await show(team.admin, "odoo_unlink", args, { ...PHONE, opensLinks: false });
    await refused.frame.getByRole("button").click();
    await expect.poll(refused.text).toContain(url);
    expect(await refused.faults()).toEqual([]);
  });

  it("keeps Odoo's text as text in every view", async () => {
    const name = unique(MARKUP);
    const id = await create("res.partner", { name });
    const model = "res.partner";
    const domain = [["id", "in", [id, odoo.ref("base.main_partner")]]];
    for (const [tool, args] of [
      ["odoo_read_group", { model, domain, groupby: ["name"] }],
      ["odoo_read", { model, ids: [id] }],
      ["odoo_unlink", { model, ids: [id], reason: "A duplicate" }],
    ]) {
      const card = await show(team.admin, tool, args, PHONE);
      expect(await card.text()).toContain(name);
      expect(await card.frame.locator("main :is(img, b)").count()).toBe(0);
      expect(await card.faults()).toEqual([]);
    }
  });

  it("shows an error, a preview, a change and a count for what they are", async () => {
    const id = await create("res.partner", { name: unique("Card"), city: "Ghent" });
    const change = { model: "res.partner", ids: [id], values: { city: "Namur" } };
    const counted = { model: "res.partner", domain: [["id", "=", id]], limit: 0 };
    for (const [tool, args, expected] of [
      ["odoo_read", { model: "sale.ordr", ids: [1] }, /stopped.*no model sale\.ordr.*sale\.order/s],
      ["odoo_write", { ...change, dry_run: true }, /nothing was saved.*City\s+Ghent\s+Namur/s],
      ["odoo_write", change, /City\s+Ghent\s+Namur/],
      ["odoo_search_read", counted, /1 in all/],
    ]) {
      const card = await show(team.admin, tool, args);
      expect(await card.text()).toMatch(expected);
      expect(await card.faults()).toEqual([]);
    }
  });

  it("shows a host's own sentence in place of a result", async () => {
    const instead = { content: [{ type: "text", text: "The call timed out." }], isError: true };
    expect(await (await show(team.admin, "odoo_read", {}, { instead })).text()).toBe("The call timed out.");
  });
});
