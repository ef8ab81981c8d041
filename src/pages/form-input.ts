import type * as z from "zod";
import { Failure, type FailureBody, fromBody } from "../failure.ts";

/** What is wrong with each field of a form, and what to do. A failure names its fields in `mistakes`, or one in `place`. */
export function mistakesIn(error?: FailureBody): Map<string, string> {
  if (error?.mistakes) return new Map(error.mistakes as [string, string][]);
  return new Map(typeof error?.place === "string" ? [[error.place, `${error.message} ${error.fix}`]] : []);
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

/** A message that starts with its place in a document does without it beside a field that holds only that place. */
function besideField({ message, place }: FailureBody, field: unknown): string {
  if (typeof place !== "string" || typeof field !== "string" || !message.startsWith(`${place} `)) return message;
  // The field holds the whole document.
  if (place.split(".")[0] === field) return message;
  const [, index] = /\[(\d+)\]$/.exec(place) ?? [];
  return `${subjectOf(index ? [Number(index)] : [])}${message.slice(place.length)}`;
}

function subjectOf(within: PropertyKey[]): string {
  const [line] = within;
  if (line === undefined) return "This";
  return typeof line === "number" ? `Line ${line + 1}` : `The entry "${within.join(".")}"`;
}

type Issue = z.core.$ZodIssue;

/**
 * By field, what to say of a value that breaks a pattern or a rule of that field's own. It goes on from "This" or
 * "Line 2", and ends with the fix.
 */
export type Advice = Record<string, string | ((issue: Issue) => string)>;

const KINDS: Record<string, string> = {
  int: "a whole number",
  number: "a number",
  string: "a text",
  boolean: "true or false",
  array: "a list",
};

/** How to say that a value is not of the type that Zod calls `expected`. */
export function kindOf(expected: string): string {
  return KINDS[expected] ?? "an object";
}

function explain(issue: Issue, advice?: Advice[string]): string {
  switch (issue.code) {
    case "too_small":
      if (issue.origin === "string" || issue.origin === "array") return "is empty. Fill it in.";
      return `is too small. Give ${issue.inclusive ? "at least" : "more than"} ${issue.minimum}.`;
    case "too_big":
      if (issue.origin === "string") return `is too long. Use at most ${issue.maximum} characters.`;
      if (issue.origin === "array") return `has too many items. Keep at most ${issue.maximum}.`;
      return `is too large. Give at most ${issue.maximum}.`;
    case "invalid_type":
      return `is missing or of the wrong kind. Give ${kindOf(issue.expected)}.`;
    case "invalid_value":
      return `is not one of the choices. Choose among ${issue.values.join(", ")}.`;
    case "unrecognized_keys":
      return `has something that is not known. Remove ${issue.keys.join(", ")}.`;
    default:
      return typeof advice === "function" ? advice(issue) : (advice ?? "is not in the right format. Correct it.");
  }
}

/** Validates values by the schema that the API uses, in words for a person. Its keys are the names of the fields. */
export function parseForm<Schema extends z.ZodType>(
  schema: Schema,
  values: unknown,
  advice: Advice = {},
): z.output<Schema> {
  const parsed = schema.safeParse(values);
  if (parsed.success) return parsed.data;
  const mistakes = new Map<string, string>();
  for (const issue of parsed.error.issues) {
    const [name = "", ...within] = issue.path;
    const field = String(name);
    if (!mistakes.has(field)) mistakes.set(field, `${subjectOf(within)} ${explain(issue, advice[field])}`);
  }
  const fix = [...mistakes.values()].join(" ");
  throw new Failure("invalid", "Nothing was changed, as the form has a mistake.", fix, { mistakes: [...mistakes] });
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
