// The package as a user gets it: installed into an empty folder, far from the checkout.
import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { commandLine, freePort, plainEnv, useFolder } from "./support/cli.ts";
import { startCloudflare } from "./support/cloudflare.ts";
import { odoos } from "./support/suite.ts";

vi.setConfig({ hookTimeout: 900_000, testTimeout: 600_000 });

const NOT_SOURCE = [".git", "node_modules", ".cache", ".state", ".wrangler", "dist"];

const [odoo] = odoos;
const folder = useFolder();
const repository = join(folder, "repository");

const run = (cwd, program, ...args) => promisify(execFile)(program, args, { cwd, env: plainEnv, maxBuffer: 2 ** 26 });

beforeAll(async () => {
  // The files as they are now, committed or not.
  cpSync(".", repository, { recursive: true, filter: (path) => !NOT_SOURCE.includes(basename(path)) });
  const git = (...args) => run(repository, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", ...args);
  await git("init");
  await git("add", ".");
  await git("commit", "--no-verify", "--no-gpg-sign", "--message=Test");
});

async function packed() {
  await run(repository, "npm", "pack", `--pack-destination=${folder}`);
  rmSync(join(repository, "node_modules"), { recursive: true });
  return join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".tgz")),
  );
}

describe.each([
  ["npm pack", packed],
  ["a git URL", () => `git+file://${repository}`],
])("installed from %s", (way, source) => {
  const home = join(folder, way);
  const bin = join(home, "node_modules/.bin/odoo-edge-mcp");

  beforeAll(async () => {
    mkdirSync(home);
    writeFileSync(join(home, "package.json"), "{}");
    await run(home, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", await source());
  });

  test("it runs the gateway, passes its doctor and answers from Odoo", async () => {
    expect(existsSync(join(home, "node_modules/odoo-edge-mcp/src"))).toBe(false);
    const cli = commandLine(home, { PORT: await freePort() }, bin);
    const env = { ODOO_API_KEY: odoo.keys.admin };
    const exitCode = await cli.whileServing(async () => {
      await cli.ok(["tenant", "add", "acme", odoo.url, "--db", odoo.db]);
      await cli.ok(["doctor", "acme"]);
      const { token } = await cli.ok(["token", "create", "acme", "admin"], { env });
      const search = JSON.stringify({ model: "res.country", fields: ["code"], order: "id", limit: 3 });
      const { rows } = await cli.ok(["call", "acme", "odoo_search_read", search], { input: token });
      expect(rows).toEqual(odoo.sql("SELECT id, code FROM res_country ORDER BY id LIMIT 3").map(Object.values));
    });
    expect(exitCode).toBe(130);
    expect(await cli.ok(["policy", "check", "res.partner", "read"])).toMatchObject({ verdict: "allow" });
  });

  test.runIf(source === packed)("it uploads the whole built Worker", async () => {
    const cloudflare = await startCloudflare();
    onTestFinished(() => cloudflare.stop());
    await commandLine(home, cloudflare.env, bin).ok(["deploy"]);
    const built = readdirSync(join(home, "node_modules/odoo-edge-mcp/dist/worker"));
    expect(cloudflare.worker.modules.toSorted()).toEqual([...built, "metadata"].sort());
  });
});
