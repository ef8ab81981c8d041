import { Failure, failedWith } from "../failure.ts";
import { Shelf } from "../files/shelf.ts";
import type { PlannedCall } from "../guard/guard.ts";
import type { JsonObject } from "../json.ts";
import { refusal, type Verdict } from "../policy/verdict.ts";
import { SERVER_ACTION } from "../records/actions/behind.ts";
import type { Plan } from "../records/plan.ts";
import { Next, type PlanContext, type WritingTool } from "../tools/tool.ts";
import { tenantUrls } from "../urls.ts";
import type { Call, Connection } from "./call.ts";

/** A plan that the guard has inspected: `calls` as they may be sent, and the reasons to ask a person first. */
export type Prepared = { plan: Plan; calls: PlannedCall[]; holds: Verdict[]; memo?: unknown; connection: Connection };

/** Builds a plan from reads alone, and has the guard inspect all of it. A later step stays on its `connection`. */
export function prepare(
  call: Call,
  tool: WritingTool,
  memo?: unknown,
  connection?: Connection,
): Promise<Prepared | { answer: JsonObject }> {
  const build = async (own: Connection) => {
    const plan = await tool.plan(call.args, { ...contextOf(call, own), memo });
    if ("answer" in plan) return { answer: call.annotate(own, plan.answer) };
    const { calls, holds } = await own.guard.clear(plan.calls).catch((error: unknown) => {
      if (failedWith(error, "policy")) call.logCalls(plan, plan.calls);
      throw error;
    });
    const declared = tool.judgedAsDeclared
      ? call.access.map((access) => own.guard.verdictOn({ ...access, isButton: true }))
      : [];
    return {
      plan,
      calls,
      holds: [...holds, ...declared.filter(({ verdict }) => verdict === "approve")],
      memo,
      connection: own,
    };
  };
  return connection ? build(connection) : call.reading(build);
}

type Sendable = Pick<Prepared, "calls" | "connection"> & { plan?: Plan };

/** Sends each call once. `results` grows as they succeed, so that after a failure it shows how far they got. */
export async function send({ calls, connection, plan }: Sendable, results: unknown[]): Promise<void> {
  for (const { onCreated, scratch: _, ...step } of calls) {
    const ids = onCreated ? ([results.at(-1)].flat() as number[]) : step.ids;
    const running = plan?.serverAction && { model: SERVER_ACTION, method: "run", ids: [plan.serverAction] };
    results.push(await connection.guard.apply({ ...step, ids, ...running }));
  }
}

/** For calls that change nothing that matters, so that a lost answer is no unknown outcome. */
export async function sendAsRead(sendable: Sendable): Promise<unknown[]> {
  const results: unknown[] = [];
  await send(sendable, results).catch((error: unknown) => {
    throw asHarmless(error);
  });
  return results;
}

export function asHarmless(error: unknown): unknown {
  const isLost = error instanceof Failure && error.kind === "unknown_outcome";
  return isLost ? new Failure("unavailable", "Odoo's answer was lost.", "Try again.") : error;
}

export async function report(call: Call, tool: WritingTool, prepared: Prepared, raw: unknown[], changeId?: string) {
  const { plan, calls, connection } = prepared;
  const results = [...raw];
  for (const [index, step] of tool.rawResults ? [] : calls.entries()) {
    const model = tool.judgedAsDeclared ? (plan.subject?.model ?? step.model) : step.model;
    results[index] = await connection.guard.redact({ ...step, model }, raw[index]);
  }
  return tool.report(call.args, { plan, results }, contextOf(call, connection, changeId));
}

/** For a tool that reads by way of calls that are no read methods. It leaves no change, and cannot wait for a person. */
export async function readThroughPlans(call: Call, tool: WritingTool): Promise<JsonObject> {
  for (let prepared = await prepare(call, tool); ; ) {
    if ("answer" in prepared) return prepared.answer;
    const [held] = prepared.holds;
    if (held) throw refusal(held, "B");
    const outcome = await report(call, tool, prepared, await sendAsRead(prepared));
    if (!(outcome instanceof Next)) return call.annotate(prepared.connection, outcome);
    prepared = await prepare(call, tool, outcome.memo, prepared.connection);
  }
}

export function contextOf(
  { team, origin, grant: { uid } }: Call,
  { odoo }: Connection,
  changeId?: string,
): PlanContext {
  return {
    odoo,
    files: new Shelf(team.files, uid, tenantUrls(origin, team.settings.slug).file),
    wizards: { find: (id) => team.wizards.find(uid, id), keep: (wizard) => team.wizards.keep(uid, wizard) },
    journal: {
      find(id) {
        const change = team.changes.get(id);
        if (change?.uid !== uid) return undefined;
        const { status, tool, model, summary } = change;
        return { status, tool, model, summary, ids: JSON.parse(change.ids), reversals: team.journal.of(id) };
      },
      keep(reversals) {
        if (changeId && !team.journal.keep(changeId, reversals))
          odoo.notes.add("This change is too large to be undone.");
      },
    },
  };
}
