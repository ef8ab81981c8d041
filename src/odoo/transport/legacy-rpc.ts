import { isObject, type JsonObject, parseJson } from "../../json.ts";
import type { Answer, Message } from "./exchange.ts";
import { faultFromJson, faultFromXml } from "./faults.ts";
import { decodeResponse, encodeCall } from "./xmlrpc-codec.ts";

export type LegacyTransport = "jsonrpc" | "xmlrpc";

export function legacyMessage(
  transport: LegacyTransport,
  service: "common" | "object",
  method: string,
  args: unknown[],
): Message {
  if (transport === "jsonrpc") return jsonRpcMessage("/jsonrpc", { service, method, args });
  return {
    path: `/xmlrpc/2/${service}`,
    headers: { "content-type": "text/xml; charset=utf-8" },
    body: encodeCall(method, args),
    decode: decodeXml,
  };
}

export function jsonRpcMessage(path: string, params: JsonObject): Message {
  return {
    path,
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ jsonrpc: "2.0", method: "call", id: 1, params }),
    decode: decodeJson,
  };
}

function decodeJson(text: string, status: number): Answer | undefined {
  const body = parseJson(text);
  if (status !== 200 || !isObject(body) || body.jsonrpc !== "2.0") return undefined;
  // Older versions leave `result` out when the method returned None.
  if (!("error" in body)) return { value: body.result ?? null };
  const fault = isObject(body.error) ? faultFromJson(body.error.data) : undefined;
  return fault && { fault };
}

function decodeXml(text: string, status: number): Answer | undefined {
  const reply = status === 200 ? decodeResponse(text) : undefined;
  return reply && ("fault" in reply ? { fault: faultFromXml(reply.fault) } : reply);
}
