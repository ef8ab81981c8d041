// Runs a command with the project's dependencies installed and a Node that wrangler accepts.
// Plain JavaScript without dependencies, because it runs first, on whatever Node the machine has.
import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { delimiter, dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const nodeHome = join(root, ".cache/node");
// A link made last, so that an interrupted download is never mistaken for a finished one.
const cachedNode = join(root, ".cache/bin/node");

let child;
let interruption;

function exitWith(signal) {
  process.exit(128 + constants.signals[signal]);
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Resolves to the exit code, as a shell would report it. */
function run(command, args, options) {
  return new Promise((resolve) => {
    child = spawn(command, args, options);
    child.on("error", (error) => {
      console.error(`Cannot run ${command}: ${error.code === "ENOENT" ? "not found" : error.message}.`);
      resolve(127);
    });
    child.on("exit", (code, signal) => resolve(code ?? 128 + constants.signals[signal]));
  });
}

async function install(what, command, args, cwd) {
  console.error(`Installing ${what}`);
  const started = Date.now();
  const ticker = setInterval(() => console.error(`  ${Math.round((Date.now() - started) / 1000)} s`), 10_000);
  const code = await run(command, args, { cwd, stdio: ["ignore", 2, 2] });
  clearInterval(ticker);
  if (interruption) exitWith(interruption);
  return code === 0;
}

/** Wrangler needs 22.19, and Vitest leaves out 23. */
function isRecent(version) {
  const [major, minor] = version.slice(1).split(".").map(Number);
  return major >= 24 || (major === 22 && minor >= 19);
}

function versionOf(command) {
  return spawnSync(command, ["--version"], { encoding: "utf8" }).stdout ?? "";
}

async function nodeFromConda() {
  if (!versionOf("micromamba")) return;
  const args = ["create", "-qy", "-p", nodeHome, "--override-channels", "-c", "conda-forge", "nodejs=24"];
  if (await install("Node 24 from conda-forge into .cache/", "micromamba", args, root)) {
    return join(nodeHome, "bin/node");
  }
}

async function nodeFromNpm() {
  mkdirSync(nodeHome, { recursive: true });
  // The package's install script is what fetches the binary.
  const manifest = { private: true, dependencies: { node: "24" }, allowScripts: { node: true } };
  writeFileSync(join(nodeHome, "package.json"), JSON.stringify(manifest));
  const args = ["install", "--prefix", nodeHome, "--no-audit", "--no-fund"];
  if (await install("Node 24 from npm's `node` package into .cache/", "npm", args, nodeHome)) {
    return join(nodeHome, "node_modules/node/bin/node");
  }
}

async function findNode() {
  if (isRecent(process.version)) return process.execPath;
  if (isRecent(versionOf(cachedNode))) return cachedNode;
  console.error(`This is Node ${process.versions.node}, and the project needs 22.19, or 24 and later.`);
  for (const source of [nodeFromConda, nodeFromNpm]) {
    for (const path of [cachedNode, nodeHome]) rmSync(path, { recursive: true, force: true });
    const node = await source();
    if (!node || !isRecent(versionOf(node))) continue;
    mkdirSync(dirname(cachedNode), { recursive: true });
    symlinkSync(relative(dirname(cachedNode), node), cachedNode);
    return cachedNode;
  }
  fail("Could not get a newer Node. Install Node 24 yourself and run this again.");
}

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

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => {
    interruption = signal;
    if (!child?.kill(signal)) exitWith(signal);
  });
}

const node = await findNode();
Object.assign(process.env, {
  PATH: [dirname(node), process.env.PATH].join(delimiter),
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  // Wrangler looks for updates while it prints its banner.
  WRANGLER_HIDE_BANNER: "true",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
  DO_NOT_TRACK: "1",
});

if (!dependenciesMatchLockfile()) {
  const ci = ["ci", "--include=dev", "--no-audit", "--no-fund"];
  if (!(await install("the project's dependencies into node_modules/ (npm ci)", "npm", ci, root))) {
    fail("Could not install the dependencies: npm says why above.");
  }
}

// Ahead of Node's own directory, which may hold a global wrangler or tsc.
process.env.PATH = [join(root, "node_modules/.bin"), process.env.PATH].join(delimiter);
process.exit(await run(command, args, { stdio: "inherit" }));
