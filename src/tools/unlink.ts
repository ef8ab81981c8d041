import * as z from "zod";
import { listNames } from "../records/plan.ts";
import { valueAt } from "../records/present.ts";
import { readRows } from "../records/reader.ts";
import { resolve } from "../records/resolve.ts";
import { selectionOf, showable } from "../records/selection.ts";
import { change, modelName, recordRefs } from "./parameters.ts";
import { defineTool } from "./tool.ts";

/** Shown to the approver, so that a record edited since is not deleted unseen. */
const TELLING_FIELDS = ["state", "partner_id", "amount_total", "write_date"];

export const unlink = defineTool({
  name: "odoo_unlink",
  title: "Delete records",
  description:
    "Delete records for good. A person usually has to approve first: give them the returned link. " +
    "To hide records instead, set active to false with odoo_write.",
  input: {
    model: modelName,
    ids: recordRefs,
    reason: z.string().max(1000).optional().describe("Shown to the approver"),
    ...change,
  },
  destructive: true,
  access: ({ model }) => [{ model, operation: "unlink" }],
  async plan(args, { odoo }) {
    const model = await odoo.model(args.model);
    const records = await resolve(model, args.ids);
    const ids = records.map(([id]) => id);
    const columns = await showable(
      model,
      TELLING_FIELDS.map((name) => model.find(name)),
    );
    const rows = new Map((await readRows(model, await selectionOf(columns), ids)).map((row) => [row.id, row]));
    return {
      summary: `Delete ${listNames(model.name, records)}`,
      reason: args.reason,
      records: records.map(([id, name]) => ({
        id,
        name,
        link: model.linkTo(id),
        values: columns.map(({ name: field, hops }) => ({
          field,
          label: hops[0]?.field.label ?? field,
          old: valueAt(rows.get(id) ?? { id }, hops),
        })),
      })),
      calls: [model.call("unlink", { ids })],
    };
  },
  report: async (_args, { plan }) => ({ deleted: plan.records.map(({ id, name }) => [id, name]) }),
});
