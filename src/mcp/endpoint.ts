import { localhostAllowedOrigins, readRequestBody } from "@modelcontextprotocol/server";
import { createMcpHandler } from "agents/mcp/server";
import { type Context, Hono } from "hono";
import type { Env } from "../env.ts";
import { Failure, fromBody, unwrap } from "../failure.ts";
import { findTenant } from "../find-tenant.ts";
import { bearerOf } from "../input.ts";
import { hasTooManyValues, isObject, type JsonObject, MAX_VALUES, nestsDeeperThan, parseJson } from "../json.ts";
import { answerFailure } from "../pages/errors.tsx";
import type { ToolAnswer } from "../pipeline/pipeline.ts";
import { KNOWN_CLIENTS } from "../tenant/settings.ts";
import { findTool } from "../tools/registry.ts";
import { tenantUrls } from "../urls.ts";
import { createServer, overLimit } from "./server.ts";

const MAX_REQUEST_BYTES = 4 * 1024 * 1024;
const MAX_NESTING = 32;
/** MCP reads -32002 as "resource not found", and from 2026-07-28 forbids it. */
const RATE_LIMITED = { olderToolCall: -32002, other: 429 };
const CLIENT_HOSTS = [...new Set(KNOWN_CLIENTS.map((url) => new URL(url).hostname)), ...localhostAllowedOrigins()];
const CORS = { "access-control-allow-origin": "*", "access-control-expose-headers": "WWW-Authenticate, Retry-After" };

export const mcpRoutes = new Hono<{ Bindings: Env }>().all("/t/:slug/mcp", async (c) => {
  const slug = c.req.param("slug");
  const tenant = await findTenant(c.env, slug);
  const { origin, hostname, pathname } = new URL(c.req.url);
  const bearer = bearerOf(c.req.raw) ?? "";
  const isPreflight = c.req.method === "OPTIONS";
  if (!bearer && !isPreflight) return challenge(c, slug, false);

  const body = c.req.method === "POST" ? await readMessage(c.req.raw) : undefined;
  if (body instanceof Response) return body;
  // A lone tool call is checked by the very RPC that runs it. Anything else is checked first.
  const isLoneCall = isObject(body) && "id" in body && runsATool(body);
  const visibleTools =
    isLoneCall || isPreflight ? { builtIn: [], custom: [] } : unwrap(await tenant.visibleTools(bearer, origin));
  if (!visibleTools) return challenge(c, slug, true);

  let verdict: Response | undefined;
  let wasCalled = false;
  const callTool = async (name: string, args: JsonObject): Promise<ToolAnswer> => {
    wasCalled = true;
    const settled = await tenant.callTool(bearer, { name, args, origin }).catch(() => ({ value: interrupted(name) }));
    if ("error" in settled) verdict = await answerFailure(fromBody(settled.error), c);
    const answer = unwrap(settled);
    if (!answer) {
      verdict = challenge(c, slug, true);
      throw new Error("This connection has ended. Sign in again.");
    }
    if (answer.type === "rate_limited" && isLoneCall) {
      const { message, fix } = overLimit(answer);
      const isOlder = (c.req.header("mcp-protocol-version") ?? "") < "2026";
      const code = isOlder && body.method === "tools/call" ? RATE_LIMITED.olderToolCall : RATE_LIMITED.other;
      verdict = rpcError(429, code, `${message} ${fix}`, body.id, {
        "retry-after": String(answer.retryAfter),
      });
    }
    return answer;
  };
  const handler = createMcpHandler(() => createServer({ slug, visibleTools, callTool }), {
    route: pathname,
    allowedHostnames: [hostname],
    allowedOriginHostnames: [hostname, ...CLIENT_HOSTS],
    corsOptions: { exposeHeaders: CORS["access-control-expose-headers"] },
    keepAliveMs: 0,
  });
  const response = await handler.fetch(c.req.raw, { parsedBody: body });
  if (!isLoneCall) return response;
  // Older revisions answer in a stream that opens before the call has run, and its verdict may need another status.
  const text = await response.text();
  // A call too malformed to run has not had its token checked.
  if (!wasCalled && !unwrap(await tenant.visibleTools(bearer, origin))) return challenge(c, slug, true);
  return verdict ?? new Response(text, response);
});

/** Reading one of Odoo's resources is a tool call under another name. */
function runsATool({ method, params }: JsonObject): boolean {
  if (method === "tools/call") return true;
  return (
    method === "resources/read" &&
    isObject(params) &&
    typeof params.uri === "string" &&
    params.uri.startsWith("odoo://")
  );
}

async function readMessage(request: Request): Promise<unknown> {
  const read = await readRequestBody(request, MAX_REQUEST_BYTES);
  if (read.tooLarge) return rpcError(413, -32600, "The request is over the limit of 4 MB. Send less in one call.");
  const message = parseJson(read.text);
  if (message === undefined) return rpcError(400, -32700, "The request is not valid JSON. It may have been cut off.");
  const id = isObject(message) ? message.id : null;
  if (nestsDeeperThan(message, MAX_NESTING)) {
    return rpcError(400, -32600, `The request nests deeper than the limit of ${MAX_NESTING} levels. Flatten it.`, id);
  }
  if (!hasTooManyValues(message)) return message;
  return rpcError(413, -32600, `The request has over the limit of ${MAX_VALUES} values. Send less in one call.`, id);
}

/** The object was restarted or lost while it held the call. */
function interrupted(name: string): ToolAnswer {
  const error =
    findTool(name)?.writes !== false
      ? new Failure(
          "unknown_outcome",
          "The gateway was interrupted, so this change may or may not have been saved.",
          "Check odoo_changes, and Odoo itself, before you repeat it.",
        )
      : new Failure("unavailable", "The gateway was interrupted.", "Try again.");
  return { type: "result", text: JSON.stringify({ error }), isError: true };
}

/** RFC 6750 §3 and RFC 9728 §5.1. Clients start signing in only on this. */
function challenge(c: Context, slug: string, hadToken: boolean): Response {
  const { resourceMetadata } = tenantUrls(new URL(c.req.url).origin, slug);
  const header = `Bearer resource_metadata="${resourceMetadata}"${hadToken ? ', error="invalid_token"' : ""}`;
  const cause = hadToken ? "The token has expired, was revoked or is for another team." : "No bearer token was sent.";
  const body = {
    error: hadToken ? "invalid_token" : "unauthorized",
    error_description: `${cause} Sign in, or ask the operator for a token.`,
  };
  return Response.json(body, {
    status: 401,
    headers: { ...CORS, "www-authenticate": header, "cache-control": "no-store" },
  });
}

function rpcError(
  status: number,
  code: number,
  message: string,
  id?: unknown,
  headers?: Record<string, string>,
): Response {
  // MCP's schema has no null id: one that cannot be read is left out.
  const echoed = typeof id === "string" || typeof id === "number" ? id : undefined;
  return Response.json(
    { jsonrpc: "2.0", id: echoed, error: { code, message } },
    { status, headers: { ...CORS, ...headers } },
  );
}
