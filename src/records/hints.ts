import { type Domain, leavesOf } from "../odoo/domain/tree.ts";
import type { Model } from "./model.ts";

/**
 * An aggregate falls into the trap when it uses one of `about` (or any field), and leaves out one of `avoidedBy`.
 * The hint is true only on versions whose model has the field in `needs`.
 */
type Hint = { text: string; about?: string[]; avoidedBy?: string[]; needs?: string };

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
  ],
  "purchase.report": [
    {
      text: "Includes requests for quotation and cancelled orders, one row a line: filter state.",
      avoidedBy: ["state"],
    },
  ],
  "stock.quant": [
    {
      text: "Includes virtual locations, which cancel real stock out: filter location_id.usage = internal.",
      avoidedBy: ["location_id|on_hand"],
    },
  ],
  "stock.move": [
    { text: "Includes planned and cancelled moves: what happened is state = done.", avoidedBy: ["state"] },
  ],
  "crm.lead": [
    {
      text: "Holds leads and opportunities (type), won ones too (stage_id.is_won). Lost ones are archived: they need archived: true.",
      avoidedBy: ["type|active|probability|won_status"],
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
  ],
  "product.template": [{ text: "Orders, invoices and stock point at product.product, the variants.", about: [] }],
};

function hintsOn(model: Model): Hint[] {
  return (HINTS[model.name] ?? []).filter(({ needs }) => !needs || model.find(needs));
}

export function hintsFor(model: Model): string[] {
  return hintsOn(model).map(({ text }) => text);
}

/** Models skip describing, so an aggregate that falls into a trap gets the hint beside it. */
export function trapsIn(model: Model, domain: Domain, groupby: string[], aggregates: string[]): string[] {
  const mentioned = [...pathsIn(domain), ...groupby].map((path) => `${path}.`);
  const mentions = (names: string) =>
    names.split("|").some((name) => mentioned.some((path) => path.startsWith(`${name}.`)));
  const used = aggregates.map((name) => name.split(":")[0] ?? "");
  return hintsOn(model)
    .filter(
      ({ about, avoidedBy }) => (!about || about.some((name) => used.includes(name))) && !avoidedBy?.every(mentions),
    )
    .map(({ text }) => text);
}

function pathsIn(domain: Domain): string[] {
  return leavesOf(domain).flatMap((leaf) =>
    leaf.type === "any" ? pathsIn(leaf.domain).map((path) => `${leaf.path}.${path}`) : leaf.path,
  );
}
