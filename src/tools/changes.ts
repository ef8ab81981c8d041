import * as z from "zod";
import { defineTool } from "./tool.ts";

export const changes = defineTool({
  name: "odoo_changes",
  title: "My changes and approvals",
  description:
    "This user's recent changes and approvals, or one by its id. Use it to learn whether an approval was decided.",
  input: { id: z.string().trim().max(100).optional().describe("A change_id or approval_id") },
  access: () => [],
  recall: async ({ id }, history) => (id ? history.one(id) : { changes: history.recent() }),
});
