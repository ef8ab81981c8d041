import { execFile, execFileSync } from "node:child_process";
import { promisify } from "node:util";
import { sample, spread, time } from "../measure.ts";

/** The built command line, from the start of its process to the end. A failing command rejects. */
export async function commands({ gateway, odoo }) {
  execFileSync(process.execPath, ["scripts/build.ts"], { stdio: "pipe" });
  const tenant = await gateway.tenant(odoo);
  const { token } = await tenant.as("admin");
  const env = { ...process.env, GATEWAY_URL: gateway.url, ADMIN_TOKEN: gateway.env.ADMIN_TOKEN, MCP_TOKEN: token };
  const search = (limit) => ["call", tenant.slug, "odoo_search_read", JSON.stringify({ model: "res.country", limit })];
  const lines = {
    "`--help`": ["--help"],
    "`policy check`": ["policy", "check", "sale.order", "write"],
    "`tenant show`": ["tenant", "show", tenant.slug],
    "`audit verify`": ["audit", "verify", tenant.slug],
    "`diagnose`": ["diagnose", tenant.slug],
    "`call`, 5 rows": search(5),
    "`call`, 250 rows": search(250),
  };
  const rows = [];
  for (const [Command, args] of Object.entries(lines)) {
    const run = () => promisify(execFile)(process.execPath, ["dist/cli/main.js", ...args], { env });
    rows.push({ Command, ...spread(await sample(() => time(run))) });
  }
  return rows;
}
