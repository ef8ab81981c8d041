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
  "activity_schedule",
  "activity_feedback",
  "action_feedback",
  "message_unsubscribe",
  "onchange",
];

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
export function canBeOrdinaryButton(method: string): boolean {
  return !RISKY_SEGMENT.test(method) || ONLY_OPENS_A_WIZARD.includes(method);
}
