import type { JsonObject } from "../json.ts";
import type { Model } from "./model.ts";
import { readRows } from "./reader.ts";
import { selectionOf, showable } from "./selection.ts";
import { toTable, withCurrencies } from "./table.ts";

const KEY_FIELDS = ["display_name", "state", "amount_untaxed", "amount_total"];

/** Records by name, with their state and totals, read back from Odoo after a change. */
export async function keyFacts(model: Model, ids: number[]): Promise<JsonObject> {
  const fields = KEY_FIELDS.map((name) => model.find(name));
  const columns = await withCurrencies(model, await showable(model, fields));
  const table = toTable(columns, await readRows(model, await selectionOf(columns), ids));
  if (table.rows.length < ids.length) model.odoo.notes.add(`Only the first ${table.rows.length} records are listed.`);
  return { ...table, link: model.link };
}
