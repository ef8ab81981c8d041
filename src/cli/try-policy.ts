import * as z from "zod";
import { today } from "../clock.ts";
import type { Failure } from "../failure.ts";
import { parseInput } from "../input.ts";
import { checkPolicy, policyQuestion } from "../policy/check.ts";
import { loadPolicy, PROFILES } from "../policy/document.ts";
import { TOOL_NAMES } from "../tools/registry.ts";
import { readText } from "./input.ts";
import { show, showVerdict } from "./output.ts";
import { formatFields } from "./table.ts";
import { UsageError } from "./usage.ts";

type Options = { file?: string; profile: string; readonly: boolean };

/** Decides with the gateway's own code, and no network. */
export async function tryPolicy(asked: object | undefined, { file, readonly, ...options }: Options): Promise<void> {
  if (!asked && file === undefined) throw new UsageError("There is nothing to check.", "Give --file, or a question.");
  const { profile } = parseArguments(z.object({ profile: z.enum(PROFILES) }), options);
  const question = asked && parseArguments(policyQuestion, asked);
  const document = file === undefined ? null : await readText(file);
  const policy = loadPolicy({ profile, readonly, policy: document }, TOOL_NAMES);
  if (!question)
    return show({ ok: true, digest: policy.digest }, `The policy is valid. Its digest is ${policy.digest}.`);

  const result = checkPolicy(policy, question, today());
  const { if_button, ...verdict } = result;
  const button = if_button ? `\n\nIf the method is a button on the form:\n${formatFields(if_button)}` : "";
  showVerdict(verdict.verdict !== "refuse", result, formatFields(verdict) + button);
}

function parseArguments<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  try {
    return parseInput(schema, input);
  } catch (error) {
    throw new UsageError((error as Failure).message, "See policy check --help.");
  }
}
