import type { Tool as ListedTool } from "@modelcontextprotocol/server";
import { TOOLS } from "../tools/registry.ts";

/** Every tool as `tools/list` shows it, built once. */
export const CATALOG = TOOLS.map((tool): ListedTool => {
  const required = Object.entries(tool.schema.shape).flatMap(([name, type]) =>
    type.safeParse(undefined).success ? [] : name,
  );
  return {
    name: tool.name,
    title: tool.title,
    description: tool.description,
    inputSchema: { type: "object", properties: tool.properties, ...(required.length > 0 && { required }) },
    annotations: {
      readOnlyHint: !tool.writes,
      destructiveHint: "destructive" in tool && tool.destructive,
      // Everything happens inside one Odoo database.
      openWorldHint: false,
    },
  };
});
