import { compile } from "html-to-text";
import { isObject, type JsonObject } from "../json.ts";
import { type Field, isNumeric, isToMany } from "../odoo/schema.ts";
import type { Row } from "../odoo/session.ts";
import type { Hop } from "./model.ts";
import type { Odoo } from "./odoo.ts";
import type { Column } from "./selection.ts";
import { formatMoment, fromOdooDatetime, withFullYear } from "./time.ts";

const MAX_LIST_ITEMS = 100;
const TABLE_TEXT = 2000;

const htmlToText = compile({
  wordwrap: false,
  limits: { maxDepth: 100 },
  selectors: [
    { selector: "img", format: "skip" },
    { selector: "a", options: { hideLinkHrefIfSameAsText: true } },
    { selector: "table", format: "block" },
    { selector: "tr", format: "block", options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
    ...["td", "th"].map((selector) => ({ selector, format: "inlineSurround", options: { suffix: " " } })),
    ...["h1", "h2", "h3", "h4", "h5", "h6"].map((selector) => ({ selector, options: { uppercase: false } })),
  ],
});

/** One value as the caller sees it. */
export function present(odoo: Odoo, field: Field, value: unknown, maxText = TABLE_TEXT): unknown {
  if (field.type === "boolean") return Boolean(value);
  if (value === false || value === null || value === undefined || value === "") return null;
  if (isNumeric(field)) return typeof value === "number" ? tidy(value) : value;
  if (field.type === "many2one") return isObject(value) ? [value.id, value.display_name || null] : value;
  if (field.type === "date") return withFullYear(String(value));
  if (field.type === "datetime") return formatMoment(fromOdooDatetime(String(value), odoo.user.zone));
  if (isToMany(field) && Array.isArray(value)) {
    const name = (item: Row) => (item.display_name === undefined ? item.id : [item.id, item.display_name || null]);
    return shortList(odoo, field, value).map((item) => (isObject(item) ? name(item as Row) : item));
  }
  const text = field.type === "html" ? htmlToText(String(value)).trim() || null : value;
  const whole = typeof text === "string" ? text : JSON.stringify(text);
  if (whole.length <= maxText) return text;
  odoo.notes.add(
    `Long values of ${field.name} are cut at ${maxText} characters.${maxText > TABLE_TEXT ? "" : " odoo_read gives more."}`,
  );
  return `${whole.slice(0, maxText).toWellFormed()}…`;
}

/** Drops the noise that binary arithmetic leaves in a sum. */
export function tidy(number: number): number {
  return Number.isInteger(number) ? number : Number(number.toPrecision(15));
}

/** A path through an x2many gives a list. */
export function valueAt(row: Row, [hop, ...rest]: Hop[], maxText?: number): unknown {
  if (!hop) return null;
  const { model, field } = hop;
  const value = row[field.name];
  if (rest.length === 0) return present(model.odoo, field, value, maxText);
  if (Array.isArray(value)) return shortList(model.odoo, field, value).map((line: Row) => valueAt(line, rest, maxText));
  return value ? valueAt(value as Row, rest, maxText) : null;
}

export function asObject(row: Row, columns: Column[], maxText?: number): JsonObject {
  return Object.fromEntries(columns.map(({ name, hops }) => [name, valueAt(row, hops, maxText)]));
}

function shortList<T>(odoo: Odoo, field: Field, items: T[]): T[] {
  if (items.length <= MAX_LIST_ITEMS) return items;
  odoo.notes.add(`Lists of ${field.name} are cut at ${MAX_LIST_ITEMS} items. Search ${field.relation} for them all.`);
  return items.slice(0, MAX_LIST_ITEMS);
}
