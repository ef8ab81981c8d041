import { describe, expect, test } from "vitest";
import { homeOf, operatorOf, signedIn, visitor } from "./support/console.ts";
import { ROUTES } from "./support/console-routes.ts";
import { odoos, onEachOdoo, useGateway } from "./support/suite.ts";
import { newUser } from "./support/users.ts";

/** Any route that is in neither list is held to be an admin's or the operator's. */
const OPEN = /^(\/t\/:slug\/(handoff\/:code|sign-out)|\/invitations\/:code|\/admin\/sign-(in|out)|(\/admin)?\/$)/;
const MEMBERS = /^\/t\/:slug\/($|activity|connections|tokens|key|phone)/;

const [odoo] = odoos;
const gateway = await useGateway();
const [tenant, other] = [await gateway.tenant(odoo), await gateway.tenant(odoo)];
const admin = await signedIn(tenant, "admin", odoo.keys.admin);
const member = await signedIn(tenant, "demo", odoo.keys.demo);
const operator = await operatorOf(gateway);
const { token } = await tenant.as("admin");

// With the cookie under this team's name too, so that it is the object that refuses it.
const otherAdmin = await signedIn(other, "admin", odoo.keys.admin);
otherAdmin.jar.set(`__Host-session-${tenant.slug}`, otherAdmin.jar.get(`__Host-session-${other.slug}`));
const stranger = visitor(gateway.url);

const closed = ROUTES.filter(({ path }) => !OPEN.test(path));
const ofTeam = closed.filter(({ path }) => path.startsWith("/t/"));

function ask(browser, { method, path }, headers = {}) {
  const url = path.replace(":slug", tenant.slug);
  return method === "GET" ? browser.get(url, headers) : browser.post(url, { confirm: tenant.slug }, headers);
}

async function expectSignedOut(browser, route, headers = {}) {
  const { status, location } = await ask(browser, route, headers);
  if (route.method === "GET") expect([status, location]).toEqual([303, expect.stringContaining("/sign-in")]);
  else expect(status).toBe(401);
}

const before = await tenant.audit();

describe.each(ofTeam)("$method $path", (route) => {
  test("refuses whoever is not signed in to this team", async () => {
    for (const browser of [stranger, otherAdmin, operator]) await expectSignedOut(browser, route);
    await expectSignedOut(stranger, route, { authorization: `Bearer ${token}` });
  });
  if (!MEMBERS.test(route.path)) {
    test("refuses a member", async () => {
      expect(await ask(member, route)).toMatchObject({ status: 403, text: expect.stringContaining("for team admins") });
    });
  }
  if (route.method === "GET")
    test("opens for an admin", async () => expect((await ask(admin, route)).status).toBe(200));
});

test.each(closed.filter((route) => !ofTeam.includes(route)))("$method $path is the operator's", async (route) => {
  for (const browser of [stranger, member, admin]) await expectSignedOut(browser, route);
  if (route.method === "GET") expect((await ask(operator, route)).status).toBe(200);
});

test.each([...ROUTES.filter(({ method }) => method !== "GET"), { method: "POST", path: "/t/:slug/sign-in" }])(
  "$method $path refuses a foreign origin",
  async (route) => {
    for (const origin of ["https://other.example", "null"]) {
      const answer = await ask(route.path.startsWith("/t/") ? admin : operator, route, { origin });
      expect(answer).toMatchObject({ status: 403, text: expect.stringContaining("not sent from the gateway's own") });
    }
  },
);

test("none of that changed anything", async () => {
  expect(await tenant.audit()).toEqual(before);
});

test("a member cannot revoke another's connection", async () => {
  const { id } = await tenant.as("admin");
  for (const page of ["connections", "tokens"]) expect((await member.post(`${page}/revoke`, { id })).status).toBe(404);
  expect((await tenant.api("GET", "/tokens")).tokens.map((grant) => grant.id)).toContain(id);
});

test.each(["https://other.example/", "//other.example", "/admin", "../x/"])(
  "signing in does not lead to %s",
  async (next) => {
    const form = { login: "demo", secret: odoo.keys.demo };
    const answer = await visitor(homeOf(tenant)).post(`sign-in?${new URLSearchParams({ next })}`, form);
    expect(answer.location).toBe(`/t/${tenant.slug}/`);
  },
);

onEachOdoo("being a team admin", (odoo) => {
  test("ends with the right in Odoo, and can be given by name", async () => {
    const team = await gateway.tenant(odoo);
    const { login, secret, archive } = await newUser(odoo, "base.group_system");
    const browser = await signedIn(team, login, secret);
    expect((await browser.get("admin/settings")).status).toBe(200);

    const [id] = await odoo.call("res.users", "search", [[["login", "=", login]]]);
    const groups = { [odoo.major >= 19 ? "group_ids" : "groups_id"]: [[6, 0, [odoo.ref("base.group_user")]]] };
    await odoo.call("res.users", "write", [[id], groups]);
    expect((await browser.post("admin/settings/switch", { to: "off" })).status).toBe(403);
    expect((await browser.get("")).html).not.toContain("admin/settings");

    await (await signedIn(team, "admin", odoo.keys.admin)).submit("admin/members/admins", { admins: login });
    expect((await browser.get("admin/settings")).status).toBe(200);

    await archive();
    expect((await browser.post("admin/settings/switch", { to: "off" })).status).toBe(401);
    expect(await team.api("GET")).toMatchObject({ enabled: true });
  });
});
