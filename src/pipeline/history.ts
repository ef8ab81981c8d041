import { today } from "../clock.ts";
import { Failure, type FailureBody } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import { decide } from "../policy/decide.ts";
import { isWithheld } from "../policy/withheld.ts";
import { APPROVAL_MS, type Change, type ChangeStatus } from "../store/changes.ts";
import type { Job } from "../store/jobs.ts";
import type { History } from "../tools/tool.ts";
import { tenantUrls } from "../urls.ts";
import type { Call } from "./call.ts";

const STATUSES: Partial<Record<ChangeStatus, string>> = { pending: "pending_approval", unknown: "unknown_outcome" };

const NOT_SHOWN = "The team's policy has changed since, so the details are not shown. Read the records instead.";

/** A summary holds the names of its records and no other value, so it is shown for as long as those may be read. */
function summaryOf({ team }: Call, { model, tool, summary }: Change): string {
  const policy = team.policyFor();
  const isClosed = decide(policy, { model, operation: "read" }, today()).verdict === "refuse";
  const isHidden = isClosed || ["name", "display_name"].some((field) => isWithheld(policy, model, field));
  return isHidden ? `(${tool}, on records that the policy now hides)` : summary;
}

export function outcomeOf(call: Call, change: Change): JsonObject | undefined {
  const madeAt = change.decided_by ? change.updated_at : change.created_at;
  return shownOutcome(call, JSON.parse(change.outcome ?? "null") ?? undefined, madeAt);
}

/** A result can hold fields of any related record, so it goes once the policy hides more of anything. */
function shownOutcome({ team }: Call, outcome: JsonObject | undefined, madeAt: number): JsonObject | undefined {
  if (!outcome || !team.policyChangedSince(madeAt)) return outcome;
  const { status, change_id, approval_id } = outcome;
  const error = outcome.error as FailureBody | undefined;
  if (!error) return { status: status ?? "done", change_id, approval_id, notes: [NOT_SHOWN] };
  const fix = "Look at the records before you ask again: some of it may have been saved.";
  return { error: { kind: error.kind, message: NOT_SHOWN, fix }, change_id };
}

export function approvalUrl({ origin, team }: Pick<Call, "origin" | "team">, id: string): string {
  return tenantUrls(origin, team.settings.slug).approval(id);
}

export function heldResult(call: Call, change: Change): JsonObject {
  return {
    status: "pending_approval",
    approval_id: change.id,
    url: approvalUrl(call, change.id),
    summary: summaryOf(call, change),
    expires: new Date(change.created_at + APPROVAL_MS).toISOString(),
    next: "Nothing has been changed yet. Give the user this link; odoo_changes tells you what they decided.",
  };
}

export function runningResult({ origin, team }: Pick<Call, "origin" | "team">, { id, state }: Job): JsonObject {
  return { status: "running", job_id: id, url: tenantUrls(origin, team.settings.slug).file(id), ...state.progress };
}

/** A user sees their own changes and jobs, whichever client made them, and nobody else's. */
export function historyOf(call: Call): History {
  const { team, grant } = call;
  const brief = (change: Change) => ({
    id: change.id,
    status: STATUSES[change.status] ?? change.status,
    tool: change.tool,
    summary: summaryOf(call, change),
    time: new Date(change.updated_at).toISOString(),
    decided_by: change.decided_by ?? undefined,
    url: change.status === "pending" ? approvalUrl(call, change.id) : undefined,
    ...(change.status === "running" && progressOf(team.jobs.get(change.id))),
  });
  const progressOf = (job: Job | undefined) => (job && !job.outcome ? runningResult(call, job) : {});
  const briefJob = (job: Job) => ({
    id: job.id,
    status: job.outcome?.error ? "failed" : (job.outcome?.status ?? "done"),
    tool: job.request.tool,
    time: new Date(job.created_at).toISOString(),
    ...progressOf(job),
  });
  return {
    recent() {
      const jobs = team.jobs.of(grant.uid).filter(({ id }) => !team.changes.get(id));
      const all = [...team.changes.recent(grant.uid).map(brief), ...jobs.map(briefJob)];
      return jobs.length > 0 ? all.sort((a, b) => b.time.localeCompare(a.time)) : all;
    },
    async one(id) {
      const change = team.changes.get(id);
      if (change?.uid === grant.uid) return { ...brief(change), result: outcomeOf(call, change) };
      const job = team.jobs.get(id);
      if (job?.uid === grant.uid) return { ...briefJob(job), result: shownOutcome(call, job.outcome, job.created_at) };
      throw new Failure(
        "invalid",
        "This user has no change, approval or job with that id.",
        "Call odoo_changes with no id for the recent ones.",
      );
    },
  };
}
