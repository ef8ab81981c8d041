import { expect, onTestFinished, test } from "vitest";
import { copyable, homeOf, mistakeAt, operatorOf, signedIn, visitor } from "./support/console.ts";
import { answering, startProxy } from "./support/proxy.ts";
import { odoos, useGateway } from "./support/suite.ts";

const [odoo] = odoos;
const gateway = await useGateway();
const operator = await operatorOf(gateway);
const guest = visitor(gateway.url);

const form = (fields = {}) => ({ url: odoo.url, slug: crypto.randomUUID(), profile: "standard", ...fields });
const invite = async () => copyable(await operator.submit("/admin/invitations/create", { note: "Acme" }));
const settingsOf = async (slug) => (await gateway.admin("GET", `/tenants/${slug}`)).body;

async function proxied(intercept) {
  const proxy = Object.assign(await startProxy(odoo), { intercept });
  onTestFinished(() => proxy.stop());
  return proxy;
}

test("the operator's session is not the token, and ends with signing out or with time", async () => {
  const wrong = await guest.post("/admin/sign-in/start", { secret: "not-the-token" });
  expect([wrong.status, mistakeAt(wrong, "secret")]).toEqual([401, "That is not the operator token. Paste all of it."]);
  expect(wrong.html).not.toContain("not-the-token");

  const browser = await operatorOf(gateway);
  const cookie = browser.jar.get("__Host-operator");
  expect(cookie).not.toContain(gateway.env.ADMIN_TOKEN);
  expect(JSON.stringify(await gateway.d1("SELECT * FROM operator_sessions"))).not.toContain(cookie);
  expect((await browser.get("/admin/api/tenants", { authorization: `Bearer ${cookie}` })).status).toBe(401);
  await browser.submit("/admin/sign-out");
  browser.jar.set("__Host-operator", cookie);
  expect((await browser.get("/admin")).location).toBe("/admin/sign-in");

  const late = await operatorOf(gateway);
  await gateway.d1(
    "UPDATE operator_sessions SET expires_at = 1 WHERE expires_at = (SELECT max(expires_at) FROM operator_sessions)",
  );
  expect((await late.get("/admin")).location).toBe("/admin/sign-in");
});

test("an invitation outlasts looking and failing, and of several at once makes one team", async () => {
  const link = await invite();
  expect(JSON.stringify(await gateway.d1("SELECT * FROM invitations"))).not.toContain(link.split("/").at(-1));
  expect((await operator.get("/admin/invitations")).html).not.toContain(link);
  expect((await guest.get(link)).html).not.toContain('value="full"');
  const { slug: taken } = await gateway.tenant(odoo);
  for (const [name, value, message] of [
    ["profile", "full", "Only the operator"],
    ["slug", taken, "is in use"],
    ["slug", "Not A Slug", "lower-case"],
    ["url", "not an address", "not a web address"],
    ["db", "no-such-database", "lists no database"],
    ["headers", "no colon", "not a header"],
  ]) {
    const answer = await guest.post(`${link}/accept`, form({ [name]: value }));
    expect(mistakeAt(answer, name)).toContain(message);
    expect(answer.text).not.toContain(`${name}: `);
  }

  const forms = Array.from({ length: 4 }, () => form({ profile: "builder", admins: "demo" }));
  const answers = await Promise.all(forms.map((fields) => guest.post(`${link}/accept`, fields)));
  expect(answers.map(({ status }) => status).sort()).toEqual([303, 409, 409, 409]);
  const made = (await Promise.all(forms.map(({ slug }) => settingsOf(slug)))).filter(({ error }) => !error);
  expect(made).toMatchObject([{ url: odoo.url, db: odoo.db, profile: "builder", admins: ["demo"] }]);
});

test("an invitation that has expired or was withdrawn makes no team", async () => {
  const withdrawn = await invite();
  const [, id] = /name="id" value="(\w+)"/.exec((await operator.get("/admin/invitations")).html);
  await operator.submit("/admin/invitations/withdraw", { id });
  expect((await guest.post(`${withdrawn}/accept`, form())).status).toBe(404);
  const expired = await invite();
  await gateway.d1("UPDATE invitations SET expires_at = 1");
  expect((await guest.post(`${expired}/accept`, form())).status).toBe(404);
});

