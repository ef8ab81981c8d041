import * as z from "zod";
import { RESULT_BYTES, sizeOf } from "../records/budget.ts";
import { toShown } from "../records/plan.ts";
import type { CustomTool } from "./custom-definition.ts";
import { change } from "./parameters.ts";
import { defineTool, type Property, type Tool } from "./tool.ts";

const built = new WeakMap<CustomTool, Tool>();

/** An Odoo server action that a team admin has published. It finds its arguments in `env.context["mcp_args"]`. */
export function customTool(definition: CustomTool): Tool {
  const tool = built.get(definition) ?? build(definition);
  built.set(definition, tool);
  return tool;
}

function build({
  name,
  title = name,
  description,
  action_id,
  model,
  input_schema,
  readonly,
  groups,
}: CustomTool): Tool {
  const { shape = {} } = z.fromJSONSchema({ properties: {}, ...input_schema }) as z.ZodObject;
  const tool = defineTool({
    name,
    title,
    description,
    input: readonly ? shape : { ...shape, request_key: change.request_key },
    destructive: !readonly,
    access: () => [readonly ? { model, operation: "read" } : { model, operation: "call", method: name }],
    // Publishing the action is the admin's permission to run this one, and no other.
    plumbing: (call) =>
      call.model === "ir.actions.server" && call.method === "run" && call.ids?.join() === String(action_id),
    judgedAsDeclared: true,
    async plan({ request_key: _key, ...mcp_args }: Record<string, unknown>, { odoo }) {
      const { odooName } = await odoo.model(model);
      const call = {
        model: "ir.actions.server",
        method: "run",
        ids: [action_id],
        context: { ...odoo.context, active_model: odooName, mcp_args },
      };
      const shown = toShown(
        Object.fromEntries(Object.entries(mcp_args).map(([key, value]) => [key, JSON.stringify(value)])),
      );
      return {
        summary: `Run ${title}`,
        records: [{ name: title, values: shown }],
        calls: [call],
        subject: { model: odooName, ids: [] },
      };
    },
    async report(_args, { results: [result] }, { odoo }) {
      if (sizeOf(result) <= RESULT_BYTES) return { ids: undefined, result: result || null };
      odoo.notes.add("The action ran. Its result is over about 20,000 tokens, and is not shown.");
      return { ids: undefined };
    },
  });
  const properties = { ...tool.properties, ...(input_schema.properties as Record<string, Property> | undefined) };
  return { ...tool, properties, writes: !readonly, groups };
}
