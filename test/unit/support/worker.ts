import { applyD1Migrations, runInDurableObject } from "cloudflare:test";
import { env, exports } from "cloudflare:workers";
import { afterEach, beforeAll, beforeEach, vi } from "vitest";
import { Keyring } from "../../../src/secrets.ts";
import { Grants } from "../../../src/store/grants.ts";

export const ORIGIN = "https://gateway.example";

/** Prepares the Worker for a file's tests. No request leaves it: each finds Odoo down, and is listed in the result. */
export function useWorker() {
  const outbound = vi.fn();
  beforeAll(() => applyD1Migrations(env.DB, env.MIGRATIONS));
  beforeEach(() => {
    vi.stubGlobal(
      "fetch",
      outbound.mockReset().mockImplementation(async () => new Response("", { status: 530 })),
    );
  });
  afterEach(() => vi.unstubAllGlobals());
  return outbound;
}

export function request(path, { headers = {}, ...init } = {}) {
  const url = new URL(path, ORIGIN);
  return exports.default.fetch(url, { ...init, headers: { host: url.host, ...headers } });
}

export async function admin(method, path, body = undefined) {
  const headers = { authorization: `Bearer ${env.ADMIN_TOKEN}` };
  const text = typeof body === "string" ? body : JSON.stringify(body);
  const response = await request(`/admin/api${path}`, { method, headers, body: text });
  return { status: response.status, body: response.status === 204 ? undefined : await response.json() };
}

/** A tenant, and a bearer token that is put straight into its object, as there is no Odoo to sign in to. */
export async function newTenant(settings = {}) {
  const slug = `t-${crypto.randomUUID()}`;
  const { body } = await admin("POST", "/tenants", { slug, url: "https://odoo.example", db: "db", ...settings });
  const id = await env.DB.prepare("SELECT object_id FROM tenants WHERE slug = ?").bind(slug).first("object_id");
  const token = `oem_${crypto.randomUUID()}`;
  await runInDurableObject(env.TENANTS.get(env.TENANTS.idFromString(id)), (_tenant, { storage }) => {
    const grant = {
      kind: "token",
      uid: 2,
      login: "me",
      client: "Test",
      readonly: false,
      secret: "a".repeat(40),
      token,
    };
    new Grants(storage.sql, new Keyring(env.ENCRYPTION_KEYS), slug).add(grant);
  });
  return { slug, url: body.connector_url, token, settings: body };
}
