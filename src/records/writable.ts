import { Failure } from "../failure.ts";
import { supports } from "../odoo/compat/features.ts";
import type { Hop, Model } from "./model.ts";

export const KEPT_BY_ODOO = ["id", "create_date", "create_uid", "write_date", "write_uid", "__last_update"];
const AMOUNTS = ["price_unit", "quantity", "discount", "tax_ids"];
/** Before Odoo 13: the parts of an invoice, and their fields that its taxes, totals or journal entry depend on. */
const INVOICE_PARTS: Record<string, { list: string; fields: string[] }> = {
  "account.invoice.line": {
    list: "invoice_line_ids",
    fields: `price_unit quantity discount invoice_line_tax_ids product_id uom_id account_id account_analytic_id
      analytic_tag_ids currency_id`.split(/\s+/),
  },
  "account.invoice.tax": { list: "tax_line_ids", fields: ["amount", "amount_rounding", "tax_id", "account_id"] },
};
const MOVED_BY_ODOO: Record<string, string> = {
  "stock.quant.quantity": "Count the stock: set inventory_quantity, then (from Odoo 15) press action_apply_inventory.",
  "sale.order.line.product_template_id": "Set product_id.",
  "stock.quant.reserved_quantity": "Reserve through a transfer.",
};
/** Fields that other versions let a person set. */
const COMPUTED_FROM: Record<string, string> = {
  "res.partner.is_company": "Leave it out. Here a contact is a company if it has a vat and no parent_id.",
};

/**
 * Odoo accepts a value for a read-only field, and then drops it or stores it without the work that belongs to it.
 * `states` are those of the records being changed; a new record has none.
 */
export async function requireWritable({ model, field }: Hop, states: unknown[] | undefined): Promise<void> {
  const isDirect = Boolean(states?.length);
  const subject = `${model.nameOf(field)} of ${model.name}`;
  if (KEPT_BY_ODOO.includes(field.name)) throw new Failure("invalid", `Odoo sets ${subject} itself.`, "Leave it out.");
  const instead = MOVED_BY_ODOO[`${model.name}.${field.name}`];
  if (instead) throw new Failure("invalid", `Setting ${subject} would skip Odoo's own bookkeeping.`, instead);
  if (
    isDirect &&
    model.name === "account.move.line" &&
    AMOUNTS.includes(field.name) &&
    !supports(model.odoo.version, "computedLines")
  ) {
    const message = `On Odoo ${model.odoo.version.name}, changing ${subject} alone would unbalance its entry.`;
    throw new Failure("invalid", message, "Write it through invoice_line_ids of the account.move.");
  }
  const part = INVOICE_PARTS[model.name];
  if (part && (field.name === "invoice_id" || (isDirect && part.fields.includes(field.name)))) {
    const message = `On Odoo ${model.odoo.version.name}, setting ${subject} alone would leave the invoice's taxes or journal entry as they were.`;
    throw new Failure("invalid", message, `Write it through ${part.list} of the account.invoice.`);
  }
  // To a user without the right to write, Odoo shows every field as read-only. Its own answer then says so.
  if (!field.readonly || (field.name !== "state" && model.fields.every(({ readonly }) => readonly))) return;
  if (field.name === "state") {
    const buttons = (await model.views()).form.buttons.filter(({ type, inHeader }) => inHeader && type === "object");
    const names = [...new Map(buttons.map(({ name, label }) => [name, `${name} (${label})`])).values()];
    const fix = `Press a button with odoo_action instead${names.length > 0 ? `: ${names.join(", ")}` : ""}.`;
    throw new Failure("invalid", `Setting ${subject} would skip the work that a change of state does.`, fix);
  }
  const { editableIn } = field;
  if (editableIn) {
    if ((states ?? []).every((state) => state === undefined || editableIn.includes(String(state)))) return;
    const message = `${subject} can be changed only in the states ${editableIn.join(", ")}.`;
    throw new Failure("invalid", message, "Reset the record to draft first.");
  }
  if (field.computed || !field.stored) {
    // A field inherited from a parent record is as writable as it is there.
    const origin = field.related && !states ? (await model.path(field.related.join("."))).hops : [];
    const [link, inherited] = origin;
    if (
      origin.length === 2 &&
      link?.field.required &&
      inherited?.field.name === field.name &&
      !inherited.field.computed
    )
      return;
    throw new Failure(
      "invalid",
      `Odoo computes ${subject}, and would not keep a value for it.`,
      COMPUTED_FROM[`${model.name}.${field.name}`] ?? "Set the fields behind it.",
    );
  }
  if (states) throw new Failure("invalid", `${subject} is read-only once the record exists.`, "Leave it out.");
}

export function requireDeletable(model: Model): void {
  const part = INVOICE_PARTS[model.name];
  if (!part) return;
  const message = `On Odoo ${model.odoo.version.name}, deleting ${model.name} alone would leave the invoice's taxes or journal entry as they were.`;
  throw new Failure("invalid", message, `Use odoo_write on the account.invoice, with ${part.list}: {"remove":[…]}.`);
}
