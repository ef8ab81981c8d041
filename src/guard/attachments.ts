import { failedWith } from "../failure.ts";
import { isIdList, type JsonObject } from "../json.ts";
import type { Domain } from "../odoo/domain/tree.ts";
import type { Row } from "../odoo/session.ts";
import { refuse, unverifiable } from "../policy/verdict.ts";
import type { Inspection } from "./inspection.ts";

export const ATTACHMENT = "ir.attachment";

type Use = "read" | "write";

/** An attachment follows the record that it belongs to. */
export async function inspectAttachments(inspection: Inspection, ids: number[], operation: Use): Promise<void> {
  if (ids.length === 0) return;
  // Odoo 14 hides from searches the attachments of a wizard, which have no res_id.
  const found = await inspection.session
    .call<Row[]>({ model: ATTACHMENT, method: "read", ids: [...new Set(ids)], args: [["res_model", "res_field"]] })
    .catch((error: unknown) => {
      if (failedWith(error, "access", "invalid", "odoo")) return [];
      throw error;
    });
  if (found.length < new Set(ids).size || found.some((attachment) => attachment.res_field)) {
    const why = "One of these attachments does not exist, is hidden from this user or holds a field's value.";
    inspection.stop(refuse("attachment.hidden", why, "Search ir.attachment by res_model and res_id for the ids."));
  }
  for (const { res_model } of found) if (res_model) inspection.require({ model: String(res_model), operation });
}

/** A search must say which attachments it wants, or whose, and never finds those that back a field. */
export async function confineAttachmentSearch(inspection: Inspection, domain: Domain): Promise<Domain> {
  const parts = domain.type === "and" ? domain.parts : [domain];
  const pinned = (path: string) =>
    parts.flatMap((part) =>
      part.type === "condition" && part.path === path && ["=", "in"].includes(part.operator)
        ? [[part.value].flat()]
        : [],
    )[0];
  const [models, ids] = [pinned("res_model"), pinned("id")];
  if (models) {
    for (const model of models) if (model) inspection.require({ model: String(model), operation: "read" });
  } else if (isIdList(ids)) await inspectAttachments(inspection, ids, "read");
  else {
    const why = "A search of attachments must give their ids, or name the model that they belong to.";
    inspection.stop(refuse("attachment.pin", why, 'Add a condition such as ["res_model","=","sale.order"].'));
  }
  return { type: "and", parts: [...parts, { type: "condition", path: "res_field", operator: "=", value: false }] };
}

export function inspectAttachmentValues(inspection: Inspection, values: JsonObject): void {
  if (values.public || values.res_field) {
    const why = "An attachment cannot be made public or put behind a field.";
    inspection.stop(refuse("attachment.values", why, "Leave out public and res_field."));
  }
  // Odoo serves an attachment at its `url`, in place of its own pages and scripts.
  if (values.url && !(typeof values.url === "string" && /^https?:\/\//i.test(values.url))) {
    const why = "An attachment cannot be given an address inside Odoo.";
    inspection.stop(refuse("attachment.values", why, "Use a full https:// address, or leave out url."));
  }
  if (!values.res_model) return;
  if (typeof values.res_model !== "string") inspection.stop(unverifiable("the record that this attachment is for"));
  inspection.require({ model: values.res_model, operation: "write" });
}
