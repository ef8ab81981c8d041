import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll } from "vitest";
import { holdPort } from "../../../src/cli/process/ports.ts";

const FROM_SOURCE = resolve("bin/odoo-edge-mcp.mjs");
const SETTINGS =
  /^(CLOUDFLARE_(?!CF_)|CF_|ODOO_|npm_|INIT_CWD$)|_TOKEN$|_PROXY$|^(ENCRYPTION_KEYS|STATE_DIR|PORT|\w+_URL)$/i;

/** The environment without the settings of whoever runs the tests. */
export const plainEnv = Object.fromEntries(Object.entries(process.env).filter(([name]) => !SETTINGS.test(name)));

/** An empty folder for the rest of this file. */
export function useFolder() {
  const folder = mkdtempSync(join(tmpdir(), "cli-"));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function freePort() {
  const server = await holdPort(0);
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Runs the command in `cwd`, as a shell without a terminal would. */
export function commandLine(cwd, variables = {}, bin = FROM_SOURCE) {
  // Wrangler keeps its sign-in under XDG_CONFIG_HOME.
  const start = (args, env = {}) =>
    spawn(bin, args, {
      cwd,
      env: {
        ...plainEnv,
        XDG_CONFIG_HOME: join(cwd, "config"),
        NODE_COMPILE_CACHE: resolve(".cache/compiled"),
        ...variables,
        ...env,
      },
    });

  async function run(args, { env = {}, input = "" } = {}) {
    const child = start(args, env);
    child.stdin.on("error", () => {}).end(input);
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return { code, stdout, stderr };
  }

  async function json(args, options = {}) {
    const { stdout, ...rest } = await run([...args, "--json"], options);
    return { ...rest, stdout, body: JSON.parse(stdout) };
  }

  return {
    run,
    json,
    /** For commands that must work. */
    async ok(args, options = {}) {
      const { code, body, stdout } = await json(args, options);
      if (code !== 0) throw new Error(`${args.join(" ")}: ${stdout}`);
      return body;
    },
    /** `dev`, from when it is ready until `task` has ended. Gives its exit code. */
    async whileServing(task) {
      const child = start(["dev", "--json"]);
      const ended = once(child, "close");
      child.stderr.pipe(process.stderr);
      try {
        const [ready] = await Promise.race([once(child.stdout, "data"), ended]);
        const { url, error } = JSON.parse(ready);
        if (!url) throw new Error(`dev did not start: ${error?.message}`);
        await task(url);
      } finally {
        child.kill("SIGINT");
        await ended;
      }
      return child.exitCode;
    },
  };
}
