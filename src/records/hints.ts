import { isOutside } from "../odoo/compat/names.ts";
import type { Series } from "../odoo/compat/version.ts";
import { type Domain, leavesOf } from "../odoo/domain/tree.ts";
import type { Model } from "./model.ts";

/**
 * An aggregate falls into the trap when it uses one of `about` (or any field), and leaves out one of `avoidedBy`.
 * The hint is true only on versions whose model has the field in `needs`, and before `until`.
 * A search or an aggregate falls into it too when it filters on `searchedBy`. `vendors` ties it to questions that are,
 * or are not, about vendors' documents alone.
 */
type Hint = {
  text: string;
  about?: string[];
  avoidedBy?: string[];
  needs?: string;
  until?: Series;
  searchedBy?: string;
  vendors?: boolean;
};

const QUANTITIES: Hint = {
  text: "Quantities cover all warehouses and, without company, all of the user's companies. On hand for any number of products: sum quantity of stock.quant by product_id, with location_id.usage = internal.",
  about: ["qty_available", "virtual_available", "free_qty"],
  needs: "qty_available",
};

const ORDER_DEADLINE: Hint = {
  text: "date_order is the deadline for ordering. When an order was placed is date_approve.",
  about: [],
  searchedBy: "date_order",
  avoidedBy: ["date_approve"],
  needs: "date_approve",
};

const HINTS: Record<string, Hint[]> = {
  "account.move": [
    {
      text: "Holds invoices, bills, credit notes and journal entries, drafts and cancelled ones too: filter move_type and state = posted.",
      avoidedBy: ["state", "move_type"],
      needs: "move_type",
    },
    {
      text: "amount_total, amount_untaxed and amount_residual are positive on credit notes and in the document's currency; the _signed fields are signed and in company currency.",
      about: ["amount_total", "amount_untaxed", "amount_residual", "amount_tax"],
      needs: "move_type",
    },
    {
      text: "For what customers owe, payments on account included, sum amount_residual of account.move.line: posted, receivable, not reconciled.",
      about: ["amount_residual", "amount_residual_signed"],
      vendors: false,
    },
    {
      text: "For what we owe vendors, advances included, sum amount_residual of account.move.line: posted, payable, not reconciled.",
      about: ["amount_residual", "amount_residual_signed"],
      vendors: true,
    },
  ],
  "account.move.line": [
    {
      text: "Includes draft and cancelled entries: filter parent_state = posted.",
      avoidedBy: ["parent_state|move_id.state"],
    },
    {
      text: "Owed to us: account_type = asset_receivable, reconciled = false, sum amount_residual; overdue by date_maturity. Profit and loss: sum balance by account_id.internal_group, per company; income is negative.",
      about: ["balance", "amount_residual", "debit", "credit"],
      avoidedBy: ["account_id|account_type|account_internal_group"],
    },
  ],
  "account.invoice.report": [
    {
      text: "Includes drafts and vendor bills. Revenue: state = posted, move_type in out_invoice and out_refund, sum price_subtotal (signed, in company currency).",
      avoidedBy: ["state", "move_type"],
      needs: "move_id",
    },
    {
      text: "A row is an invoice line: count invoices with move_id:count_distinct.",
      about: ["__count"],
      needs: "move_id",
    },
    {
      text: "price_margin is revenue less today's cost of the product, so a product with no cost shows a margin of 100%.",
      about: ["price_margin"],
      needs: "price_margin",
    },
  ],
  "account.payment": [
    {
      text: "amount is positive both ways, and drafts are included: filter payment_type and state.",
      avoidedBy: ["payment_type", "state"],
    },
  ],
  "sale.order": [
    {
      text: "Includes quotations (state draft, sent) and cancelled orders: confirmed sales are state = sale.",
      avoidedBy: ["state"],
    },
  ],
  "sale.order.line": [
    {
      text: "Includes lines of quotations and cancelled orders: confirmed sales are state = sale.",
      avoidedBy: ["state|order_id.state"],
    },
  ],
  "sale.report": [
    { text: "Includes quotations and cancelled orders: confirmed sales are state = sale.", avoidedBy: ["state"] },
    { text: "A row is an order line: count orders in sale.order.", about: ["__count"] },
  ],
  "purchase.order": [
    {
      text: "Includes requests for quotation and cancelled orders: confirmed ones are state = purchase.",
      avoidedBy: ["state"],
    },
    ORDER_DEADLINE,
    {
      text: "date_planned stays after the goods have come. What is awaited or late is in stock.picking: picking_type_code = incoming, state not in done, cancel.",
      about: [],
      searchedBy: "date_planned",
      avoidedBy: ["receipt_status|effective_date|picking_ids"],
      needs: "picking_ids",
    },
  ],
  "purchase.order.line": [
    {
      text: "Includes lines of requests for quotation. What has not arrived is in stock.move: purchase_line_id set, state not in done, cancel.",
      avoidedBy: ["state|order_id.state"],
      needs: "move_ids",
    },
  ],
  "purchase.report": [
    {
      text: "Includes requests for quotation and cancelled orders, one row a line: filter state.",
      avoidedBy: ["state"],
    },
    ORDER_DEADLINE,
  ],
  "stock.picking": [
    {
      text: "Odoo's Late filter leaves drafts out: state in assigned, waiting, confirmed, and either scheduled_date or date_deadline < today, or has_deadline_issue (planned for after its deadline: not late yet, but it will be). < now adds those due earlier today.",
      about: [],
      searchedBy: "scheduled_date|date_deadline",
      avoidedBy: ["has_deadline_issue"],
      needs: "has_deadline_issue",
    },
  ],
  "stock.quant": [
    {
      text: "Includes virtual locations, which cancel real stock out: filter location_id.usage = internal.",
      avoidedBy: ["location_id|on_hand"],
    },
    {
      text: "Stock value: sum value with location_id.usage = internal. A product with no cost counts as 0.",
      about: ["value"],
      needs: "value",
    },
  ],
  "stock.warehouse.orderpoint": [
    {
      text: "A rule is for one product in one location, and is due when qty_forecast is below product_min_qty. Products with no rule are not here: see their virtual_available.",
    },
  ],
  "stock.move": [
    { text: "Includes planned and cancelled moves: what happened is state = done.", avoidedBy: ["state"] },
  ],
  "crm.lead": [
    {
      text: "Holds leads and opportunities (type), won ones too (stage_id.is_won).",
      avoidedBy: ["type", "stage_id|probability|won_status"],
    },
    {
      text: "Lost ones are archived, and left out unless you pass archived: true.",
      avoidedBy: ["active"],
      searchedBy: "won_status|lost_reason_id|lost_reason|probability|date_closed",
    },
    {
      text: "On this version a lost one may have no date_closed: use write_date for when it was lost.",
      about: [],
      searchedBy: "date_closed",
      until: [15, 0],
    },
  ],
  "project.task": [
    {
      text: "Includes finished tasks: open ones are is_closed = false.",
      about: [],
      searchedBy: "date_deadline",
      avoidedBy: ["is_closed|state|stage_id"],
      needs: "is_closed",
    },
  ],
  "mail.activity": [
    { text: "state cannot be searched: filter user_id and date_deadline (due today or late: <= today).", about: [] },
  ],
  "res.partner": [
    {
      text: "Holds companies, people and addresses (is_company, parent_id). customer_rank misses some customers, and credit covers one company: use sale.order or account.move.line.",
      about: [],
    },
    {
      text: "sale_order_ids holds quotations and cancelled orders too, and none of those placed by a company's contacts. Never ordered: group sale.order with state = sale by partner_id.commercial_partner_id, then search id not in those. That finds staff and vendors too: say whom you counted.",
      about: [],
      searchedBy: "sale_order_ids",
      needs: "sale_order_ids",
    },
  ],
  "product.template": [
    { text: "Orders, invoices and stock point at product.product, the variants.", about: [] },
    QUANTITIES,
  ],
  "product.product": [
    QUANTITIES,
    {
      text: "sales_count covers 365 days. Never sold means on no order line and no invoice line: group sale.order.line and account.invoice.report (customer invoices) by product_id, then search id not in those.",
      about: ["sales_count"],
      needs: "sales_count",
    },
  ],
};

