// The gateway on `wrangler dev`, on loopback.
import { once } from "node:events";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { run, spawnChild, stopChild } from "../children.ts";
import { loopback, portFromEnv, requireFree } from "../ports.ts";
import { Problem } from "../problem.ts";
import { answers, waitFor } from "../wait.ts";
import { prepareSecrets } from "./secrets.ts";

const root = resolve(import.meta.dirname, "../..");
// The program itself: its `bin` wrapper is one more process, which would leave it running if killed.
const wrangler = [process.execPath, "--no-warnings", createRequire(import.meta.url).resolve("wrangler")];

export interface GatewayOptions {
  port: number;
  stateDir: string;
  /** Without it, one is generated and kept in `stateDir`. */
  adminToken?: string;
}

export interface Gateway {
  url: string;
  adminToken: string;
  /** Where the token is, unless the caller gave it. */
  tokenFile?: string;
  /** Resolves when wrangler has ended. */
  ended: Promise<unknown>;
  stop(): Promise<void>;
}

export function optionsFromEnv(): GatewayOptions {
  const { STATE_DIR, ADMIN_TOKEN } = process.env;
  return { port: portFromEnv("PORT", 8787), stateDir: resolve(STATE_DIR || ".state"), adminToken: ADMIN_TOKEN };
}

/** Applies the migrations, starts the Worker, and resolves once it is healthy. */
export async function startGateway({ port, stateDir, adminToken }: GatewayOptions): Promise<Gateway> {
  await requireFree(port, "PORT");
  const { envFile, ...token } = prepareSecrets(resolve(stateDir), adminToken);
  const storage = `--persist-to=${resolve(stateDir, "storage")}`;
  const env = {
    ...process.env,
    // Tracing and the explorer more than double the time of a request.
    X_LOCAL_OBSERVABILITY: "false",
    X_LOCAL_EXPLORER: "false",
    // Instances find each other by Worker name in this registry, so each gets its own.
    WRANGLER_REGISTRY_PATH: resolve(stateDir, "registry"),
  };

  const migrations = await run([...wrangler, "d1", "migrations", "apply", "DB", "--local", storage], {
    cwd: root,
    env,
  });
  if (!migrations.ok) throw new Problem(`The D1 migrations failed:\n${migrations.output}`);

  const listen = [`--ip=${loopback}`, `--port=${port}`, `--inspector-ip=${loopback}`, "--inspector-port=0"];
  const child = spawnChild([...wrangler, "dev", ...listen, storage, `--env-file=${envFile}`, "--log-level=warn"], {
    cwd: root,
    env,
    // Wrangler's bundler ends up to a second after it. Through this pipe, which they share, we can wait for both.
    stdio: ["ignore", "inherit", "pipe"],
  });
  child.stderr?.on("data", (text) => process.stderr.write(text));
  const ended = once(child, "exit");
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
  const stop = () => stopChild(child);

  const url = `http://${loopback}:${port}`;
  if (!(await waitFor(() => hasEnded() || answers(`${url}/health`), 60)) || hasEnded()) {
    await stop();
    throw new Problem(`The gateway did not become healthy at ${url}/health. Wrangler's messages, if any, are above.`);
  }
  return { url, ...token, ended, stop };
}
