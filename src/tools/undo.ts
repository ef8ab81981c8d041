import * as z from "zod";
import { Failure } from "../failure.ts";
import { fitting, RESULT_BYTES } from "../records/budget.ts";
import type { PastChange } from "../records/undo/journal.ts";
import { type LeftAlone, reverse } from "../records/undo/reverse.ts";
import { change } from "./parameters.ts";
import { defineTool } from "./tool.ts";

const INSTEAD_BY_MODEL: Record<string, string> = {
  "account.move":
    "A posted invoice is corrected with a credit note (odoo_action, action_reverse), or reset to draft where Odoo allows.",
  "account.payment": "Reset the payment to draft and cancel it, with odoo_action.",
  "sale.order": "Cancel the order with odoo_action.",
  "purchase.order": "Cancel the order with odoo_action.",
  "stock.picking": "A validated transfer is reversed by a return (odoo_action, Return).",
  "stock.quant": "Count the stock again.",
};
const INSTEAD_BY_TOOL: Record<string, string> = {
  odoo_unlink: "Odoo keeps nothing of a deleted record. Create it again.",
  odoo_communication: "A note or a sent message cannot be taken back. Post a correction.",
  odoo_translate: "Call odoo_translate with the old texts, which odoo_changes shows.",
  odoo_undo: "Make the change again.",
};
const PRESS_THE_OPPOSITE = "Press the button that reverses it, such as Cancel or Reset to Draft: odoo_read lists them.";
/** A large import is more than Odoo can take back in one call. */
const PART_SIZE = 1000;

export const undo = defineTool({
  name: "odoo_undo",
  title: "Undo a change",
  description:
    "Take back an odoo_create, odoo_write or odoo_import of the last 30 days. Records that someone has changed " +
    "since are left alone and named. Buttons, deletions and messages cannot be undone.",
  input: {
    change_id: z.string().trim().max(100),
    part: z.int().positive().optional(),
    request_key: change.request_key,
  },
  destructive: true,
  effect: ({ change_id }) => ({ kind: "undo", changeId: change_id }),
  access: () => [],
  follows: true,
  alwaysChanges: true,
  async plan({ change_id, part = 1 }, { odoo, journal }) {
    const past = journal.find(change_id);
    if (!past)
      throw new Failure(
        "invalid",
        "This user has no change with that id in the last 30 days.",
        "odoo_changes lists the recent ones.",
      );
    const [first] = past.reversals;
    if (!first) throw cannotUndo(past);
    const parts = Math.ceil(past.reversals.length / PART_SIZE);
    if (part > parts) throw new Failure("invalid", `This change has no part ${part}.`, `Its last is ${parts}.`);
    if (parts > 1)
      odoo.notes.add(`This is part ${part} of ${parts}, the last rows first. Pass part for each of the others.`);
    const end = past.reversals.length - (part - 1) * PART_SIZE;
    odoo.guard.follow(first.model);
    // The values were read in the language and company of the change.
    Object.assign(odoo.context, first.context);
    const model = await odoo.open(first.model);
    const { leftAlone, ...steps } = await reverse(
      model,
      past.reversals.slice(Math.max(0, end - PART_SIZE), end),
      INSTEAD_BY_MODEL[model.name] ?? PRESS_THE_OPPOSITE,
    );
    if (steps.calls.length === 0) {
      throw new Failure(
        "invalid",
        `Nothing of this ${parts > 1 ? "part" : "change"} can be undone.`,
        "See why under left_alone.",
        {
          left_alone: shorten(leftAlone),
        },
      );
    }
    const subject = { model: first.model, ids: steps.records.flatMap(({ id }) => id ?? []) };
    return {
      summary: `Undo${parts > 1 ? ` part ${part} of ${parts}` : ""}: ${past.summary}`,
      ...steps,
      subject,
      memo: leftAlone,
    };
  },
  async report(_args, { plan }) {
    const leftAlone = plan.memo as LeftAlone[];
    return { undone: plan.records.length, left_alone: leftAlone.length > 0 ? shorten(leftAlone) : undefined };
  },
});

function shorten(records: LeftAlone[]): unknown[] {
  const shown = fitting(records, (record) => record, RESULT_BYTES / 2);
  return [...shown, ...records.slice(shown.length).map(({ id }) => id)];
}

function cannotUndo({ status, tool, model, summary }: PastChange): Failure {
  if (status === "unknown" || status === "partial") {
    return new Failure(
      "invalid",
      "It is not known exactly what this change did, so it cannot be undone.",
      "Look at the records, and correct them.",
    );
  }
  if (status !== "done")
    return new Failure("invalid", `This change is ${status}, and has changed nothing.`, "There is nothing to undo.");
  const instead = INSTEAD_BY_TOOL[tool] ?? INSTEAD_BY_MODEL[model] ?? PRESS_THE_OPPOSITE;
  return new Failure(
    "invalid",
    `"${summary}" cannot be undone.`,
    tool === "odoo_write" ? "It changed no value." : instead,
  );
}
