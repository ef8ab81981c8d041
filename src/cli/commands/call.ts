import { Command } from "@commander-js/extra-typings";
import type { JsonObject } from "../../json.ts";
import { tenantUrls } from "../../urls.ts";
import { gatewayUrl, safeUrl } from "../http.ts";
import { readObject, readSecret } from "../input.ts";
import { segment } from "../operator.ts";
import { show } from "../output.ts";
import { formatFields, formatList, formatTable } from "../table.ts";
import { gatewayOption } from "./shared.ts";

export const call = new Command("call")
  .description("run one tool over MCP, as a client would")
  .argument("<tenant>", "its name, or its connector URL")
  .argument("[tool]", "without it, the tools are listed")
  .argument("[arguments]", "a JSON object, @file or - for stdin", "{}")
  .addOption(gatewayOption())
  .addHelpText(
    "after",
    `
Environment:
  MCP_TOKEN  a token from token create. Without it: a hidden prompt, or stdin

Example:
  odoo-edge-mcp call acme odoo_search_read '{"model": "res.partner", "limit": 5}'`,
  )
  .action(async (tenant, tool, json, { gateway }) => {
    const url = safeUrl(tenant.includes("/") ? tenant : tenantUrls(gatewayUrl(gateway), segment(tenant)).connector);
    const args = await readObject(json, "arguments");
    const connector = { url, token: await readSecret("MCP_TOKEN", "The bearer token") };
    const { callTool, listTools } = await import("../mcp.ts");
    if (tool === undefined) {
      const tools = await listTools(connector);
      return show({ tools }, formatList(tools, ["name", "title"], "This token may use no tool."));
    }
    const result = await callTool(connector, tool, args);
    show(result, asTable(result));
  });

function asTable({ columns, rows, ...rest }: JsonObject): string | undefined {
  if (!Array.isArray(columns) || !Array.isArray(rows) || !rows.every(Array.isArray)) return;
  return `${formatTable(columns, rows)}\n\n${formatFields(rest)}`.trimEnd();
}
