import type { Operation } from "./document.ts";

/** What else an access touches, in the eyes of an admin who writes one rule for "Invoices". */
export type Touched = { model: string; operation: Operation; because: string };

/** Parts and reports of a document, besides those named `<document>.line`. */
const DOCUMENTS = new Map([
  ["account.invoice.report", "account.move"],
  ["crm.activity.report", "crm.lead"],
  ["product.pricelist.item", "product.pricelist"],
  ["purchase.report", "purchase.order"],
  ["report.project.task.user", "project.task"],
  ["sale.order.option", "sale.order"],
  ["sale.report", "sale.order"],
  ["stock.move", "stock.picking"],
]);

const INVOICES = ["account.move", "account.invoice"];

/** Methods whose whole purpose is to make a document of another model. */
const MAKERS: { model: string; methods: RegExp; makes: string[] }[] = [
  { model: "sale.advance.payment.inv", methods: /^create_invoices$/, makes: INVOICES },
  { model: "sale.order", methods: /^action_invoice_create$/, makes: INVOICES },
  { model: "purchase.order", methods: /^action_create_invoice$/, makes: INVOICES },
  { model: "account.move.reversal", methods: /^(reverse|refund|modify)_moves$/, makes: INVOICES },
  { model: "account.debit.note", methods: /^create_debit$/, makes: INVOICES },
  { model: "account.automatic.entry.wizard", methods: /^do_action$/, makes: ["account.move"] },
  { model: "account.accrued.orders.wizard", methods: /^create_entries$/, makes: ["account.move"] },
  { model: "account.payment.register", methods: /^action_create_payments$/, makes: ["account.payment"] },
  { model: "stock.return.picking", methods: /^(action_)?create_(returns|exchanges)/, makes: ["stock.picking"] },
];

/** The documents that a model's records belong to. Adding or removing a line changes its document. */
export function documentsOf(model: string, operation: Operation): Touched[] {
  const document = DOCUMENTS.get(model) ?? /^(.+)\.line$/.exec(model)?.[1];
  if (!document || operation === "schema") return [];
  const own = operation === "read" || operation === "call" ? operation : "write";
  return [{ model: document, operation: own, because: "which it belongs to" }, ...documentsOf(document, operation)];
}

export function madeBy(model: string, method = ""): Touched[] {
  const makes = MAKERS.find((maker) => maker.model === model && maker.methods.test(method))?.makes ?? [];
  return makes.map((made) => ({ model: made, operation: "create", because: "which it creates" }));
}
