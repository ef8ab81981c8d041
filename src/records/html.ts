import { escapeToBuffer } from "hono/utils/html";

const TAG =
  /<\/?(p|div|br|span|a|b|i|u|em|strong|ul|ol|li|h[1-6]|table|tr|td|th|blockquote|pre|code|img|hr|font)(\s[^<>]*)?\/?>/i;

/** Odoo takes whatever is in angle brackets for a tag and drops it, so text that is not HTML is escaped. */
export function asHtml(text: string): string {
  if (TAG.test(text)) return text;
  const escaped: [string] = [""];
  escapeToBuffer(text, escaped);
  return `<p>${escaped[0].replace(/\r?\n/g, "<br>")}</p>`;
}

/** The same for a piece of a paragraph, whose entities stay as they are. */
export function asInlineHtml(text: string): string {
  return TAG.test(text) ? text : text.replaceAll("<", "&lt;");
}
