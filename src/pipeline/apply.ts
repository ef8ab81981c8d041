import { asFailure } from "../failure.ts";
import type { Cleared } from "../guard/guard.ts";
import { isIdList, type JsonObject } from "../json.ts";
import { type OdooCall, signatureOf } from "../odoo/methods.ts";
import type { Plan } from "../records/plan.ts";
import type { Change } from "../store/changes.ts";
import type { WritingTool } from "../tools/tool.ts";
import type { Call, Connection } from "./call.ts";

export type Prepared = { plan: Plan; cleared: Cleared; connection: Connection };

/** Builds the plan from reads alone, and has the guard inspect all of it. */
export function prepare(call: Call, tool: WritingTool): Promise<Prepared> {
  return call.reading(async (connection) => {
    const plan = await tool.plan(call.args, { odoo: connection.odoo });
    return { plan, cleared: await connection.guard.clear(plan.calls), connection };
  });
}

/** Sends each call of a plan once, and records what became of it. `change` is the intent, already stored. */
export async function applyPlan(
  call: Call,
  tool: WritingTool,
  prepared: Prepared,
  change: Change,
): Promise<JsonObject> {
  const { plan, cleared, connection } = prepared;
  const { team, entry } = call;
  const raw: unknown[] = [];
  const touched = () => [
    ...new Set(cleared.calls.slice(0, raw.length).flatMap((step, index) => idsOf(step, raw[index]))),
  ];
  Object.assign(entry, { change_id: change.id, verdict: entry.verdict ?? "allow" });
  try {
    for (const step of cleared.calls) raw.push(await connection.guard.apply(step));
  } catch (error) {
    const failure = asFailure(error).toJSON();
    const isUnknown = failure.kind === "unknown_outcome" || failure.kind === "internal";
    const committed = raw.length > 0 ? { steps: raw.length, of: cleared.calls.length, ids: touched() } : undefined;
    if (committed)
      failure.fix = `The steps under "committed" are saved, and the rest is not. ${isUnknown ? failure.fix : "Do only the rest again."}`;
    const outcome = { error: { ...failure, committed }, change_id: isUnknown || committed ? change.id : undefined };
    entry.ids = [...new Set([...JSON.parse(change.ids), ...touched()])];
    team.changes.settle(change, isUnknown ? "unknown" : committed ? "partial" : "failed", outcome, entry.ids);
    return outcome;
  }

  const ids = touched();
  let report: JsonObject = {};
  try {
    const results: unknown[] = [];
    for (const [index, step] of cleared.calls.entries()) results.push(await connection.guard.redact(step, raw[index]));
    report = await tool.report(call.args, { plan, results }, { odoo: connection.odoo });
  } catch (error) {
    // The change is saved, and must never be reported as failed.
    connection.odoo.notes.add(`The change is saved, but it could not be read back: ${asFailure(error).message}`);
  }
  const outcome = call.annotate(connection, { ids, change_id: change.id, ...report });
  Object.assign(entry, { ids, count: ids.length });
  team.changes.settle(change, "done", outcome, ids);
  return outcome;
}

function idsOf({ method, ids = [] }: OdooCall, result: unknown): number[] {
  const created = [result].flat();
  return signatureOf(method)?.does === "create" && isIdList(created) ? created : ids;
}
