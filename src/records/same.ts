import { canonicalJson } from "../json.ts";

/** Odoo gives `false` for a missing value, so the two count as one. */
export function isSame(a: unknown, b: unknown): boolean {
  return canonicalJson(a ?? false) === canonicalJson(b ?? false);
}
