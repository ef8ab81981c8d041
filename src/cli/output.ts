// Everything that a command prints goes through here: its result to stdout, all else to stderr.
import { Failure } from "../failure.ts";

/** Controls steer the terminal, and the others reorder or break the text around them. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

let asJson = false;

export function answerInJson(): void {
  asJson = true;
}

/** Anyone may have typed a name in Odoo. The escapes are JSON's own, so JSON keeps its meaning. */
export function oneLine(text: string): string {
  return text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function lines(text: string): string {
  return text.split("\n").map(oneLine).join("\n");
}

/** Without `forPeople`, they get the JSON too, indented. */
export function show(result: unknown, forPeople?: string): void {
  console.log(lines(asJson ? JSON.stringify(result) : (forPeople ?? JSON.stringify(result, null, 2))));
}

/** The result of a check, which is shown like any other but ends with exit code 1 when it is negative. */
export function showVerdict(isPositive: boolean, result: unknown, forPeople: string): void {
  show(result, forPeople);
  if (!isPositive) process.exitCode = 1;
}

export function tell(text: string): void {
  console.error(lines(text));
}

export function showError(error: unknown): void {
  const isKnown = error instanceof Failure;
  // The system's own errors name the file or the port. Any other is a bug.
  if (!isKnown && !(error instanceof Error && "syscall" in error)) tell((error as Error).stack ?? String(error));
  const failure = isKnown ? error : new Failure("internal", (error as Error).message, "");
  if (asJson) show({ error: failure });
  else tell([failure.message, failure.fix].filter(Boolean).join("\n"));
}
