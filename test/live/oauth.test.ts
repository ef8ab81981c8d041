import { describe, expect, test } from "vitest";
import { DAY_MS } from "../../src/clock.ts";
import { connector } from "./support/mcp.ts";
import { authorization, CALLBACK, callStatus, issuerOf, redirectOf, registerClient } from "./support/oauth.ts";
import { startProxy } from "./support/proxy.ts";
import { odoos, unique, useGateway } from "./support/suite.ts";
import { newUser, randomKey } from "./support/users.ts";

const gateway = await useGateway();
const [odoo] = odoos;
const demo = { login: "demo", secret: odoo.keys.demo };

async function start({ settings = {}, client = {}, query = {}, target = odoo } = {}) {
  const tenant = await gateway.tenant(target, settings);
  const registered = await registerClient(tenant, client);
  return { tenant, client: registered, flow: authorization(tenant, registered, query) };
}

const connections = async (tenant) => (await tenant.api("GET", "/tokens")).tokens;

test("a 401 leads to the tenant's own discovery documents", async () => {
  const tenant = await gateway.tenant(odoo);
  const challenge = await fetch(tenant.url, { method: "POST" });
  expect(challenge.status).toBe(401);
  const [, metadataUrl] = /resource_metadata="(.+?)"/.exec(challenge.headers.get("www-authenticate"));
  const issuer = issuerOf(tenant);
  expect(await (await fetch(metadataUrl)).json()).toMatchObject({
    resource: tenant.url,
    authorization_servers: [issuer],
  });
  const server = await (await fetch(`${gateway.url}/.well-known/oauth-authorization-server/t/${tenant.slug}`)).json();
  expect(server).toMatchObject({
    issuer,
    authorization_endpoint: `${issuer}/authorize`,
    token_endpoint: `${issuer}/oauth/token`,
    revocation_endpoint: `${issuer}/oauth/token`,
    code_challenge_methods_supported: ["S256"],
    authorization_response_iss_parameter_supported: true,
    client_id_metadata_document_supported: true,
    token_endpoint_auth_methods_supported: expect.arrayContaining(["none"]),
  });
  expect(server).not.toHaveProperty("registration_endpoint");
});

describe("codes and tokens", () => {
  test("five simultaneous redemptions of one code yield one token", async () => {
    const { flow } = await start();
    for (let trial = 0; trial < 3; trial++) {
      const code = await flow.allow(demo);
      const answers = await Promise.all(Array.from({ length: 5 }, () => flow.redeem(code)));
      expect(answers.map(({ status }) => status).sort()).toEqual([200, 400, 400, 400, 400]);
    }
  });

  test("nothing of one tenant works on another", async () => {
    const { tenant, client, flow } = await start();
    const other = await start();
    const { access_token, refresh_token } = await flow.connect(demo);
    for (const token of [access_token, (await tenant.as("demo")).token]) {
      expect(await callStatus(connector(tenant.url, token))).toBe(200);
      expect(await callStatus(connector(other.tenant.url, token))).toBe(401);
      expect((await connector(other.tenant.url, token).post("tools/list")).status).toBe(401);
    }
    expect(await other.flow.refresh(refresh_token)).toMatchObject({ error: "invalid_grant" });
    expect((await authorization(other.tenant, client).open()).status).toBe(400);
    const foreign = await authorization(tenant, client, { resource: other.tenant.url }).open();
    expect(redirectOf(foreign).error).toBe("invalid_target");
  });

  test("a key that Odoo refuses is explained once, and then asks for a new sign-in", async () => {
    const { login, secret, archive } = await newUser(odoo);
    const client = await (await start()).flow.connect({ login, secret });
    await archive();
    const { error } = await client.call("odoo_search_read", { model: "res.partner" });
    expect(error).toMatchObject({ kind: "auth", message: expect.stringContaining("no longer accepts the key") });
    expect(await callStatus(client)).toBe(401);
  });

  test("refresh tokens rotate, and outlive a restart", async () => {
    const { tenant, flow } = await start();
    const first = await flow.connect(demo);
    const second = await flow.refresh(first.refresh_token);
    await gateway.restart();
    const third = await flow.refresh(second.refresh_token);
    expect(await flow.refresh(first.refresh_token)).toMatchObject({ error: "invalid_grant" });
    expect(await callStatus(connector(tenant.url, third.access_token))).toBe(200);
  });

  test("the operator's revocation ends one connection at once, and leaves a second device alone", async () => {
    const { tenant, flow } = await start();
    const [laptop, phone] = [await flow.connect(demo), await flow.connect(demo)];
    expect(await callStatus(laptop)).toBe(200);
    await tenant.api("DELETE", `/tokens/${(await connections(tenant))[0].id}`);
    expect([await callStatus(laptop), await callStatus(phone)]).toEqual([401, 200]);
    expect(await flow.refresh(laptop.refresh_token)).toMatchObject({ error: "invalid_grant" });
    expect(await tenant.audit({ event: "revocation" })).toMatchObject([{ user: "demo", client: "Test app" }]);
  });

  test.each([false, true])("PKCE with S256 is required (confidential: %s)", async (confidential) => {
    const { tenant, client, flow } = await start({ client: { confidential } });
    const without = { code_challenge: "", code_challenge_method: "" };
    for (const query of [without, { code_challenge_method: "plain" }, { code_challenge_method: "" }]) {
      const answer = redirectOf(await authorization(tenant, client, query).submit(demo));
      expect([answer.error, answer.code, answer.iss]).toEqual(["invalid_request", undefined, issuerOf(tenant)]);
    }
    for (const code_verifier of [undefined, "x".repeat(43)]) {
      expect((await flow.redeem(await flow.allow(demo), { code_verifier })).status).toBe(400);
    }
    expect(await callStatus(await flow.connect(demo))).toBe(200);
  });

  test("an unregistered callback gets a page, and no redirect", async () => {
    const { flow } = await start({ query: { redirect_uri: `${CALLBACK}/elsewhere` } });
    const response = await flow.submit(demo);
    expect([response.status, response.headers.get("location")]).toEqual([400, null]);
  });
});

