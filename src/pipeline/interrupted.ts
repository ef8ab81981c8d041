import { Failure } from "../failure.ts";
import type { Team } from "../tenant/team.ts";

/** A write whose intent is still open was cut off by a crash, and may or may not have reached Odoo. */
export function closeInterruptedWrites(team: Team): void {
  for (const change of team.changes.open("running")) {
    // A job knows how far it got, and either goes on or says so itself.
    if (team.jobs.running().some(({ id }) => id === change.id)) continue;
    const error = new Failure(
      "unknown_outcome",
      "The gateway restarted while this change was being sent, so it may or may not have been saved.",
      "Look for it with odoo_search_read; only if it is not there, repeat it with a new request_key.",
    );
    team.changes.settle(change, "unknown", { error, change_id: change.id });
    const { login: user, client, tool, id: change_id } = change;
    team.log({
      event: "call",
      status: "unknown_outcome",
      error: error.kind,
      user,
      client,
      tool,
      change_id,
      ids: JSON.parse(change.ids),
    });
    team.diagnostics.record({ event: "crash", cause: "restart_during_write", tool });
  }
}
