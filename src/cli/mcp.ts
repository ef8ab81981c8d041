import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Failure, type FailureBody, fromBody } from "../failure.ts";
import { GATEWAY_VERSION } from "../gateway-version.ts";
import { isObject, type JsonObject, parseJson } from "../json.ts";
import { bearer, PATIENCE_MS, reach, refusalIn } from "./http.ts";

export type Connector = { url: URL; token: string };

async function withClient<T>({ url, token }: Connector, use: (client: Client) => Promise<T>): Promise<T> {
  let refusal: unknown;
  const send = async (target: string | URL, init?: RequestInit) => {
    const response = await reach(target, init);
    if (response.ok || init?.method !== "POST") return response;
    if (response.status !== 401) throw refusalIn(await response.text(), response.status);
    const fix = "Make one with `odoo-edge-mcp token create`.";
    throw new Failure("auth", "The token has expired, was revoked or is for another team.", fix);
  };
  const transport = new StreamableHTTPClientTransport(url, {
    requestInit: { headers: bearer(token) },
    // The client wraps what is thrown here, and the first cause says most.
    fetch: (target, init) =>
      send(target, init).catch((error) => {
        refusal ??= error;
        throw error;
      }),
  });
  const client = new Client(
    { name: "odoo-edge-mcp", version: GATEWAY_VERSION },
    { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  );
  try {
    await client.connect(transport);
    return await use(client);
  } catch (error) {
    throw refusal ?? new Failure("invalid", (error as Error).message, "Leave the tool out to list the tools.");
  } finally {
    await client.close();
  }
}

export function listTools(connector: Connector) {
  return withClient(connector, async (client) => (await client.listTools()).tools);
}

/** Calls a tool as any MCP client would. A tool's failure is thrown. */
export async function callTool<T = JsonObject>(connector: Connector, name: string, args: JsonObject): Promise<T> {
  const { content, isError } = await withClient(connector, (client) =>
    client.callTool({ name, arguments: args }, { timeout: PATIENCE_MS }),
  );
  const [first, ...more] = content;
  const result = first?.type === "text" ? parseJson(first.text) : undefined;
  if (!isObject(result)) throw new Failure("unavailable", "The result is not the gateway's.", "Check the address.");
  if (isError) throw fromBody(result.error as FailureBody);
  return (more.length > 0 ? { ...result, more_content: more } : result) as T;
}
