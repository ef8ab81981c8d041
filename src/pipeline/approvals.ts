import type { AuditEvent } from "../audit/entry.ts";
import { asFailure, Failure, type FailureBody, failedWith } from "../failure.ts";
import { canonicalJson } from "../json.ts";
import type { Verdict } from "../policy/verdict.ts";
import { unreached } from "../records/delivery.ts";
import type { Term } from "../records/legend.ts";
import type { Plan } from "../records/plan.ts";
import { APPROVAL_MS, type Change, type ChangeStatus } from "../store/changes.ts";
import { endedConnection, type Grant } from "../store/grants.ts";
import { inWords, modelLabels } from "../tenant/model-labels.ts";
import type { HeldRequest, Team } from "../tenant/team.ts";
import type { JobTool, WritingTool } from "../tools/tool.ts";
import { carryOut } from "./apply.ts";
import { Call } from "./call.ts";
import { changedSinceAsked } from "./hold.ts";
import { startJob } from "./jobs.ts";
import { describeOutcome } from "./outcome.ts";
import { prepare } from "./steps.ts";
import { releaseAdmins } from "./tell-admins.ts";

export type ApprovalView = {
  status: ChangeStatus;
  title: string;
  summary: string;
  requester: string;
  client: string;
  odooHost: string;
  expiresAt: number;
  viewer: string;
  /** The requester may withdraw a request that needs a second person. */
  mayApprove: boolean;
  decidedBy: string | null;
  error?: FailureBody;
  unreached: string[];
  reason?: string;
  holds: Verdict[];
  legend: Term[];
  records: Plan["records"];
};

/** `viewer` is the grant behind a browser session. No MCP token ever reaches these functions. */
export async function viewApproval(team: Team, viewer: Grant, id: string): Promise<ApprovalView> {
  const { change, mayApprove } = await authorize(team, viewer, id);
  const held = await team.held.get(id);
  const outcome = JSON.parse(change.outcome ?? "{}");
  return {
    status: change.status,
    title: inWords(change.summary, await modelLabels(team, viewer), held?.kind),
    summary: change.summary,
    requester: change.login,
    client: change.client,
    odooHost: new URL(team.settings.url).host,
    expiresAt: change.created_at + APPROVAL_MS,
    viewer: viewer.login,
    mayApprove,
    decidedBy: change.decided_by,
    error: outcome.error,
    unreached: unreached(outcome.delivery),
    reason: held?.plan.reason,
    holds: held?.holds ?? [],
    legend: held?.legend ?? [],
    records: held?.plan.records ?? [],
  };
}

/** Deciding twice, or too late, does nothing. A failure that is thrown leaves the approval waiting. */
export async function decideApproval(
  team: Team,
  viewer: Grant,
  id: string,
  approve: boolean,
  origin: string,
): Promise<void> {
  const { change, mayApprove } = await authorize(team, viewer, id);
  const held = await team.held.get(id);
  if (change.status !== "pending" || !held) return;
  const { tool, client, login: requester } = change;
  const entry: AuditEvent = {
    event: "approval",
    status: "ok",
    verdict: "approve",
    user: viewer.login,
    requester,
    client,
    tool,
    change_id: id,
  };
  if (!approve) {
    if (!team.changes.decide(id, "rejected", viewer.login)) return;
    team.changes.settle(change, "rejected", {});
    team.log({ ...entry, status: "rejected" });
    return releaseAdmins(team, id, held, viewer);
  }
  if (!mayApprove)
    throw new Failure(
      "policy",
      "This team's policy needs a second person to approve.",
      "Send the link to a team admin.",
    );
  team.requireEnabled();
  try {
    await runApproved(team, change, held, entry, origin);
  } catch (error) {
    const failure = asFailure(error);
    if (["unavailable", "rate_limited", "internal"].includes(failure.kind)) throw failure;
    if (!team.changes.decide(id, "stopped", viewer.login)) return;
    const outcome = { error: failure.toJSON() };
    team.changes.settle(change, "stopped", outcome);
    describeOutcome(entry, outcome);
    team.log(entry);
  }
  await releaseAdmins(team, id, held, viewer);
}

/** Plans the request again as the requester, under today's policy, and runs it only if nothing differs. */
async function runApproved(
  team: Team,
  change: Change,
  held: HeldRequest,
  entry: AuditEvent,
  origin: string,
): Promise<void> {
  const grant = team.grants.get(change.grant_id);
  if (!grant) throw endedConnection("Ask again.");
  const tool = team.findTool(change.tool) as WritingTool | JobTool | undefined;
  if (!tool) throw new Failure("invalid", "The tool that asked for this has been removed.", "Ask again.");
  const call = new Call({ team, grant, tool, given: held.args, origin, entry });
  const approved = held.holds.map(({ why }) => why);
  if ("step" in tool) {
    if (!team.changes.decide(change.id, "running", entry.user ?? "")) return;
    const approval = { id: change.id, holds: approved, essence: String(held.memo) };
    describeOutcome(entry, await startJob(call, { fingerprint: change.fingerprint, approval }));
    return team.log({ ...entry, rule: held.holds[0]?.rule });
  }
  await call.inTurn(async () => {
    if (team.changes.get(change.id)?.status !== "pending") return;
    const prepared = await prepare(call, tool, held.memo).catch((error) => {
      throw failedWith(error, "invalid") ? noLongerPossible(error) : error;
    });
    if (
      "answer" in prepared ||
      essenceOf(prepared.plan) !== essenceOf(held.plan) ||
      !prepared.holds.every(({ why }) => approved.includes(why))
    ) {
      throw changedSinceAsked();
    }
    call.recheck();
    if (!team.changes.decide(change.id, "running", entry.user ?? "")) return;
    describeOutcome(entry, await carryOut(call, tool, prepared, change, approved));
    team.log({ ...entry, rule: held.holds[0]?.rule });
  });
}

/** A tool's own fix is written for the assistant, which finds it under `cause`. The page is read by a person. */
function noLongerPossible(cause: Failure): Failure {
  const message = `This can no longer be done as it was asked for. ${cause.message}`;
  const fix = "A record may have been deleted or changed since. Look in Odoo, and ask again if it is still needed.";
  return new Failure("invalid", message, fix, { cause: cause.toJSON() });
}

/** What the page showed, and what runs on which records. What Odoo's form fills in, such as the time, may differ. */
function essenceOf({ summary, records, calls }: Plan): string {
  return canonicalJson([summary, records, calls.map(({ model, method, ids }) => [model, method, ids])]);
}

async function authorize(team: Team, viewer: Grant, id: string): Promise<{ change: Change; mayApprove: boolean }> {
  team.requireUnsuspended();
  const isRequester = team.changes.get(id)?.uid === viewer.uid;
  const change = isRequester || (await team.isAdmin(viewer)) ? team.changes.get(id) : undefined;
  // A change that was never held has no page.
  if (!change || (!change.decided_by && !["pending", "expired"].includes(change.status))) {
    const message = `There is no approval at this address that ${viewer.login} may see.`;
    throw new Failure("access", message, "Sign in as the person who asked for it, or as a team admin.");
  }
  return { change, mayApprove: !(isRequester && team.policyFor().approval.second_person) };
}
