import { asFailure } from "./failure.ts";

/** One step of an examination. `message` says what was found, and `fix` what to do about it. */
export type Check = { name: string; status: "ok" | "warning" | "failed" | "skipped"; message: string; fix?: string };

type Finding = string | Omit<Check, "name">;

/** Runs one step. Text is what it found in good order; a failure becomes its result, so that later steps still run. */
export async function check(name: string, step: () => Finding | Promise<Finding>): Promise<Check> {
  try {
    const found = await step();
    return typeof found === "string" ? { name, status: "ok", message: found } : { name, ...found };
  } catch (error) {
    const { message, fix } = asFailure(error);
    return { name, status: "failed", message, fix };
  }
}

export function passes(checks: Check[]): boolean {
  return checks.every(({ status }) => status !== "failed");
}
