import { expect, test } from "vitest";
import { launchChromium, press, readQrCode, signIn } from "./support/browser.ts";
import { copyable, homeOf, mistakeAt, signedIn, visitor } from "./support/console.ts";
import { connector } from "./support/mcp.ts";
import { authorization, callStatus, registerClient } from "./support/oauth.ts";
import { odoos, onEachOdoo, unique, useGateway } from "./support/suite.ts";
import { newUser } from "./support/users.ts";

const [odoo] = odoos;
const gateway = await useGateway();

test("a new token takes the key, is shown once, and works until it is revoked", async () => {
  const tenant = await gateway.tenant(odoo);
  const member = await signedIn(tenant, "demo", odoo.keys.demo);
  const form = { name: "Nightly", secret: odoo.keys.demo, access: "read", duration: "day" };
  expect(mistakeAt(await member.post("tokens/create", { ...form, secret: "demo" }), "secret")).toContain("password");
  const endless = await member.post("tokens/create", { ...form, duration: "forever" });
  expect(mistakeAt(endless, "duration")).toContain("Only an administrator");
  expect(endless.html).toContain('value="Nightly"');
  expect(endless.html).not.toContain(odoo.keys.demo);

  const token = copyable(await member.submit("tokens/create", form));
  expect((await member.get("tokens")).html).not.toContain(token);
  const script = connector(tenant.url, token);
  expect((await script.tools()).map(({ name }) => name)).not.toContain("odoo_create");
  const [{ id, expires_at }] = (await tenant.api("GET", "/tokens")).tokens.filter(({ kind }) => kind === "token");
  expect(expires_at).not.toBeNull();
  await member.submit("tokens/revoke", { id });
  expect(await callStatus(script)).toBe(401);
});

test("signing out ends the session and forgets the key", async () => {
  const tenant = await gateway.tenant(odoo);
  const member = await signedIn(tenant, "demo", odoo.keys.demo);
  const [cookie] = member.jar;
  await member.submit("sign-out");
  member.jar.set(...cookie);
  expect((await member.get("")).location).toContain("sign-in");
  expect((await tenant.api("GET", "/tokens")).tokens).toEqual([]);
});

test.each([
  ["its own user's sign-in", "demo", true],
  ["another user's sign-in", "admin", false],
  ["no sign-in", undefined, false],
])("revoking an app that was connected in a browser with %s is confirmed", async (_, login, staysIn) => {
  const tenant = await gateway.tenant(odoo);
  const browser = login ? await signedIn(tenant, login, odoo.keys[login]) : visitor(homeOf(tenant));
  const { url } = authorization(tenant, await registerClient(tenant));
  expect((await browser.post(url, { decision: "allow", login: "demo", secret: odoo.keys.demo })).status).toBe(303);
  const { tokens } = await tenant.api("GET", "/tokens");
  expect(tokens.filter(({ kind }) => kind === "browser")).toHaveLength(staysIn ? 1 : 0);

  const { text } = await browser.submit("connections/revoke", { id: tokens.find(({ kind }) => kind === "oauth").id });
  expect(text).toContain("Test app is revoked.");
  expect(text).toContain(staysIn ? "Ends after 30 days unused" : "This browser is now signed out.");
  expect((await browser.get("connections")).status).toBe(staysIn ? 200 : 303);
});

test("a member sees their own approvals and files, and nobody else's", async () => {
  const tenant = await gateway.tenant(odoo);
  const assistant = await tenant.as("admin");
  const name = unique("Mine");
  const { ids } = await assistant.ok("odoo_create", { model: "res.partner", values: [{ name }] });
  await assistant.call("odoo_unlink", { model: "res.partner", ids, reason: "Test" });
  await assistant.ok("odoo_export", { model: "res.country", fields: ["name"], format: "csv" });
  await odoo.call("res.partner", "unlink", [ids]);
  const [own, others] = await Promise.all(
    ["admin", "demo"].map(
      async (login) => (await (await signedIn(tenant, login, odoo.keys[login])).get("activity")).text,
    ),
  );
  for (const text of [name, "Done", ".csv"]) {
    expect(own).toContain(text);
    expect(others).not.toContain(text);
  }
});

