import type { Tool as ListedTool } from "@modelcontextprotocol/server";
import type { VisibleTools } from "../pipeline/pipeline.ts";
import { customTool } from "../tools/custom.ts";
import { TOOLS } from "../tools/registry.ts";
import type { Tool } from "../tools/tool.ts";
import { CARD, hasCard } from "./card.ts";

/** Every built-in tool as `tools/list` shows it, built once. */
export const CATALOG = TOOLS.map(listing);

export function listTools({ builtIn, custom }: VisibleTools): ListedTool[] {
  return [...CATALOG.filter(({ name }) => builtIn.includes(name)), ...custom.map(customTool).map(listing)];
}

function listing(tool: Tool): ListedTool {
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
    ...(hasCard(tool) && { _meta: { ui: { resourceUri: CARD.uri } } }),
  };
}
