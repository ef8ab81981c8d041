import * as z from "zod";
import { supports } from "../odoo/compat/features.ts";
import { keyFacts } from "../records/outcome.ts";
import { convertValues } from "../records/values.ts";
import { change, dryRun, MAX_ROWS, modelName, values } from "./parameters.ts";
import { defineTool } from "./tool.ts";

export const create = defineTool({
  name: "odoo_create",
  title: "Create records",
  description:
    "Create one or more records. Give relations by id or exact name, choices by key or label, times in the user's " +
    "zone, and lines as a list of objects. Odoo fills in defaults. Returns ids, names and totals.",
  input: { model: modelName, values: z.array(values).min(1).max(MAX_ROWS), dry_run: dryRun, ...change },
  destructive: false,
  access: ({ model }) => [{ model, operation: "create" }],
  async plan(args, { odoo }) {
    const model = await odoo.model(args.model);
    const converted = await convertValues(model, args.values);
    const list = converted.map((record) => record.values);
    const batches = supports(odoo.version, "batchCreate") ? [list] : list;
    return {
      summary: `Create ${list.length} ${model.name}`,
      records: converted.map(({ shown }) => ({ name: `New ${model.name}`, values: shown })),
      calls: batches.map((batch) => model.call("create", { args: [batch] })),
    };
  },
  async report(args, { results }, { odoo }) {
    return keyFacts(await odoo.model(args.model), results.flat() as number[]);
  },
});
