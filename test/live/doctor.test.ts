import { readdirSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { commandLine, useFolder } from "./support/cli.ts";
import { newKey } from "./support/gateway.ts";
import { answering, failing, startProxy, transportOf, transportsOf } from "./support/proxy.ts";
import { odoos, onEachOdoo, useGateway } from "./support/suite.ts";

const gateway = await useGateway();
const secrets = { ADMIN_TOKEN: gateway.env.ADMIN_TOKEN, ENCRYPTION_KEYS: gateway.env.ENCRYPTION_KEYS };
const cli = commandLine(useFolder(), { GATEWAY_URL: gateway.url, ADMIN_TOKEN: secrets.ADMIN_TOKEN });

const migrations = readdirSync("migrations/d1");
const noteApplied = (name) => gateway.d1("INSERT INTO d1_migrations (name) VALUES (?)", name);

/** The exit code, and each step as "status: message". */
async function doctor(args = [], env = {}) {
  const { code, body, stdout, stderr } = await cli.json(["doctor", ...args], { env });
  for (const secret of Object.values({ ...secrets, ...env })) expect(stdout + stderr).not.toContain(secret);
  const steps = body.checks.map(({ name, status, message }) => [name, `${status}: ${message}`]);
  return { code, ...Object.fromEntries(steps) };
}

const ok = expect.stringMatching(/^ok/);
const failed = (cause) => expect.stringMatching(new RegExp(`^failed: .*${cause}`));

onEachOdoo("a tenant's way to Odoo", (odoo) => {
  const each = (status) => Object.fromEntries(transportsOf(odoo).map((transport) => [transport, status]));

  async function proxied(settings = {}) {
    const proxy = await startProxy(odoo);
    onTestFinished(() => proxy.stop());
    return { proxy, slug: (await gateway.tenant(proxy, settings)).slug };
  }

  test("passes every step, through a proxy that wants its header", async () => {
    const { proxy, slug } = await proxied({ headers: { "cf-access-client-secret": "s3cret" } });
    proxy.intercept = failing(({ headers }) => headers["cf-access-client-secret"] !== "s3cret", answering(403));
    const found = await doctor([slug, "--login", "demo"], { ODOO_API_KEY: odoo.keys.demo });
    expect(found).toMatchObject({
      code: 0,
      gateway: ok,
      migrations: ok,
      Temporal: ok,
      "stored data": ok,
      odoo: ok,
      "sign-in": ok,
    });
    expect(found).toMatchObject(each(ok));
    expect(JSON.stringify(found)).not.toContain("s3cret");
  });

  test("one closed transport is a warning, and all closed a failure", async () => {
    const { proxy, slug } = await proxied();
    proxy.intercept = failing((seen) => transportOf(seen) === "xmlrpc", answering(403));
    const warning = expect.stringMatching(/^warning: A firewall or proxy/);
    expect(await doctor([slug])).toMatchObject({ code: 0, ...each(ok), xmlrpc: warning });
    proxy.intercept = failing((seen) => transportOf(seen) !== "web", answering(403));
    expect(await doctor([slug])).toMatchObject({ code: 1, odoo: ok, ...each(failed("firewall")) });
    proxy.intercept = failing(() => true, answering(200));
    expect(await doctor([slug])).toMatchObject({ code: 1, odoo: failed("a web page instead") });
  });

  test("a wrong database is found", async () => {
    const { slug } = await gateway.tenant(odoo, { db: "nothing" });
    const found = await doctor([slug, "--login", "demo"], { ODOO_API_KEY: odoo.keys.demo });
    expect(found).toMatchObject({ code: 1, odoo: ok, "sign-in": failed("database") });
  });
});

describe("an installation", () => {
  async function withSecrets(changed) {
    await gateway.restart({ bindings: changed });
    onTestFinished(() => gateway.restart({ bindings: secrets }));
  }

  test("without its encryption key is still examined", async () => {
    await withSecrets({ ENCRYPTION_KEYS: "" });
    const missing = failed("ENCRYPTION_KEYS is missing");
    expect(await doctor()).toMatchObject({ code: 1, gateway: missing, ENCRYPTION_KEYS: missing, DB: ok, FILES: ok });
  });

  test("with another key serves, but its data does not open", async () => {
    await gateway.tenant(odoos[0]);
    await withSecrets({ ENCRYPTION_KEYS: newKey("k1") });
    expect(await doctor()).toMatchObject({ code: 1, gateway: ok, "stored data": failed("does not open") });
  });

  test("without its operator token says so, and tells nobody anything else", async () => {
    await withSecrets({ ADMIN_TOKEN: "" });
    expect(await doctor()).toEqual({ code: 1, gateway: failed("ADMIN_TOKEN"), ADMIN_TOKEN: failed("is missing") });
    expect((await fetch(`${gateway.url}/admin/api/doctor`)).status).toBe(503);
  });

  test("refuses a wrong operator token", async () => {
    const found = await doctor(["acme"], { ADMIN_TOKEN: "not-the-token" });
    expect(found).toMatchObject({
      code: 1,
      ADMIN_TOKEN: failed("does not accept"),
      tenant: expect.stringMatching(/^skip/),
    });
  });

  test("names a migration that is missing", async () => {
    await gateway.d1("DELETE FROM d1_migrations WHERE name = ?", migrations.at(-1));
    onTestFinished(() => noteApplied(migrations.at(-1)));
    expect(await doctor()).toMatchObject({ code: 1, migrations: failed(migrations.at(-1)) });
  });

  test("that is something else is sent no token", async () => {
    const other = await startProxy(odoos[0]);
    onTestFinished(() => other.stop());
    other.intercept = failing(() => true, answering(200));
    expect(await doctor(["--gateway", other.url])).toEqual({ code: 1, gateway: failed("not the gateway") });
    expect(other.seen.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });
});
