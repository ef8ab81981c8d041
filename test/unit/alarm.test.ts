import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { unwrap } from "../../src/failure.ts";
import { tenantPrefix } from "../../src/store/bucket.ts";
import { newTenant, ORIGIN, useWorker } from "./support/worker.ts";

useWorker();

test.for([
  ["just before", ["alarm", "erase"]],
  ["during", ["erase", "alarm"]],
])("an alarm that rings %s an erasure leaves nothing of the tenant", async ([, order]) => {
  const { slug, token } = await newTenant();
  const id = await env.DB.prepare("SELECT object_id FROM tenants WHERE slug = ?").bind(slug).first("object_id");
  await runInDurableObject(env.TENANTS.get(env.TENANTS.idFromString(id)), async (tenant, { storage }) => {
    // This leaves the alarm an audit entry to copy and diagnostics to store.
    unwrap(await tenant.callTool(token, { name: "odoo_changes", args: {}, origin: ORIGIN }));
    expect(storage.sql.exec("SELECT * FROM audit_outbox").toArray()).not.toEqual([]);

    await Promise.all(order.map((step) => tenant[step]()));

    expect([...storage.kv.list()]).toEqual([]);
    expect(await storage.getAlarm()).toBeNull();
  });
  for (const table of ["audit", "usage"]) {
    expect((await env.DB.prepare(`SELECT * FROM ${table} WHERE tenant = ?`).bind(slug).all()).results).toEqual([]);
  }
  expect((await env.FILES.list({ prefix: tenantPrefix(slug) })).objects).toEqual([]);
});
