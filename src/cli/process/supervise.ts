import { constants } from "node:os";
import { showError } from "../output.ts";
import { UsageError } from "../usage.ts";
import { stopChildren } from "./children.ts";

/** Runs a command or script. However it ends, its child processes have ended first. */
export async function supervise(script: () => Promise<unknown>): Promise<void> {
  let ending = false;
  async function end(code: number, error?: unknown) {
    // One Ctrl-C arrives from the terminal, npm and the launcher, and fails whatever step was running.
    if (ending) return;
    ending = true;
    if (error) showError(error);
    await stopChildren();
    // Exiting drops what a pipe has not taken yet.
    process.stdout.write("", () => process.exit(code));
  }

  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => end(128 + constants.signals[signal]));
  }
  await script().catch((error) => end(error instanceof UsageError ? 2 : 1, error));
}
