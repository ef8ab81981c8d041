import { asFailure, type Settled } from "../failure.ts";
import type { TenantStub } from "../find-tenant.ts";
import { Badge, count, counted } from "../pages/parts.tsx";
import type { TenantHealth } from "../tenant/health.ts";

/** A tenant whose object fails must not hide the others, nor the button that deletes it. */
export function healthOf(tenant: TenantStub): Promise<Settled<TenantHealth>> {
  return tenant.health().catch((error) => ({ error: asFailure(error).toJSON() }));
}

export function HealthBadge({ health }: { health: Settled<TenantHealth> }) {
  if ("error" in health) return <Badge tone="bad">Does not open</Badge>;
  const { settings, odoo, isLocked, refusedKeys } = health.value;
  if (settings.suspended) return <Badge>Suspended</Badge>;
  if (!settings.enabled) return <Badge>Switched off</Badge>;
  if (isLocked) return <Badge tone="bad">Policy does not load</Badge>;
  if (odoo.problem) return <Badge tone="bad">Odoo does not answer</Badge>;
  if (refusedKeys > 0) return <Badge tone="waiting">{counted(refusedKeys, "refused key")}</Badge>;
  return <Badge tone="good">Healthy</Badge>;
}

export function Use({ health: { members, calls, failedCalls } }: { health: TenantHealth }) {
  return (
    <>
      {counted(members, "member")}, {counted(calls, "call")}{" "}
      {failedCalls > 0 && <small>({count(failedCalls)} failed or refused)</small>}
    </>
  );
}
