import type { Operation } from "./document.ts";

/** What else an access touches, in the eyes of an admin who writes one rule for "Invoices". */
export type Touched = { model: string; operation: Operation; method?: string; because: string };

const INVOICES = ["account.move", "account.invoice"];

/** Models of Odoo 10 to 12, and the ones that took their records over. */
const SUCCESSORS = new Map([
  ["account.invoice", "account.move"],
  ["account.invoice.line", "account.move.line"],
]);

/** Their buttons open wizards without calling a method, so a wizard's own button stands for the document's. */
export const PRESSED_IN_WIZARDS = ["account.invoice"];

/** Parts and reports of a document, besides those named `<document>.line`. */
const DOCUMENTS = new Map<string, string | string[]>([
  ["account.invoice.report", INVOICES],
  ["account.invoice.tax", "account.invoice"],
  ["crm.activity.report", "crm.lead"],
  ["product.pricelist.item", "product.pricelist"],
  ["purchase.report", "purchase.order"],
  ["report.project.task.user", "project.task"],
  ["sale.order.option", "sale.order"],
  ["sale.report", "sale.order"],
  ["stock.move", "stock.picking"],
]);

/** Methods whose whole purpose is to make a document of another model. */
const MAKERS: { model: string; methods: RegExp; makes: string[] }[] = [
  { model: "sale.advance.payment.inv", methods: /^create_invoices$/, makes: INVOICES },
  { model: "sale.order", methods: /^action_invoice_create$/, makes: INVOICES },
  { model: "purchase.order", methods: /^action_create_invoice$/, makes: INVOICES },
  { model: "account.move.reversal", methods: /^(reverse|refund|modify)_moves$/, makes: INVOICES },
  { model: "account.invoice.refund", methods: /^invoice_refund$/, makes: INVOICES },
  { model: "account.debit.note", methods: /^create_debit$/, makes: INVOICES },
  { model: "account.automatic.entry.wizard", methods: /^do_action$/, makes: ["account.move"] },
  { model: "account.accrued.orders.wizard", methods: /^create_entries$/, makes: ["account.move"] },
  { model: "account.payment.register", methods: /^(action_)?create_payments$/, makes: ["account.payment"] },
  { model: "account.register.payments", methods: /^create_payments?$/, makes: ["account.payment"] },
  { model: "stock.return.picking", methods: /^(action_)?create_(returns|exchanges)/, makes: ["stock.picking"] },
  { model: "stock.picking", methods: /^action_(return|exchange)$/, makes: ["stock.picking"] },
];

/** The documents that a model's records belong to. Adding or removing a line changes its document. */
export function documentsOf(model: string, operation: Operation): Touched[] {
  const documents = [DOCUMENTS.get(model) ?? /^(.+)\.line$/.exec(model)?.[1] ?? []].flat();
  if (operation === "schema") return [];
  const own = operation === "read" || operation === "call" ? operation : "write";
  return documents.flatMap((document) => [
    { model: document, operation: own, because: "which it belongs to" },
    ...documentsOf(document, operation),
  ]);
}

/** The same access on the model that an admin, who goes by today's names, writes the rule for. */
export function successorOf({ model, operation }: Omit<Touched, "because">): Touched | undefined {
  const successor = SUCCESSORS.get(model);
  return successor ? { model: successor, operation, because: `which stands for ${model}` } : undefined;
}

export function madeBy(model: string, method = ""): Touched[] {
  if (model === "validate.account.move" && method === "validate_move")
    return [{ model: "account.move", operation: "call", method: "action_post", because: "which it posts" }];
  const makes = MAKERS.find((maker) => maker.model === model && maker.methods.test(method))?.makes ?? [];
  return makes.map((made) => ({ model: made, operation: "create", because: "which it creates" }));
}
