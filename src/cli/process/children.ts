import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";

const children = new Set<ChildProcess>();

process.on("exit", () => {
  for (const child of children) child.kill();
});

/** Starts a process that must not outlive this one. */
export function spawnChild([program = "", ...args]: string[], options: SpawnOptions): ChildProcess {
  const child = spawn(program, args, options);
  children.add(child);
  for (const event of ["close", "error"]) child.once(event, () => children.delete(child));
  return child;
}

/** Also waits for the child's own children, where they share its pipes. */
export async function stopChild(child: ChildProcess): Promise<void> {
  if (!children.has(child)) return;
  const force = setTimeout(() => {
    child.kill("SIGKILL");
    for (const stream of child.stdio) stream?.destroy();
  }, 10_000);
  await new Promise((resolve) => child.once("close", resolve).kill());
  clearTimeout(force);
}

export async function stopChildren(): Promise<void> {
  await Promise.all([...children].map(stopChild));
}

export interface RunOptions extends Pick<SpawnOptions, "cwd" | "env"> {
  input?: string;
  onOutput?: (text: string) => void;
}

/** Runs a command to its end. `output` is both streams together, for showing after a failure. */
export function run(command: string[], { input, onOutput, ...options }: RunOptions = {}) {
  const child = spawnChild(command, options);
  let stdout = "";
  let output = "";
  child.stdout?.on("data", (text: string) => {
    stdout += text;
  });
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding("utf8").on("data", (text: string) => {
      output += text;
      onOutput?.(text);
    });
  }
  // A command that ends without reading its input is judged by its exit code alone.
  child.stdin?.on("error", () => {}).end(input);
  return new Promise<{ ok: boolean; stdout: string; output: string }>((resolve) => {
    child.on("error", (error) => resolve({ ok: false, stdout, output: error.message }));
    child.on("close", (code) => resolve({ ok: code === 0, stdout: stdout.trim(), output: output.trim() }));
  });
}
