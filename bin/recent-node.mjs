// Plain JavaScript without dependencies, because it runs first, on whatever Node the machine has.
import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fail, install } from "./foreground.mjs";

/** Wrangler needs 22.19, and Vitest leaves out 23. */
function isRecent(version) {
  const [major, minor] = version.slice(1).split(".").map(Number);
  return major >= 24 || (major === 22 && minor >= 19);
}

function versionOf(command) {
  return spawnSync(command, ["--version"], { encoding: "utf8" }).stdout ?? "";
}

async function nodeFromConda(nodeHome) {
  if (!versionOf("micromamba")) return;
  const args = ["create", "-qy", "-p", nodeHome, "--override-channels", "-c", "conda-forge", "nodejs=24"];
  if (await install(`Node 24 from conda-forge into ${nodeHome}`, "micromamba", args)) {
    return join(nodeHome, "bin/node");
  }
}

async function nodeFromNpm(nodeHome) {
  mkdirSync(nodeHome, { recursive: true });
  // The package's install script is what fetches the binary.
  const manifest = { private: true, dependencies: { node: "24" }, allowScripts: { node: true } };
  writeFileSync(join(nodeHome, "package.json"), JSON.stringify(manifest));
  const args = ["install", "--prefix", nodeHome, "--no-audit", "--no-fund"];
  if (await install(`Node 24 from npm's "node" package into ${nodeHome}`, "npm", args, nodeHome)) {
    return join(nodeHome, "node_modules/node/bin/node");
  }
}

/** This Node if it is recent, else one in `cache`, which is fetched once. */
export async function findNode(cache) {
  const nodeHome = join(cache, "node");
  // A link made last, so that an interrupted download is never mistaken for a finished one.
  const cachedNode = join(cache, "bin/node");
  if (isRecent(process.version)) return process.execPath;
  if (isRecent(versionOf(cachedNode))) return cachedNode;
  console.error(`This is Node ${process.versions.node}, and odoo-edge-mcp needs 22.19, or 24 and later.`);
  for (const source of [nodeFromConda, nodeFromNpm]) {
    for (const path of [cachedNode, nodeHome]) rmSync(path, { recursive: true, force: true });
    const node = await source(nodeHome);
    if (!node || !isRecent(versionOf(node))) continue;
    mkdirSync(dirname(cachedNode), { recursive: true });
    symlinkSync(relative(dirname(cachedNode), node), cachedNode);
    return cachedNode;
  }
  fail("Could not get a newer Node. Install Node 24 yourself and run this again.");
}
