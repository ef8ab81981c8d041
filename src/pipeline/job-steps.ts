import { asFailure, type Failure } from "../failure.ts";
import type { PlannedCall } from "../guard/guard.ts";
import type { JsonObject } from "../json.ts";
import { decideBulk } from "../policy/decide.ts";
import { refusal, type Verdict } from "../policy/verdict.ts";
import type { Job } from "../store/jobs.ts";
import type { Going, JobContext, Sending, Surveyed } from "../tools/job.ts";
import type { JobTool } from "../tools/tool.ts";
import type { Call, Connection } from "./call.ts";
import { changedSinceAsked, describeChange, hold } from "./hold.ts";
import { contextOf, sendAsRead } from "./steps.ts";

const MAX_REMARKS = 20;

/** Takes one step, and moves `job.state` on. Gives the job's result when there is nothing left to do. */
export async function takeStep(call: Call, job: Job, once: JobContext["once"]): Promise<JsonObject | undefined> {
  const { state } = job;
  const { step, connection } = await call.reading(async (own) => {
    const scratch = <T>(planned: PlannedCall) => sendScratch<T>(call, own, planned);
    const { lasting } = call.team;
    const context = {
      ...contextOf(call, own, job.id),
      memo: state.memo,
      jobId: job.id,
      once,
      lasting,
      scratch,
    };
    return { step: await (call.tool as JobTool).step(call.args, context), connection: own };
  });
  let result: JsonObject | undefined;
  try {
    if ("result" in step) result = step.result;
    else if ("send" in step) await sendBatch(call, job, step, connection);
    else if ("whole" in step) result = await decideWhole(call, job, step, connection);
    else {
      if ("inspect" in step) addHolds(job, (await connection.guard.clear(step.inspect)).holds);
      moveOn(job, step);
    }
  } finally {
    state.remarks = merged(state.remarks, call.annotate(connection, {}));
  }
  return result && merged(result, state.remarks);
}

function moveOn({ state }: Job, { memo, progress, standing }: Going): void {
  Object.assign(state, { memo, progress, standing: state.standing && (standing ?? state.standing) });
}

function addHolds({ state }: Job, holds: Verdict[]): void {
  state.holds = [...new Map([...state.holds, ...holds].map((verdict) => [verdict.why, verdict])).values()];
}

async function decideWhole(call: Call, job: Job, step: Surveyed, connection: Connection) {
  const { whole: plan, count, essence, facts } = step;
  const { approval } = job.request;
  const bulk = decideBulk(connection.guard.policy, count);
  addHolds(job, bulk ? [bulk] : []);
  const { holds } = job.state;
  const reasons = holds.map(({ why }) => why);
  if (call.args.dry_run) return { dry_run: true, ...facts, needs_approval: holds.length > 0 ? reasons : undefined };
  call.recheck();
  if (approval) {
    if (approval.essence !== essence || !reasons.every((why) => approval.holds.includes(why)))
      throw changedSinceAsked();
  } else if (holds.length > 0) {
    return { ...(await hold(call, { plan, calls: [], holds, memo: essence, connection }, job.fingerprint)), ...facts };
  } else call.team.changes.add(job.id, describeChange(call, plan, "running", job.fingerprint));
  job.state.standing = {};
  moveOn(job, step);
  return undefined;
}

async function sendBatch(call: Call, job: Job, step: Sending, connection: Connection): Promise<void> {
  const { state, request } = job;
  const { standing } = state;
  if (!standing) throw new Error("A job may write only after its survey.");
  const { calls, holds } = await connection.guard.clear(step.send.map((item) => item.call));
  const unapproved = holds.find(({ why }) => !request.approval?.holds.includes(why));
  if (unapproved) throw refusal(unapproved, "B");
  call.recheck();

  const results: unknown[] = [];
  let failure: Failure | undefined;
  for (const [index, cleared] of calls.entries()) {
    // The object lets no request out until this is durable.
    Object.assign(state, { isSending: true, standing: step.send[index]?.standing });
    call.team.jobs.save(job);
    try {
      results.push(await connection.guard.apply(cleared));
      state.hasWritten = true;
    } catch (error) {
      failure = asFailure(error);
      break;
    }
  }
  const isUnknown = failure?.kind === "unknown_outcome" || failure?.kind === "internal";
  const next = await step.after(results, isUnknown ? undefined : failure);
  if (isUnknown) throw failure;
  state.isSending = false;
  moveOn(job, next);
  if (next.error) throw next.error;
}

async function sendScratch<T>(call: Call, connection: Connection, planned: PlannedCall): Promise<T> {
  if (!call.tool.plumbing?.(planned)) throw new Error("The tool did not declare this call.");
  return (await sendAsRead({ calls: (await connection.guard.clear([planned])).calls, connection }))[0] as T;
}

/** Lists are joined, and other values replaced. */
function merged(first: JsonObject, second: JsonObject): JsonObject {
  const joined = Object.entries(second).map(([key, value]) => {
    const earlier = first[key];
    const isList = Array.isArray(earlier) && Array.isArray(value);
    return [key, isList ? [...new Set([...earlier, ...value])].slice(0, MAX_REMARKS) : value];
  });
  return { ...first, ...Object.fromEntries(joined) };
}
