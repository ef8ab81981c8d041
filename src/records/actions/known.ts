import type { JsonObject } from "../../json.ts";
import type { ViewButton } from "../../odoo/views.ts";

/** From Odoo 15 an ordinary user cannot read which wizard a button opens. `label` is the button's, in English. */
export const WIZARD_BUTTONS: { model: string; label: RegExp; wizard: string }[] = [
  { model: "sale.order", label: /^Create Invoice(s|\(s\))?$/i, wizard: "sale.advance.payment.inv" },
  { model: "account.move", label: /^Reverse Entry$/, wizard: "account.move.reversal" },
  { model: "crm.lead", label: /Lost$/, wizard: "crm.lead.lost" },
  { model: "crm.lead", label: /^Convert to Opportunity$/, wizard: "crm.lead2opportunity.partner" },
  { model: "stock.picking", label: /^Return$/, wizard: "stock.return.picking" },
  { model: "product.product", label: /^Replenish$/, wizard: "product.replenish" },
  { model: "product.template", label: /^Replenish$/, wizard: "product.replenish" },
];

/** What those wizards' actions add to the context, as Python text. Without it some do nothing, without a word. */
export const WIZARD_CONTEXTS: Record<string, string> = { "crm.lead.lost": "{'default_lead_ids': active_ids}" };

const extra = (name: string, label: string, invisible: string): ViewButton => ({
  name,
  label,
  type: "object",
  inHeader: true,
  inFooter: false,
  primary: false,
  invisible: [invisible],
});

/** Ordinary work that some versions' forms have no button for, or offer when it would go wrong. */
export const EXTRA_BUTTONS: Record<string, ViewButton[]> = {
  "crm.lead": [
    extra("action_set_won", "Won", "not active or probability == 100"),
    extra("action_set_lost", "Lost", "not active"),
  ],
  // Before the goods are received, it makes a bill of 0.
  "purchase.order": [extra("action_create_invoice", "Create Bill", "invoice_status != 'to invoice'")],
  "stock.quant": [extra("action_apply_inventory", "Apply", "not inventory_quantity_set")],
};

/** Everyday verbs whose button is labelled otherwise on some forms or versions, with its methods or English labels. */
export const VERBS = new Map([
  ["confirm", ["button_confirm"]],
  ["post", ["action_post"]],
  ["action_register_payment", ["action_invoice_register_payment"]],
  ["pay", ["action_register_payment"]],
  ["cancel", ["Cancel Entry"]],
  // By label, as a pro-forma invoice is sent by the same method as the quotation.
  ["send", ["Send by Email", "Send & Print", "Print & Send", "Send RFQ"]],
]);

/** The English labels that one button has had over the versions. */
export const RENAMED: Record<string, string[][]> = {
  "account.move": [
    ["Post", "Confirm"],
    ["Register Payment", "Pay"],
    ["Send & Print", "Print & Send", "Send"],
    ["Add Credit Note", "Credit Note"],
    ["Cancel Entry", "Cancel"],
  ],
  "account.invoice": [
    ["Validate", "Post", "Confirm"],
    ["Register Payment", "Pay"],
    ["Ask Refund", "Ask for a Credit Note", "Add Credit Note", "Credit Note"],
    ["Set to Draft", "Reset to Draft"],
    ["Cancel Bill", "Cancel"],
  ],
  "sale.order": [
    ["Send by Email", "Send"],
    ["Customer Preview", "Preview"],
  ],
  "purchase.order": [["Send by Email", "Send RFQ"]],
  "crm.lead": [
    ["Mark Won", "Won"],
    ["Mark as Lost", "Mark Lost", "Lost"],
  ],
};

/** Buttons that every version has, by method or label, and that Odoo leaves out of the form for other groups. */
export const GROUP_BUTTONS: Record<string, RegExp> = {
  "account.move":
    /^(action_post|confirm|post|action_register_payment|pay|register payment|action_reverse|(add )?credit note|button_draft|reset to draft|button_cancel|cancel( entry)?)$/i,
  "purchase.order": /^(button_approve|approve( order)?|button_unlock|unlock)$/i,
  "sale.order": /^(action_unlock|unlock)$/i,
  "stock.picking": /^(button_validate|validate)$/i,
};

/** Methods that do no work of their own, so that their wizard can judge the caller's values. */
export const ONLY_OPENS_WIZARD = `action_register_payment action_reverse action_invoice_sent action_send_and_print
  action_quotation_send action_rfq_send action_open_discount_wizard action_open_delivery_wizard button_scrap
  button_unbuild action_invoice_register_payment`.split(/\s+/);

/** Methods that do their work at once, with the only wizards that they may open instead. */
export const ACTS_AT_ONCE: Record<string, string[]> = {
  "stock.picking button_validate": [
    "stock.backorder.confirmation",
    "stock.immediate.transfer",
    "expiry.picking.confirmation",
  ],
  "stock.picking action_confirm": [],
  "stock.picking action_exchange": [],
  "account.move action_post": ["validate.account.move"],
  "account.invoice action_invoice_open": [],
  "account.payment action_post": [],
  "account.payment post": [],
  "crm.lead action_convert_to_opportunity": [],
  "sale.order action_confirm": [],
  "purchase.order button_confirm": [],
  "purchase.order button_approve": [],
  "purchase.order action_create_invoice": [],
  "mrp.production action_confirm": [],
  "mrp.production button_mark_done": [
    "mrp.production.backorder",
    "mrp.consumption.warning",
    "mrp.immediate.production",
  ],
};

/** Odoo 18 draws this wizard's only button with a script, so its view has none. */
export const SCRIPTED_BUTTONS: Record<string, ViewButton[]> = {
  "mail.compose.message": [extra("action_send_mail", "Send", "False")],
};

/** Methods that take field values of their own model as keyword arguments. */
export const TAKES_VALUES = ["action_set_lost"];

/** A button's context keys that only send a person on a detour, or hide what was made. */
const DETOURS = ["check_document_layout", "dont_redirect_to_payments"];

export function withoutDetours(context: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(context).filter(([key, value]) => value !== undefined && !DETOURS.includes(key)),
  );
}
