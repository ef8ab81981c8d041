import type { AuditEvent } from "../audit/entry.ts";
import { isLocal } from "../env.ts";
import { Failure, fromBody } from "../failure.ts";
import { forgetDatabase } from "./erase.ts";
import { applyPatch } from "./provision.ts";
import { showSettings } from "./report.ts";
import type { SettingsPatch } from "./settings.ts";
import type { Team } from "./team.ts";

/** Who made a change, as the audit names them. */
export type Actor = Pick<AuditEvent, "user" | "client">;

export const OPERATOR: Actor = { user: "operator" };

/** Every other setting is the operator's. */
const TEAM_SETTINGS: string[] = [
  "enabled",
  "readonly",
  "profile",
  "policy",
  "admins",
  "allow_passwords",
  "clients",
  "dcr",
  "custom_tools",
] satisfies (keyof SettingsPatch)[];

/**
 * Must run in turn with the tenant's other edits, as it may wait for Odoo between reading and saving. `mustAnswer`
 * refuses an address at which Odoo or its database is not found.
 */
export async function updateSettings(team: Team, patch: SettingsPatch, by: Actor, { mustAnswer = false } = {}) {
  const options = { keyring: team.keyring, allowLoopback: isLocal(team.env) };
  const { settings, probe } = await applyPatch(team.settings, patch, options);
  if (mustAnswer && probe?.problem) throw fromBody(probe.problem);
  if (settings.url === team.settings.url && settings.db === team.settings.db) team.save(settings);
  else {
    // Calls that are under way finish against the old database first.
    await team.queue.alone(async () => {
      const erased = forgetDatabase(team);
      team.save(settings);
      await erased;
    });
  }
  team.log({ event: "settings", status: "ok", ...by, changed: Object.keys(patch) });
  return { ...showSettings(team), odoo: probe };
}

/** Refuses what only the operator may do. A team may keep the `full` profile that it already has. */
export function requireTeamSettings(patch: SettingsPatch, currentProfile?: string): void {
  const other = Object.keys(patch).find((name) => !TEAM_SETTINGS.includes(name));
  if (other) throw new Failure("access", `Only the operator can set ${other}.`, "Ask the gateway's operator.");
  if (patch.profile === "full" && currentProfile !== "full") {
    const message = "Only the operator can grant the full profile.";
    throw new Failure("access", message, "Choose another, or ask the gateway's operator.", { place: "profile" });
  }
}
