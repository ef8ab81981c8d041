import { Failure } from "../failure.ts";
import type { Row } from "../odoo/session.ts";
import { withCompanions } from "../records/companions.ts";
import { useOwnCompany } from "../records/company.ts";
import { carryToLines } from "../records/forms/carried.ts";
import { FormPlayer } from "../records/forms/documents.ts";
import { withOldLines } from "../records/old-lines.ts";
import { readPlaced, requireOwnLines, requireUnlocked } from "../records/placed.ts";
import { listNames } from "../records/plan.ts";
import { previewTotals } from "../records/preview.ts";
import { resolve } from "../records/resolve.ts";
import { reviewWrite, snapshotFor, type Written } from "../records/review-write.ts";
import { noteLanguage } from "../records/translations.ts";
import { presentFields } from "../records/undo/snapshot.ts";
import { convertValues } from "../records/values.ts";
import { writeCalls } from "../records/writing.ts";
import { change, dryRun, modelName, recordRefs, values } from "./parameters.ts";
import { defineTool } from "./tool.ts";

const MAX_WRITTEN_CHARACTERS = 4_000_000;

export const write = defineTool({
  name: "odoo_write",
  title: "Change records",
  description:
    "Set the same values on one or more records; null clears a field. Values are as in odoo_create. A list of ids " +
    'or names replaces a list field, {"add":[…],"remove":[…]} edits it, and line objects are added, or changed if ' +
    "they have an id. Returns old and new values. To archive, set active to false.",
  input: {
    model: modelName,
    ids: recordRefs,
    values: values.refine((given) => Object.keys(given).length > 0, "must set at least one field"),
    dry_run: dryRun,
    ...change,
  },
  destructive: true,
  effect: (args) => ({ kind: "update", values: args.values }),
  provesReceipt: true,
  access: ({ model }) => [{ model, operation: "write" }],
  async plan(args, { odoo }) {
    const model = await odoo.model(args.model);
    const records = await resolve(model, args.ids);
    const ids = records.map(([id]) => id);
    // The plan, the approval page and the read-back each hold the values once for every record.
    const fit = Math.max(1, Math.floor(MAX_WRITTEN_CHARACTERS / JSON.stringify(args.values).length));
    if (ids.length > fit) {
      const message = "These values, counted once for each record, are over the limit of 4,000,000 characters.";
      throw new Failure("too_large", message, `Change at most ${fit} records at a time.`);
    }
    const placed = await readPlaced(model, ids, Object.keys(args.values));
    const [converted = { values: {}, shown: [] }] = await convertValues(model, [args.values], placed.rows);
    const given = converted.values;
    requireUnlocked(model, placed);
    await noteLanguage(
      model,
      Object.keys(given).filter((name) => given[name]),
    );
    await requireOwnLines(model, ids, given);
    useOwnCompany(
      model,
      placed.rows.map((row) => given.company_id ?? (row.company_id as Row | undefined)?.id),
      [converted],
    );

    const player = new FormPlayer();
    const writes: Written["writes"] = [];
    for (const row of placed.rows) {
      const completed = await carryToLines(model, given, await player.complete(model, given, { id: row.id }), row.id);
      writes.push([row.id, await withCompanions(model, completed, row)]);
    }
    const before = await snapshotFor(model, ids, given);
    const rows = new Map(before.rows.map((row) => [row.id, row]));
    const shown = await withOldLines(model, converted.shown, before.lines);
    return {
      summary: `Change ${shown.map(({ label }) => label).join(", ")} of ${listNames(model.name, records)}`,
      records: records.map(([id, name]) => ({
        id,
        name,
        link: model.linkTo(id),
        values: shown.map((value) => ({
          ...value,
          old: presentFields(model, rows.get(id), [value.field])[value.field],
        })),
      })),
      calls: writeCalls(model, writes),
      memo: { before, given, writes } satisfies Written,
    };
  },
  async preview(args, plan, { odoo }) {
    const { writes } = plan.memo as Written;
    return previewTotals(
      await odoo.model(args.model),
      writes.map(([id, own]) => ({ id, values: own })),
    );
  },
  async report(args, { plan }, { odoo, journal }) {
    const { reversals, result } = await reviewWrite(await odoo.model(args.model), plan.records, plan.memo as Written);
    journal.keep(reversals);
    return result;
  },
});
