import { generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { beforeEach, describe, expect, test } from "vitest";
import { authorization, CALLBACK, callStatus, issuerOf, postForm, registerClient } from "./support/oauth.ts";
import { odoos, useGateway } from "./support/suite.ts";

const [odoo] = odoos;
const demo = { login: "demo", secret: odoo.keys.demo };
const ALLOWED = "https://app.example/clients/";
const STRANGER = "https://stranger.example/client.json";
const ASSERTION_TYPE = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer";
const keys = generateKeyPairSync("rsa", { modulusLength: 2048 });
const fetched = [];

/** Stands for the whole internet: only requests for the sample Odoo leave this function. */
async function outboundService(request) {
  const { url, method, headers } = request;
  if (url.startsWith(`${odoo.url}/`)) {
    const own = [...headers].filter(([name]) => /^(content-type|authorization|x-odoo)/.test(name));
    const reply = await fetch(url, { method, headers: own, body: await request.text() });
    return new Response(await reply.text(), { status: reply.status });
  }
  fetched.push(url);
  if (url.endsWith("/moved")) return new Response(null, { status: 302, headers: { location: STRANGER } });
  if (url.endsWith("/down")) return new Response("Forbidden", { status: 403 });
  const signing = {
    token_endpoint_auth_method: "private_key_jwt",
    jwks: { keys: [{ ...keys.publicKey.export({ format: "jwk" }), kid: "1", alg: "RS256", use: "sig" }] },
  };
  const document = { client_id: url, client_name: "Published app", redirect_uris: [CALLBACK] };
  return Response.json({
    ...document,
    ...(url.endsWith("/signing") ? signing : { token_endpoint_auth_method: "none" }),
  });
}

const gateway = await useGateway({ outboundService });
beforeEach(() => {
  fetched.length = 0;
});

function assertion(tenant, claims) {
  const now = Math.floor(Date.now() / 1000);
  const payload = { aud: issuerOf(tenant), iat: now, exp: now + 60, jti: randomUUID(), ...claims };
  const signed = [{ alg: "RS256", kid: "1" }, payload]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  const signature = sign("sha256", Buffer.from(signed), keys.privateKey).toString("base64url");
  return { client_assertion_type: ASSERTION_TYPE, client_assertion: `${signed}.${signature}` };
}

describe("a client known by its metadata URL", () => {
  const start = () => gateway.tenant(odoo, { clients: [ALLOWED] });

  test("connects while it is on the allowlist, and no longer", async () => {
    const tenant = await start();
    const flow = authorization(tenant, { client_id: `${ALLOWED}public` });
    expect(await (await flow.open()).text()).toMatch(/Published app.*published by app\.example/);
    const client = await flow.connect(demo);
    expect(await callStatus(client)).toBe(200);
    expect(new Set(fetched)).toEqual(new Set([`${ALLOWED}public`]));
    await tenant.set({ clients: [] });
    expect(await callStatus(client)).toBe(401);
    expect(await flow.refresh(client.refresh_token)).toMatchObject({ error: "invalid_client" });
  });

  test("can prove itself with a signed assertion", async () => {
    const tenant = await start();
    const client_id = `${ALLOWED}signing`;
    const flow = authorization(tenant, { client_id });
    const code = await flow.allow(demo);
    expect(await flow.redeem(code)).toMatchObject({ error: "invalid_client" });
    expect(await flow.redeem(code, assertion(tenant, { iss: client_id, sub: client_id }))).toMatchObject({
      status: 200,
    });
  });

  test.each(["down", "moved"])("gets an explanation when its document is %s", async (state) => {
    const response = await authorization(await start(), { client_id: ALLOWED + state }).open();
    expect(await response.text()).toContain("could not be fetched");
    expect(new Set(fetched)).toEqual(new Set([ALLOWED + state]));
  });

  test.each([
    STRANGER,
    `${ALLOWED}../other`,
    `${ALLOWED}%2e%2e/other`,
    ` ${STRANGER}`,
    "https://app.example/clients.json",
  ])("is never fetched as %s, by any route", async (id) => {
    const tenant = await start();
    const flow = authorization(tenant, { client_id: id });
    const known = await registerClient(tenant);
    const token = (fields, headers = {}) => postForm(`${issuerOf(tenant)}/oauth/token`, fields, headers);
    const refresh = { grant_type: "refresh_token", refresh_token: "a:b:c" };
    const answers = [
      await flow.open(),
      await flow.submit(demo),
      await fetch(`${flow.url.replace("client_id", "client%5Fid")}&client_id=${known.client_id}`, {
        redirect: "manual",
      }),
      await flow.redeem("a:b:c"),
      await flow.refresh("a:b:c"),
      await flow.revoke("a:b:c"),
      await token(refresh, { authorization: `Basic ${btoa(`${encodeURIComponent(id)}:x`)}` }),
      await token({ ...refresh, ...assertion(tenant, { iss: id, sub: id }) }),
      await token({ ...refresh, ...assertion(tenant, { iss: known.client_id, sub: id }) }),
      await token({ ...refresh, ...assertion(tenant, { sub: id }) }),
      await token({ ...refresh, ...assertion(tenant, { iss: id, sub: id }), client_id: known.client_id }),
      await gateway.admin("DELETE", `/tenants/${tenant.slug}/clients/${encodeURIComponent(id)}`),
    ];
    expect(answers.filter(({ status }) => status < 400 || status >= 500)).toEqual([]);
    expect(fetched).toEqual([]);
  });
});

describe("a client registered by hand", () => {
  test("may send its secret in the form or the header, and needs it", async () => {
    const tenant = await gateway.tenant(odoo);
    const { client_id, client_secret } = await registerClient(tenant, { confidential: true });
    const { refresh_token } = await authorization(tenant, { client_id, client_secret }).connect(demo);
    for (const wrong of [undefined, "wrong"]) {
      const flow = authorization(tenant, { client_id, client_secret: wrong });
      expect(await flow.refresh(refresh_token)).toMatchObject({ error: "invalid_client" });
    }
    const headers = { authorization: `Basic ${btoa(`${client_id}:${client_secret}`)}` };
    const fields = { grant_type: "refresh_token", refresh_token };
    expect((await postForm(`${issuerOf(tenant)}/oauth/token`, fields, headers)).status).toBe(200);
    expect(await tenant.api("GET", "/clients")).toEqual({
      clients: [{ client_id, name: "Test app", redirect_uris: [CALLBACK] }],
    });
  });

  test("takes its connections with it when removed", async () => {
    const tenant = await gateway.tenant(odoo);
    const registered = await registerClient(tenant);
    const client = await authorization(tenant, registered).connect(demo);
    expect(await callStatus(client)).toBe(200);
    await tenant.api("DELETE", `/clients/${registered.client_id}`);
    expect(await callStatus(client)).toBe(401);
    expect((await tenant.api("GET", "/tokens")).tokens).toEqual([]);
  });
});

describe("dynamic registration", () => {
  const register = (tenant) =>
    fetch(`${issuerOf(tenant)}/oauth/register`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify({ redirect_uris: [CALLBACK], token_endpoint_auth_method: "none" }),
    });

  test("is off until opened, and its clients stay when it closes", async () => {
    const tenant = await gateway.tenant(odoo);
    const closed = await register(tenant);
    expect([closed.status, (await closed.json()).error_description]).toEqual([403, expect.stringContaining("dcr")]);
    const { dcr_until } = await tenant.set({ dcr: true });
    expect(Math.round((Date.parse(dcr_until) - Date.now()) / 600_000)).toBe(6);
    const client = await (await register(tenant)).json();
    await tenant.set({ dcr: false });
    expect((await register(tenant)).status).toBe(403);
    const flow = authorization(tenant, client);
    expect(await (await flow.open()).text()).toContain("its name is not verified");
    expect(await callStatus(await flow.connect(demo))).toBe(200);
  });
});
