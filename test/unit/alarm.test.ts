import { evictDurableObject, runDurableObjectAlarm, runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, test, vi } from "vitest";
import { AuditChain } from "../../src/audit/chain.ts";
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

async function newObject() {
  const { slug } = await newTenant();
  const id = await env.DB.prepare("SELECT object_id FROM tenants WHERE slug = ?").bind(slug).first("object_id");
  return env.TENANTS.get(env.TENANTS.idFromString(id));
}

test("a team is switched off while its upkeep waits for D1", async ({ onTestFinished }) => {
  await runInDurableObject(await newObject(), async (tenant) => {
    const [started, answered] = [Promise.withResolvers(), Promise.withResolvers()];
    const copy = vi.spyOn(AuditChain.prototype, "copy").mockImplementationOnce(() => {
      started.resolve();
      return answered.promise;
    });
    onTestFinished(() => copy.mockRestore());
    const upkeep = tenant.alarm();
    await started.promise;
    expect(unwrap(await tenant.update({ enabled: false })).enabled).toBe(false);
    answered.resolve();
    await upkeep;
  });
});

test("the alarm of a tenant that does not open is set again", async () => {
  const stub = await newObject();
  await runInDurableObject(stub, (_, { storage }) => storage.kv.put("format", 1000));
  await evictDurableObject(stub);
  await runDurableObjectAlarm(stub);
  expect(await runInDurableObject(stub, (_, { storage }) => storage.getAlarm())).toBeGreaterThan(Date.now());
});
