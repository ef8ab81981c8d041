import type { Context } from "hono";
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

/** Has the tenant's object answer the request. */
export async function forwardToTenant(c: Context<{ Bindings: Env }>): Promise<Response> {
  const tenant = await findTenant(c.env, c.req.param("slug"));
  // The object may answer without reading the body, which would leave a forwarded stream dangling.
  const body = c.req.method === "POST" ? await c.req.arrayBuffer() : undefined;
  return tenant.fetch(new Request(c.req.raw, { body, redirect: "manual" }));
}
