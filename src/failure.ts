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

/** The errors that D1's and R2's documentation give for a restart, an outage or an overload. */
const STORAGE_OUTAGE = /^D1_ERROR: .*?(reset|connection lost|transient issue|overloaded)|\((10001|10043|10058)\)$/;

/** What the platform says of a trouble of its own. A Durable Object's is marked by a property. */
function outageIn(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  const mark = ["overloaded", "retryable"].find((name) => Reflect.get(error, name) === true);
  const [, d1, r2] = STORAGE_OUTAGE.exec(error.message) ?? [];
  return mark ?? (d1 && `D1 ${d1}`) ?? (r2 && `R2 ${r2}`);
}

/** An error that is no outage is a bug. Its text may quote data, so only its name and frames are logged and none is shown. */
export function asFailure(error: unknown): Failure {
  if (error instanceof Failure) return error;
  const outage = outageIn(error);
  if (outage) {
    console.warn("platform error", outage);
    const message = `Cloudflare interrupted the gateway or its storage (${outage}), so this may be unfinished.`;
    return new Failure("unavailable", message, "Try again in a moment.");
  }
  const frames = error instanceof Error ? error.stack?.split("\n").filter((line) => /^\s+at /.test(line)) : [];
  console.error("internal error", error instanceof Error ? error.name : typeof error, frames);
  return new Failure("internal", "The gateway failed unexpectedly.", "Try again. If it persists, tell the operator.");
}

/** An error loses its class on the way out of a Durable Object, so it travels as a value. */
export type Settled<T> = { value: T } | { error: FailureBody };

export async function settle<T>(task: () => T | Promise<T>): Promise<Settled<T>> {
  try {
    return { value: await task() };
  } catch (error) {
    return { error: asFailure(error).toJSON() };
  }
}

export function unwrap<T>(settled: Settled<T>): T {
  if ("value" in settled) return settled.value;
  throw fromBody(settled.error);
}

export function fromBody({ kind, message, fix, ...details }: FailureBody): Failure {
  return new Failure(kind, message, fix, details);
}

export function failedWith(error: unknown, ...kinds: FailureKind[]): error is Failure {
  return error instanceof Failure && kinds.includes(error.kind);
}

/** `status` is the HTTP status where the kind alone would give another. */
export function notFound(message: string, fix: string): Failure {
  return new Failure("invalid", message, fix, { status: 404 });
}
