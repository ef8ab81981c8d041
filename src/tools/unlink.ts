import * as z from "zod";
import { fitting, RESULT_BYTES } from "../records/budget.ts";
import { listNames } from "../records/plan.ts";
import { resolve } from "../records/resolve.ts";
import { requireDeletable } from "../records/writable.ts";
import { change, modelName, recordRefs } from "./parameters.ts";
import { tellingRecords } from "./telling.ts";
import { defineTool } from "./tool.ts";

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
  effect: () => ({ kind: "delete" }),
  access: ({ model }) => [{ model, operation: "unlink" }],
  async plan(args, { odoo }) {
    const model = await odoo.model(args.model);
    requireDeletable(model);
    const records = await resolve(model, args.ids);
    const ids = records.map(([id]) => id);
    return {
      summary: `Delete ${listNames(model.name, records)}`,
      reason: args.reason,
      records: await tellingRecords(model, records),
      calls: [model.call("unlink", { ids })],
    };
  },
  async report(_args, { plan }, { odoo }) {
    const deleted = fitting(plan.records, ({ id, name }) => [id, name], RESULT_BYTES / 2);
    if (deleted.length < plan.records.length)
      odoo.notes.add(`All ${plan.records.length} were deleted; the first ${deleted.length} are listed.`);
    return { deleted };
  },
});
