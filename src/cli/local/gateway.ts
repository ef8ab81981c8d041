// The gateway on `wrangler dev`, on loopback.
import { once } from "node:events";
import { Failure } from "../../failure.ts";
import { statePath } from "../paths.ts";
import { run, spawnChild, stopChild } from "../process/children.ts";
import { localPort, loopback, requireFree } from "../process/ports.ts";
import { answers, waitFor } from "../process/wait.ts";
import { UsageError } from "../usage.ts";
import { wranglerCommand } from "../wrangler/command.ts";
import { writeConfig } from "../wrangler/config.ts";
import { writeVariables } from "./variables.ts";

/** From source it bundles first, which a busy machine makes slow. A wrangler that has ended is noticed at once. */
const START_SECONDS = 240;

export const SEE_ABOVE = "Wrangler's messages, if any, are above.";

export interface Gateway {
  url: string;
  adminToken: string;
  /** Where the token is, unless the environment gave it. */
  tokenFile?: string;
  /** Resolves when wrangler has ended. */
  ended: Promise<unknown>;
}

/** Applies the migrations, starts the Worker, and resolves once it is healthy. */
export async function startGateway(): Promise<Gateway> {
  const port = localPort();
  await requireFree(port, "PORT");
  const { envFile, ...token } = writeVariables();
  writeConfig(statePath());
  const wrangler = (...args: string[]) =>
    wranglerCommand(statePath(), [...args, `--persist-to=${statePath("storage")}`], {
      // Tracing and the explorer more than double the time of a request.
      X_LOCAL_OBSERVABILITY: "false",
      X_LOCAL_EXPLORER: "false",
      // Instances find each other by Worker name in this registry, so each gets its own.
      WRANGLER_REGISTRY_PATH: statePath("registry"),
    });

  const migrate = wrangler("d1", "migrations", "apply", "DB", "--local");
  const { ok, output } = await run(migrate.command, migrate);
  if (!ok) throw new Failure("unavailable", `The D1 migrations failed:\n${output}`, "Put that right, and start again.");

  const listen = [`--ip=${loopback}`, `--port=${port}`, `--inspector-ip=${loopback}`, "--inspector-port=0"];
  const dev = wrangler("dev", ...listen, ...publicOrigin(), `--env-file=${envFile}`, "--log-level=warn");
  // Wrangler's bundler ends up to a second after it. Through the pipe, which they share, we can wait for both.
  const child = spawnChild(dev.command, { ...dev, stdio: ["ignore", 2, "pipe"] });
  child.stderr?.on("data", (text) => process.stderr.write(text));
  const ended = once(child, "exit");
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;

  const url = `http://${loopback}:${port}`;
  if (!(await waitFor(() => hasEnded() || answers(`${url}/health`), START_SECONDS)) || hasEnded()) {
    await stopChild(child);
    throw new Failure("unavailable", `The gateway did not become healthy at ${url}/health.`, SEE_ABOVE);
  }
  return { url, ...token, ended };
}

/** Unless it is told, wrangler shows the Worker every request as plain HTTP, whatever a tunnel says of it. */
function publicOrigin(): string[] {
  const { PUBLIC_URL } = process.env;
  if (!PUBLIC_URL) return [];
  const url = URL.parse(PUBLIC_URL);
  if (url?.protocol !== "https:") {
    throw new UsageError("PUBLIC_URL is not an HTTPS address.", "Give the tunnel's, such as https://mcp.example.com.");
  }
  return [`--local-upstream=${url.host}`, "--upstream-protocol=https"];
}
