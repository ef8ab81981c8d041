import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { copyable, homeOf, mistakeAt, signedIn, visitor } from "./support/console.ts";
import { authorization, CALLBACK, callStatus } from "./support/oauth.ts";
import { odoos, useGateway } from "./support/suite.ts";

const [odoo] = odoos;
const gateway = await useGateway();

async function team(settings = {}) {
  const tenant = await gateway.tenant(odoo, settings);
  return { tenant, admin: await signedIn(tenant, "admin", odoo.keys.admin) };
}

test("while the team is off, an admin signs in and switches it on, and a member cannot sign in", async () => {
  const { tenant, admin } = await team({ enabled: false });
  const refused = await visitor(homeOf(tenant)).post("sign-in", { login: "demo", secret: odoo.keys.demo });
  expect(refused).toMatchObject({ status: 403, text: expect.stringContaining("switched off") });
  await admin.submit("admin/settings/switch", { to: "on" });
  await (await tenant.as("demo")).ok("odoo_context");
  expect((await tenant.audit({ event: "settings" })).at(-1)).toMatchObject({ user: "admin", changed: ["enabled"] });
});

test("an admin chooses any profile but full, and may keep full", async () => {
  const { tenant, admin } = await team();
  const refused = await admin.post("admin/settings/save", { profile: "full", readonly: "on" });
  expect([refused.status, mistakeAt(refused, "profile")]).toEqual([
    403,
    "Only the operator can grant the full profile. Choose another, or ask the gateway's operator.",
  ]);
  await admin.submit("admin/settings/save", { profile: "builder", url: gateway.url, db: "other" });
  expect(await tenant.api("GET")).toMatchObject({ profile: "builder", readonly: false, url: odoo.url, db: odoo.db });
  await tenant.set({ profile: "full" });
  await admin.submit("admin/settings/save", { profile: "full", readonly: "on" });
  expect(await tenant.api("GET")).toMatchObject({ profile: "full", readonly: true });
});

test("the audit gives a failed call its error, and a refused one its rule", async () => {
  const { tenant, admin } = await team();
  const assistant = await tenant.as("demo");
  await assistant.call("odoo_search_read", { model: "res.partner", fields: ["nonsense"] });
  await assistant.call("odoo_search_read", { model: "ir.config_parameter" });
  expect((await admin.get("admin/audit")).text).toMatch(/Refused\s*\w+\.\w+.*Failed\s*invalid/s);
});

test("an app registered by hand connects until it is removed, and the window opens and closes", async () => {
  const { tenant, admin } = await team();
  const bad = await admin.post("admin/clients/register", { name: "App", redirect_uris: "javascript:alert(1)" });
  expect(mistakeAt(bad, "redirect_uris")).not.toBe("");
  const shown = await admin.submit("admin/clients/register", {
    name: "App",
    redirect_uris: CALLBACK,
    confidential: "on",
  });
  const [client_id, client_secret] = [...shown.html.matchAll(/class="copy"><code>(.*?)</g)].map(([, text]) => text);
  expect(copyable(await admin.get("admin/clients"))).toBeUndefined();
  const app = await authorization(tenant, { client_id, client_secret }).connect({
    login: "demo",
    secret: odoo.keys.demo,
  });
  expect(await callStatus(app)).toBe(200);
  await admin.submit("admin/clients/remove", { id: client_id });
  expect(await callStatus(app)).toBe(401);

  for (const to of ["open", "closed"]) {
    await admin.submit("admin/clients/window", { to });
    expect((await tenant.api("GET")).dcr).toBe(to === "open");
  }
  const list = await admin.post("admin/clients/allow", { clients: "https://app.example/client.json\r\nnonsense" });
  expect(mistakeAt(list, "clients")).toMatch(/^Line 2/);
  const entries = await tenant.audit({ event: "settings", user: "admin" });
  expect(entries.flatMap(({ changed }) => changed)).toEqual(["registered_clients", "registered_clients", "dcr", "dcr"]);
  expect((await admin.get("admin/audit")).text).toMatch(/Settings\s*Registration window/);
});

