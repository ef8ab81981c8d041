import type { AuditEvent } from "../audit/entry.ts";
import type { FailureBody } from "../failure.ts";
import type { JsonObject } from "../json.ts";

export function describeOutcome(entry: AuditEvent, result: JsonObject): void {
  const error = result.error as FailureBody | undefined;
  if (Array.isArray(result.rows)) entry.count ??= result.rows.length;
  entry.verdict ??= error ? undefined : "allow";
  if (result.replayed) entry.status = "replayed";
  if (!error) return;
  entry.error = error.kind;
  if (!result.replayed)
    entry.status = error.kind === "policy" ? "refused" : error.kind === "unknown_outcome" ? error.kind : "error";
  if (error.kind === "policy") Object.assign(entry, { verdict: "refuse", layer: error.layer, rule: error.rule });
}
