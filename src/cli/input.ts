// What a command takes besides its arguments. Secrets are never arguments: any user of the machine can read those.
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { isObject, type JsonObject, parseJson } from "../json.ts";
import { UsageError } from "./usage.ts";

let isStdinUsed = false;

/** The text of a file, or of stdin for `-`. */
export async function readText(path: string): Promise<string> {
  if (path === "-" && isStdinUsed)
    throw new UsageError("Only one input can come from stdin.", "Put the other in a file.");
  isStdinUsed ||= path === "-";
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(
      await (path === "-" ? buffer(process.stdin) : readFile(path)),
    );
  } catch (error) {
    throw new UsageError(
      `Cannot read ${path === "-" ? "stdin" : path}: ${(error as Error).message}.`,
      "Give readable text in UTF-8.",
    );
  }
}

/** An argument that is a JSON object, `@file`, or `-` for stdin. */
export async function readObject(argument: string, what: string): Promise<JsonObject> {
  const path = argument === "-" ? "-" : /^@(.+)/s.exec(argument)?.[1];
  const value = parseJson(path ? await readText(path) : argument);
  if (isObject(value)) return value;
  throw new UsageError(
    `The ${what} are not a JSON object.`,
    `Give '{"name": "value"}' in quotes, @file, or - for stdin.`,
  );
}

/** From the environment, else from a hidden prompt at a terminal, else from stdin. */
export async function readSecret(variable: string, what: string, { stdin = true } = {}): Promise<string> {
  let secret = process.env[variable];
  if (!secret && process.stdin.isTTY) secret = await prompt("password", `${what} (or set ${variable})`);
  else if (!secret && stdin && !isStdinUsed) secret = (await readText("-")).replace(/\r?\n$/, "");
  if (secret) return secret;
  throw new UsageError(`${what}: none was given.`, `Set ${variable}${stdin && !isStdinUsed ? ", or pipe it in" : ""}.`);
}

/** For what cannot be undone: the user types `word`, unless `--yes` was given. */
export async function confirm(warning: string, word: string, { yes }: { yes?: boolean }): Promise<void> {
  if (yes || (process.stdin.isTTY && (await prompt("text", `${warning} Type ${word} to go on`)) === word)) return;
  throw new UsageError(`${warning} Nothing was changed.`, "To go on, add --yes.");
}

async function prompt(kind: "text" | "password", message: string): Promise<string | undefined> {
  const answer = await (await import("@clack/prompts"))[kind]({ message, output: process.stderr });
  return typeof answer === "string" ? answer : undefined;
}
