import { Hono } from "hono";
import { cors } from "hono/cors";
import type { Env } from "../env.ts";
import { findTenant, forwardToTenant } from "../find-tenant.ts";
import { limitBody } from "../front-door.ts";
import { tenantUrls } from "../urls.ts";

export const oauthRoutes = new Hono<{ Bindings: Env }>()
  // RFC 9728. It asks for no scope, because the person chooses on the consent page.
  .on(["GET", "OPTIONS"], "/.well-known/oauth-protected-resource/t/:slug/mcp", cors(), async (c) => {
    const slug = c.req.param("slug");
    await findTenant(c.env, slug);
    const { issuer, connector } = tenantUrls(new URL(c.req.url).origin, slug);
    return c.json({
      resource: connector,
      authorization_servers: [issuer],
      bearer_methods_supported: ["header"],
      resource_name: `Odoo (${slug})`,
    });
  })
  // The rest is answered inside the tenant's object, where redeeming a code is atomic.
  .on(
    ["GET", "POST", "OPTIONS"],
    [
      "/.well-known/oauth-authorization-server/t/:slug",
      "/t/:slug/authorize",
      "/t/:slug/oauth/:endpoint{token|register}",
    ],
    limitBody(32),
    forwardToTenant,
  );
