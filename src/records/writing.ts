import type { PlannedCall } from "../guard/guard.ts";
import type { JsonObject } from "../json.ts";
import { supports } from "../odoo/compat/features.ts";
import type { Model } from "./model.ts";

/** The context without which Odoo does something else with the same values. */
const CONTEXTS: Record<string, JsonObject> = { "stock.quant": { inventory_mode: true } };

export function contextFor(model: Model): JsonObject | undefined {
  return CONTEXTS[model.name];
}

type Write = [id: number, values: JsonObject];

/** One call for all the records that get the same values. One call is all or nothing. */
export function writeCalls(model: Model, writes: Write[]): PlannedCall[] {
  const groups = [...Map.groupBy(writes, ([, values]) => JSON.stringify(values)).values()];
  const context = contextFor(model);
  return groups.map((group) => model.call("write", { ids: group.map(([id]) => id), args: [group[0]?.[1]], context }));
}

/**
 * One call even where each record has values of its own, if Odoo can. The guard takes that call for a create too,
 * and judges each set of values against all of the records, so lists and identities go record by record.
 */
export function saveCalls(model: Model, writes: Write[]): PlannedCall[] {
  const calls = writeCalls(model, writes);
  const mayCreate = model.odoo.guard.verdictOn({ model: model.odooName, operation: "create" }).verdict === "allow";
  const isPlain = ([name, value]: [string, unknown]) => !Array.isArray(value) && !/email|parent_id/.test(name);
  const arePlain = writes.every(([, values]) => Object.entries(values).every(isPlain));
  if (calls.length < 2 || !mayCreate || !arePlain || !supports(model.odoo.version, "saveMany")) return calls;
  const args = [writes.map(([, values]) => values), { id: {} }];
  return [model.call("web_save_multi", { ids: writes.map(([id]) => id), args, context: contextFor(model) })];
}
