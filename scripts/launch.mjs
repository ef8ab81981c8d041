// Runs a command with the project's dependencies installed and a Node that wrangler accepts.
// Plain JavaScript without dependencies, because it runs first, on whatever Node the machine has.
import { readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { fail, forwardSignals, install, run } from "../bin/foreground.mjs";
import { QUIET_WRANGLER } from "../bin/quiet-wrangler.mjs";
import { findNode } from "../bin/recent-node.mjs";

const root = dirname(dirname(fileURLToPath(import.meta.url)));

/** npm records what it installed once it has finished, so an `npm install` by hand counts too. */
function dependenciesMatchLockfile() {
  const packages = (file) => JSON.parse(readFileSync(join(root, file), "utf8")).packages;
  try {
    const installed = packages("node_modules/.package-lock.json");
    const locked = packages("package-lock.json");
    return (
      Object.entries(installed).every(([path, { version }]) => locked[path]?.version === version) &&
      Object.entries(locked).every(([path, { optional }]) => path === "" || optional || path in installed)
    );
  } catch {
    return false;
  }
}

const [command, ...args] = process.argv.slice(2);
if (!command) fail("Usage: node scripts/launch.mjs <command> [arguments]");

forwardSignals();
const node = await findNode(join(root, ".cache"));
Object.assign(process.env, QUIET_WRANGLER, { PATH: [dirname(node), process.env.PATH].join(delimiter) });

if (!dependenciesMatchLockfile()) {
  const ci = ["ci", "--include=dev", "--no-audit", "--no-fund"];
  if (!(await install("the project's dependencies into node_modules/ (npm ci)", "npm", ci, root))) {
    fail("Could not install the dependencies: npm says why above.");
  }
}

// Ahead of Node's own directory, which may hold a global wrangler or tsc.
process.env.PATH = [join(root, "node_modules/.bin"), process.env.PATH].join(delimiter);
process.exit(await run(command, args, { stdio: "inherit" }));
