import { DAY_MS } from "../clock.ts";
import { Failure } from "../failure.ts";
import { deleteUnder, tenantPrefix } from "../store/bucket.ts";
import type { Team } from "./team.ts";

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

/** Deletes whatever has outlived its time. */
export async function purge(team: Team): Promise<void> {
  team.memory.sweep();
  team.lasting.sweep();
  team.grants.sweep();
  team.wizards.sweep();
  team.changes.sweep();
  await team.audit.purge(new Date(Date.now() - team.settings.audit_retention_days * DAY_MS));
  await team.diagnostics.sweep();
}

/** Seals every stored secret again under the current key. */
export function reseal(team: Team): void {
  const { slug, sealed_headers, sealed_audit_key } = team.settings;
  team.storage.transactionSync(() => {
    team.grants.reseal();
    team.save({
      ...team.settings,
      sealed_headers: sealed_headers && team.keyring.reseal(sealed_headers, `${slug}/headers`),
      sealed_audit_key: team.keyring.reseal(sealed_audit_key, `${slug}/audit`),
    });
  });
}

/**
 * Keys, tokens, plans and files made for one database mean nothing, or something else, in another. Only the audit and
 * the registered clients stay. The tables are empty when this returns, and the bucket when its promise resolves.
 */
export function forgetDatabase(team: Team): Promise<void> {
  const { sql } = team.storage;
  const tables = sql.exec<{ name: string }>(
    `SELECT name FROM sqlite_master
     WHERE type = 'table' AND name NOT GLOB '_*' AND name NOT GLOB 'sqlite_*' AND name NOT IN ('audit_outbox', 'oauth')`,
  );
  for (const { name } of tables.toArray()) sql.exec(`DELETE FROM ${name}`);
  sql.exec("DELETE FROM oauth WHERE key NOT GLOB 'client:*'");
  team.memory.forget("");
  return deleteUnder(team.env.FILES, tenantPrefix(team.settings.slug));
}

export async function eraseOutside(team: Team): Promise<void> {
  await deleteUnder(team.env.FILES, tenantPrefix(team.settings.slug));
  // Last, as the calls that are refused meanwhile still add to it.
  await team.audit.erase();
}
