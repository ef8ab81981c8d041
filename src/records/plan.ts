import type { PlannedCall } from "../guard/guard.ts";
import type { Named } from "../odoo/session.ts";

export type ShownValue = { field: string; label: string; old?: unknown; new?: unknown; isMarkdown?: boolean };
export type ShownRecord = { id?: number; name: string; link?: string; values: ShownValue[] };

/**
 * What a write tool wants done, built from reads alone. It is plain data, so it can be previewed, stored for
 * approval and compared with a later plan for the same request.
 */
export type Plan = {
  summary: string;
  reason?: string;
  /** What a person sees before approving. If any of it changes, the approval no longer holds. */
  records: ShownRecord[];
  calls: PlannedCall[];
  /** The records that the change is about, where its calls run on others, such as a wizard. */
  subject?: { model: string; ids: number[] };
  /**
   * The server action that is run in place of the plan's one call. That call names it as a method of its records, so
   * that the policy and the audit take it for what it is: code that works on them, and no ordinary button.
   */
  serverAction?: number;
  /** The stored wizard that it answers, which can be answered only once. */
  wizardId?: string;
  /** For the tool's own report. */
  memo?: unknown;
};

const NAMES_IN_SUMMARY = 3;

export function listNames(model: string, records: Named[]): string {
  const names = records.slice(0, NAMES_IN_SUMMARY).map(([, name]) => name);
  const more = records.length > names.length ? ` and ${records.length - names.length} more` : "";
  return `${model} ${names.join(", ")}${more}`;
}

/** Labelled values for a person to read. Empty ones are left out. */
export function toShown(shown: Record<string, unknown>): ShownValue[] {
  return Object.entries(shown).flatMap(([label, value]) => (value ? [{ field: label, label, new: value }] : []));
}
