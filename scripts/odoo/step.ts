import { type RunOptions, run } from "../../src/cli/process/children.ts";
import { Problem } from "../problem.ts";

interface StepOptions extends Omit<RunOptions, "onOutput"> {
  /** Finds the part of the command's output that tells how far it has come. */
  progress?: RegExp;
}

export function lastLines(text: string): string {
  return text.trim().split("\n").slice(-15).join("\n").replace(/^/gm, "  | ");
}

/** Runs a long command, showing progress in place of its output. Resolves to its standard output. */
export async function step(title: string, command: string[], { progress, ...options }: StepOptions = {}) {
  console.error(title);
  const started = Date.now();
  let reached = "";
  const ticker = setInterval(
    () => console.error(`  ${Math.round((Date.now() - started) / 1000)} s  ${reached}`),
    10_000,
  );
  const { ok, stdout, output } = await run(command, {
    ...options,
    onOutput(text) {
      reached = (progress && text.match(progress)?.[0]) ?? reached;
    },
  });
  clearInterval(ticker);
  if (!ok) throw new Problem(`${title} failed:\n${lastLines(output)}\nThe next run takes up from this step.`);
  return stdout;
}
