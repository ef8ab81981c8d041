import MarkdownIt from "markdown-it";
import { Failure } from "../failure.ts";
import type { PlannedCall } from "../guard/guard.ts";
import type { JsonObject } from "../json.ts";
import { supports } from "../odoo/compat/features.ts";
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
  throw new Failure("invalid", `${model.name} has no ${what}.`, "Use the document or the contact that it belongs to.");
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

/** The ids in one of the record's lists. */
export async function linkedIds(model: Model, id: number, field: string): Promise<number[]> {
  const [row] = await model.read<Row[]>("read", { ids: [id], args: [[field]] });
  return (row?.[field] ?? []) as number[];
}
