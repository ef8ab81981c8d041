import * as z from "zod";
import type { JsonObject } from "../json.ts";
import { supports } from "../odoo/compat/features.ts";
import { useOwnCompany } from "../records/company.ts";
import { noteTwinContacts } from "../records/duplicates.ts";
import { FormPlayer } from "../records/forms/documents.ts";
import { comparable, notKept } from "../records/kept.ts";
import { readBack } from "../records/outcome.ts";
import { requireOwnLines } from "../records/placed.ts";
import { previewTotals } from "../records/preview.ts";
import { addTemplates } from "../records/prices.ts";
import { STAMP_FIELDS, stampOf } from "../records/undo/reverse.ts";
import { convertValues } from "../records/values.ts";
import { contextFor } from "../records/writing.ts";
import { change, dryRun, MAX_ROWS, modelName, values } from "./parameters.ts";
import { defineTool } from "./tool.ts";

export const create = defineTool({
  name: "odoo_create",
  title: "Create records",
  description:
    "Create one or more records. Give relations by id or exact name, choices by key or label, times in the user's " +
    "zone, and lines as a list of objects. Odoo fills in defaults, prices and taxes. Returns ids, names and totals.",
  input: { model: modelName, values: z.array(values).min(1).max(MAX_ROWS), dry_run: dryRun, ...change },
  destructive: false,
  effect: () => ({ kind: "create" }),
  access: ({ model }) => [{ model, operation: "create" }],
  async plan(args, { odoo }) {
    const model = await odoo.model(args.model);
    const converted = await convertValues(model, args.values);
    useOwnCompany(
      model,
      converted.map((record) => record.values.company_id),
      converted,
    );
    const player = new FormPlayer();
    const list: JsonObject[] = [];
    for (const record of converted) {
      await requireOwnLines(model, [], record.values);
      list.push(await player.complete(model, record.values));
    }
    await addTemplates(model, list);
    await noteTwinContacts(model, list);
    const batches = supports(odoo.version, "batchCreate") ? [list] : list;
    return {
      summary: `Create ${list.length} ${model.name}`,
      records: converted.map(({ shown }) => ({ name: `New ${model.name}`, values: shown })),
      calls: batches.map((batch) => model.call("create", { args: [batch], context: contextFor(model) })),
      memo: converted.map((record) => record.values),
    };
  },
  async preview(args, { calls }, { odoo }) {
    const list = calls.flatMap((call) => call.args?.[0] as JsonObject[]);
    return previewTotals(
      await odoo.model(args.model),
      list.map((own) => ({ values: own })),
    );
  },
  async report(args, { plan, results }, { odoo, journal }) {
    const model = await odoo.model(args.model);
    const given = plan.memo as JsonObject[];
    const { facts, rows } = await readBack(model, results.flat() as number[], [
      ...STAMP_FIELDS,
      ...comparable(model, given),
    ]);
    const differing = new Set(rows.flatMap((row, index) => notKept(model, given[index] ?? {}, row)));
    if (differing.size > 0)
      odoo.notes.add(`Odoo holds other values than were given for ${[...differing].join(", ")}. Read them back.`);
    // In a stock count, "creating" may give back a record that was already there.
    const made = contextFor(model) ? [] : rows;
    const common = { kind: "created", model: model.odooName, context: odoo.context } as const;
    journal.keep(made.map((row) => ({ ...common, id: row.id, name: String(row.display_name), stamp: stampOf(row) })));
    return facts;
  },
});
