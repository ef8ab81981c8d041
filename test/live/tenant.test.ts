import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { newKey } from "./support/gateway.ts";
import { postLegacy } from "./support/mcp.ts";
import { authorization, callStatus, registerClient } from "./support/oauth.ts";
import { createPartner, SEARCH } from "./support/partners.ts";
import { proxiedTenant } from "./support/proxied.ts";
import { failing } from "./support/proxy.ts";
import { odoos, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();
const [odoo] = odoos;
const demo = { login: "demo", secret: odoo.keys.demo };
const callOf = (id, [name, args]) => ({ jsonrpc: "2.0", id, method: "tools/call", params: { name, arguments: args } });

test.each(["2024-11-05", "2025-03-26"])("revision %s is served, with batches", async (protocolVersion) => {
  const tenant = await gateway.tenant(odoo);
  const client = await tenant.as("demo");
  const post = (message) => postLegacy(tenant.url, client.token, message);
  const params = { protocolVersion, capabilities: {}, clientInfo: { name: "old", version: "1" } };
  const { replies, headers } = await post({ jsonrpc: "2.0", id: 0, method: "initialize", params });
  expect(replies[0].result).toMatchObject({ protocolVersion, serverInfo: { name: `odoo-${tenant.slug}` } });
  expect(headers.has("mcp-session-id")).toBe(false);
  expect((await post({ jsonrpc: "2.0", method: "notifications/initialized" })).status).toBe(202);

  const name = unique("Batched");
  const find = ["odoo_search_read", { model: "res.partner", domain: [["name", "=", name]], limit: 0 }];
  const batch = await post([
    callOf(1, find),
    callOf(2, createPartner(name)),
    callOf(3, find),
    callOf(4, ["nothing", {}]),
  ]);
  const [before, created, after, unknown] = batch.replies.sort((a, b) => a.id - b.id);
  const shown = [before, created, after].map(({ result }) => JSON.parse(result.content[0].text));
  expect(shown).toMatchObject([{ total: 0 }, { ids: [expect.any(Number)] }, { total: 1 }]);
  expect(unknown.error.code).toBe(-32602);
});

describe("refusals", () => {
  test("the switch and read-only mode bite at once, reach no Odoo, and are in the audit", async () => {
    const { proxy, tenant, client } = await proxiedTenant(gateway, odoo);
    const seen = await proxy.during(async () => {
      await tenant.set({ enabled: false });
      expect((await client.call(...SEARCH)).error).toMatchObject({ kind: "policy", rule: "switch" });
      await tenant.set({ enabled: true, readonly: true });
      expect((await client.call(...createPartner("No"))).error).toMatchObject({ kind: "policy", rule: "readonly" });
      expect((await client.tools()).map(({ name }) => name)).not.toContain("odoo_create");
      await client.call("odoo_search_read", { model: "ir.config_parameter" });
      await client.call("odoo_search_read", { modle: "res.partner" });
      await (await client.post("tools/call", { name: "nothing" })).text();
    });
    expect(seen).toEqual([]);
    await client.ok(...SEARCH);
    await tenant.api("DELETE", `/tokens/${client.id}`);
    expect(await callStatus(client)).toBe(401);
    expect(await tenant.audit({ event: "call" })).toMatchObject([
      { status: "refused", rule: "switch", user: "admin" },
      { status: "refused", rule: "readonly", tool: "odoo_create" },
      { status: "refused", rule: "tier.secrets" },
      { error: "invalid", tool: "odoo_search_read" },
      { status: "refused", error: "invalid" },
      { status: "ok", count: 2 },
      { status: "refused", rule: "token" },
    ]);
    expect(await tenant.api("GET", "/audit/verify")).toMatchObject({ ok: true });
  });

  test("the rate limit counts each user across their connections, in both eras", async () => {
    const tenant = await gateway.tenant(odoo, { rate_limit: 3 });
    const [first, second, other] = [await tenant.as("demo"), await tenant.as("demo"), await tenant.as("admin")];
    const statuses = await Promise.all([first, second, first, second, first].map(callStatus));
    expect(statuses.sort()).toEqual([200, 200, 200, 429, 429]);
    const response = await first.post("tools/call", { name: "odoo_context" });
    const legacy = await postLegacy(tenant.url, second.token, callOf(9, SEARCH));
    for (const { status, headers } of [response, legacy]) {
      expect([status, headers.get("retry-after")]).toEqual([429, expect.stringMatching(/^[1-6]?\d$/)]);
    }
    const message = expect.stringContaining("3 calls a minute");
    expect([await response.json(), ...legacy.replies]).toMatchObject([
      { id: 1, error: { code: 429, message } },
      { id: 9, error: { code: -32002, message } },
    ]);
    const [{ result }] = (await postLegacy(tenant.url, first.token, [callOf(1, SEARCH)])).replies;
    expect([result.isError, JSON.parse(result.content[0].text).error.kind]).toEqual([true, "rate_limited"]);
    expect(await callStatus(other)).toBe(200);
    expect(await tenant.audit({ status: "rate_limited" })).toHaveLength(5);
  });
});

describe("the queue", () => {
  test.each([1, 2])("at concurrency %i keeps the order, and runs a write alone", async (concurrency) => {
    const { proxy, tenant, client } = await proxiedTenant(gateway, odoo, { concurrency });
    await client.ok(...SEARCH);
    const started = [];
    let open = 0;
    proxy.intercept = async ({ model }, { ask, response }) => {
      started.push({ model, open: ++open });
      const [reply] = await Promise.all([ask(), sleep(100)]);
      open--;
      response.writeHead(reply.status).end(reply.body);
    };
    const calls = [SEARCH, SEARCH, SEARCH, createPartner(unique("Queued")), SEARCH, SEARCH];
    await postLegacy(
      tenant.url,
      client.token,
      calls.map((call, id) => callOf(id, call)),
    );
    expect(started.map(({ model }) => (model === "res.country" ? "r" : "w")).join("")).toMatch(/^rrrw+rr$/);
    const reads = started.filter(({ model }) => model === "res.country");
    expect(Math.max(...reads.map((read) => read.open))).toBe(concurrency);
    expect([started[3].open, reads[3].open]).toEqual([1, 1]);
  });

  test("behind a hung Odoo, a waiting write fails unsent, and other tenants go on", async () => {
    const { proxy, tenant, client } = await proxiedTenant(gateway, odoo);
    const neighbour = await (await gateway.tenant(odoo)).as("demo");
    await tenant.set({ timeout_s: 3 });
    const hung = Promise.withResolvers();
    proxy.intercept = failing(() => true, hung.resolve);
    const read = client.call(...SEARCH);
    await hung.promise;
    const seen = await proxy.during(async () => {
      const [write] = await Promise.all([client.call(...createPartner("Never")), neighbour.ok(...SEARCH)]);
      expect(write.error).toMatchObject({ kind: "unavailable", fix: expect.stringContaining("Nothing was sent") });
    });
    expect(seen).toEqual([]);
    expect((await read).error).toMatchObject({ kind: "unavailable", message: "Odoo did not answer in time." });
  });
});

describe("stored data", () => {
  async function busyTenant(settings = {}) {
    const { proxy, tenant, client } = await proxiedTenant(gateway, odoo, settings);
    const app = await registerClient(tenant, { confidential: true });
    const flow = authorization(tenant, app);
    const connected = await flow.connect(demo);
    const { ids } = await client.ok(...createPartner(unique("Stored")));
    expect(await client.call("odoo_unlink", { model: "res.partner", ids, reason: "Test" })).toHaveProperty(
      "approval_id",
    );
    await (await gateway.bucket()).put(`tenants/${tenant.slug}/files/export`, "rows");
    const files = async () =>
      (await (await gateway.bucket()).list({ prefix: `tenants/${tenant.slug}/files/` })).objects;
    return { proxy, tenant, client, app, flow, connected, files };
  }

  test("holds no key, token or header in the clear, and nor do the logs", async () => {
    const header = unique("gate").replace(" ", "-");
    const { tenant, client, app, connected } = await busyTenant({ headers: { "X-Gate": header } });
    const answers = JSON.stringify([
      await tenant.api("GET"),
      await tenant.audit(),
      await tenant.api("GET", "/diagnose"),
    ]);
    await gateway.restart();
    const files = readdirSync(gateway.directory, { recursive: true, withFileTypes: true }).filter((file) =>
      file.isFile(),
    );
    const disk = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1")).join();
    expect(disk.includes(client.id)).toBe(true);
    const everything = [disk, answers, ...gateway.logs].join();
    const secrets = [odoo.keys.admin, demo.secret, header, client.token, app.client_secret];
    const tokens = [connected.access_token, connected.refresh_token].map((token) => token.split(":").at(-1));
    expect([...secrets, ...tokens].filter((secret) => everything.includes(secret))).toEqual([]);
  });

  test("survives a change of the encryption key", async () => {
    const { proxy, tenant, client, connected } = await busyTenant({ headers: { "x-gate": "open" } });
    const [old, next] = [gateway.env.ENCRYPTION_KEYS, newKey("k2")];
    await gateway.restart({ bindings: { ENCRYPTION_KEYS: next } });
    const tooEarly = await client.post("tools/call", { name: "odoo_context" });
    expect([tooEarly.status, (await tooEarly.json()).error.message]).toEqual([
      503,
      expect.stringContaining('key "k1"'),
    ]);
    expect(await gateway.admin("POST", "/keys/rotate")).toMatchObject({
      status: 500,
      body: { done: false, rotated: 0 },
    });

    await gateway.restart({ bindings: { ENCRYPTION_KEYS: `${next},${old}` } });
    expect(await gateway.admin("POST", "/keys/rotate")).toMatchObject({
      status: 200,
      body: { done: true, failed: [] },
    });
    await gateway.restart({ bindings: { ENCRYPTION_KEYS: next } });
    for (const each of [client, connected]) await each.ok(...SEARCH);
    expect(proxy.seen.at(-1).headers["x-gate"]).toBe("open");
    expect(await tenant.api("GET", "/audit/verify")).toMatchObject({ ok: true });
  });

  test.each([{ url: odoo.url, db: odoo.db }, { db: "another" }])(
    "is erased by %j, but for settings and audit",
    async (move) => {
      const { proxy, tenant, client, flow, connected, files } = await busyTenant({
        rate_limit: 77,
        headers: { "x-gate": "open" },
      });
      await tenant.set({ url: `${proxy.url}/web`, db: odoo.db });
      expect(await callStatus(client)).toBe(200);
      const entries = await tenant.audit();

      expect(await tenant.set(move)).toMatchObject({ ...move, rate_limit: 77, headers: move.url ? [] : ["x-gate"] });
      expect([await callStatus(client), await callStatus(connected)]).toEqual([401, 401]);
      expect(await flow.refresh(connected.refresh_token)).toMatchObject({ error: "invalid_grant" });
      for (const table of ["grants", "browser_sessions", "memory", "changes", "held_requests"]) {
        expect(await tenant.sql(`SELECT * FROM ${table}`), table).toEqual([]);
      }
      await expect.poll(files).toEqual([]);
      expect((await tenant.api("GET", "/clients")).clients).toHaveLength(1);
      expect((await tenant.audit()).slice(0, entries.length)).toEqual(entries);
      expect(await tenant.api("GET", "/audit/verify")).toMatchObject({ ok: true });
    },
  );

  test("can be erased when its encryption key is lost", async () => {
    const { tenant, files } = await busyTenant();
    const { ENCRYPTION_KEYS } = gateway.env;
    await gateway.restart({ bindings: { ENCRYPTION_KEYS: newKey("k9") } });
    onTestFinished(() => gateway.restart({ bindings: { ENCRYPTION_KEYS } }));
    await tenant.api("DELETE");
    expect(await files()).toEqual([]);
    expect(await tenant.sql("SELECT name FROM sqlite_master WHERE name NOT GLOB '_*'")).toEqual([]);
  });

  test("a call that waits behind the erasure finds no team", async () => {
    const { proxy, tenant, client } = await proxiedTenant(gateway, odoo);
    const behind = Promise.withResolvers();
    const eraseMeanwhile = async ({ pass }) => {
      const erased = tenant.api("DELETE");
      await sleep(300);
      behind.resolve(Promise.all([erased, client.post("tools/call", { name: "odoo_context" })]));
      await sleep(300);
      await pass();
    };
    proxy.intercept = failing(({ method }) => method === "create", eraseMeanwhile, 1);
    await client.post("tools/call", callOf(1, createPartner(unique("Last"))).params);
    expect((await behind.promise)[1].status).toBe(404);
  });

  test("is erased with its tenant, whose slug stays reserved", async () => {
    const { tenant, client, files } = await busyTenant();
    expect(await tenant.audit()).not.toEqual([]);
    await tenant.api("DELETE");
    expect(await callStatus(client)).toBe(404);
    expect(await files()).toEqual([]);
    for (const table of ["audit", "usage"]) {
      expect(await gateway.d1(`SELECT * FROM ${table} WHERE tenant = ?`, tenant.slug)).toEqual([]);
    }
    expect(await tenant.sql("SELECT name FROM sqlite_master WHERE name NOT GLOB '_*'")).toEqual([]);
    expect((await gateway.admin("POST", "/tenants", { slug: tenant.slug, url: odoo.url })).status).toBe(409);
  });
});
