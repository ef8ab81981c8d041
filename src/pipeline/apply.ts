import { asFailure } from "../failure.ts";
import { isIdList, type JsonObject } from "../json.ts";
import { signatureOf } from "../odoo/methods.ts";
import type { Change } from "../store/changes.ts";
import { Next, type WritingTool } from "../tools/tool.ts";
import type { Call } from "./call.ts";
import { hold } from "./hold.ts";
import { noteSpentButton } from "./repeated-buttons.ts";
import { asHarmless, type Prepared, prepare, report, send } from "./steps.ts";

/**
 * Applies a plan, and the plans that follow from it, and records what became of them. `change` is the intent,
 * already stored. `approved` are the reasons to hold that a person has seen and accepted.
 */
export async function carryOut(
  call: Call,
  tool: WritingTool,
  first: Prepared,
  change: Change,
  approved: string[] = [],
): Promise<JsonObject> {
  const { team, entry } = call;
  const { connection } = first;
  const ids = new Set<number>(JSON.parse(change.ids));
  const effect = tool.effect?.(call.args);
  const committed: string[] = [];
  const settle = (status: "done" | "partial" | "unknown" | "failed", outcome: JsonObject) => {
    Object.assign(entry, { ids: [...ids], count: status === "done" ? ids.size : undefined });
    if (status === "done" && effect?.kind === "delete") team.changes.stopRepeatingWithin(change.model, [...ids]);
    team.changes.settle(change, status, outcome, [...ids]);
    if (status === "done" && effect?.kind === "undo") team.changes.stopRepeating(effect.changeId);
    return outcome;
  };
  Object.assign(entry, { change_id: change.id, verdict: entry.verdict ?? "allow" });

  for (let prepared = first; ; ) {
    const { plan, calls } = prepared;
    const results: unknown[] = [];
    const matters = calls.some((step) => !step.scratch);
    let isSending = true;
    try {
      if (plan.wizardId) team.wizards.markAnswered(plan.wizardId, change.id);
      await send(prepared, results).finally(() => {
        call.logCalls(plan, calls.slice(0, results.length + 1));
        if (!plan.subject) for (const id of createdIds(prepared, results)) ids.add(id);
      });
      isSending = false;
      if (matters) committed.push(plan.summary);
      const outcome = await report(call, tool, prepared, results, change.id).catch((error: unknown) => {
        // The change is saved, and must never be reported as failed.
        connection.odoo.notes.add(`The change is saved, but it could not be read back: ${asFailure(error).message}`);
        return {};
      });
      if (!(outcome instanceof Next)) {
        if (effect?.kind === "press" && effect.button) await noteSpentButton(call, connection, change, effect.button);
        const head = "error" in outcome ? { error: outcome.error } : { ids: [...ids] };
        return settle("done", call.annotate(connection, { ...head, change_id: change.id, ...outcome }));
      }

      if (matters) committed.push(`${committed.pop()} (only as far as its wizard)`);
      const next = await prepare(call, tool, outcome.memo, connection);
      if ("answer" in next) return settle("done", { ...next.answer, change_id: change.id });
      call.recheck();
      if (next.holds.some(({ why }) => !approved.includes(why))) {
        const held = await hold(call, next, change.fingerprint);
        team.changes.stopRepeating(change.id);
        return settle("done", { ...held, done: committed });
      }
      prepared = next;
    } catch (error) {
      const wasScratch = isSending && calls[results.length]?.scratch;
      const failure = asFailure(wasScratch ? asHarmless(error) : error).toJSON();
      const saved = calls.slice(0, results.length).filter((step) => !step.scratch);
      if (isSending && saved.length > 0) {
        const sent = [...saved.flatMap((step) => step.ids ?? []), ...createdIds(prepared, results)];
        committed.push(
          `${plan.summary}: only ${results.length} of its ${calls.length} calls, on the ids ${[...new Set(sent)].join(", ")}`,
        );
      }
      const isUnknown = isSending && !wasScratch && (failure.kind === "unknown_outcome" || failure.kind === "internal");
      if (committed.length === 0 && !isUnknown) return settle("failed", { error: failure });
      if (committed.length > 0) failure.fix = `What "committed" lists is saved, and the rest is not. ${failure.fix}`;
      const outcome = {
        error: { ...failure, committed: committed.length > 0 ? committed : undefined },
        change_id: change.id,
      };
      return settle(isUnknown ? "unknown" : "partial", outcome);
    }
  }
}

function createdIds({ calls }: Prepared, results: unknown[]): number[] {
  return results.flatMap((result, index) => {
    const created = [result].flat();
    const step = calls[index];
    return step && !step.scratch && signatureOf(step.method)?.does === "create" && isIdList(created) ? created : [];
  });
}