describe("consent", () => {
  test("cannot be framed, cached or posted from another site", async () => {
    const { tenant, flow } = await start();
    const { headers } = await flow.open();
    expect(headers.get("content-security-policy")).toContain("frame-ancestors 'none'");
    expect([headers.get("x-frame-options"), headers.get("cache-control")]).toEqual(["DENY", "no-store"]);
    for (const sent of [{}, { origin: "null" }, { origin: "https://other.example" }]) {
      expect((await flow.submit(demo, sent)).status).toBe(403);
    }
    expect(await connections(tenant)).toEqual([]);
  });

  test("shows a client's name and a typed login as text", async () => {
    const { flow } = await start({ client: { name: "<img src=x>" } });
    const html = await (await flow.submit({ login: '"><img src=y>', secret: "my password" })).text();
    expect(html).toContain("&lt;img src=x&gt;");
    expect(html).not.toMatch(/<img|my password/);
  });

  test("failed attempts are throttled before they reach Odoo, even in a burst", async () => {
    const proxy = await startProxy(odoo);
    const { tenant, flow } = await start({ target: proxy, settings: { transport: "jsonrpc" } });
    await flow.open();
    // Odoo's own count of failures is shared by the whole suite, so it hears of none.
    proxy.intercept = async (_seen, { response }) => response.end('{"jsonrpc":"2.0","result":false}');
    let answers = [];
    const reached = await proxy.during(async () => {
      answers = await Promise.all(Array.from({ length: 9 }, () => flow.submit({ login: "demo", secret: randomKey() })));
    });
    proxy.stop();
    expect(answers.map(({ status }) => status).sort()).toEqual([401, 401, 401, 401, 429, 429, 429, 429, 429]);
    expect(reached).toHaveLength(4);
    await tenant.evict();
    expect(await (await flow.submit(demo)).text()).toMatch(/too many failed sign-ins.*Try again in \d+ seconds/);
    expect(await tenant.audit({ event: "sign_in" })).toHaveLength(10);
  });

  test("lasts a month unless the person chooses, and without end only for an administrator", async () => {
    const { tenant, flow } = await start({ settings: { admins: ["sales"] } });
    for (const duration of [undefined, "day", "year"]) await flow.connect({ ...demo, duration });
    expect((await flow.submit({ ...demo, duration: "forever" })).status).toBe(403);
    expect((await flow.submit({ ...demo, duration: "decade" })).status).toBe(400);
    for (const login of ["admin", "sales"])
      await flow.connect({ login, secret: odoo.keys[login], duration: "forever" });
    const days = ({ created_at, expires_at }) =>
      expires_at && Math.round((Date.parse(expires_at) - Date.parse(created_at)) / DAY_MS);
    expect((await connections(tenant)).map(days)).toEqual([30, 1, 365, null, null]);
  });

  test("ends when its time is up", async () => {
    const { tenant, flow } = await start();
    const client = await flow.connect(demo);
    expect(await callStatus(client)).toBe(200);
    await tenant.sql("UPDATE grants SET expires_at = ?", Date.now() - 1000);
    expect(await callStatus(client)).toBe(401);
    expect(await flow.refresh(client.refresh_token)).toMatchObject({ error: "invalid_grant" });
  });

  test.each([
    ["the person chooses so", {}, "read"],
    ["the app asks only to read", { scope: "odoo:read" }, "write"],
  ])("is read-only when %s", async (_title, query, access) => {
    const { tenant, flow } = await start({ query });
    const { scope, refresh_token } = await flow.connect({ ...demo, access });
    expect(scope).toBe("odoo:read");
    const client = connector(tenant.url, (await flow.refresh(refresh_token)).access_token);
    expect((await client.tools()).filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);
    const { error } = await client.call("odoo_create", { model: "res.partner", values: [{ name: unique("No") }] });
    expect(error).toMatchObject({ kind: "policy", message: "This connection is read-only." });
  });
});
