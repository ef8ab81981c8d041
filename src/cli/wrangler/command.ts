import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { QUIET_WRANGLER } from "../../../bin/quiet-wrangler.mjs";

/** How to run wrangler on the configuration in `directory`: the arguments of `run` and `spawnChild`. */
export function wranglerCommand(directory: string, args: string[], variables: Record<string, string> = {}) {
  // The program itself: its `bin` wrapper is one more process, which would leave it running if killed.
  const program = [process.execPath, "--no-warnings", createRequire(import.meta.url).resolve("wrangler")];
  const env = {
    ...process.env,
    ...QUIET_WRANGLER,
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    // Its output is read, and its log file must hold no secret.
    WRANGLER_LOG: "log",
    WRANGLER_LOG_SANITIZE: "true",
    FORCE_COLOR: "0",
    // Each would aim it at another Worker than the one named.
    CLOUDFLARE_ENV: undefined,
    WRANGLER_CI_OVERRIDE_NAME: undefined,
    ...variables,
  };
  return { command: [...program, ...args, `--config=${join(directory, "wrangler.json")}`], cwd: directory, env };
}
