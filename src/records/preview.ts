import type { JsonObject } from "../json.ts";
import { totalsOf } from "./forms/documents.ts";
import type { Model } from "./model.ts";

/** Odoo computes one unsaved record a round trip. */
const MAX_TOTALLED = 10;

/** For a dry run: the totals of each document, in the order of the records. */
export async function previewTotals(model: Model, records: { id?: number; values: JsonObject }[]): Promise<JsonObject> {
  const totals = [];
  for (const { id, values } of records.slice(0, MAX_TOTALLED)) {
    const own = await totalsOf(model, values, id);
    if (!own) return {};
    totals.push(own);
  }
  if (records.length > totals.length) model.odoo.notes.add(`Totals are for the first ${totals.length} records.`);
  return { totals };
}
