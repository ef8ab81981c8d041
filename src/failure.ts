export type FailureKind =
  | "invalid"
  | "policy"
  | "access"
  | "odoo"
  | "auth"
  | "unavailable"
  | "rate_limited"
  | "unknown_outcome"
  | "too_large"
  | "internal";

export type FailureBody = { kind: FailureKind; message: string; fix: string; [detail: string]: unknown };

/** An error written for its reader: `message` names the cause and `fix` what to do. Neither holds a secret. */
export class Failure extends Error {
  readonly kind: FailureKind;
  readonly fix: string;
  readonly details: Record<string, unknown>;

  constructor(kind: FailureKind, message: string, fix: string, details: Record<string, unknown> = {}) {
    super(message);
    this.kind = kind;
    this.fix = fix;
    this.details = details;
  }

  toJSON(): FailureBody {
    return { kind: this.kind, message: this.message, fix: this.fix, ...this.details };
  }
}

/** Any other error is a bug. Its text may quote data, so only its name and frames are logged and none is shown. */
export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  const frames = error instanceof Error ? error.stack?.split("\n").filter((line) => /^\s+at /.test(line)) : [];
  console.error("internal error", error instanceof Error ? error.name : typeof error, frames);
  return new Failure("internal", "The gateway failed unexpectedly.", "Try again. If it persists, tell the operator.");
}
