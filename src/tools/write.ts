import type { JsonObject } from "../json.ts";
import type { Row } from "../odoo/session.ts";
import { fitting } from "../records/budget.ts";
import { useOwnCompany } from "../records/company.ts";
import { FormPlayer } from "../records/forms/documents.ts";
import { isSame } from "../records/forms/form.ts";
import { withOldLines } from "../records/old-lines.ts";
import { keyFacts } from "../records/outcome.ts";
import { listNames } from "../records/plan.ts";
import { previewTotals } from "../records/preview.ts";
import { resolve } from "../records/resolve.ts";
import {
  difference,
  lineDifferences,
  presentFields,
  readFields,
  type Snapshot,
  takeSnapshot,
} from "../records/undo/snapshot.ts";
import { convertValues } from "../records/values.ts";
import { writeCalls } from "../records/writing.ts";
import { change, dryRun, modelName, recordRefs, values } from "./parameters.ts";
import { defineTool } from "./tool.ts";

type Memo = { before: Snapshot; names: string[]; writes: [number, JsonObject][] };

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
  access: ({ model }) => [{ model, operation: "write" }],
  async plan(args, { odoo }) {
    const model = await odoo.model(args.model);
    const records = await resolve(model, args.ids);
    const ids = records.map(([id]) => id);
    const placed = await readFields(
      model,
      ids,
      ["state", "company_id", "move_type"].map((name) => model.find(name)),
    );
    const [converted = { values: {}, shown: [] }] = await convertValues(model, [args.values], placed);
    useOwnCompany(
      model,
      placed.map((row) => converted.values.company_id ?? (row.company_id as Row | undefined)?.id),
      [converted],
    );

    const player = new FormPlayer();
    const writes: Memo["writes"] = [];
    for (const id of ids) writes.push([id, await player.complete(model, converted.values, { id })]);
    const names = [...new Set(writes.flatMap(([, own]) => Object.keys(own)))];
    const before = await takeSnapshot(model, ids, names);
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
      memo: { before, names, writes } satisfies Memo,
    };
  },
  async preview(args, plan, { odoo }) {
    const { writes } = plan.memo as Memo;
    return previewTotals(
      await odoo.model(args.model),
      writes.map(([id, own]) => ({ id, values: own })),
    );
  },
  async report(args, { plan }, { odoo, journal }) {
    const model = await odoo.model(args.model);
    const { before, names } = plan.memo as Memo;
    const after = await takeSnapshot(
      model,
      before.rows.map(({ id }) => id),
      names,
    );
    const [earlier, later] = [before, after].map(({ rows }) => new Map(rows.map((row) => [row.id, row])));
    const linesOf = lineDifferences(before, after);
    const changed = plan.records.map(({ id = 0, name }) => {
      const [old = { id }, now = { id }] = [earlier?.get(id), later?.get(id)];
      return { name, old, now, ...difference(old, now, Object.keys(after.lines)), lines: linesOf(old, now) };
    });
    const effective = changed.filter((record) => !isSame([record.after, record.lines], [{}, {}]));
    const common = { kind: "changed", model: model.odooName, context: odoo.context } as const;
    journal.keep(effective.map(({ old: _old, now: _now, ...record }) => ({ ...common, ...record })));
    if (effective.length < changed.length)
      odoo.notes.add(`${changed.length - effective.length} of ${changed.length} came out the same as before.`);

    const changes = fitting(
      changed,
      ({ id, name, old, now, after: differing }) => {
        const shown = [...Object.keys(args.values), ...Object.keys(differing)];
        return { id, name, old: presentFields(model, old, shown), new: presentFields(model, now, shown) };
      },
      30_000,
    );
    if (changes.length < changed.length)
      odoo.notes.add(`All ${changed.length} were written; the first ${changes.length} are listed.`);
    const hasTotals = Object.keys(after.lines).length > 0 && model.find("amount_total") && changed.length <= 20;
    return {
      changes,
      ...(hasTotals
        ? await keyFacts(
            model,
            changed.map(({ id }) => id),
          )
        : { link: model.link }),
    };
  },
});
