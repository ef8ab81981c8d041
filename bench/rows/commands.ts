import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { commandLine, freePort } from "../../test/live/support/cli.ts";
import { startCloudflare } from "../../test/live/support/cloudflare.ts";
import { byTransport, ms, sample, spread, TRANSPORTS, time } from "../measure.ts";
import { addContacts } from "../population.ts";

/** Inside the checkout, where it finds wrangler. */
const PACKAGE = resolve(".cache/bench-package");

/** Gives `task` a maker of command lines: the command as the package ships it, in an empty folder. */
async function withBuiltCommand(task) {
  execFileSync(process.execPath, ["scripts/build.ts"], { stdio: "pipe" });
  for (const path of [...manifest.files, "package.json"]) cpSync(path, join(PACKAGE, path), { recursive: true });
  const folder = mkdtempSync(join(tmpdir(), "bench-"));
  try {
    return await task((variables) => commandLine(folder, variables, join(PACKAGE, manifest.bin["odoo-edge-mcp"])));
  } finally {
    for (const path of [folder, PACKAGE]) rmSync(path, { recursive: true, force: true });
  }
}

/** The commands that work on a running gateway, from the start of the process to its end. */
export function commands({ gateway, odoo }) {
  addContacts(odoo);
  const search = (slug, limit) => [
    "call",
    slug,
    "odoo_search_read",
    JSON.stringify({ model: "res.partner", fields: ["name", "email"], limit }),
  ];
  const lines = {
    "`policy check`": () => ["policy", "check", "sale.order", "write"],
    "`tenant list`": () => ["tenant", "list"],
    "`tenant show`": (slug) => ["tenant", "show", slug],
    "`token list`": (slug) => ["token", "list", slug],
    "`audit verify`": (slug) => ["audit", "verify", slug],
    "`diagnose`": (slug) => ["diagnose", slug],
    "`doctor`, with a sign-in": (slug) => ["doctor", slug, "--login", "admin"],
    "`call`, 5 rows": (slug) => search(slug, 5),
    "`call`, 250 rows": (slug) => search(slug, 250),
  };
  return withBuiltCommand(async (withVariables) => {
    const known = { GATEWAY_URL: gateway.url, ADMIN_TOKEN: gateway.env.ADMIN_TOKEN, ODOO_API_KEY: odoo.keys.admin };
    const runners = [];
    for (const transport of TRANSPORTS) {
      const tenant = await gateway.tenant(odoo, { transport });
      const cli = withVariables({ ...known, MCP_TOKEN: (await tenant.as("admin")).token });
      runners.push((line) => time(() => cli.ok(line(tenant.slug))));
    }
    const rows = [];
    for (const [Command, line] of Object.entries(lines)) {
      const First = ms(await runners[0](line));
      const samples = [];
      for (const run of runners) samples.push(await sample(() => run(line)));
      rows.push({ Command, First, ...byTransport(samples) });
    }
    return rows;
  });
}

/** The commands that start wrangler. The first run of each makes the secrets and applies the migrations. */
export function wranglerCommands() {
  return withBuiltCommand(async (withVariables) => {
    const cloudflare = await startCloudflare();
    const cli = withVariables({ ...cloudflare.env, PORT: String(await freePort()) });
    async function untilHealthy() {
      const start = performance.now();
      let took = 0;
      await cli.whileServing(() => {
        took = performance.now() - start;
      });
      return took;
    }
    const runs = {
      "`dev`, until it answers": untilHealthy,
      "`deploy --dry-run`": () => time(() => cli.ok(["deploy", "--dry-run"])),
      "`deploy`, to a stand-in on loopback": () => time(() => cli.ok(["deploy"])),
    };
    try {
      const rows = [];
      for (const [Command, run] of Object.entries(runs))
        rows.push({ Command, First: ms(await run()), ...spread(await sample(run)) });
      return rows;
    } finally {
      cloudflare.stop();
    }
  });
}
