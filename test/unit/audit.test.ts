import { applyD1Migrations, evictDurableObject, runDurableObjectAlarm, runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { createHmac } from "node:crypto";
import { afterEach, expect, test, vi } from "vitest";
import { AuditChain, verifyWhole } from "../../src/audit/chain.ts";
import { auditQuery, searchAudit } from "../../src/audit/search.ts";
import { allowed, Diagnostics } from "../../src/diagnostics/events.ts";
import { unwrap } from "../../src/failure.ts";
import { Pipeline } from "../../src/pipeline/pipeline.ts";
import { Keyring } from "../../src/secrets.ts";
import { DEFAULTS } from "../../src/tenant/settings.ts";
import { Team } from "../../src/tenant/team.ts";

await applyD1Migrations(env.DB, env.MIGRATIONS);
afterEach(() => vi.useRealTimers());

/** A tenant whose audit has `entries` entries, all in D1. */
async function tenantWith(entries) {
  const slug = crypto.randomUUID();
  const stub = env.TENANTS.get(env.TENANTS.newUniqueId());
  const sealed_audit_key = new Keyring(env.ENCRYPTION_KEYS).seal("key", `${slug}/audit`);
  unwrap(await stub.provision({ ...DEFAULTS, slug, url: "https://odoo.example", db: "odoo", sealed_audit_key }));
  const log = async (count) => {
    for (let index = 0; index < count; index += 1) unwrap(await stub.rotateKeys());
    unwrap(await stub.copyAudit());
  };
  await log(entries - 1);
  const sql = (query) => env.DB.prepare(query.replaceAll("MINE", `tenant = '${slug}'`)).all();
  return { slug, stub, log, sql, verify: async () => unwrap(await stub.verifyAudit()) };
}

const FORGE = (seq) =>
  `INSERT INTO audit SELECT tenant, ${seq}, entry, hash FROM audit WHERE MINE ORDER BY seq DESC LIMIT 1`;
const move = (from, to) => `UPDATE audit SET seq = ${to} WHERE MINE AND seq = ${from}`;

test.for([
  ["an edit", 3, ["UPDATE audit SET entry = json_set(entry, '$.user', 'someone') WHERE MINE AND seq IN (3, 5)"]],
  ["a deletion", 2, ["DELETE FROM audit WHERE MINE AND seq = 2"]],
  ["a cut head", 1, ["DELETE FROM audit WHERE MINE AND seq < 3"]],
  ["a reordering", 4, [move(4, 99), move(5, 4), move(99, 5)]],
  ["a cut tail", 5, ["DELETE FROM audit WHERE MINE AND seq > 4"]],
  ["an added entry", 7, [FORGE(7)]],
])("after %s, verification names entry %i", async ([, seq, queries]) => {
  const { sql, verify } = await tenantWith(6);
  expect(await verify()).toEqual({ ok: true, entries: 6 });
  for (const query of queries) await sql(query);
  expect(await verify()).toMatchObject({ ok: false, broken: { seq } });
});

test("newest first, filtered pages follow on from each other", async () => {
  const { slug, sql } = await tenantWith(7);
  await sql("UPDATE audit SET entry = json_set(entry, '$.user', 'ann') WHERE MINE AND seq != 5");
  const page = async (after) => {
    const query = auditQuery.parse({ order: "newest", user: "ann", limit: 3, after });
    const { entries, next_after } = await searchAudit(env.DB, slug, query);
    return [entries.map(({ seq }) => seq), next_after];
  };
  expect(await page()).toEqual([[7, 6, 4], 4]);
  expect(await page(4)).toEqual([[3, 2, 1], undefined]);
});

test("an audit too long for one invocation is verified and purged in parts", async () => {
  const { stub } = await tenantWith(1);
  await runInDurableObject(stub, async (_, { storage }) => {
    // Stands for D1 with 300,000 entries, which would take minutes to write.
    const total = 300_000;
    const rows = [];
    for (let seq = 1; seq <= total; seq++) {
      const entry = '{"time":"2020"}';
      rows.push({
        seq,
        entry,
        hash: createHmac("sha256", "key")
          .update(`${rows.at(-1)?.hash ?? ""}\n${entry}`)
          .digest("hex"),
      });
    }
    const bind = (_slug, after) => ({
      all: async () => ({ results: rows.slice(after, after + 2500) }),
      first: async () => null,
      run: async () => ({ meta: { changes: 0 } }),
    });
    const chain = new AuditChain(storage, { prepare: () => ({ bind }) }, "long", () => "key");
    const verify = vi.fn((from) => chain.verify(from));
    expect(await verifyWhole(verify)).toEqual({ ok: true, entries: total });
    expect(verify).toHaveBeenCalledTimes(2);

    await chain.purge(new Date());
    expect(chain.hasMoreToPurge).toBe(true);
    await chain.purge(new Date());
    expect([chain.hasMoreToPurge, await chain.verify()]).toEqual([false, { ok: true, entries: 0 }]);
    await storage.deleteAlarm();
  });
}, 120_000);

/** Four entries that have outlived their retention, and two that have not. */
async function agedTenant() {
  const tenant = await tenantWith(4);
  await runDurableObjectAlarm(tenant.stub);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 91 * 86_400_000 });
  await tenant.log(2);
  const kept = async () => (await tenant.sql("SELECT seq FROM audit WHERE MINE")).results.map(({ seq }) => seq);
  return { ...tenant, kept };
}

test("the alarm purges old entries, and verification starts after them", async () => {
  const { stub, sql, verify, kept } = await agedTenant();
  await runDurableObjectAlarm(stub);
  expect(await kept()).toEqual([5, 6]);
  expect(await verify()).toEqual({ ok: true, entries: 2 });
  await sql(FORGE(2));
  expect(await verify()).toMatchObject({ ok: false, broken: { seq: 2 } });
});

