import { Failure } from "../failure.ts";

export type Ruling = "allow" | "approve" | "refuse";

/** `why` and `remedy` name models, fields and methods, and never a value. */
export type Verdict = { verdict: Ruling; rule: string; why: string; remedy: string };

const SEVERITY: Ruling[] = ["allow", "approve", "refuse"];

export function strictest(first: Verdict, ...others: (Verdict | undefined)[]): Verdict {
  return others.reduce<Verdict>(
    (kept, other) => (other && SEVERITY.indexOf(other.verdict) > SEVERITY.indexOf(kept.verdict) ? other : kept),
    first,
  );
}

export function refuse(rule: string, why: string, remedy: string): Verdict {
  return { verdict: "refuse", rule, why, remedy };
}

export function unverifiable(what: string, remedy = "Use the tool made for this job."): Verdict {
  return refuse("unverifiable", `The policy cannot verify ${what}.`, remedy);
}

/** Layer A decides from a tool's arguments, layer B from the real Odoo call. */
export function refusal({ rule, why, remedy }: Verdict, layer: "A" | "B"): Failure {
  return new Failure("policy", why, remedy, { rule, layer });
}
