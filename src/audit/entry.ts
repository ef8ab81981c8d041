import type { FailureKind } from "../failure.ts";

/** What happened, and never the values, filters or error texts that went with it. */
export type AuditEvent = {
  event: "call" | "sign_in" | "revocation" | "approval" | "settings";
  status: "ok" | "error" | "refused" | "held" | "replayed" | "rate_limited" | "unknown_outcome" | "rejected";
  user?: string;
  client?: string;
  tool?: string;
  access?: { model: string; operation: string; method?: string }[];
  /** Rows returned, or records changed. */
  count?: number;
  odoo_calls?: number;
  verdict?: "allow" | "approve" | "refuse";
  layer?: string;
  rule?: string;
  error?: FailureKind;
  ms?: number;
  policy?: string;
  ids?: number[];
  change_id?: string;
  /** For an approval, who asked for the change. For a revocation in the console, who revoked. */
  requester?: string;
  /** For a change of settings: their names. */
  changed?: string[];
};

export type AuditEntry = AuditEvent & { seq: number; time: string };

/** A caller can put anything where a name is due, a key included. */
export function loggableName(name: string): string {
  return /^[a-z_][\w.]{0,79}$/i.test(name) && !/[0-9a-f]{16}|[a-z0-9]{30}/i.test(name) ? name : "(invalid)";
}