test("a purge keeps the evidence of tampering", async () => {
  const { stub, sql, verify, kept } = await agedTenant();
  await sql("UPDATE audit SET hash = 'x' WHERE MINE AND seq = 3");
  await runDurableObjectAlarm(stub);
  expect(await kept()).toEqual([3, 4, 5, 6]);
  expect(await verify()).toMatchObject({ ok: false, broken: { seq: 3 } });
});

test("a batch that D1 took before a crash is neither copied nor counted twice", async () => {
  const { stub, slug, sql } = await tenantWith(1);
  const ids = Array.from({ length: 50_000 }, (_, index) => index);
  await runInDurableObject(stub, async (_, { storage }) => {
    const start = (db) => new AuditChain(storage, db, slug, () => "key");
    const losesItsAnswer = {
      prepare: (query) => env.DB.prepare(query),
      batch: (statements) => env.DB.batch(statements).then(() => Promise.reject(new Error("cut"))),
    };
    const first = start(losesItsAnswer);
    for (let count = 0; count < 10; count += 1) first.append({ event: "call", status: "ok", tool: "odoo_import", ids });
    await expect(first.copy()).rejects.toThrow("cut");
    expect(await start(env.DB).verify()).toEqual({ ok: true, entries: 11 });
  });
  expect((await sql("SELECT calls FROM usage WHERE MINE")).results).toEqual([{ calls: 10 }]);
});

test("calls are counted by outcome and duration, across batches", async () => {
  const { stub, slug, sql } = await tenantWith(1);
  await runInDurableObject(stub, async (_, { storage }) => {
    const chain = new AuditChain(storage, env.DB, slug, () => "key");
    for (const durations of [
      [100, 101, 7],
      [20, 10_001],
    ]) {
      for (const ms of durations) chain.append({ event: "call", status: "ok", tool: "search", ms });
      chain.append({ event: "call", status: "refused", error: "auth" });
      await chain.copy();
    }
  });
  const { results } = await sql("SELECT tool, outcome, le, calls, ms FROM usage WHERE MINE ORDER BY tool, le");
  expect(results.map(Object.values)).toEqual([
    ["search", "ok", -1, 1, 10_001],
    ["search", "ok", 100, 3, 127],
    ["search", "ok", 1000, 1, 101],
    ["unknown", "auth", -1, 2, 0],
  ]);
});

test("no migration has a trigger, which Cloudflare's API can cut off", async () => {
  expect((await env.DB.prepare("SELECT name FROM sqlite_schema WHERE type = 'trigger'").all()).results).toEqual([]);
});

test("a long audit is erased a part at a time", async () => {
  const { stub, slug, sql } = await tenantWith(1);
  await sql(`WITH RECURSIVE n(seq) AS (SELECT 2 UNION ALL SELECT seq + 1 FROM n WHERE seq < 5002)
    INSERT INTO audit SELECT '${slug}', seq, '{}', '' FROM n`);
  await runInDurableObject(stub, async (_, { storage }) => {
    storage.kv.put("audit/copied", { seq: 5002, hash: "" });
    const batch = vi.fn(async (statements) => (await env.DB.batch(statements))[0].meta.changes);
    await new AuditChain(storage, { prepare: (query) => env.DB.prepare(query), batch }, slug, () => "key").erase();
    expect(batch).toHaveResolvedWith(0);
  });
  expect((await sql("SELECT seq FROM audit WHERE MINE")).results).toEqual([]);
});

test("diagnostics keep only allowlisted keys and values", () => {
  const event = { event: "connect", version: "19.0", edition: "https://odoo.example", login: "admin", to: ["json2"] };
  expect(allowed(event)).toEqual({ event: "connect", version: "19.0" });
});

test("diagnostics are written once, expire, and never fail a call", async () => {
  const { stub, slug } = await tenantWith(1);
  await runInDurableObject(stub, async (_, { storage }) => {
    expect(() => new Diagnostics(undefined, env.FILES, slug).record({ event: "start" })).not.toThrow();
    const diagnostics = new Diagnostics(storage.sql, env.FILES, slug);
    diagnostics.record({ event: "start" });
    await Promise.all([diagnostics.flush(), diagnostics.flush()]);
    await diagnostics.sweep();
    expect(await diagnostics.recent()).toMatchObject([{ event: "start" }]);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 31 * 86_400_000 });
    await diagnostics.sweep();
    expect(await diagnostics.recent()).toEqual([]);
  });
});

test("a question to a policy that does not load is answered with the lock", async () => {
  const { stub } = await tenantWith(1);
  const question = { model: "res.partner", operation: "read" };
  await runInDurableObject(stub, async (_, { storage }) => {
    storage.kv.put("settings", { ...storage.kv.get("settings"), policy: { version: 2 } });
  });
  await evictDurableObject(stub);
  expect(unwrap(await stub.checkPolicy(question))).toMatchObject({ verdict: "refuse", rule: "locked" });
});

test("a stored policy that does not load locks every tool but odoo_version", async () => {
  const { stub } = await tenantWith(1);
  await runInDurableObject(stub, async (_, { storage }) => {
    const settings = { ...storage.kv.get("settings"), profile: "full", policy: { version: 2 } };
    const pipeline = new Pipeline(new Team({ storage, env, settings, onActivity() {} }));
    const grant = { uid: 2, login: "admin" };
    expect(await pipeline.visibleTools(grant)).toEqual({ builtIn: ["odoo_version"], custom: [] });
    const { text } = await pipeline.call(grant, { name: "odoo_search_read", args: { model: "res.partner" } });
    expect(JSON.parse(text).error).toMatchObject({ kind: "policy", rule: "locked" });
  });
});
