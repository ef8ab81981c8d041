import type { Context } from "hono";
import type { Env } from "../env.ts";
import { findTenant } from "../find-tenant.ts";

/** Has the tenant's object answer the request. */
export async function forwardToTenant(c: Context<{ Bindings: Env }>): Promise<Response> {
  const tenant = await findTenant(c.env, c.req.param("slug"));
  // The object may answer without reading the body, which would leave a forwarded stream dangling.
  const body = c.req.method === "POST" ? await c.req.arrayBuffer() : undefined;
  return tenant.fetch(new Request(c.req.raw, { body, redirect: "manual" }));
}
