import * as z from "zod";
import { defineTool } from "./tool.ts";

export const changes = defineTool({
  name: "odoo_changes",
  title: "My changes and approvals",
  description:
    "This user's recent changes, approvals and jobs, or one by its id. Tells how an approval or a job ended.",
  input: { id: z.string().trim().max(100).optional().describe("A change_id, approval_id or job_id") },
  access: () => [],
  recall: async ({ id }, history) => (id ? history.one(id) : { changes: history.recent() }),
});
