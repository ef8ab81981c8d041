import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { refusal } from "./operator.ts";
import type { Table } from "./table.ts";

/** Calls `odoo_search_read` as any MCP client would. */
export async function ask(connector: URL, token: string, search: Record<string, unknown>): Promise<Table> {
  const client = new Client({ name: "odoo-edge-mcp-demo", version: "1.0.0" });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(connector, { requestInit }));
  try {
    const { content, isError } = await client.callTool({ name: "odoo_search_read", arguments: search });
    const text = content.find((block) => block.type === "text")?.text ?? "";
    if (isError) throw refusal(text);
    return JSON.parse(text);
  } finally {
    await client.close();
  }
}