test("a QR code signs one device in, outlasts a look, and expires", async ({ onTestFinished }) => {
  const tenant = await gateway.tenant(odoo);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${homeOf(tenant)}phone`);
  await signIn(page, "demo", odoo.keys.demo);
  await press(page, "Show a code");
  const link = await readQrCode(page);
  expect(JSON.stringify(await tenant.sql("SELECT * FROM handoffs"))).not.toContain(link.split("/").at(-1));

  const phones = Array.from({ length: 3 }, () => visitor(homeOf(tenant)));
  for (const phone of phones) {
    expect((await phone.get(link)).text).toContain("signs you in as demo");
    expect(phone.jar.size).toBe(0);
  }
  await Promise.all(phones.map((phone) => phone.post(`${link}/accept`)));
  const answers = await Promise.all(phones.map((phone) => phone.get("activity")));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 303, 303]);
  expect(await tenant.audit({ event: "sign_in" })).toMatchObject([{}, { user: "demo", client: "QR code" }]);

  await press(page, "Show a new code");
  const late = await readQrCode(page);
  await tenant.sql("UPDATE handoffs SET expires_at = 1");
  expect((await visitor(homeOf(tenant)).post(`${late}/accept`)).status).toBe(404);
});

onEachOdoo("replacing a key", (odoo) => {
  test("revives the chosen connections, and no browser that had the old key", async () => {
    const tenant = await gateway.tenant(odoo);
    const { login, secret, deleteKey } = await newUser(odoo);
    const app = await authorization(tenant, await registerClient(tenant)).connect({ login, secret });
    const [script, unknown] = [await tenant.as(login, { secret }), await tenant.as(login, { secret, name: "Unknown" })];
    const colleague = await tenant.as("demo");
    const [member, elsewhere] = [await signedIn(tenant, login, secret), await signedIn(tenant, login, secret)];
    expect(mistakeAt(await member.post("key/replace", { secret }), "secret")).toContain("already in use");
    await deleteKey();
    expect((await script.call("odoo_version")).error).toMatchObject({
      kind: "auth",
      fix: expect.stringContaining(`${homeOf(tenant)}key`),
    });
    expect((await member.get("activity")).location).toBe(`/t/${tenant.slug}/key`);

    const offered = [...(await member.get("key")).html.matchAll(/name="id" value="(.*?)"/g)].map(([, id]) => id);
    const ids = [...offered.filter((id) => id !== unknown.id), colleague.id].map((id) => ["id", id]);
    const others = await member.post("key/replace", [["secret", odoo.keys.admin], ...ids]);
    expect(mistakeAt(others, "secret")).toContain("another user");
    const spare = await newUser(odoo);
    const owner = `(SELECT id FROM res_users WHERE login = '${login}')`;
    odoo.psql(`UPDATE res_users_apikeys SET user_id = ${owner} WHERE index = '${spare.secret.slice(0, 8)}'`);
    expect((await member.get("key")).html).not.toMatch(/<input[^>]* checked/);
    const replaced = await member.submit("key/replace", [["secret", spare.secret], ...ids]);
    expect(replaced.text).toContain("1 connection did not get it");

    for (const connection of [app, script]) expect(await connection.text("odoo_context")).toContain(login);
    expect(await colleague.text("odoo_context")).not.toContain(login);
    expect((await unknown.call("odoo_context")).error.kind).toBe("auth");
    expect((await member.get("activity")).status).toBe(200);
    expect((await elsewhere.get("key")).location).toContain("sign-in");
    expect(await tenant.audit({ event: "settings", user: login })).toMatchObject([{ changed: ["key"] }]);
  });

  test.runIf(odoo.series >= 19.4)("is told which scope to choose, where keys have one", async () => {
    const tenant = await gateway.tenant(odoo);
    const { login, secret } = await newUser(odoo);
    odoo.psql(`UPDATE res_users_apikeys SET scope = 'other' WHERE index = '${secret.slice(0, 8)}'`);
    await expect(tenant.as(login, { secret })).rejects.toThrow("If Odoo asks for its scope, choose RPC");
    const admin = await signedIn(tenant, "admin", odoo.keys.admin);
    expect((await admin.get("key")).text).toMatch(/asks for a scope, choose\s+RPC/);
  });

  test.runIf(odoo.major >= 18)("is urged before the key expires", async () => {
    const tenant = await gateway.tenant(odoo);
    const { login, secret } = await newUser(odoo);
    const member = await signedIn(tenant, login, secret);
    const expireIn = (days) =>
      odoo.psql(
        `UPDATE res_users_apikeys SET expiration_date = now() + interval '${days} days' WHERE index = '${secret.slice(0, 8)}'`,
      );
    expireIn(60);
    expect((await member.get("")).text).not.toContain("expires on");
    expireIn(3);
    expect((await member.get("")).text).toMatch(/Your Odoo key expires on .* Replace it/);
    const script = await tenant.as(login, { secret });
    expect((await script.ok("odoo_version")).replace_key_at).toBe(`${homeOf(tenant)}key`);
  });
});
