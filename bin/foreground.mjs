// Runs other programs in the foreground, for the scripts that come before a recent Node.
import { spawn } from "node:child_process";
import { constants } from "node:os";

let child;
let interruption;

function exitWith(signal) {
  process.exit(128 + constants.signals[signal]);
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Resolves to the exit code, as a shell would report it. */
export function run(command, args, options) {
  return new Promise((resolve) => {
    child = spawn(command, args, options);
    child.on("error", (error) => {
      console.error(`Cannot run ${command}: ${error.code === "ENOENT" ? "not found" : error.message}.`);
      resolve(127);
    });
    child.on("exit", (code, signal) => resolve(code ?? 128 + constants.signals[signal]));
  });
}

export async function install(what, command, args, cwd) {
  console.error(`Installing ${what}`);
  const started = Date.now();
  const ticker = setInterval(() => console.error(`  ${Math.round((Date.now() - started) / 1000)} s`), 10_000);
  const code = await run(command, args, { cwd, stdio: ["ignore", 2, 2] });
  clearInterval(ticker);
  if (interruption) exitWith(interruption);
  return code === 0;
}

export function forwardSignals() {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(signal, () => {
      interruption = signal;
      if (!child?.kill(signal)) exitWith(signal);
    });
  }
}