function hintsOn(model: Model): Hint[] {
  return (HINTS[model.name] ?? []).filter(
    ({ needs, until }) => (!needs || model.find(needs)) && !isOutside(model.odoo.version, { until }),
  );
}

export function hintsFor(model: Model): string[] {
  return hintsOn(model).map(({ text }) => text);
}

export function hintsAbout(model: Model, fields: string[]): string[] {
  return hintsOn(model).flatMap(({ about, text }) => (about?.some((name) => fields.includes(name)) ? text : []));
}

/** The caller's own arguments. */
type Question = { domain: Domain; groupby?: string[]; archived?: boolean };

/** Models skip describing, so an aggregate that falls into a trap gets the hint beside it. */
export function trapsIn(model: Model, question: Question, checked: Domain, aggregates: string[]): string[] {
  const mentions = mentionsIn(question);
  const used = aggregates.map((name) => name.split(":")[0] ?? "");
  const ofVendors = onlyVendorDocuments(checked);
  return hintsOn(model)
    .filter(
      ({ about, searchedBy }) =>
        !about || about.some((name) => used.includes(name)) || (searchedBy && mentions(searchedBy)),
    )
    .filter(({ avoidedBy, vendors = ofVendors }) => vendors === ofVendors && !avoidedBy?.every(mentions))
    .map(({ text }) => text);
}

export function trapsInSearch(model: Model, question: Question): string[] {
  const mentions = mentionsIn(question);
  return hintsOn(model)
    .filter(({ searchedBy, avoidedBy }) => searchedBy && mentions(searchedBy) && !avoidedBy?.every(mentions))
    .map(({ text }) => text);
}

/** Grouping by `active` brings no archived records in, while `archived` does. */
function mentionsIn({ domain, groupby = [], archived }: Question): (names: string) => boolean {
  const keys = groupby.map((key) => key.replace(/:.*/, "")).filter((key) => key !== "active");
  const paths = [...pathsIn(domain), ...keys, ...(archived ? ["active"] : [])];
  return (names) => names.split("|").some((name) => paths.some((path) => `${path}.`.startsWith(`${name}.`)));
}

function onlyVendorDocuments(domain: Domain): boolean {
  if ("parts" in domain) return domain.parts[domain.type === "and" ? "some" : "every"](onlyVendorDocuments);
  if (domain.type !== "condition" || !["=", "in"].includes(domain.operator)) return false;
  return /^(move_)?type$/.test(domain.path) && [domain.value].flat().every((type) => String(type).startsWith("in_"));
}

function pathsIn(domain: Domain): string[] {
  return leavesOf(domain).flatMap((leaf) =>
    leaf.type === "any" ? pathsIn(leaf.domain).map((path) => `${leaf.path}.${path}`) : leaf.path,
  );
}
