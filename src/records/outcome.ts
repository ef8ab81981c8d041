import type { JsonObject } from "../json.ts";
import type { Row } from "../odoo/session.ts";
import type { Model } from "./model.ts";
import { readRows } from "./reader.ts";
import { selectionOf, showable } from "./selection.ts";
import { toTable, withCurrencies } from "./table.ts";

const KEY_FIELDS = ["display_name", "state", "amount_untaxed", "amount_total"];

/** Records by name, with their state and totals, read back from Odoo after a change. `rows` also have `extra`. */
export async function readBack(
  model: Model,
  ids: number[],
  extra: string[] = [],
): Promise<{ facts: JsonObject; rows: Row[] }> {
  const choose = (names: string[]) =>
    showable(
      model,
      names.map((name) => model.find(name)),
    );
  const columns = await withCurrencies(model, await choose(KEY_FIELDS));
  const rows = await readRows(model, await selectionOf([...columns, ...(await choose(extra))]), ids);
  const table = toTable(columns, rows);
  if (table.rows.length < ids.length) model.odoo.notes.add(`Only the first ${table.rows.length} records are listed.`);
  return { facts: { ...table, link: model.link }, rows };
}

export async function keyFacts(model: Model, ids: number[]): Promise<JsonObject> {
  return (await readBack(model, ids)).facts;
}
