// Servers that outlive the script that starts them, found again through a pid file.
import { spawn } from "node:child_process";
import { closeSync, existsSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isFree, requireFree } from "../../../src/cli/process/ports.ts";
import { waitFor } from "../../../src/cli/process/wait.ts";
import { Problem } from "../../problem.ts";
import { statePath } from "../layout.ts";
import { lastLines } from "../step.ts";

/** With its start time and the boot, a pid names one process for good. A dead process has no identity. */
function identity(pid: number): string | undefined {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
      .replace(/^.*\) /s, "")
      .split(" ");
    const [state, startTime] = [fields[0], fields[19]];
    if (state !== "Z") return `${pid} ${startTime} ${readFileSync("/proc/sys/kernel/random/boot_id", "utf8")}`;
  } catch {}
}

export class Daemon {
  readonly #name: string;
  readonly #port: number;
  readonly #pidFile: string;
  readonly #log: string;

  constructor(name: string, port: number) {
    this.#name = name;
    this.#port = port;
    this.#pidFile = statePath(`${name}.pid`);
    this.#log = statePath(`${name}.log`);
  }

  get pid(): number | undefined {
    const recorded = existsSync(this.#pidFile) ? readFileSync(this.#pidFile, "utf8") : "";
    const pid = Number.parseInt(recorded, 10);
    return identity(pid) === recorded ? pid : undefined;
  }

  async listens(): Promise<boolean> {
    return this.pid !== undefined && !(await isFree(this.#port));
  }

  async start([program = "", ...args]: string[]): Promise<void> {
    await requireFree(this.#port, "ODOO_BASE_PORT");
    const log = openSync(this.#log, "w");
    const child = spawn(program, args, { cwd: "/", detached: true, stdio: ["ignore", log, log] });
    closeSync(log);
    child.unref();
    writeFileSync(this.#pidFile, (child.pid && identity(child.pid)) || "");
  }

  async waitUntil(ready: () => Promise<boolean>): Promise<void> {
    if ((await waitFor(() => this.pid === undefined || ready(), 120)) && this.pid !== undefined) return;
    throw new Problem(
      `${this.#name} does not answer. ${this.#log} ends:\n${lastLines(readFileSync(this.#log, "utf8"))}`,
    );
  }

  async stop(): Promise<void> {
    // On SIGINT, neither PostgreSQL nor Odoo waits for its clients to leave.
    for (const signal of ["SIGINT", "SIGKILL"]) {
      const { pid } = this;
      if (pid !== undefined) process.kill(pid, signal);
      await waitFor(() => this.pid === undefined, 20);
    }
    rmSync(this.#pidFile, { force: true });
  }
}
