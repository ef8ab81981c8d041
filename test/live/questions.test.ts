import { expect, it } from "vitest";
import { plain, sorted, useReaders } from "./support/reading.ts";
import { onEachOdoo, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

const TODAY = "(now() AT TIME ZONE 'Europe/Brussels')::date";
const local = (column) => `(${column} AT TIME ZONE 'UTC' AT TIME ZONE 'Europe/Brussels')`;
const userId = (login) => `(SELECT id FROM res_users WHERE login = '${login}')`;
// Other tests add orders in a second currency, which the gateway would sum apart.
const sampleCurrency = ["currency_id", "=", 1];
const confirmedSql = (table) => `${table}.state IN ('sale', 'done') AND ${table}.currency_id = 1`;
const confirmed = [["state", "=", "sale"], sampleCurrency];
const posted = ["parent_state", "=", "posted"];
const openItems = (type) => [posted, ["account_type", "=", type], ["reconciled", "=", false]];
const openItemsSql = (odoo, today, before) => `
  account_move_line l JOIN account_account a ON a.id = l.account_id WHERE parent_state = 'posted'
  AND reconciled IS NOT TRUE AND ${odoo.major >= 16 ? `a.account_type = '${today}'` : `a.internal_type = '${before}'`}`;
const receivables = (odoo) => openItemsSql(odoo, "asset_receivable", "receivable");
const QUANTS = `stock_quant q JOIN stock_location l ON l.id = q.location_id
  LEFT JOIN stock_warehouse w ON '/' || l.parent_path LIKE '%/' || w.view_location_id || '/%' WHERE l.usage = 'internal'`;
const internal = ["location_id.usage", "=", "internal"];

const group = (model, domain, groupby, aggregates, more = {}) => [
  "odoo_read_group",
  { model, domain, groupby, aggregates, ...more },
];
const list = (model, domain, fields, more = {}) => ["odoo_search_read", { model, domain, fields, limit: 500, ...more }];

/** Each is one call, with the same arguments on every version. Only the SQL knows the version. */
// biome-ignore format: a question, its call and its SQL
const QUESTIONS = [
  ["the top customers", group("sale.order", confirmed, ["partner_id"], ["amount_untaxed:sum"], { order: "amount_untaxed desc", limit: 3 }),
    () => `SELECT partner_id, sum(amount_untaxed) FROM sale_order o WHERE ${confirmedSql("o")} GROUP BY 1 ORDER BY 2 DESC LIMIT 3`],
  ["sales by month", group("sale.order", confirmed, ["date_order:month"], ["amount_total:sum", "__count"]),
    () => `SELECT to_char(${local("date_order")}, 'YYYY-MM'), sum(amount_total), count(*) FROM sale_order o WHERE ${confirmedSql("o")} GROUP BY 1`],
  ["the average order of each salesperson, by week", group("sale.order", confirmed, ["user_id", "date_order:week"], ["amount_total:avg"]),
    () => `SELECT user_id, to_char(${local("date_order")}, 'IYYY-"W"IW'), avg(amount_total) FROM sale_order o WHERE ${confirmedSql("o")} GROUP BY 1, 2`],
  ["sales by the customer's country", group("sale.order", confirmed, ["partner_id.country_id"], ["amount_total:sum", "partner_id:count_distinct"]),
    () => `SELECT country_id, sum(amount_total), count(DISTINCT partner_id) FROM sale_order o JOIN res_partner p ON p.id = partner_id WHERE ${confirmedSql("o")} GROUP BY 1`],
  ["how many of each product were sold", group("sale.order.line", [...confirmed, ["product_id", "!=", false]], ["product_id"], ["product_uom_qty:sum"]),
    () => `SELECT product_id, sum(product_uom_qty) FROM sale_order_line l WHERE ${confirmedSql("l")} AND product_id IS NOT NULL GROUP BY 1`],
  ["sales by product category", group("sale.order.line", confirmed, ["product_id.categ_id"], ["price_subtotal:sum"]),
    () => `SELECT categ_id, sum(price_subtotal) FROM sale_order_line l LEFT JOIN product_product p ON p.id = product_id LEFT JOIN product_template t ON t.id = product_tmpl_id WHERE ${confirmedSql("l")} GROUP BY 1`],
  ["the open quotations", list("sale.order", [["state", "in", ["Quotation", "sent"]]], ["name", "partner_id", "amount_total"]),
    () => "SELECT id, name, partner_id, amount_total FROM sale_order WHERE state IN ('draft', 'sent')"],
  ["the five largest orders", list("sale.order", confirmed, ["amount_total"], { order: "amount_total desc", limit: 5 }),
    () => `SELECT id, amount_total FROM sale_order o WHERE ${confirmedSql("o")} ORDER BY 2 DESC, 1 DESC LIMIT 5`],
  ["one customer's orders, its contacts' too", list("sale.order", [["partner_id", "child_of", "Gemini Furniture"]], ["partner_id.email"]),
    () => "SELECT o.id, p.email FROM sale_order o JOIN res_partner p ON p.id = partner_id JOIN res_partner c ON c.id = p.commercial_partner_id WHERE c.name = 'Gemini Furniture'"],
  ["the orders with a product", list("sale.order", [["order_line.product_id", "=", "FURN_8888"]], ["name"]),
    () => "SELECT id, name FROM sale_order WHERE id IN (SELECT order_id FROM sale_order_line l JOIN product_product p ON p.id = product_id WHERE default_code = 'FURN_8888')"],
  ["the orders with no line over 1,000", list("sale.order", [["order_line", "not any", [["price_subtotal", ">", 1000]]]], ["name"]),
    () => "SELECT id, name FROM sale_order o WHERE NOT EXISTS (SELECT FROM sale_order_line WHERE order_id = o.id AND price_subtotal > 1000)"],
  ["the orders of the last ten years that are not locked", group("sale.order", [["date_order", ">=", "today-10y"], ["locked", "=", false]], ["state"], ["__count"]),
    (odoo) => `SELECT state, count(*) FROM sale_order WHERE ${odoo.major >= 17 ? "locked IS NOT TRUE" : "state != 'done'"} GROUP BY 1`],
  ["the orders with no invoice", list("sale.order", [["invoice_ids", "=", false]], ["name"]),
    () => "SELECT id, name FROM sale_order WHERE id NOT IN (SELECT order_id FROM sale_order_line JOIN sale_order_line_invoice_rel ON order_line_id = id)"],
  ["an order by part of its number", list("sale.order", [["display_name", "ilike", "00007"]], ["name"]),
    () => "SELECT id, name FROM sale_order WHERE name LIKE '%00007%'"],
  ["the unpaid invoices due within 90 days", list("account.move", [["move_type", "=", "out_invoice"], ["state", "=", "posted"], ["payment_state", "in", ["not_paid", "partial"]], ["invoice_date_due", "<", "today+90d"]], ["invoice_date_due", "amount_residual"]),
    () => `SELECT id, invoice_date_due, amount_residual FROM account_move WHERE move_type = 'out_invoice' AND state = 'posted' AND payment_state IN ('not_paid', 'partial') AND invoice_date_due < ${TODAY} + 90`],
  ["who owes us", group("account.move.line", openItems("asset_receivable"), ["partner_id"], ["amount_residual:sum"]),
    (odoo) => `SELECT partner_id, sum(amount_residual) FROM ${receivables(odoo)} GROUP BY 1`],
  ["how much is overdue", group("account.move.line", [...openItems("asset_receivable"), ["date_maturity", "<", "today"]], [], ["amount_residual:sum", "__count"]),
    (odoo) => `SELECT coalesce(sum(amount_residual), 0), count(*) FROM ${receivables(odoo)} AND date_maturity < ${TODAY}`],
  ["whom we owe", group("account.move.line", openItems("liability_payable"), ["partner_id"], ["amount_residual:sum"]),
    (odoo) => `SELECT partner_id, sum(amount_residual) FROM ${openItemsSql(odoo, "liability_payable", "payable")} GROUP BY 1`],
  ["revenue by month", group("account.invoice.report", [["state", "=", "posted"], ["move_type", "in", ["out_invoice", "out_refund"]]], ["invoice_date:month"], ["price_subtotal:sum", "move_id:count_distinct"]),
    () => "SELECT to_char(invoice_date, 'YYYY-MM'), sum(amount_untaxed_signed), count(*) FROM account_move WHERE state = 'posted' AND move_type IN ('out_invoice', 'out_refund') GROUP BY 1"],
  ["profit and loss of each company", group("account.move.line", [posted, ["account_id.internal_group", "in", ["income", "expense"]]], ["company_id", "account_id.internal_group"], ["balance:sum"]),
    (odoo) => `SELECT * FROM (SELECT l.company_id, ${odoo.major >= 16 ? "split_part(account_type, '_', 1)" : "internal_group"} kind, sum(balance) FROM account_move_line l JOIN account_account a ON a.id = account_id WHERE parent_state = 'posted' GROUP BY 1, 2) t WHERE kind IN ('income', 'expense')`],
  ["debits by kind of document", group("account.move.line", [posted, ["move_type", "!=", "entry"]], ["move_type", "invoice_date:year"], ["debit:sum"]),
    () => "SELECT move_type, to_char(m.invoice_date, 'YYYY'), sum(debit) FROM account_move_line l JOIN account_move m ON m.id = move_id WHERE m.state = 'posted' AND move_type != 'entry' GROUP BY 1, 2"],
  ["the pipeline by stage", group("crm.lead", [["type", "=", "opportunity"]], ["stage_id"], ["expected_revenue:sum", "__count"]),
    () => "SELECT stage_id, coalesce(sum(expected_revenue), 0), count(*) FROM crm_lead WHERE active AND type = 'opportunity' GROUP BY 1"],
  ["the largest deals", list("crm.lead", [], ["expected_revenue"], { order: "expected_revenue desc", limit: 5 }),
    () => "SELECT id, expected_revenue FROM crm_lead WHERE active ORDER BY 2 DESC NULLS LAST, 1 DESC LIMIT 5"],
  ["why deals were lost, beside the others", group("crm.lead", [], ["lost_reason_id"], ["__count"], { archived: true }),
    (odoo) => `SELECT ${odoo.major >= 16 ? "lost_reason_id" : "lost_reason"}, count(*) FROM crm_lead GROUP BY 1`],
  ["stock by warehouse", group("stock.quant", [internal], ["warehouse_id"], ["quantity:sum"]),
    () => `SELECT w.id, sum(quantity) FROM ${QUANTS} GROUP BY 1`],
  ["what one warehouse holds", group("stock.quant", [internal, ["warehouse_id", "=", "WH"]], ["product_id"], ["quantity:sum"]),
    () => `SELECT product_id, sum(quantity) FROM ${QUANTS} AND w.code = 'WH' GROUP BY 1`],
  ["the stocked products", list("product.product", [["is_storable", "=", true]], ["default_code", "list_price"]),
    (odoo) => `SELECT p.id, p.default_code, list_price FROM product_product p JOIN product_template t ON t.id = product_tmpl_id WHERE p.active AND ${odoo.major >= 18 ? "is_storable" : "type = 'product'"}`],
  ["the deliveries still to make", list("stock.picking", [["picking_type_code", "=", "outgoing"], ["state", "not in", ["done", "cancel"]]], ["name", "state"]),
    () => "SELECT p.id, p.name, state FROM stock_picking p JOIN stock_picking_type t ON t.id = picking_type_id WHERE code = 'outgoing' AND state NOT IN ('done', 'cancel')"],
  ["purchases by vendor", group("purchase.order", [["state", "=", "purchase"], sampleCurrency], ["partner_id"], ["amount_total:sum"]),
    () => "SELECT partner_id, sum(amount_total) FROM purchase_order WHERE state IN ('purchase', 'done') AND currency_id = 1 GROUP BY 1"],
  ["my activities, today's and late ones", list("mail.activity", [["user_id", "=", "admin"], ["date_deadline", "<=", "today"]], ["res_model", "date_deadline"]),
    (odoo) => `SELECT id, res_model, date_deadline FROM mail_activity WHERE user_id = ${userId("admin")} AND date_deadline <= ${TODAY} ${odoo.major >= 17 ? "AND active" : ""}`],
  ["a colleague's tasks in each project", group("project.task", [["user_ids", "in", ["demo"]], ["project_id", "!=", false]], ["project_id"], ["__count"]),
    (odoo) => `SELECT project_id, count(*) FROM project_task WHERE active AND project_id IS NOT NULL AND ${odoo.major >= 15 ? `id IN (SELECT task_id FROM project_task_user_rel WHERE user_id = ${userId("demo")})` : `user_id = ${userId("demo")}`} GROUP BY 1`],
  ["headcount by department", group("hr.employee", [], ["department_id"], ["__count"]),
    (odoo) => `SELECT department_id, count(*) FROM hr_employee e ${odoo.major >= 19 ? "JOIN hr_version v ON v.id = current_version_id" : ""} WHERE e.active GROUP BY 1`],
];

onEachOdoo("an office question gets the answer that SQL gives", (odoo) => {
  const team = useReaders(gateway, odoo);

  it.each(QUESTIONS)("%s", async (_question, [tool, args], sql) => {
    const expected = plain(odoo.sql(sql(odoo)));
    const answer = plain((await team.admin.ok(tool, args)).rows);
    expect(expected).not.toEqual([]);
    expect(args.order ? answer : sorted(answer)).toEqual(args.order ? expected : sorted(expected));
  });

  it("an order with its lines, address and latest messages", async () => {
    const id = odoo.ref("sale.sale_order_7");
    const [{ name, street }] = odoo.sql(
      `SELECT o.name, street FROM sale_order o JOIN res_partner p ON p.id = partner_id WHERE o.id = ${id}`,
    );
    const { records } = await team.admin.ok("odoo_read", { model: "sale.order", ids: [name], include: ["messages"] });
    const { order_line: lines, messages, "partner_id.contact_address": address } = records[0];
    const quantity = lines.columns.indexOf("product_uom_qty");
    expect(lines.rows.map((row) => [row[0], row[quantity]])).toEqual(
      plain(odoo.sql(`SELECT id, product_uom_qty FROM sale_order_line WHERE order_id = ${id} ORDER BY sequence, id`)),
    );
    const posts = `mail_message WHERE model = 'sale.order' AND res_id = ${id} AND message_type != 'user_notification'`;
    expect(plain(messages.rows.map(([message]) => [message]))).toEqual(
      plain(odoo.sql(`SELECT id FROM ${posts} ORDER BY id DESC LIMIT 8`)),
    );
    expect(address).toContain(street);
  });

  it("a salesperson's totals cover only what they may see, and say so", async () => {
    const answer = await team.sales.ok("odoo_read_group", { model: "crm.lead" });
    const visible = `crm_lead WHERE active AND coalesce(user_id, ${userId("sales")}) = ${userId("sales")}`;
    expect(answer.rows).toEqual(plain(odoo.sql(`SELECT count(*) FROM ${visible} AND coalesce(company_id, 1) = 1`)));
    expect(answer.covers).toBe("what this user may see");
  });
});
