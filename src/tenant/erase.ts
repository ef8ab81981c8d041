import { deleteUnder, tenantPrefix } from "../store/bucket.ts";
import type { Team } from "./team.ts";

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
