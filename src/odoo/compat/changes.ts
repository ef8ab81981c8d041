import type { Series } from "./version.ts";

/** From `at` on, the model `before` is called `after`. */
export const MODEL_RENAMES: { before: string; after: string; at: Series }[] = [
  { before: "stock.production.lot", after: "stock.lot", at: [16, 0] },
  { before: "mail.channel", after: "discuss.channel", at: [17, 0] },
  { before: "stock.quant.package", after: "stock.package", at: [19, 0] },
];

/** Same meaning and same type. `model` is the name in 19.0. */
export const FIELD_RENAMES: { model: string; before: string; after: string; at: Series }[] = [
  { model: "account.move", before: "type", after: "move_type", at: [14, 0] },
  { model: "account.move", before: "invoice_payment_state", after: "payment_state", at: [14, 0] },
  { model: "sale.order.line", before: "product_uom", after: "product_uom_id", at: [19, 0] },
  { model: "sale.order.line", before: "tax_id", after: "tax_ids", at: [19, 0] },
  { model: "res.users", before: "groups_id", after: "group_ids", at: [19, 0] },
];

/** A field that exists only from `since` and/or before `until`. */
export const FIELD_GAPS: { model: string; field: string; since?: Series; until?: Series; instead: string }[] = [
  { model: "project.task", field: "user_ids", since: [15, 0], instead: "Use user_id, a single user." },
  { model: "project.task", field: "user_id", until: [15, 0], instead: "Use user_ids, a list of users." },
  { model: "res.partner", field: "mobile", until: [19, 0], instead: "Use phone." },
];

/** A model that exists only from `since` and/or before `until`. */
export const MODEL_GAPS: { model: string; since?: Series; until?: Series; instead: string }[] = [
  { model: "account.invoice", until: [13, 0], instead: "Use account.move, filtered by move_type." },
];

/** Models that exist under the same name with another meaning before `until`. */
export const MODEL_CAVEATS: { model: string; until: Series; note: string }[] = [
  { model: "account.move", until: [13, 0], note: "Holds journal entries only: invoices are in account.invoice." },
];

export const ENTERPRISE_MODELS: string[] = [
  "helpdesk.ticket",
  "documents.document",
  "sign.request",
  "quality.check",
  "planning.slot",
];
