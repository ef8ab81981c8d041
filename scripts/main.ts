import { constants } from "node:os";
import { stopChildren } from "./children.ts";
import { Problem } from "./problem.ts";

/** Runs a script. However it ends, its child processes have ended first. */
export async function main(script: () => Promise<void>): Promise<void> {
  let ending = false;
  async function end(code: number, error?: unknown) {
    // One Ctrl-C arrives from the terminal, npm and the launcher, and fails whatever step was running.
    if (ending) return;
    ending = true;
    if (error) console.error(error instanceof Problem ? error.message : error);
    await stopChildren();
    process.exit(code);
  }

  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => end(128 + constants.signals[signal]));
  }
  await script().catch((error) => end(1, error));
}
