import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { startGateway } from "./support/gateway.ts";
import { create, execute, search, unlink, write } from "./support/policy.ts";
import { startProxy } from "./support/proxy.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const exported = [];
const collector = createServer(async (request, response) => {
  exported.push({ path: request.url, key: request.headers["x-key"], body: await json(request) });
  response.end("{}");
});
await once(collector.listen(0, "127.0.0.1"), "listening");
afterAll(() => collector.close());
const spans = () => exported.flatMap(({ body }) => body.resourceSpans[0].scopeSpans[0].spans);

const OTLP_ENDPOINT = `http://127.0.0.1:${collector.address().port}`;
const gateway = await useGateway({ bindings: { OTLP_ENDPOINT, OTLP_HEADERS: "x-key=a%20b" } });

onEachOdoo("what the gateway records", async (odoo) => {
  const proxy = await startProxy(odoo);
  afterAll(() => proxy.stop());

  async function connect(settings = {}) {
    const team = await gateway.tenant(proxy, settings);
    const audit = (query = "") => team.api("GET", `/audit?${query}`);
    return { team, admin: await team.as("admin"), audit };
  }

  test("no secret or record value is in D1, R2, logs, metrics, traces or the report", async () => {
    const header = unique("header");
    const { team, admin } = await connect({ headers: { "x-tunnel": header } });
    const value = `Canary${crypto.randomUUID().slice(0, 8)}`;
    const { ids } = await admin.ok(...create("res.partner", { name: value }));
    const calls = [
      search("res.partner", { domain: [["name", "=", value]] }),
      search("res.partner", { fields: [value] }),
      search(odoo.keys.admin),
      write("res.partner", ids, { ref: value }),
      write("res.partner", ids, { country_id: value }),
      execute("res.partner", "write", ids, [{ type: value }]),
      execute("res.partner", "write", ids, [{}], { context: { [value]: 1 } }),
      ["odoo_unlink", { model: "res.partner", ids: [value], reason: value }],
      create("res.partner", Array(51).fill({ name: value.repeat(500) })),
    ];
    for (const call of calls) await admin.call(...call);
    await admin.post("tools/call", { name: value, arguments: {} });
    await gateway.admin("POST", `/tenants/${team.slug}/tokens`, { login: "admin", secret: value });
    await team.as("admin");
    const traced = () => exported.filter(({ body }) => JSON.stringify(body).includes(team.slug));
    await vi.waitFor(() => expect(traced()).toHaveLength(calls.length + 1), 10_000);

    const report = await team.api("GET", "/diagnose");
    const bucket = await gateway.bucket();
    const files = await Promise.all(
      (await bucket.list()).objects.map(async ({ key }) => [key, await (await bucket.get(key)).text()]),
    );
    const d1 = await Promise.all(["tenants", "audit", "usage"].map((table) => gateway.d1(`SELECT * FROM ${table}`)));
    const metrics = (await gateway.admin("GET", "/metrics")).body;
    expect(files.map(([key]) => key.split("/")[2])).toEqual(expect.arrayContaining(["diagnostics", "plans"]));
    expect(metrics).toContain(`odoo_mcp_tool_calls_total{tenant="${team.slug}",tool="odoo_unlink",outcome="held"} 1`);
    expect(metrics).toContain(`duration_seconds_count{tenant="${team.slug}"} ${calls.length + 2}`);

    const secrets = [value, header, odoo.keys.admin, admin.token, gateway.env.ADMIN_TOKEN, proxy.url];
    for (const [place, content] of Object.entries({ d1, files, metrics, report, exported, logs: gateway.logs })) {
      const text = JSON.stringify(content).toLowerCase();
      expect(
        secrets.filter((secret) => text.includes(secret.toLowerCase())),
        place,
      ).toEqual([]);
    }
  });

  test("a trace has a span for the tool call, and under it one for each Odoo call", async () => {
    const { team, admin } = await connect();
    const sent = await proxy.during(() => admin.ok(...search("res.country", { limit: 1 })));
    const root = await vi.waitUntil(() => spans().find((span) => JSON.stringify(span).includes(team.slug)), 10_000);
    expect(root.name).toBe("tools/call odoo_search_read");
    const children = spans().filter(({ parentSpanId }) => parentSpanId === root.spanId);
    expect(children.map(({ name }) => name).sort()).toEqual(
      sent.flatMap(({ model, method }) => (model ? `${model}/${method}` : [])).sort(),
    );
    expect(exported.at(-1)).toMatchObject({ path: "/v1/traces", key: "a b" });
  });

  test("the support report counts calls and lists events without contacting Odoo", async () => {
    const { team, admin } = await connect();
    await admin.ok(...search("res.country"));
    const sent = await proxy.during(async () => {
      const report = await team.api("GET", "/diagnose");
      expect(report.calls).toEqual([{ tool: "odoo_search_read", outcome: "ok", calls: 1 }]);
      expect(report.events.map(({ event }) => event)).toEqual(expect.arrayContaining(["start", "connect"]));
      expect(JSON.stringify(report)).not.toMatch(new RegExp(`admin|"${odoo.db}"`));
    });
    expect(sent).toEqual([]);
  });

  test("the audit has an entry for each call, and can be filtered and paged", async () => {
    const { team, admin, audit } = await connect();
    const made = await admin.ok(...create("res.partner", { name: unique("Audited") }));
    await admin.call(...search("ir.config_parameter"));
    await admin.call(...unlink("res.partner", made.ids));
    await (await team.as("sales")).ok(...search("res.country", { limit: 3 }));
    await team.api("DELETE", `/tokens/${admin.id}`);

    const { entries } = await audit();
    const who = { user: "admin", client: expect.any(String), ms: expect.any(Number), policy: expect.any(String) };
    expect(entries).toMatchObject([
      { event: "settings" },
      { event: "sign_in", user: "admin" },
      { ...who, tool: "odoo_create", verdict: "allow", ids: made.ids, change_id: made.change_id },
      { ...who, status: "refused", layer: "A", rule: "tier.secrets", error: "policy" },
      { ...who, status: "held", rule: "profile.unlink", access: [{ model: "res.partner", operation: "unlink" }] },
      { event: "sign_in", user: "sales" },
      { user: "sales", count: 3 },
      { event: "revocation", user: "admin" },
    ]);
    const found = async (query) => (await audit(query)).entries.map(({ seq }) => seq);
    expect(await found("user=sales&event=call")).toEqual([7]);
    expect(await found("model=res.partner")).toEqual([3, 5]);
    expect(await found("status=refused&tool=odoo_search_read")).toEqual([4]);
    expect(await found(`change_id=${made.change_id}`)).toEqual([3]);
    expect(await found(`since=${entries[2].time}&until=${entries[6].time}&event=call`)).toEqual([3, 4, 5]);
    expect(await audit("after=2&limit=3")).toEqual({ entries: entries.slice(2, 5), next_after: 5 });
    expect(await audit("after=5&limit=3")).toEqual({ entries: entries.slice(5) });
  });

  test("killing the runtime under load loses no entry of an answered call, and repeats none", async () => {
    const { team, admin, audit } = await connect();
    const answered = [];
    let next = 0;
    // Each call names a model of its own, which tells its entry from the others.
    const load = async () => {
      for (;;) {
        const model = `certificate.n${next++}`;
        await admin.call(...search(model));
        answered.push(model);
      }
    };
    for (const round of [1, 2]) {
      const copying = async () => {
        for (;;) await audit("limit=1");
      };
      const running = Promise.allSettled([load(), load(), load(), load(), copying()]);
      await vi.waitUntil(() => answered.length > 100 * round, { timeout: 60_000, interval: 5 });
      await gateway.restart({ crash: true });
      await running;
    }
    const logged = (await audit("event=call&limit=1000")).entries.map(({ access }) => access[0].model);
    expect(logged).toEqual(expect.arrayContaining(answered));
    expect(new Set(logged).size).toBe(logged.length);
    expect(await team.api("GET", "/audit/verify")).toEqual({ ok: true, entries: logged.length + 2 });
  });
});

onEachOdoo("with no collector configured", (odoo) => {
  test("nothing but Odoo is contacted", async () => {
    const proxy = await startProxy(odoo);
    const contacted = new Set();
    const outboundService = async (request) => {
      const { url, method, headers } = request;
      contacted.add(new URL(url).origin);
      if (!url.startsWith(proxy.url)) return new Response(null, { status: 502 });
      const reply = await fetch(url, {
        method,
        headers: [...headers].filter(([name]) => /^(content-type|authorization|x-odoo)/.test(name)),
        body: method === "GET" ? undefined : await request.text(),
      });
      return new Response(await reply.text(), { status: reply.status });
    };
    const plain = await startGateway({ outboundService });
    onTestFinished(() => Promise.all([plain.stop(), proxy.stop()]));
    const admin = await (await plain.tenant(proxy)).as("admin");
    for (const model of ["res.country", "res.currency"]) await admin.ok(...search(model));
    expect([...contacted]).toEqual([proxy.url]);
  });
});
