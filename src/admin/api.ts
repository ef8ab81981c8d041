import { type Context, Hono } from "hono";
import * as z from "zod";
import { verifyWhole } from "../audit/chain.ts";
import { auditQuery, searchAudit } from "../audit/search.ts";
import { prometheusMetrics } from "../audit/usage.ts";
import type { Env } from "../env.ts";
import { asFailure, Failure, unwrap } from "../failure.ts";
import { findTenant, stubOf, type TenantStub } from "../find-tenant.ts";
import { limitBody } from "../front-door.ts";
import { parseInput } from "../input.ts";
import { parseJson } from "../json.ts";
import { newClient } from "../oauth/clients.ts";
import { newToken } from "../oauth/connections.ts";
import { policyQuestion } from "../policy/check.ts";
import { listTenants } from "../store/registry.ts";
import { newTenant, settingsPatch } from "../tenant/settings.ts";
import { tenantUrls } from "../urls.ts";
import { createTenant } from "./create-tenant.ts";
import { deleteTenant } from "./delete-tenant.ts";
import { operatorOnly } from "./operator-token.ts";

const TENANTS_PER_PAGE = 100;

const doctorRequest = z.strictObject({ credential: newToken.pick({ login: true, secret: true }).optional() });

type Admin = Context<{ Bindings: Env }>;

const originOf = (c: Admin) => new URL(c.req.url).origin;
const tenantOf = (c: Admin) => findTenant(c.env, c.req.param("slug"));

function withUrl<T extends { slug: string }>(c: Admin, settings: T) {
  return {
    slug: settings.slug,
    connector_url: tenantUrls(originOf(c), settings.slug).connector,
    ...(settings as object),
  };
}

async function body<Schema extends z.ZodType>(c: Admin, schema: Schema): Promise<z.output<Schema>> {
  const json = parseJson(await c.req.text());
  if (json === undefined) throw new Failure("invalid", "The request body is not valid JSON.", "Send one JSON object.");
  return parseInput(schema, json);
}

/** One page of tenants, each visited. One that fails is reported, and does not hide the others. */
async function eachTenant(c: Admin, visit: (tenant: TenantStub) => ReturnType<TenantStub["settings" | "rotateKeys"]>) {
  const rows = await listTenants(c.env.DB, c.req.query("after") ?? "", TENANTS_PER_PAGE);
  const tenants = await Promise.all(
    rows.map(async ({ slug, object_id }) => {
      const settled = await visit(stubOf(c.env, object_id)).catch((error) => ({ error: asFailure(error).toJSON() }));
      return withUrl(c, { slug, ...("error" in settled ? settled : (settled.value ?? {})) });
    }),
  );
  return { tenants, next_after: rows.length === TENANTS_PER_PAGE ? rows.at(-1)?.slug : undefined };
}

export const adminApi = new Hono<{ Bindings: Env }>()
  .basePath("/admin/api")
  .use(operatorOnly, limitBody(256))

  .post("/tenants", async (c) => c.json(withUrl(c, await createTenant(c.env, await body(c, newTenant))), 201))
  .get("/tenants", async (c) => c.json(await eachTenant(c, (tenant) => tenant.settings())))
  .get("/tenants/:slug", async (c) => c.json(withUrl(c, unwrap(await (await tenantOf(c)).settings()))))
  .patch("/tenants/:slug", async (c) => {
    const tenant = await tenantOf(c);
    return c.json(withUrl(c, unwrap(await tenant.update(await body(c, settingsPatch)))));
  })
  .delete("/tenants/:slug", async (c) => {
    await deleteTenant(c.env, c.req.param("slug"));
    return c.body(null, 204);
  })

  .post("/tenants/:slug/tokens", async (c) => {
    const tenant = await tenantOf(c);
    const issued = await tenant.issueToken(await body(c, newToken));
    // A 401 here would say that the operator's own token is wrong.
    if ("error" in issued && issued.error.kind === "auth") issued.error.status = 422;
    return c.json(unwrap(issued), 201);
  })
  .get("/tenants/:slug/tokens", async (c) => c.json({ tokens: unwrap(await (await tenantOf(c)).listConnections()) }))
  .delete("/tenants/:slug/tokens/:id", async (c) => {
    unwrap(await (await tenantOf(c)).revokeConnection(c.req.param("id")));
    return c.body(null, 204);
  })

  .post("/tenants/:slug/clients", async (c) => {
    const tenant = await tenantOf(c);
    return c.json(unwrap(await tenant.registerClient(originOf(c), await body(c, newClient))), 201);
  })
  .get("/tenants/:slug/clients", async (c) =>
    c.json({ clients: unwrap(await (await tenantOf(c)).listClients(originOf(c))) }),
  )
  .delete("/tenants/:slug/clients/:id", async (c) => {
    unwrap(await (await tenantOf(c)).removeClient(originOf(c), c.req.param("id")));
    return c.body(null, 204);
  })

  .get("/tenants/:slug/audit", async (c) => {
    const query = parseInput(auditQuery, c.req.query());
    unwrap(await (await tenantOf(c)).copyAudit());
    return c.json(await searchAudit(c.env.DB, c.req.param("slug"), query));
  })
  .get("/tenants/:slug/audit/verify", async (c) => {
    const tenant = await tenantOf(c);
    return c.json(await verifyWhole(async (from) => unwrap(await tenant.verifyAudit(from))));
  })
  .get("/tenants/:slug/diagnose", async (c) => c.json(unwrap(await (await tenantOf(c)).diagnose())))
  .post("/tenants/:slug/doctor", async (c) => {
    const tenant = await tenantOf(c);
    const { credential } = await body(c, doctorRequest);
    return c.json({ checks: unwrap(await tenant.examine(credential)) });
  })
  .post("/tenants/:slug/policy/check", async (c) => {
    const tenant = await tenantOf(c);
    return c.json(unwrap(await tenant.checkPolicy(await body(c, policyQuestion))));
  })

  .post("/keys/rotate", async (c) => {
    const { tenants, next_after } = await eachTenant(c, (tenant) => tenant.rotateKeys());
    const failed = tenants.filter((tenant) => "error" in tenant);
    const done = failed.length === 0 && !next_after;
    return c.json({ done, rotated: tenants.length - failed.length, failed, next_after }, failed.length > 0 ? 500 : 200);
  })
  .get("/metrics", async (c) =>
    c.body(await prometheusMetrics(c.env.DB), 200, { "content-type": "text/plain; version=0.0.4; charset=utf-8" }),
  );
