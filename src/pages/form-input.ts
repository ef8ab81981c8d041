import * as z from "zod";
import { Failure, type FailureBody, fromBody } from "../failure.ts";

/** What is wrong with each field of a form. A failure names its fields in `mistakes`, or one in `place`. */
export function mistakesIn(error?: FailureBody): Map<string, string> {
  if (error?.mistakes) return new Map(error.mistakes as [string, string][]);
  return new Map(typeof error?.place === "string" ? [[error.place, error.message]] : []);
}

export function mistake(place: string, message: string, fix: string): Failure {
  return new Failure("invalid", message, fix, { place });
}

/** Has the task's failure shown beside the field that `place` chooses for it. */
export async function blaming<T>(place: (failure: FailureBody) => unknown, task: () => T | Promise<T>): Promise<T> {
  try {
    return await task();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const failure = error.toJSON();
    const field = place(failure);
    throw fromBody({ ...failure, message: besideField(failure, field), place: field });
  }
}

function worded(where: string, problem: string): string {
  return where ? `${where}: ${problem}` : problem.charAt(0).toUpperCase() + problem.slice(1);
}

/** A message that starts with its place in a document does without it beside a field that holds only that place. */
function besideField({ message, place }: FailureBody, field: unknown): string {
  if (typeof place !== "string" || typeof field !== "string" || !message.startsWith(`${place} `)) return message;
  // The field holds the whole document.
  if (place.split(".")[0] === field) return message;
  const [, index] = /\[(\d+)\]$/.exec(place) ?? [];
  return worded(index ? `Line ${Number(index) + 1}` : "", message.slice(place.length + 1));
}

/** Validates values by the schema that the API uses. Its keys are the names of the fields. */
export function parseForm<Schema extends z.ZodType>(schema: Schema, values: unknown): z.output<Schema> {
  const parsed = schema.safeParse(values);
  if (parsed.success) return parsed.data;
  const mistakes = parsed.error.issues.slice(0, 10).map(({ path, message }) => {
    const [field = "", ...within] = path;
    const [line] = within;
    const where = typeof line === "number" ? `Line ${line + 1}` : z.core.toDotPath(within);
    return [String(field), `${worded(where, message)}.`] as const;
  });
  const fix = mistakes.map(([, text]) => text).join(" ");
  throw new Failure("invalid", "Nothing was changed, as the form has a mistake.", fix, { mistakes });
}

/** A text area that takes one item a line. */
export function lines(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Unlike `parseJson`, it says where the text goes wrong. */
export function jsonField(name: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw mistake(name, `This is not valid JSON: ${(error as Error).message}.`, "Correct it. Nothing was changed.");
  }
}
