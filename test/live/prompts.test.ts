import { beforeAll, expect, it, onTestFinished } from "vitest";
import { createForTest, idsOf, plain, sorted } from "./support/reading.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

const TODAY = "(now() AT TIME ZONE 'Europe/Brussels')::date";
const OVERDUE = `coalesce(date_maturity, l.date) < ${TODAY}`;

onEachOdoo("a prompt's calls, made as they stand", (odoo) => {
  const create = createForTest(odoo);
  const team = {};
  beforeAll(async () => {
    team.admin = await (await gateway.tenant(odoo)).as("admin");
  });

  async function follow(name, args = {}) {
    const { result } = await (await team.admin.post("prompts/get", { name, arguments: args })).json();
    const answers = [];
    for (const [, tool, given] of result.messages[0].content.text.matchAll(/^(odoo_\w+) (.+)$/gm)) {
      const filled = given.replaceAll('"<id>"', () => answers[0].rows[0].at(-1)[0]);
      answers.push(await team.admin.ok(tool, JSON.parse(filled)));
    }
    return answers;
  }

  const receivable = odoo.major >= 16 ? "account_type = 'asset_receivable'" : "internal_type = 'receivable'";
  const OWED = `account_move_line l JOIN account_account a ON a.id = l.account_id
    WHERE parent_state = 'posted' AND reconciled IS NOT TRUE AND a.${receivable}`;
  const truth = (query) => sorted(plain(odoo.sql(query)));
  const rows = (answer) => sorted(plain(answer.rows));

  /** A company that owes 1,000 - 300 since long ago and 50 later, billed to one of its people. A draft counts for nothing. */
  async function debtor() {
    const name = unique("Late payer");
    const company = await odoo.call("res.partner", "create", [{ name, is_company: true }]);
    const person = await odoo.call("res.partner", "create", [{ name: unique("Clerk"), parent_id: company }]);
    const ids = [];
    for (const [move_type, price_unit, invoice_date_due] of [
      ["out_invoice", 1000, "2001-01-01"],
      ["out_refund", 300, "2001-01-01"],
      ["out_invoice", 50, "2999-01-01"],
      ["out_invoice", 7, "2001-01-01"],
    ]) {
      const invoice_line_ids = [[0, 0, { name: "Work", quantity: 1, price_unit, tax_ids: [[6, 0, []]] }]];
      const values = { move_type, partner_id: person, invoice_date_due, invoice_payment_term_id: false };
      ids.push(await odoo.call("account.move", "create", [{ ...values, invoice_line_ids }]));
    }
    await odoo.call("account.move", "action_post", [ids.slice(0, 3)]);
    // Odoo 14 moves a due date up to the day of posting.
    odoo.psql(`UPDATE account_move_line SET date_maturity = '2001-01-01'
      WHERE move_id IN (${ids.slice(0, 2)}) AND date_maturity IS NOT NULL`);
    onTestFinished(async () => {
      await odoo.call("account.move", "button_draft", [ids.slice(0, 3)]);
      await odoo.call("account.move", "button_cancel", [ids]);
    });
    return { name, company, person, oldest: ids[0] };
  }

  it("find what is overdue", async () => {
    const { company, oldest } = await debtor();
    const [total, byCustomer, items] = await follow("overdue_invoices");
    expect(rows(total)).toEqual(truth(`SELECT sum(amount_residual) FROM ${OWED} AND ${OVERDUE}`));
    expect(rows(byCustomer)).toEqual(
      truth(`SELECT partner_id, sum(amount_residual) FROM ${OWED} AND ${OVERDUE} GROUP BY 1`),
    );
    expect(rows(byCustomer)).toContainEqual([company, 700]);
    expect(plain(items.rows)[0].slice(1, 5)).toEqual([oldest, company, "2001-01-01", 1000]);
  });

  it("tell open deals from won and lost ones, and from leads", async () => {
    const user_id = odoo.ref("base.user_demo");
    const deal = (values) => create("crm.lead", { name: unique("Deal"), type: "opportunity", user_id, ...values });
    const late = await deal({ expected_revenue: 9e8, date_deadline: "2001-01-01" });
    await deal({ expected_revenue: 9e9, date_deadline: "2001-01-01", type: "lead" });
    await odoo.call("crm.lead", "action_set_won", [[await deal({ expected_revenue: 9e9 })]]);
    await odoo.call("crm.lead", "action_set_lost", [[await deal({ expected_revenue: 8e9 })]]);

    const [stages, overdue, unplanned, won, lost] = await follow("pipeline_review", { salesperson: "demo" });
    const deals = `crm_lead l JOIN crm_stage s ON s.id = stage_id WHERE type = 'opportunity' AND user_id = ${user_id}`;
    const sums = "coalesce(sum(expected_revenue), 0) revenue, count(*)";
    const recent = `date_closed >= ${TODAY} - 30`;
    expect(rows(stages)).toEqual(
      truth(`SELECT stage_id, ${sums}, coalesce(sum(prorated_revenue), 0) FROM ${deals}
        AND active AND is_won IS NOT TRUE GROUP BY 1`),
    );
    expect([idsOf(overdue)[0], idsOf(unplanned)[0]]).toEqual([late, late]);
    expect(rows(won)).toEqual(truth(`SELECT ${sums} FROM ${deals} AND ${recent} AND probability = 100`));
    expect(rows(won)[0][0]).toBeGreaterThanOrEqual(9e9);
    expect(rows(lost).find(([reason]) => reason === null)[1]).toBeGreaterThanOrEqual(8e9);
    expect(rows(lost).find(([reason]) => reason === null)[1]).toBeLessThan(9e9);
  });

  it("gather a customer's business across its contacts", async () => {
    const { name, company, person } = await debtor();
    const order = await create("sale.order", { partner_id: person });
    const deal = await create("crm.lead", { name, type: "opportunity", partner_id: person });
    const [, record, orders, deals, owed, overdue] = await follow("prepare_customer_call", { customer: name });
    expect([record.records[0].id, idsOf(orders), idsOf(deals)]).toEqual([company, [order], [deal]]);
    expect([owed.rows, overdue.rows]).toEqual([[[750]], [[700]]]);
  });
});
