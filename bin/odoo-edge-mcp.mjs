#!/usr/bin/env node
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { forwardSignals, run } from "./foreground.mjs";
import { findNode } from "./recent-node.mjs";

// A checkout runs its source. The package has none, as Node strips no types inside node_modules.
const source = new URL("../src/cli/main.ts", import.meta.url);
const main = existsSync(source) ? source : new URL("../dist/cli/main.js", import.meta.url);

const node = await findNode(join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "odoo-edge-mcp"));
if (node === process.execPath) await import(main);
else {
  forwardSignals();
  process.exit(await run(node, [fileURLToPath(main), ...process.argv.slice(2)], { stdio: "inherit" }));
}
