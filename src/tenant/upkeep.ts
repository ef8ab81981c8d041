import { DAY_MS } from "../clock.ts";
import { sweepFailures } from "./sign-in-throttle.ts";
import type { Team } from "./team.ts";

/** Deletes whatever has outlived its time. */
export async function purge(team: Team): Promise<void> {
  team.memory.sweep();
  team.lasting.sweep();
  sweepFailures(team);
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
