import MarkdownIt from "markdown-it";
import { Failure } from "../failure.ts";
import type { PlannedCall } from "../guard/guard.ts";
import type { JsonObject } from "../json.ts";
import { supports } from "../odoo/compat/features.ts";
import { modelRemedy } from "../odoo/compat/names.ts";
import type { Row } from "../odoo/session.ts";
import type { Model } from "./model.ts";

// HTML in the text stays text. An image would be fetched by every reader, which can carry data out.
const markdown = new MarkdownIt({ html: false, breaks: true }).disable("image");

export function toHtml(text: string): string {
  return markdown.render(text).trim();
}

export function requireChatter(model: Model, field: "message_ids" | "activity_ids"): void {
  if (model.find(field)) return;
  const what = field === "message_ids" ? "chatter" : "activities";
  const remedy = field === "activity_ids" ? modelRemedy(model.odoo.version, "mail.activity") : undefined;
  const fix = remedy ?? "Use the document or the contact that it belongs to.";
  throw new Failure("invalid", `${model.name} has no ${what}.`, fix);
}

/** Odoo 17 and later escape the body unless told that it is HTML. Earlier versions always take it for HTML. */
export function postCall(
  model: Model,
  id: number,
  subtype: "mail.mt_note" | "mail.mt_comment",
  text: string,
  more: JsonObject,
): PlannedCall {
  const { version } = model.odoo;
  const kwargs = {
    body: toHtml(text),
    message_type: "comment",
    [supports(version, "subtypeXmlId") ? "subtype_xmlid" : "subtype"]: subtype,
    ...(supports(version, "htmlFlag") && { body_is_html: true }),
    ...more,
  };
  return model.call("message_post", { ids: [id], kwargs });
}

/** Without `activity_type_id` it is a to-do, which only `activity_schedule` can find by its external id. */
export async function scheduleCall(model: Model, id: number, values: JsonObject): Promise<PlannedCall> {
  const { odoo } = model;
  if (supports(odoo.version, "activitySchedule")) {
    const todo = values.activity_type_id ? {} : { act_type_xmlid: "mail.mail_activity_data_todo" };
    return model.call("activity_schedule", { ids: [id], kwargs: { ...todo, ...values } });
  }
  if (!values.activity_type_id) {
    const message = `activity_type is missing, and Odoo ${odoo.version.name} has no default for it.`;
    throw new Failure("invalid", message, "Name one, such as Todo or Call.");
  }
  // Odoo finds the required res_model_id from this default.
  const context = { default_res_model: model.odooName };
  return (await odoo.model("mail.activity")).call("create", { args: [{ ...values, res_id: id }], context });
}

/** The ids in one of the record's lists. */
export async function linkedIds(model: Model, id: number, field: string): Promise<number[]> {
  const [row] = await model.read<Row[]>("read", { ids: [id], args: [[field]] });
  return (row?.[field] ?? []) as number[];
}
