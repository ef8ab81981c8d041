// The way from the command line to a gateway.
import { Failure, fromBody } from "../failure.ts";
import { isObject, parseJson } from "../json.ts";
import { isLoopback } from "../odoo/address.ts";
import { localPort, loopback } from "./process/ports.ts";
import { UsageError } from "./usage.ts";

/** Longer than the longest `timeout_s`, so that the gateway's own answer comes first. */
export const PATIENCE_MS = 270_000;
const NEVER_SENT = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|CONNECT_TIMEOUT|CERT|TLS|SSL|bad port/;

/** `--gateway`, or the one that `dev` runs. */
export function gatewayUrl(given: string | undefined): string {
  return given ? safeUrl(given).origin : `http://${loopback}:${localPort()}`;
}

/** An address that a token may be sent to. */
export function safeUrl(text: string): URL {
  const url = URL.parse(text);
  const isSafe = url?.protocol === "https:" || (url?.protocol === "http:" && isLoopback(url.hostname));
  if (url && isSafe && !url.username && !url.password) return url;
  const fix = "Give an address such as https://gateway.example.com. Plain HTTP is for loopback only.";
  throw new UsageError("The gateway's address is not an HTTPS URL without a login.", fix);
}

/** Checked here, because `fetch` would quote a token that it cannot send. */
export function bearer(token: string): Record<string, string> {
  if (/^[\x20-\x7e]+$/.test(token.trim())) return { authorization: `Bearer ${token.trim()}` };
  throw new UsageError("The token holds a line break or a character that no token has.", "Copy it again.");
}

/** One request, whose answer is read whole. It follows no redirect, as it carries a token. */
export async function reach(url: string | URL, init: RequestInit = {}): Promise<Response> {
  const { origin } = new URL(url);
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS), ...init, redirect: "manual" });
    const bytes = await response.arrayBuffer();
    return new Response(bytes.byteLength > 0 ? bytes : null, response);
  } catch (error) {
    const { cause, name } = error as Error & { cause?: NodeJS.ErrnoException };
    const reason = cause?.code ?? cause?.message ?? name;
    if ((init.method ?? "GET") !== "GET" && !NEVER_SENT.test(reason)) {
      const fix = "If it was a change, look whether it was made before you repeat it.";
      throw new Failure("unknown_outcome", `The gateway at ${origin} did not finish its answer (${reason}).`, fix);
    }
    const fix = "Start one with `odoo-edge-mcp dev`, or name yours with --gateway or GATEWAY_URL.";
    throw new Failure("unavailable", `No gateway answers at ${origin} (${reason}).`, fix);
  }
}

/** The gateway's own words for an answer that is not the one hoped for, if they are its words: only those get a `status`. */
export function refusalIn(text: string, status: number): Failure {
  const body = parseJson(text);
  const error = isObject(body) && isObject(body.error) ? body.error : {};
  const { message } = error;
  if (typeof message === "string") return fromBody({ kind: "invalid", fix: "", ...error, message, status });
  const fix = "Check the address, and let the request past any proxy or sign-in page in front.";
  return new Failure("unavailable", `The answer (HTTP ${status}) is not the gateway's.`, fix);
}

export async function jsonOf<T>(response: Response): Promise<T> {
  const text = await response.text();
  const body = response.status === 204 ? {} : parseJson(text);
  if (response.ok && isObject(body)) return body as T;
  throw refusalIn(text, response.status);
}
