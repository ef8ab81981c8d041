import { env } from "cloudflare:workers";
import { describe, expect, test } from "vitest";
import worker from "../../src/index.ts";
import { KEY, versionReply } from "./support/scripted-site.ts";
import { admin, newTenant, ORIGIN, request, useWorker } from "./support/worker.ts";

const outbound = useWorker();
const valid = { slug: "acme", url: "https://odoo.example", db: "db" };

test.each(
  [undefined, "Bearer ", "Bearer wrong", `Basic ${env.ADMIN_TOKEN}`].map((header, index) => ({ header, index })),
)("wrong operator credential $index opens nothing", async ({ header }) => {
  const { slug, token } = await newTenant();
  for (const path of ["/tenants", `/tenants/${slug}`, "/metrics", "/nothing"]) {
    for (const authorization of [header, `Bearer ${token}`]) {
      const response = await request(`/admin/api${path}`, { headers: authorization ? { authorization } : {} });
      expect([response.status, (await response.json()).error.kind]).toEqual([401, "auth"]);
    }
  }
});

test("a new tenant has the defaults, and says that its Odoo does not answer", async () => {
  const { slug, settings } = await newTenant();
  expect(settings).toMatchObject({
    connector_url: `${ORIGIN}/t/${slug}/mcp`,
    enabled: true,
    readonly: false,
    profile: "standard",
    allow_passwords: false,
    transport: "auto",
    concurrency: 4,
    rate_limit: 120,
    timeout_s: 45,
    dcr: false,
    audit_retention_days: 90,
    odoo: { problem: { message: expect.stringContaining("could not be connected to") } },
  });
  expect(JSON.stringify(settings)).not.toContain("sealed");
  expect((await admin("GET", "/tenants")).body.tenants.map((tenant) => tenant.slug)).toContain(slug);
});

test.each([
  [{ slug: "Acme" }, /^slug/],
  [{ slug: "a/b" }, /^slug/],
  [{ url: undefined }, /^url/],
  [{ url: "http://odoo.example" }, /HTTPS/],
  [{ url: "https://odoo.localhost" }, /not a public host/],
  [{ url: "https://odoo.example/web?db=a%0Ab", db: undefined }, /^db/],
  [{ db: "" }, /^db/],
  [{ read_only: true }, /read_only/],
  [{ readonly: "false" }, /^readonly/],
  [{ profile: "root" }, /^profile/],
  [{ policy: { version: 1, modles: {} } }, /^policy\.modles/],
  [{ concurrency: 7 }, /^concurrency/],
  [{ rate_limit: 0 }, /^rate_limit/],
  [{ transport: "soap" }, /^transport/],
  [{ clients: ["http://app.example/c.json"] }, /^clients\[0\]/],
  [{ clients: ["an app"] }, /^clients\[0\]/],
  [{ headers: { Host: "other.example" } }, /^headers\.Host/],
  [{ headers: { "x-gate": "hunter2\r\n" } }, /^headers.*printable/],
  [{ jurisdiction: "us" }, /^jurisdiction/],
])("%j is refused by name, before anything is fetched or stored", async (wrong, message) => {
  const { status, body } = await admin("POST", "/tenants", { ...valid, ...wrong });
  expect([status, body.error.kind, body.error.message]).toEqual([400, "invalid", expect.stringMatching(message)]);
  expect(JSON.stringify(body)).not.toContain("hunter2");
  expect(outbound).not.toHaveBeenCalled();
  expect((await admin("GET", "/tenants/acme")).status).toBe(404);
});

test.each(
  [
    ['{"slug":', 400],
    ["[]", 400],
    [" ".repeat(300_000), 413],
  ].map(([body, status]) => ({ body, status })),
)("a malformed or oversized body gets $status", async ({ body, status }) => {
  expect(await admin("POST", "/tenants", body)).toMatchObject({ status, body: { error: { fix: expect.any(String) } } });
});

