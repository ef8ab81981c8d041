import { isIdList, type JsonObject } from "../json.ts";
import { everyModelName } from "../odoo/compat/names.ts";
import { type OdooCall, signatureOf } from "../odoo/methods.ts";
import { decideBulk } from "../policy/decide.ts";
import { operationsOf } from "../policy/methods.ts";
import { PRESSED_IN_WIZARDS } from "../policy/parts.ts";
import { DELEGATIONS } from "../policy/relations.ts";
import { unverifiable } from "../policy/verdict.ts";
import { inspectArguments } from "./arguments.ts";
import { ATTACHMENT, inspectAttachments } from "./attachments.ts";
import { inspectChange, inspectValues } from "./changes.ts";
import { inspectContext } from "./context.ts";
import { inspectMethodEffects } from "./effects.ts";
import type { Inspection } from "./inspection.ts";
import { existing, fresh } from "./target.ts";

const NOTE_ARGUMENTS = [
  "body",
  "subject",
  "body_is_html",
  "message_type",
  "attachment_ids",
  "subtype_xmlid",
  "subtype",
];

/**
 * Judges one real Odoo call, and gives it as it may be sent. `created` has the values of the record that it runs on,
 * where the plan has yet to create that record.
 */
export async function inspectCall(inspection: Inspection, call: OdooCall, created?: JsonObject): Promise<OdooCall> {
  const { model, method, ids = [], context = {} } = call;
  const signature = signatureOf(method);
  const does = signature?.does ?? "other";
  if (!/^[\w.]+$/.test(model) || !/^\w+$/.test(method) || !isIdList(ids)) inspection.stop(unverifiable("this call"));
  // Odoo takes a record method's first argument for its ids, which would shift every other argument.
  if (signature && method !== "has_group" && (signature.on === "records") !== Boolean(call.ids)) {
    inspection.stop(unverifiable(`${method} ${call.ids ? "with" : "without"} ids`));
  }

  if (does === "read") inspection.require({ model, operation: "read", method });
  else if (does === "other") await inspectMethod(inspection, call);
  else if (does === "save") for (const operation of operationsOf(method)) inspection.require({ model, operation });
  else await inspectChange(inspection, does === "create" ? fresh(model) : existing(model, ids), does, method);
  if (model === ATTACHMENT) await inspectAttachments(inspection, ids, does === "read" ? "read" : "write");
  await inspectMethodEffects(inspection, model, method, created ?? ids);

  inspection.defaults = inspectContext(inspection, context, does === "read" ? "read" : "write");
  for (const name of Object.keys(inspection.defaults)) await inspection.field(model, name);
  if (Object.keys(inspection.defaults).length > 0) await inspectValues(inspection, fresh(model), {});

  const permitted = await inspectArguments(inspection, call);
  if (does !== "read") {
    inspection.changedRecords += ids.length;
    // A wizard is one record that acts on many.
    const actedOn = [context.active_ids ?? []].flat().length;
    inspection.note(decideBulk(inspection.policy, Math.max(inspection.changedRecords, actedOn)));
  }
  return permitted;
}

async function inspectMethod(inspection: Inspection, call: OdooCall): Promise<void> {
  const { model, method } = call;
  if (await staysInternal(inspection, call)) return inspection.require({ model, operation: "write" });
  const asMethod = inspection.verdictOn({ model, operation: "call", method });
  const asButton = inspection.verdictOn({ model, operation: "call", method, isButton: true });
  inspection.note(asButton.rule !== asMethod.rule && (await isButton(inspection, call)) ? asButton : asMethod);
  const subject = PRESSED_IN_WIZARDS.find((name) => name === call.context?.active_model);
  if (subject) inspection.require({ model: subject, operation: "call", method, isButton: true });
  const parent = DELEGATIONS[model]?.parent;
  if (parent) inspection.require({ model: parent, operation: "write" });
}

/** A form passes a button no arguments, and with some the same method can do more than the button does. */
async function isButton(inspection: Inspection, { model, method, ids, args, kwargs }: OdooCall): Promise<boolean> {
  if (!ids || args?.length || Object.keys(kwargs ?? {}).length > 0) return false;
  const { form, list } = await inspection.session.views(model, inspection.lang);
  return [...form.buttons, ...list.buttons].some(({ name, type }) => type === "object" && name === method);
}

/** An internal note, or following a record oneself. */
async function staysInternal(inspection: Inspection, { model, method, args = [], kwargs = {} }: OdooCall) {
  if (method === "message_subscribe") {
    const given = [...args, ...Object.values(kwargs)];
    const partners = args[0] ?? kwargs.partner_ids;
    const self = (await inspection.session.user()).partnerId;
    return given.length === 1 && isIdList(partners) && partners.every((id) => id === self);
  }
  return (
    method === "message_post" &&
    // Every member of a channel, guests too, sees what is posted in it.
    !everyModelName(model).includes("discuss.channel") &&
    args.length === 0 &&
    [kwargs.subtype_xmlid, kwargs.subtype].filter(Boolean).join() === "mail.mt_note" &&
    ["comment", "notification"].includes(String(kwargs.message_type ?? "notification")) &&
    Object.keys(kwargs).every((name) => NOTE_ARGUMENTS.includes(name))
  );
}
