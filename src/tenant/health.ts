import { countCalls } from "../audit/usage.ts";
import { asFailure } from "../failure.ts";
import type { Probe } from "./provision.ts";
import { showSettings } from "./report.ts";
import type { Team } from "./team.ts";

const PROBE_MS = 3000;

export type TenantHealth = Awaited<ReturnType<typeof tenantHealth>>;

/** How a tenant is doing, for the operator. It asks Odoo for its version, which needs nobody's key. */
export async function tenantHealth(team: Team) {
  const odoo = await team.site.detect(Date.now() + PROBE_MS).then(
    (version): Probe => ({ version }),
    (error): Probe => ({ version: team.site.knownVersion, problem: asFailure(error).toJSON() }),
  );
  await team.audit.copy();
  const usage = await countCalls(team.env.DB, team.settings.slug);
  const sum = (rows: typeof usage) => rows.reduce((total, { calls }) => total + calls, 0);
  const grants = team.grants.list();
  return {
    settings: showSettings(team),
    odoo,
    isLocked: team.isLocked,
    members: new Set(grants.map(({ uid }) => uid)).size,
    refusedKeys: grants.filter(({ sealed_secret }) => !sealed_secret).length,
    calls: sum(usage),
    failedCalls: sum(usage.filter(({ outcome }) => !["ok", "held", "replayed"].includes(outcome))),
  };
}
