import { type CallToolResult, ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { Failure } from "../failure.ts";
import { GATEWAY_VERSION } from "../gateway-version.ts";
import type { JsonObject } from "../json.ts";
import type { ToolAnswer, VisibleTools } from "../pipeline/pipeline.ts";
import { listTools } from "./catalog.ts";
import { INSTRUCTIONS } from "./instructions.ts";

export type Backend = {
  slug: string;
  visibleTools: VisibleTools;
  callTool: (name: string, args: JsonObject) => Promise<ToolAnswer>;
};

export function overLimit({ limit, retryAfter }: { limit: number; retryAfter: number }): Failure {
  const message = `This user is over the limit of ${limit} calls a minute.`;
  return new Failure("rate_limited", message, `Try again in ${retryAfter} seconds.`, { retry_after_s: retryAfter });
}

/** Made for each request. The low-level server costs a tenth of one that registers its tools. */
export function createServer({ slug, visibleTools, callTool }: Backend): Server {
  const identity = { name: `odoo-${slug}`, title: `Odoo (${slug})`, version: GATEWAY_VERSION };
  const server = new Server(identity, { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
  server.setRequestHandler("tools/list", () => ({ tools: listTools(visibleTools) }));
  server.setRequestHandler("tools/call", async ({ params }): Promise<CallToolResult> => {
    const answer = await callTool(params.name, params.arguments ?? {});
    // Only a batch gets this far: its other calls may have run, so it cannot be refused as a whole.
    if (answer.type === "rate_limited") {
      return { content: [{ type: "text", text: JSON.stringify({ error: overLimit(answer) }) }], isError: true };
    }
    if (answer.type === "unknown_tool") {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, "There is no such tool. tools/list gives their names.");
    }
    const images = answer.image ? [{ type: "image" as const, ...answer.image }] : [];
    return { content: [{ type: "text", text: answer.text }, ...images], ...(answer.isError && { isError: true }) };
  });
  return server;
}
