import { Failure } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import { APPROVAL_MS, type Change, type ChangeStatus } from "../store/changes.ts";
import type { History } from "../tools/tool.ts";
import { tenantUrls } from "../urls.ts";
import type { Call } from "./call.ts";

const STATUSES: Partial<Record<ChangeStatus, string>> = { pending: "pending_approval", unknown: "unknown_outcome" };

export function approvalUrl({ origin, team }: Pick<Call, "origin" | "team">, id: string): string {
  return tenantUrls(origin, team.settings.slug).approval(id);
}

export function heldResult(call: Call, change: Change): JsonObject {
  return {
    status: "pending_approval",
    approval_id: change.id,
    url: approvalUrl(call, change.id),
    summary: change.summary,
    expires: new Date(change.created_at + APPROVAL_MS).toISOString(),
    next: "Nothing has been changed yet. Give the user this link; odoo_changes tells you what they decided.",
  };
}

/** A user sees their own changes, whichever client made them, and nobody else's. */
export function historyOf(call: Call): History {
  const { team, grant } = call;
  const brief = (change: Change) => ({
    id: change.id,
    status: STATUSES[change.status] ?? change.status,
    tool: change.tool,
    summary: change.summary,
    time: new Date(change.updated_at).toISOString(),
    decided_by: change.decided_by ?? undefined,
    url: change.status === "pending" ? approvalUrl(call, change.id) : undefined,
  });
  return {
    recent: () => team.changes.recent(grant.uid).map(brief),
    async one(id) {
      const change = team.changes.get(id);
      if (change?.uid === grant.uid)
        return { ...brief(change), result: JSON.parse(change.outcome ?? "null") ?? undefined };
      throw new Failure(
        "invalid",
        "This user has no change or approval with that id.",
        "Call odoo_changes with no id for the recent ones.",
      );
    },
  };
}
