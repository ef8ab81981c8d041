import { signatureOf } from "../odoo/methods.ts";
import type { Operation } from "./document.ts";

const OUTBOUND = new RegExp(
  "^(message_post|message_notify|message_subscribe|message_post_with_\\w+|message_mail_with_source|send_mail|" +
    "send_mail_batch|action_send_mail|action_send_and_print|send_and_print_action)$",
);

/** Ordinary work that no view offers as a button. */
export const ORDINARY_METHODS = [
  "action_set_won",
  "action_set_lost",
  "action_create_invoice",
  "action_apply_inventory",
  "action_validate_invoice_payment",
  "activity_schedule",
  "activity_feedback",
  "action_feedback",
  "message_unsubscribe",
  "onchange",
];

/** Ordinary methods that save any further named argument as a field's value, and the model that they save it on. */
export const KEYWORDS_ARE_VALUES = new Map<string, (model: string) => string>([
  ["action_set_lost", (model) => model],
  ["activity_schedule", () => "mail.activity"],
]);

/** A wizard that exists to delete or merge does so whatever its button is called. */
const RISKY_WIZARD = /(^|\.)(delete|merge|capture)(\.|$)/;
const RISKY_SEGMENT =
  /(^|_)(send|sendmail|resend|mail|sms|invite|share|delete|deletion|unlink|merge|capture|void|hash|trust|iap)(_|$)/i;
const ONLY_OPENS_A_WIZARD = ["action_quotation_send", "action_rfq_send"];

export function operationsOf(method: string): Operation[] {
  const does = signatureOf(method)?.does ?? "other";
  if (does === "save") return ["create", "write"];
  return [does === "other" ? "call" : does];
}

export function isOutboundMethod(method: string): boolean {
  return OUTBOUND.test(method);
}

/** Whether a button of this name is ordinary work, given that the user's own view has it. */
export function canBeOrdinaryButton(model: string, method: string): boolean {
  return !RISKY_WIZARD.test(model) && (!RISKY_SEGMENT.test(method) || ONLY_OPENS_A_WIZARD.includes(method));
}
