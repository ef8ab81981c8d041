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
    throw fromBody({ ...failure, place: place(failure) });
  }
}

/** Validates values by the schema that the API uses. Its keys are the names of the fields. */
export function parseForm<Schema extends z.ZodType>(schema: Schema, values: unknown): z.output<Schema> {
  const parsed = schema.safeParse(values);
  if (parsed.success) return parsed.data;
  const mistakes = parsed.error.issues.slice(0, 10).map(({ path, message }) => {
    const [field = "", ...within] = path;
    const [line] = within;
    const where = typeof line === "number" ? `Line ${line + 1}` : z.core.toDotPath(within);
    const text = where ? `${where}: ${message}` : message.charAt(0).toUpperCase() + message.slice(1);
    return [String(field), `${text}.`] as const;
  });
  const fix = mistakes.map(([field, text]) => (field ? `${field.replaceAll("_", " ")}: ${text}` : text)).join(" ");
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
