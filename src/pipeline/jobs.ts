import type { AuditEvent } from "../audit/entry.ts";
import { asFailure, Failure, failedWith } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import { Changes } from "../store/changes.ts";
import { endedConnection } from "../store/grants.ts";
import type { Job, JobRequest } from "../store/jobs.ts";
import type { Team } from "../tenant/team.ts";
import { Call } from "./call.ts";
import { runningResult } from "./history.ts";
import { takeStep } from "./job-steps.ts";
import { describeOutcome } from "./outcome.ts";

/** Some clients give up on a call after a minute. */
const MAX_WAIT_MS = 20_000;
/** Between the tries of a step that found Odoo, R2 or the queue too busy. */
const PAUSES_MS = [1000, 4000, 15_000];

type Start = { fingerprint?: string | null; approval?: JobRequest["approval"] };

/** Gives the job's result if it ends in time, and otherwise where to follow it. */
export async function startJob(call: Call, { fingerprint = null, approval }: Start = {}): Promise<JsonObject> {
  const { team, grant, tool, given: args, origin } = call;
  const job: Job = {
    id: approval?.id ?? Changes.newId(),
    uid: grant.uid,
    fingerprint,
    created_at: Date.now(),
    request: {
      tool: tool.name,
      args,
      origin,
      grant: { id: grant.id, login: grant.login, client: grant.client },
      approval,
    },
    state: { remarks: {}, holds: [] },
  };
  try {
    team.jobs.add(job);
  } catch (error) {
    return conclude(team, job, call.entry, stopped(job, asFailure(error)));
  }
  const entry = { ...call.entry };
  const work = run(team, job, entry);
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => late.resolve(undefined), Math.min(MAX_WAIT_MS, team.timeoutMs / 2));
  const outcome = await Promise.race([work, late.promise]).finally(() => clearTimeout(timer));
  if (outcome) {
    team.jobs.remove(job.id);
    Object.assign(call.entry, entry);
    return outcome;
  }
  logWhenEnded(team, job, entry, work);
  call.entry.change_id = job.id;
  return runningResult(call, job);
}

/** For when the object starts: the jobs that a restart cut off go on, unless a write of theirs was on its way. */
export function resumeJobs(team: Team): void {
  for (const job of team.jobs.running()) {
    const { grant, tool } = job.request;
    const entry: AuditEvent = { event: "call", status: "ok", user: grant.login, client: grant.client, tool };
    if (job.state.isSending) team.diagnostics.record({ event: "crash", cause: "restart_during_write", tool });
    logWhenEnded(team, job, entry, run(team, job, entry));
  }
}

function logWhenEnded(team: Team, job: Job, entry: AuditEvent, work: Promise<JsonObject>): void {
  work
    .then((outcome) => {
      describeOutcome(entry, outcome);
      team.log({ change_id: job.id, ...entry, ms: Date.now() - job.created_at });
    })
    // The tenant has been erased, and there is nowhere left to say anything.
    .catch(() => {});
}

async function run(team: Team, job: Job, entry: AuditEvent): Promise<JsonObject> {
  let outcome: JsonObject;
  try {
    outcome = await takeSteps(team, job, entry);
  } catch (error) {
    outcome = stopped(job, asFailure(error));
  }
  return conclude(team, job, entry, outcome);
}

async function takeSteps(team: Team, job: Job, entry: AuditEvent): Promise<JsonObject> {
  const { request, state } = job;
  if (state.isSending) throw new Failure("unknown_outcome", "The gateway restarted while a batch was being sent.", "");
  let loaded: unknown;
  const once = async <T>(load: () => Promise<T>) => {
    loaded ??= await load();
    return loaded as T;
  };
  for (let tries = 0; team.jobs.save(job); ) {
    const [grant, tool] = [team.grants.get(request.grant.id), team.findTool(request.tool)];
    if (!grant || !tool) break;
    // Each step is checked like a call of its own, under the settings of that moment.
    const call = new Call({ team, grant, tool, given: request.args, origin: request.origin, entry });
    try {
      const result = await call.inTurn(() => takeStep(call, job, once), Boolean(state.standing));
      if (result) return result;
      tries = 0;
    } catch (error) {
      const [pause, failure] = [PAUSES_MS[tries++], asFailure(error)];
      if (!pause || !state.progress || state.isSending || !failedWith(failure, "unavailable", "rate_limited"))
        throw failure;
      team.jobs.save(job);
      await scheduler.wait(pause);
    }
  }
  throw endedConnection();
}

function stopped({ state }: Job, failure: Failure): JsonObject {
  const error = failure.toJSON();
  if (state.isSending) return { error: { ...error, kind: "unknown_outcome", ...state.standing }, ...state.remarks };
  if (!state.hasWritten) return { error, ...state.remarks };
  return { error: { ...error, ...state.standing, fix: `${error.fix} ${state.standing?.fix}` }, ...state.remarks };
}

/** Records the outcome, and with it that of the job's change if it has one. */
function conclude(team: Team, job: Job, entry: AuditEvent, result: JsonObject): JsonObject {
  const { isSending, hasWritten, standing, progress } = job.state;
  const change = team.changes.get(job.id);
  const untouched = standing ? "failed" : "stopped";
  const status = !result.error ? "done" : isSending ? "unknown" : hasWritten ? "partial" : untouched;
  const outcome = change && status !== untouched ? { ...result, change_id: job.id } : result;
  if (change) {
    const ids = team.jobs.changedIds(job.id);
    team.changes.settle(change, status, outcome, ids);
    Object.assign(entry, { change_id: job.id, ids, count: ids.length });
  } else if (!result.error) entry.count = typeof result.total === "number" ? result.total : progress?.total;
  team.jobs.end(job.id, outcome);
  return outcome;
}