test("of two tenants made at once under one slug, one is refused", async () => {
  const answers = await Promise.all([1, 2].map(() => admin("POST", "/tenants", { ...valid, slug: "twice" })));
  expect(answers.map(({ status }) => status).sort()).toEqual([201, 409]);
});

test("a patch changes only what it names, and nothing if any of it is wrong", async () => {
  const {
    slug,
    settings: { odoo: _probe, ...before },
  } = await newTenant({ headers: { "X-Gate": "1" }, timeout_s: 9 });
  for (const wrong of [{ slug: "other" }, { jurisdiction: "eu" }, { policy: "{" }, { url: "odoo" }]) {
    expect((await admin("PATCH", `/tenants/${slug}`, { rate_limit: 1, ...wrong })).status).toBe(400);
  }
  expect((await admin("GET", `/tenants/${slug}`)).body).toEqual(before);
  expect((await admin("PATCH", `/tenants/${slug}`, { rate_limit: 5 })).body).toEqual({ ...before, rate_limit: 5 });
});

test("what is not there is a 404", async () => {
  const { slug } = await newTenant();
  for (const path of ["/tenants/nobody", `/tenants/${slug}/tokens/none`, `/tenants/${slug}/clients/none`]) {
    expect((await admin("DELETE", path)).status).toBe(404);
  }
});

test.each([
  ["the only one listed", "odoo.example", [19, 0], ["solo"], { db: "solo" }],
  ["the subdomain on Odoo Online", "acme.odoo.com", ["saas~19", 1], undefined, { db: "acme" }],
  ["asked for among several", "odoo.example", [19, 0], ["a", "b"], { error: { fix: "Set db to one of: a, b." } }],
])("the database is %s", async (_title, url, version, result, expected) => {
  outbound.mockImplementation(async (to) =>
    to.endsWith("/list") ? Response.json({ jsonrpc: "2.0", result }) : versionReply(version),
  );
  expect((await admin("POST", "/tenants", { slug: crypto.randomUUID(), url })).body).toMatchObject(expected);
});

describe("the front door", () => {
  const health = (origin, changed) => worker.fetch(new Request(`${origin}/health`), { ...env, ...changed });

  test.each([
    [{ ADMIN_TOKEN: undefined }, "ADMIN_TOKEN"],
    [{ ADMIN_TOKEN: "short" }, "ADMIN_TOKEN"],
    [{ ADMIN_TOKEN: "", LOCAL: "true" }, "ADMIN_TOKEN"],
    [{ ENCRYPTION_KEYS: undefined }, "ENCRYPTION_KEYS"],
  ])("refuses to serve with %j", async (changed, secret) => {
    const response = await health(ORIGIN, changed);
    expect([response.status, (await response.json()).error.message]).toEqual([503, expect.stringContaining(secret)]);
  });

  test.each([
    [ORIGIN, {}, 200],
    ["http://gateway.example", {}, 403],
    [ORIGIN, { PUBLIC_URL: ORIGIN }, 200],
    ["https://other.example", { PUBLIC_URL: ORIGIN }, 403],
    ["http://localhost:8787", { LOCAL: "true" }, 200],
    ["https://rebound.example", { LOCAL: "true" }, 403],
  ])("answers %s under %j with %i", async (origin, changed, status) => {
    expect((await health(origin, changed)).status).toBe(status);
  });
});

test("an error inside Odoo during sign-in is an outage, without its traceback", async () => {
  const { slug } = await newTenant();
  const error = { name: "builtins.RuntimeError", message: "registry changed", debug: "Traceback" };
  outbound.mockImplementation(async (to) =>
    to.includes("/web/") ? versionReply([19, 0]) : Response.json(error, { status: 500 }),
  );
  expect(await admin("POST", `/tenants/${slug}/tokens`, { login: "me", secret: KEY })).toEqual({
    status: 503,
    body: {
      error: {
        kind: "unavailable",
        message: "Odoo failed to check the sign-in: registry changed",
        fix: "Try again in a moment.",
      },
    },
  });
});