test("a custom tool is added, renamed and removed", async () => {
  const { tenant, admin } = await team();
  const assistant = await tenant.as("demo");
  const listed = async () => (await assistant.tools()).map(({ name }) => name).filter((name) => name.startsWith("my_"));
  const tool = { name: "my_tool", description: "Does it.", model: "res.partner", action_id: "7" };
  const bad = await admin.post("admin/tools/save", { ...tool, name: "odoo_mine", input_schema: '{"type": "array"}' });
  expect([mistakeAt(bad, "name"), mistakeAt(bad, "input_schema")]).not.toContain("");
  await admin.submit("admin/tools/save", tool);
  expect(mistakeAt(await admin.post("admin/tools/save", tool), "name")).toContain("already a tool");
  await admin.submit("admin/tools/save", { ...tool, was: "my_tool", name: "my_other" });
  expect(await listed()).toEqual(["my_other"]);
  await admin.submit("admin/tools/remove", { name: "my_other" });
  expect(await listed()).toEqual([]);
});

test("revoking all of a member's connections leaves the others', and says who did it", async () => {
  const { tenant, admin } = await team();
  const assistants = [await tenant.as("demo"), await tenant.as("demo"), await tenant.as("admin")];
  await admin.submit("admin/members/revoke-all", { uid: odoo.ref("base.user_demo") });
  expect(await Promise.all(assistants.map(callStatus))).toEqual([401, 401, 200]);
  expect(await tenant.audit({ event: "revocation" })).toMatchObject(
    Array(2).fill({ user: "demo", requester: "admin" }),
  );
});

test("the audit is plotted, paged and downloaded whole, with no formula, and tampering is found", async () => {
  const { tenant, admin } = await team();
  const assistant = await tenant.as("demo", { name: "=1+1" });
  await assistant.ok("odoo_changes");
  await assistant.call("odoo_search_read", { model: "ir.config_parameter" });
  expect((await admin.get("admin/audit")).html).toMatch(/aria-label="2 tool calls in the last 30 days.*? 1 failed/);
  expect(mistakeAt(await admin.get("admin/audit?since=yesterday"), "since")).not.toBe("");

  await gateway.d1(
    `WITH RECURSIVE n(i) AS (SELECT 101 UNION ALL SELECT i + 1 FROM n WHERE i < 2600)
     INSERT INTO audit SELECT ?, i, iif(i = 2600, 'garbled', '{"event": "sign_in"}'), '' FROM n`,
    tenant.slug,
  );
  const [, older] = /href="([^"]*after=2551[^"]*)"/.exec((await admin.get("admin/audit")).html);
  expect((await admin.get(older)).text).toMatch(/Entry 2550.*Entry 2501/);
  const download = await admin.get("admin/audit/audit.csv");
  expect(download.headers.get("content-disposition")).toContain("attachment");
  const rows = parse(download.html, { columns: true, bom: true });
  expect(new Set(rows.map(({ seq }) => seq)).size).toBe(2505);
  expect(rows.filter(({ event }) => event === "call").map(({ client }) => client)).toEqual([
    "\u00a0=1+1",
    "\u00a0=1+1",
  ]);
  expect((await admin.post("admin/audit/verify")).text).toContain("The audit has been altered: entry 6 is missing");

  await gateway.d1(
    `WITH RECURSIVE n(i) AS (SELECT 2601 UNION ALL SELECT i + 1 FROM n WHERE i < 250096)
     INSERT INTO audit SELECT ?, i, '{}', '' FROM n`,
    tenant.slug,
  );
  expect((await admin.get("admin/audit/audit.csv")).text).toContain("the limit of 250,000 for one download");
  expect(parse((await admin.get("admin/audit/audit.csv?event=call")).html, { columns: true })).toHaveLength(2);
});
