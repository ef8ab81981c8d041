import { Failure } from "../../failure.ts";
import { parseJson } from "../../json.ts";
import type { Fault } from "./faults.ts";

const MAX_REPLY_BYTES = 16 * 1024 * 1024;
/** Tenants share an isolate's 128 MB, so all the large replies that are being read share this much. */
const SHARED_BYTES = 24 * 1024 * 1024;
const SMALL_REPLY_BYTES = 1024 * 1024;
/** Cloudflare's own statuses for an origin that it could not resolve, connect to or shake hands with. */
const NEVER_CONNECTED = [521, 523, 525, 526, 530];
const API_PATHS = "/json/2/, /jsonrpc, /xmlrpc/2/ and /web/webclient/version_info";
const GARBLED = "sent a reply that was cut off or garbled";

export type Answer = { value: unknown } | { fault: Fault };

/**
 * `unsent` never ran in Odoo. `unknown` may have. `refusedWith` is a proxy's status, which leaves a doubt: a firewall
 * can also refuse Odoo's reply.
 */
export type Miss =
  | { miss: "unsent" | "unknown" | "oversized"; failure: Failure; refusedWith?: number }
  | { miss: "busy"; failure: Failure; retryAfterMs: number };

export type Outcome = Answer | Miss;

/** Takes out of a reply, as it arrives, what is too large to hold. */
export type Sieve = (body: AsyncIterable<Uint8Array>) => AsyncIterable<Uint8Array>;

export type Message = {
  path: string;
  headers: Record<string, string>;
  body: string;
  /** Gives Odoo's answer, or nothing if Odoo did not write this reply. */
  decode: (text: string, status: number) => Answer | undefined;
  sieve?: Sieve;
};

export type Origin = { url: string; headers: Record<string, string> };

/** Sends one request, once, and says what became of it. */
export async function exchange(origin: Origin, message: Message, deadline: number): Promise<Outcome> {
  if (deadline <= Date.now()) return { miss: "unsent", failure: tooSlow() };
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), deadline - Date.now());
  let response: Response | undefined;
  let text: string | Failure;
  try {
    response = await fetch(origin.url + message.path, {
      method: "POST",
      headers: { "user-agent": "odoo-edge-mcp", ...origin.headers, ...message.headers },
      body: message.body,
      redirect: "manual",
      signal: abort.signal,
    });
    text = await readUpToLimit(response, deadline, message.sieve);
  } catch {
    // A failed fetch does not say whether the request left.
    const what = response ? GARBLED : "could not be reached, or dropped the connection";
    return { miss: "unknown", failure: abort.signal.aborted ? tooSlow() : unreachable(origin, what) };
  } finally {
    clearTimeout(timer);
  }
  if (text instanceof Failure) return { miss: "oversized", failure: text };
  if (response.status === 429) return busy(response);
  return message.decode(text, response.status) ?? explainForeignReply(origin, response, text);
}

/** Of two misses, the one to report. A path that a proxy closes says less than an Odoo that does not answer. */
export function moreTelling(first: Miss | undefined, next: Miss): Miss {
  return first && (first.miss !== "unsent" || next.miss === "unsent") ? first : next;
}

const beingRead = new Set<{ bytes: number; deadline: number }>();

async function readUpToLimit({ body }: Response, deadline: number, sieve?: Sieve): Promise<string | Failure> {
  // An object that is reset never gets to its `finally`.
  for (const other of beingRead) if (other.deadline < Date.now()) beingRead.delete(other);
  const own = { bytes: 0, deadline };
  const decoder = new TextDecoder();
  const fix = "Ask for fewer records or fields.";
  let text = "";
  beingRead.add(own);
  try {
    for await (const chunk of (body && sieve?.(body)) ?? body ?? []) {
      own.bytes += chunk.byteLength;
      if (own.bytes > MAX_REPLY_BYTES) return new Failure("too_large", "Odoo's reply is over 16 MB.", fix);
      if (own.bytes > SMALL_REPLY_BYTES && [...beingRead].reduce((sum, { bytes }) => sum + bytes, 0) > SHARED_BYTES) {
        beingRead.delete(own);
        return new Failure(
          "unavailable",
          "The gateway is reading too many large replies at once.",
          `${fix} Or try again.`,
        );
      }
      text += decoder.decode(chunk, { stream: true });
    }
    return text + decoder.decode();
  } finally {
    beingRead.delete(own);
  }
}

function explainForeignReply(origin: Origin, { status, headers }: Response, text: string): Miss {
  const { host } = new URL(origin.url);
  const unsent = (message: string, fix: string): Miss => ({
    miss: "unsent",
    refusedWith: status,
    failure: new Failure("unavailable", message, fix),
  });
  const allowPaths = `Let the gateway POST to ${API_PATHS}, or put the proxy's credentials in the tenant's headers.`;
  if (NEVER_CONNECTED.includes(status)) {
    return { miss: "unsent", failure: unreachable(origin, `could not be connected to (HTTP ${status})`) };
  }
  if (status >= 500 || status === 408 || status === 499) {
    return { miss: "unknown", failure: unreachable(origin, `did not answer (HTTP ${status} from its proxy)`) };
  }
  // Half of a JSON error is Odoo's own, so the call did reach it.
  if (status >= 400 && text.startsWith("{") && parseJson(text) === undefined) {
    return { miss: "unknown", failure: unreachable(origin, GARBLED) };
  }
  if (status === 404 || status === 405 || status === 415) {
    return unsent(`${host} has no Odoo API at this address (HTTP ${status}).`, `Check the URL. ${allowPaths}`);
  }
  if (status === 413) {
    const message = `A proxy in front of ${host} refused the request as too large.`;
    return { miss: "unsent", failure: new Failure("too_large", message, "Send less at a time.") };
  }
  if (status >= 400) return unsent(`A firewall or proxy in front of ${host} refused (HTTP ${status}).`, allowPaths);
  if (status >= 300) {
    const target = URL.parse(headers.get("location") ?? "", origin.url)?.origin ?? "another page";
    return unsent(
      `${host} redirects to ${target}, and the gateway follows no redirect.`,
      `If Odoo is there, make that the tenant's URL. If it is a sign-in page: ${allowPaths}`,
    );
  }
  const failure = /^\s*<(!doctype|html)/i.test(text)
    ? new Failure(
        "unavailable",
        `${host} answered with a web page instead of Odoo's API: a firewall's challenge, or not Odoo at all.`,
        `Check the URL. ${allowPaths}`,
      )
    : unreachable(origin, GARBLED);
  return { miss: "unknown", failure };
}

function busy({ headers }: Response): Miss {
  const header = headers.get("retry-after") ?? "";
  const asked = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  const retryAfterMs = Number.isNaN(asked) ? 1000 : Math.max(asked, 250);
  return tooBusy("Odoo is limiting requests.", retryAfterMs);
}

export function tooBusy(message: string, retryAfterMs: number): Miss {
  const seconds = Math.ceil(retryAfterMs / 1000);
  const fix = `This request was not carried out. Try again in ${seconds} seconds.`;
  return { miss: "busy", retryAfterMs, failure: new Failure("rate_limited", message, fix, { retry_after_s: seconds }) };
}

function unreachable(origin: Origin, what: string): Failure {
  const message = `Odoo at ${new URL(origin.url).host} ${what}.`;
  return new Failure("unavailable", message, "Check that the URL is right and Odoo is up, then try again.");
}

function tooSlow(): Failure {
  return new Failure("unavailable", "Odoo did not answer in time.", "Ask for less at once, or try again later.");
}
