// The real wrangler against a stand-in on loopback. The tests follow one account through its life, in order.
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { commandLine, useFolder } from "./support/cli.ts";
import { NO_WORKER, refuse, startCloudflare } from "./support/cloudflare.ts";

// One deployment starts wrangler up to eight times.
vi.setConfig({ testTimeout: 600_000 });

const cloudflare = await startCloudflare();
afterAll(() => cloudflare.stop());
beforeEach(() => {
  cloudflare.intercept = undefined;
  cloudflare.changes = [];
});

const folder = useFolder();
const cli = commandLine(folder, cloudflare.env);
const saved = (name) => join(folder, ".state/deployments/odoo-edge-mcp", name);
const sqlite = () => cloudflare.databases[0].sqlite;
const isUpload = (line) => /^PUT |\/versions$/.test(line);
const isLookUp = (line) => line.startsWith("GET /workers/services/");
const isSecretList = (line) => line.endsWith("/secrets");

function dropSecret(secret) {
  cloudflare.worker.bindings = cloudflare.worker.bindings.filter(({ name }) => name !== secret);
}

test("a dry run checks the Worker and its bindings, and neither asks nor saves anything", async () => {
  const asked = [];
  cloudflare.intercept = (line) => void asked.push(line);
  const { report } = await cli.ok(["deploy", "--dry-run", "--name", "acme"]);
  expect(report).toMatch(/TENANTS \(Tenant\).*DB \(acme\).*FILES \(acme-files\)/s);
  expect(asked).toEqual([]);
  expect(existsSync(join(folder, ".state"))).toBe(false);
});

test("another program's Worker of the same name is left alone", async () => {
  cloudflare.intercept = (line) => (isSecretList(line) ? [] : undefined);
  const { code, body } = await cli.json(["deploy"]);
  expect([code, body.error.message]).toEqual([1, expect.stringContaining("but no database")]);
  expect(cloudflare.changes).toEqual([]);
});

test("a first run that is cut off is finished by the next, with the same secrets", async () => {
  cloudflare.intercept = (line) => (isUpload(line) ? refuse(403, 10000, "Authentication error") : undefined);
  const failed = await cli.json(["deploy"]);
  expect([failed.code, failed.body.error.message]).toEqual([1, expect.stringContaining("Authentication error")]);
  const secrets = {
    ADMIN_TOKEN: readFileSync(saved("admin-token"), "utf8").trim(),
    ENCRYPTION_KEYS: readFileSync(saved("encryption-keys"), "utf8").trim(),
  };

  cloudflare.intercept = undefined;
  const done = await cli.run(["deploy"]);
  expect(done).toMatchObject({ code: 0, stdout: expect.stringContaining("https://odoo-edge-mcp.example.workers.dev") });
  expect(cloudflare.secrets()).toEqual(secrets);
  expect(statSync(saved("encryption-keys")).mode & 0o777).toBe(0o600);
  for (const secret of Object.values(secrets)) expect(JSON.stringify([failed, done])).not.toContain(secret);

  expect(cloudflare.databases.map(({ name }) => name)).toEqual(["odoo-edge-mcp"]);
  expect(cloudflare.buckets).toEqual([{ name: "odoo-edge-mcp-files" }]);
  expect(cloudflare.worker.bindings.filter(({ type }) => type !== "secret_text")).toMatchObject([
    { name: "TENANTS", class_name: "Tenant" },
    { name: "FILES", bucket_name: "odoo-edge-mcp-files" },
    { name: "DB", database_id: cloudflare.databases[0].uuid },
  ]);
  const applied = sqlite().prepare("SELECT name FROM d1_migrations").all();
  expect(applied.map(({ name }) => name)).toEqual(readdirSync("migrations/d1"));
});

test("a later run, from another machine and with other secrets at hand, creates nothing and keeps all", async () => {
  rmSync(join(folder, ".state"), { recursive: true });
  cloudflare.worker.bindings.push({ type: "plain_text", name: "PUBLIC_URL", text: "https://mcp.example.com" });
  const before = new Set(cloudflare.worker.bindings);
  const env = { ADMIN_TOKEN: "x".repeat(30), ENCRYPTION_KEYS: `k1:${"A".repeat(43)}=` };
  const { secrets } = await cli.ok(["deploy"], { env });
  expect(secrets).toEqual({ ADMIN_TOKEN: { state: "kept" }, ENCRYPTION_KEYS: { state: "kept" } });
  expect(new Set(cloudflare.worker.bindings)).toEqual(before);
  expect(cloudflare.changes.filter(isUpload)).toHaveLength(1);
  expect(cloudflare.changes).not.toContain("POST /d1/database");
  expect(cloudflare.changes).not.toContain("POST /r2/buckets");
});

test.each([
  ["lists it all the same", undefined, "also says that it is not set"],
  ["fails to list the secrets", refuse(403, 10000, "Authentication error"), "could not list"],
  ["lists something else", { secrets: [] }, "not as expected"],
])("the key stays when Cloudflare denies that the Worker exists, and %s", async (_title, list, message) => {
  const before = cloudflare.secrets();
  // The first list is wrangler's own, on its way to the upload.
  const lists = [undefined, list];
  cloudflare.intercept = (line) => (isLookUp(line) ? NO_WORKER : isSecretList(line) ? lists.shift() : undefined);
  const { code, body } = await cli.json(["deploy"]);
  expect([code, body.error.message]).toEqual([1, expect.stringContaining(message)]);
  expect(cloudflare.secrets()).toEqual(before);
});

test("a lost operator token is made anew, and the key stays", async () => {
  sqlite().exec("INSERT INTO tenants (slug, object_id, created_at) VALUES ('acme', 'id', '2027-01-01')");
  const before = cloudflare.secrets();
  dropSecret("ADMIN_TOKEN");
  const { secrets } = await cli.ok(["deploy"]);
  expect(secrets.ADMIN_TOKEN).toEqual({ state: "set", file: saved("admin-token") });
  expect(cloudflare.secrets()).toEqual({ ...before, ADMIN_TOKEN: readFileSync(saved("admin-token"), "utf8").trim() });
});

test("no key is made while there are tenants, even if every answer says that there is none", async () => {
  dropSecret("ENCRYPTION_KEYS");
  const { code, body } = await cli.json(["deploy"]);
  expect([code, body.error.fix]).toEqual([1, expect.stringContaining("wrangler secret put ENCRYPTION_KEYS")]);
  expect(Object.keys(cloudflare.secrets())).toEqual(["ADMIN_TOKEN"]);
});
