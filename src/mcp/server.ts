import { EXTENSION_ID } from "@modelcontextprotocol/ext-apps/server";
import { type CallToolResult, ProtocolError, ProtocolErrorCode, Server } from "@modelcontextprotocol/server";
import { Failure } from "../failure.ts";
import { GATEWAY_VERSION } from "../gateway-version.ts";
import type { JsonObject } from "../json.ts";
import type { ToolAnswer, VisibleTools } from "../pipeline/pipeline.ts";
import { CARD, readCard } from "./card.ts";
import { listTools } from "./catalog.ts";
import { INSTRUCTIONS } from "./instructions.ts";
import { getPrompt, PROMPTS } from "./prompts.ts";
import { listTemplates, readResource } from "./resources.ts";

const CAPABILITIES = { tools: {}, prompts: {}, resources: {}, extensions: { [EXTENSION_ID]: {} } };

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
  const server = new Server(identity, { capabilities: CAPABILITIES, instructions: INSTRUCTIONS });

  async function run(name: string, args: JsonObject): Promise<Extract<ToolAnswer, { type: "result" }>> {
    const answer = await callTool(name, args);
    // Only a batch gets this far: its other calls may have run, so it cannot be refused as a whole.
    if (answer.type === "rate_limited") {
      return { type: "result", text: JSON.stringify({ error: overLimit(answer) }), isError: true };
    }
    if (answer.type === "unknown_tool") {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, "There is no such tool. tools/list gives their names.");
    }
    return answer;
  }

  server.setRequestHandler("tools/list", () => ({ tools: listTools(visibleTools) }));
  server.setRequestHandler("tools/call", async ({ params }): Promise<CallToolResult> => {
    const { text, image, isError } = await run(params.name, params.arguments ?? {});
    const images = image ? [{ type: "image" as const, ...image }] : [];
    return { content: [{ type: "text", text }, ...images], ...(isError && { isError }) };
  });
  server.setRequestHandler("prompts/list", () => ({ prompts: PROMPTS }));
  server.setRequestHandler("prompts/get", ({ params }) => getPrompt(params.name, params.arguments));
  server.setRequestHandler("resources/list", () => ({ resources: [CARD] }));
  server.setRequestHandler("resources/templates/list", () => ({
    resourceTemplates: listTemplates(visibleTools.builtIn),
  }));
  server.setRequestHandler("resources/read", ({ params: { uri } }) =>
    uri === CARD.uri ? readCard() : readResource(uri, run),
  );
  return server;
}