test("a firewall's challenge is named, and the form keeps all but the proxy's secrets", async () => {
  const proxy = await proxied(async (_seen, controls) => answering(200)(controls));
  const url = `${proxy.url.replace("//", "//gate:hush-1@")}/odoo/contacts`;
  const answer = await operator.post(
    "/admin/new/create",
    form({ url, slug: "kept", profile: "full", headers: "X-Key: hush-2" }),
  );
  expect(mistakeAt(answer, "url")).toContain("a firewall's challenge");
  expect(answer.text).toContain("/jsonrpc");
  for (const kept of [`value="${proxy.url}/odoo/contacts"`, 'value="kept"', 'value="full" checked']) {
    expect(answer.html).toContain(kept);
  }
  expect(answer.html).not.toContain("hush");
});

test("the database is asked for only when it cannot be worked out", async () => {
  const proxy = await proxied(async (seen, controls) =>
    seen.path === "/web/database/list" ? answering(404)(controls) : controls.pass(),
  );
  expect((await operator.get("/admin/new")).html).toContain("<details>");
  const asked = await operator.post("/admin/new/create", form({ url: proxy.url }));
  expect(mistakeAt(asked, "db")).toContain("cannot be worked out");
  expect(asked.html).toContain("<details open");
  const added = await operator.submit("/admin/new/create", form({ url: `${proxy.url}/web/login?db=${odoo.db}` }));
  expect(added.text).toContain(`with the database ${odoo.db}`);
});

test("an Odoo that hangs is marked, and keeps nobody from the list or from revoking", async () => {
  const proxy = await proxied(undefined);
  const tenant = await gateway.tenant(proxy);
  const { id } = await tenant.as("demo");
  const member = await signedIn(tenant, "demo", odoo.keys.demo);
  proxy.intercept = async () => {};
  expect((await operator.get("/admin")).text).toMatch(new RegExp(`${tenant.slug}.{0,80}Odoo does not answer`));
  expect((await member.post("tokens/revoke", { id })).status).toBe(303);
});

test("only the operator resumes a suspended team", async () => {
  const tenant = await gateway.tenant(odoo);
  const [assistant, admin] = [await tenant.as("demo"), await signedIn(tenant, "admin", odoo.keys.admin)];
  await operator.submit(`/admin/teams/${tenant.slug}/suspend`, { to: "suspended" });
  expect((await assistant.call("odoo_context")).error).toMatchObject({ kind: "policy", rule: "suspended" });
  expect((await admin.post("admin/settings/switch", { to: "on" })).status).toBe(403);
  expect((await visitor(homeOf(tenant)).post("sign-in", { login: "admin", secret: odoo.keys.admin })).status).toBe(403);
  await operator.submit(`/admin/teams/${tenant.slug}/suspend`, { to: "resumed" });
  await assistant.ok("odoo_context");
  expect((await tenant.audit({ event: "settings" })).at(-1)).toMatchObject({
    user: "operator",
    changed: ["suspended"],
  });
});

test("a policy is copied to the chosen teams, without the profile", async () => {
  const policy = { version: 1, models: { "hr.*": { read: false } } };
  const source = await gateway.tenant(odoo, { policy, profile: "full" });
  const [chosen, left] = [await gateway.tenant(odoo), await gateway.tenant(odoo)];
  const answer = await operator.post(`/admin/teams/${source.slug}/copy`, [
    ["target", chosen.slug],
    ["target", "gone"],
  ]);
  expect(answer.text).toContain("copied to 1 team, and not to these.gone: There is no team");
  expect(await chosen.api("GET")).toMatchObject({ policy, profile: "standard" });
  expect(await left.api("GET")).toMatchObject({ policy: null });
});

test("a mistyped database or name erases nothing, and the right name deletes", async () => {
  const tenant = await gateway.tenant(odoo);
  const assistant = await tenant.as("demo");
  const page = `/admin/teams/${tenant.slug}`;
  expect(mistakeAt(await operator.post(`${page}/move`, { url: odoo.url, db: "typo" }), "db")).toContain("typo");
  expect((await operator.post(`${page}/delete`, { confirm: "other" })).status).toBe(400);
  await operator.submit(`${page}/save`, { profile: "full", admins: "" });
  expect(await tenant.api("GET")).toMatchObject({ db: odoo.db, profile: "full" });
  await assistant.ok("odoo_context");
  expect((await operator.submit(`${page}/delete`, { confirm: tenant.slug })).text).toContain("is deleted");
  expect((await gateway.admin("GET", `/tenants/${tenant.slug}`)).status).toBe(404);
});

test("a new operator token ends the sessions", async () => {
  await gateway.restart({ bindings: { ADMIN_TOKEN: crypto.randomUUID() } });
  expect((await operator.get("/admin")).location).toBe("/admin/sign-in");
});
