import { supervise } from "../../src/cli/process/supervise.ts";
import { Problem } from "../problem.ts";
import { startOdoo, stopOdoo } from "./index.ts";
import { versions } from "./layout.ts";

const usage = `A real Odoo with sample data, on loopback.

  npm run odoo -- up 19|14      install if needed, start, print the connection as JSON
  npm run odoo -- reset 19|14   put the database back as first created, and start
  npm run odoo -- down          stop both versions and their PostgreSQL

ODOO_STATE_DIR   where it is installed (default /var/tmp/odoo-edge-mcp)
ODOO_BASE_PORT   PostgreSQL's port (default 28000); Odoo N listens on that port + N`;

await supervise(async () => {
  const [command, ...rest] = process.argv.slice(2);
  if (command === "down" && rest.length === 0) {
    await stopOdoo();
    return console.error("The sample Odoos and their PostgreSQL are stopped.");
  }
  const version = versions.find((known) => String(known) === rest.join(" "));
  if (!version || (command !== "up" && command !== "reset")) throw new Problem(usage);
  console.log(JSON.stringify(await startOdoo(version, { reset: command === "reset" }), null, 2));
});
