import type { Tenant } from "../durable-objects/tenant.ts";
import type { Env } from "./env.ts";
import { findObjectId } from "./store/registry.ts";
import { unknownTenant } from "./tenant/unknown.ts";

/** Cloudflare's own stub type gives up on results that hold `unknown`. */
export type TenantStub = Omit<Tenant, "alarm">;

export function stubOf(env: Env, objectId: string): TenantStub {
  return env.TENANTS.get(env.TENANTS.idFromString(objectId)) as unknown as TenantStub;
}

export async function findTenant(env: Env, slug: string | undefined): Promise<TenantStub> {
  const objectId = await findObjectId(env.DB, slug ?? "");
  if (!objectId) throw unknownTenant();
  return stubOf(env, objectId);
}
