import * as z from "zod";
import { Failure } from "../failure.ts";
import { canonicalJson, parseJson } from "../json.ts";
import { everyModelName } from "../odoo/compat/names.ts";
import { digest } from "../secrets.ts";
import { isClosedTier, tierOf } from "./tiers.ts";

export const OPERATIONS = ["read", "create", "write", "unlink", "call", "schema"] as const;
export const PROFILES = ["readonly", "standard", "builder", "full"] as const;
export type Operation = (typeof OPERATIONS)[number];
export type Profile = (typeof PROFILES)[number];

const MAX_DOCUMENT_CHARACTERS = 100_000;
const MODEL = "[a-z0-9_]+(\\.[a-z0-9_]+)*";
const MODEL_OR_PATTERN = new RegExp(`^(\\*|${MODEL}(\\.\\*)?)$`);
const MODEL_AND_FIELD = new RegExp(`^(\\*|${MODEL}(\\.\\*)?)\\.\\w+$`);

const setting = z.union([z.boolean(), z.literal("approve")], 'must be true, false or "approve"');
const modelRule = z.strictObject({
  read: z.boolean("must be true or false: a read cannot be held for approval").optional(),
  create: setting.optional(),
  write: setting.optional(),
  unlink: setting.optional(),
  schema: setting.optional(),
  call: z.union([setting, z.array(z.string())], 'must be true, false, "approve" or a list of methods').optional(),
  reason: z.string().optional(),
  expires: z.iso.date("must be a date such as 2027-06-30").optional(),
});
const documentSchema = z.strictObject({
  version: z.literal(1, "must be 1"),
  models: z.record(z.string(), modelRule).default({}),
  fields: z.strictObject({ withhold: z.array(z.string()).default([]) }).prefault({}),
  tools: z.strictObject({ disabled: z.array(z.string()).default([]) }).prefault({}),
  approval: z
    .strictObject({ bulk_over: z.int().min(0).default(50), second_person: z.boolean().default(false) })
    .prefault({}),
});

export type ModelRule = z.infer<typeof modelRule>;

/** Everything that a verdict depends on. */
export type Policy = z.infer<typeof documentSchema> & {
  profile: Profile;
  /** What makes this caller read-only, if anything. */
  readonlyBy?: "tenant" | "profile" | "grant";
  digest: string;
};

export type PolicySettings = { profile: Profile; readonly: boolean; policy: unknown };

/** Throws a failure with a `code` and a `place` when the document is invalid. */
export function loadPolicy({ profile, readonly, policy }: PolicySettings, toolNames: string[]): Policy {
  const source = typeof policy === "string" ? parseJson(policy) : (policy ?? { version: 1 });
  if (source === undefined) throw invalid("not_json", [], "is not valid JSON");
  if (JSON.stringify(source).length > MAX_DOCUMENT_CHARACTERS) throw invalid("too_large", [], "is over 100 KB");
  const parsed = documentSchema.safeParse(source);
  if (!parsed.success) throw explainIssue(parsed.error.issues[0]);
  const document = parsed.data;

  for (const [key, rule] of Object.entries(document.models)) checkRule(key, rule, Object.keys(document.models));
  document.fields.withhold.forEach((entry, index) => {
    if (MODEL_AND_FIELD.test(entry)) return;
    throw invalid("bad_field", ["fields", "withhold", index], "must be a model and a field, as in res.partner.vat");
  });
  document.tools.disabled.forEach((tool, index) => {
    if (toolNames.includes(tool)) return;
    throw invalid("unknown_tool", ["tools", "disabled", index], `must be one of ${toolNames.join(", ")}`);
  });
  return {
    ...document,
    profile,
    readonlyBy: readonly ? "tenant" : profile === "readonly" ? "profile" : undefined,
    digest: digest(canonicalJson([profile, readonly, document])).slice(0, 12),
  };
}

function checkRule(key: string, rule: ModelRule, keys: string[]): void {
  const place = ["models", key];
  if (!MODEL_OR_PATTERN.test(key)) throw invalid("bad_pattern", place, 'must be a model name, "prefix.*" or "*"');
  const twin = everyModelName(key).find((name) => name !== key && keys.includes(name));
  if (twin) throw invalid("duplicate_model", place, `is the same model as ${twin}: keep one rule`);
  if (Array.isArray(rule.call) && !rule.call.every((method) => /^[a-zA-Z]\w*$/.test(method))) {
    throw invalid("bad_method", [...place, "call"], "must list public method names");
  }
  for (const operation of OPERATIONS) {
    const value = rule[operation];
    if (!value) continue;
    const closed = operation === "read" ? tierOf(key) === "secrets" : isClosedTier(key);
    if (closed && key.endsWith("*")) {
      throw invalid(
        "pattern_opens_tier",
        [...place, operation],
        `cannot open the ${tierOf(key)} tier: name each model`,
      );
    }
    if ((value !== "approve" || closed) && !rule.reason?.trim()) {
      throw invalid("reason_required", place, `opens ${operation}, and so needs a "reason"`);
    }
  }
}

function explainIssue(issue: z.core.$ZodIssue | undefined): Failure {
  const path = issue?.path ?? [];
  if (issue?.code === "unrecognized_keys") return invalid("unknown_key", [...path, ...issue.keys], "is not known");
  return invalid(path[0] === "version" ? "bad_version" : "bad_value", path, issue?.message ?? "is invalid");
}

function invalid(code: string, path: PropertyKey[], problem: string): Failure {
  const place = z.core.toDotPath(["policy", ...path]);
  return new Failure("invalid", `${place} ${problem}.`, "Correct the policy. The one in force stays.", { code, place });
}
