import * as z from "zod";
import type { ShownValue } from "../records/plan.ts";

const ticked = z
  .record(z.string(), z.object({ checked: z.unknown(), label: z.string() }))
  .transform((boxes) => Object.values(boxes).flatMap(({ checked, label }) => (checked ? label : [])));

const attachments = z
  .array(z.object({ id: z.unknown(), name: z.string(), skip: z.unknown().optional() }))
  // The id is what Odoo attaches, whatever name stands beside it.
  .transform((files) =>
    files.flatMap(({ id, name, skip }) => (skip ? [] : typeof id === "number" ? `${name} (#${id})` : name)),
  );

const alerts = z
  .record(z.string(), z.object({ message: z.string() }))
  .transform((all) => Object.values(all).map(({ message }) => message));

/** The JSON fields of the dialog that sends an invoice, which Odoo draws with widgets of their own. */
const WIDGETS = new Map<string, [label: string, read: z.ZodType<string[]>]>([
  ["sending_method_checkboxes", ["Send", ticked]],
  ["extra_edi_checkboxes", ["Also send", ticked]],
  ["mail_attachments_widget", ["Attachments", attachments]],
  ["alerts", ["Odoo warns", alerts]],
]);

/** A value as its widget shows it. One of any other shape stays as it is. */
export function asDrawn(value: ShownValue): ShownValue {
  const [label, read] = WIDGETS.get(value.field) ?? [];
  const items = read?.safeParse(value.new).data;
  return label && items ? { ...value, label, new: items } : value;
}
