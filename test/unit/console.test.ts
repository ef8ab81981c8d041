import { evictDurableObject, runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, test, vi } from "vitest";
import { OdooSession } from "../../src/odoo/session.ts";
import { sourceOf } from "../../src/pages/browser.ts";
import { Keyring } from "../../src/secrets.ts";
import { Grants } from "../../src/store/grants.ts";
import { addInvitation, findInvitation } from "../../src/store/invitations.ts";
import { admin, newTenant, ORIGIN, request, useWorker } from "./support/worker.ts";

const outbound = useWorker();

const post = (path, fields, cookie = "") =>
  request(path, {
    method: "POST",
    redirect: "manual",
    headers: { origin: ORIGIN, cookie },
    body: new URLSearchParams(fields),
  });

/** A browser's session, in a team whose stored settings have been overwritten. */
async function sessionIn(stored) {
  const { slug } = await newTenant();
  const id = await env.DB.prepare("SELECT object_id FROM tenants WHERE slug = ?").bind(slug).first("object_id");
  const stub = env.TENANTS.get(env.TENANTS.idFromString(id));
  const session = await runInDurableObject(stub, (_tenant, { storage }) => {
    storage.kv.put("settings", { ...storage.kv.get("settings"), ...stored });
    const grants = new Grants(storage.sql, new Keyring(env.ENCRYPTION_KEYS), slug);
    return grants.startSession(grants.list()[0]);
  });
  await evictDurableObject(stub);
  return { slug, cookie: `__Host-session-${slug}=${session}` };
}

test.each(["https://odoo.internal", "http://odoo.example", "https://127.0.0.1", "https://localhost"])(
  "an invitation refuses %s, contacts nothing, and stays unused",
  async (url) => {
    const code = await addInvitation(env.DB, "Acme");
    const response = await post(`/invitations/${code}/accept`, {
      form: "accept",
      url,
      slug: "acme",
      profile: "standard",
    });
    expect(await response.text()).toMatch(/id="field-url-mistake">[^<]*(not a public host name|must use HTTPS)/);
    expect(outbound).not.toHaveBeenCalled();
    expect(await findInvitation(env.DB, code)).toMatchObject({ slug: null });
  },
);

test("while Odoo cannot say who is an admin, nobody is", async () => {
  const { slug, cookie } = await sessionIn({ admins: ["me"], timeout_s: 1 });
  expect((await post(`/t/${slug}/admin/settings/switch`, { to: "off" }, cookie)).status).toBe(503);
  expect((await admin("GET", `/tenants/${slug}`)).body.enabled).toBe(true);
});

test("an admin switches on and mends a team whose stored policy does not load", async ({ onTestFinished }) => {
  const hasGroup = vi.spyOn(OdooSession.prototype, "hasGroup").mockResolvedValue(true);
  onTestFinished(() => hasGroup.mockRestore());
  const { slug, cookie } = await sessionIn({ enabled: false, policy: { version: 1, models: "broken" } });
  const pages = `/t/${slug}/admin`;
  const open = async (page) => (await request(`${pages}/${page}`, { headers: { cookie } })).text();
  expect((await post(`${pages}/settings/switch`, { to: "on" }, cookie)).status).toBe(303);
  expect(await open("policy")).toContain("correct the JSON");
  const editor = await open("policy/json");
  expect(editor).toContain("broken");
  const [, base] = /name="base" value="(\w+)"/.exec(editor);
  expect((await post(`${pages}/policy/json/save`, { base, policy: '{"version": 1}' }, cookie)).status).toBe(303);
  expect((await admin("GET", `/tenants/${slug}/diagnose`)).body).toMatchObject({
    settings: { enabled: true },
    policy: { loads: true },
  });
});

test.for([
  ["is still that internal user", ["base.group_user"], "me", 200],
  ["has become a portal user", [], "me", 403],
  ["has another login by now", ["base.group_user"], "former", 403],
])("a listed admin who %s", async ([, groups, login, status], { onTestFinished }) => {
  vi.spyOn(OdooSession.prototype, "hasGroup").mockImplementation(async (group) => groups.includes(group));
  vi.spyOn(OdooSession.prototype, "user").mockResolvedValue({ login });
  onTestFinished(() => vi.restoreAllMocks());
  const { slug, cookie } = await sessionIn({ admins: ["me"] });
  expect((await request(`/t/${slug}/admin/members`, { headers: { cookie } })).status).toBe(status);
});

test("a suspended team's approval page is refused, and Odoo is not asked", async () => {
  const { slug, cookie } = await sessionIn({ suspended: true });
  const id = await env.DB.prepare("SELECT object_id FROM tenants WHERE slug = ?").bind(slug).first("object_id");
  outbound.mockClear();
  const view = await env.TENANTS.get(env.TENANTS.idFromString(id)).viewApproval(cookie.split("=")[1], "any");
  expect(view).toMatchObject({ error: { rule: "suspended" } });
  expect(outbound).not.toHaveBeenCalled();
});

test("failed sign-ins from one IPv6 network count as one visitor's", () => {
  const from = (address) => sourceOf({ req: { header: () => address } });
  expect(from("2001:db8::1")).toBe(from("2001:db8:0:0:a:b:c:d"));
  expect(from("2001:db8::1")).not.toBe(from("2001:db8:0:1::1"));
  expect(from("192.0.2.1")).not.toBe(from("192.0.2.2"));
});
