import { expect, onTestFinished, test } from "vitest";
import { SEARCH } from "./support/partners.ts";
import { proxiedTenant } from "./support/proxied.ts";
import { answering, startProxy, transportsOf } from "./support/proxy.ts";
import { odoos, onEachOdoo, useGateway } from "./support/suite.ts";
import { newUser, randomKey } from "./support/users.ts";

const gateway = await useGateway();

function expectExplained(error, cause, fix) {
  expect(error).toMatchObject({ message: expect.stringMatching(cause), fix: expect.stringMatching(fix) });
  expect(JSON.stringify(error)).not.toMatch(/Traceback|\.py\b|\.js:\d|<html|[0-9a-f]{40}/);
}

const signIn = (tenant, credential) => gateway.admin("POST", `/tenants/${tenant.slug}/tokens`, credential);

test.each([
  ["a site that is not Odoo", answering(404), /has no Odoo API/, /Check the URL/],
  ["a firewall's refusal", answering(403), /firewall or proxy.*403/, /\/json\/2\/, \/jsonrpc/],
  ["a firewall's challenge", answering(200), /a web page instead of Odoo/, /\/json\/2\/, \/jsonrpc/],
  ["a redirect", answering(302, { location: "/sign-in" }), /follows no redirect/, /sign-in page/],
  ["a server that is down", answering(503), /did not answer \(HTTP 503/, /Odoo is up/],
  ["a dropped connection", ({ response }) => response.destroy(), /could not be reached/, /Odoo is up/],
  ["a garbled reply", ({ response }) => response.end('{"jsonrpc": "2.0", "res'), /cut off or garbled/, /try again/],
])("%s is explained when provisioning, signing in and reading", async (_title, fault, cause, fix) => {
  const [odoo] = odoos;
  const { proxy, tenant, client } = await proxiedTenant(gateway, odoo);
  proxy.intercept = async (_seen, controls) => fault(controls);
  expectExplained((await gateway.admin("POST", "/tenants", { slug: "never", url: proxy.url })).body.error, cause, fix);
  expectExplained((await signIn(tenant, { login: "demo", secret: odoo.keys.demo })).body.error, cause, fix);
  expectExplained((await client.call(...SEARCH)).error, cause, fix);
  expect(proxy.seen.map(({ path }) => path)).not.toContain("/sign-in");
  proxy.intercept = undefined;
  expect((await client.ok(...SEARCH)).rows).toHaveLength(2);
});

test("an address from the browser's bar gives the URL, the database and a proxy's login", async () => {
  const [odoo] = odoos;
  const proxy = await startProxy(odoo);
  onTestFinished(() => proxy.stop());
  const url = `${proxy.url.replace("//", "//gate:p%40ss@")}/web?db=${odoo.db}#action=7`;
  const tenant = await gateway.tenant({ ...odoo, url, db: undefined });
  const settings = await tenant.api("GET");
  expect(settings).toMatchObject({ url: proxy.url, db: odoo.db, headers: ["authorization"] });
  expect(await (await tenant.as("demo")).ok("odoo_version")).toMatchObject({ transport: "jsonrpc" });
  expect(new Set(proxy.seen.map(({ headers }) => headers.authorization))).toEqual(
    new Set([`Basic ${btoa("gate:p@ss")}`]),
  );
});

onEachOdoo("signing in", (odoo) => {
  test.each(transportsOf(odoo))("over %s, names a wrong database, login or key", async (transport) => {
    const good = { login: "demo", secret: odoo.keys.demo };
    const lost = await gateway.tenant(odoo, { transport, db: "no_such_database" });
    expectExplained((await signIn(lost, good)).body.error, /no database named "no_such_database"/, /db setting/);

    const tenant = await gateway.tenant(odoo, { transport });
    for (const wrong of [{ secret: randomKey() }, { login: "admin" }]) {
      const { status, body } = await signIn(tenant, { ...good, ...wrong });
      expect([status, body.error.kind]).toEqual([422, "auth"]);
      expectExplained(body.error, /did not accept this login and key/, /new API key/);
    }
    expectExplained((await signIn(tenant, { ...good, secret: "demo" })).body.error, /your password/, /Make an API key/);
    expect((await signIn(tenant, { login: " demo ", secret: ` ${good.secret}\n` })).status).toBe(201);
  });

  test("refuses a portal user", async () => {
    const { login, secret, archive } = await newUser(odoo, "base.group_portal");
    onTestFinished(archive);
    for (const transport of transportsOf(odoo)) {
      const { body } = await signIn(await gateway.tenant(odoo, { transport }), { login, secret });
      expectExplained(body.error, /portal user/, /internal user/);
    }
  });

  test.each(transportsOf(odoo))("over %s, a key deleted in Odoo is tried once and never again", async (transport) => {
    const { proxy, tenant } = await proxiedTenant(gateway, odoo, { transport });
    const { login, secret, deleteKey, archive } = await newUser(odoo);
    onTestFinished(archive);
    const [one, another] = [await tenant.as(login, { secret }), await tenant.as(login, { secret })];
    await one.ok(...SEARCH);
    await deleteKey();
    const seen = await proxy.during(async () => {
      for (const client of [one, one, another]) {
        expectExplained((await client.call(...SEARCH)).error, /no longer accepts the key/, /new API key/);
        await tenant.evict();
      }
    });
    expect(seen).toHaveLength(1);
    expect((await tenant.api("GET", "/tokens")).tokens.map(({ key_refused }) => key_refused)).toEqual([
      false,
      true,
      true,
    ]);
  });
});
