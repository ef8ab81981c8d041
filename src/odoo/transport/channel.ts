import { HOUR_MS } from "../../clock.ts";
import { Failure } from "../../failure.ts";
import { supports } from "../compat/features.ts";
import { isReadMethod, type OdooCall, signatureOf } from "../methods.ts";
import { type OdooSite, outwaitBusy } from "../site.ts";
import { type Answer, type Miss, moreTelling, type Outcome, type Sieve } from "./exchange.ts";
import { isUnsendableResult, raisedAfterCommit } from "./faults.ts";
import { correctNames, json2Message } from "./json2.ts";
import { type LegacyTransport, legacyMessage } from "./legacy-rpc.ts";
import { automaticOrder, type Transport } from "./order.ts";

const RETRY_PAUSE_MS = 200;
/** An invocation may make 10,000 subrequests, and a tool call that meets a stale schema uses a second channel. */
const MAX_REQUESTS = 4000;
const HARMLESS_READ: OdooCall = { model: "res.users", method: "context_get" };

export type Credential = { login: string; secret: string; uid?: number };

export type SievedCall = OdooCall & { sieve?: Sieve };

export function isApiKey(secret: string): boolean {
  return /^[0-9a-f]{40}$/.test(secret);
}

/** Carries one user's calls: chooses the transport, retries reads, and sends a write at most once. */
export class Channel {
  readonly #site: OdooSite;
  readonly #credential: Credential;
  readonly #deadline: number;
  #requests = 0;

  constructor(site: OdooSite, credential: Credential, deadline: number) {
    this.#site = site;
    this.#credential = credential;
    this.#deadline = deadline;
  }

  /** The transports to try, the one that last answered first. */
  async order(): Promise<Transport[]> {
    const { transport, headers, memory } = this.#site.options;
    const version = await this.#site.version(this.#deadline);
    const canUseBearer = isApiKey(this.#credential.secret) && !headers.authorization;
    if (transport === "json2" && !(canUseBearer && supports(version, "json2"))) {
      throw new Failure(
        "unavailable",
        "The transport is set to json2, which needs Odoo 19, an API key and no proxy login.",
        "The operator must set the tenant's transport to auto.",
      );
    }
    if (transport !== "auto") return [transport];
    if (!canUseBearer && supports(version, "json2Only")) {
      throw new Failure(
        "unavailable",
        "This Odoo offers only JSON-2, which needs an API key and no proxy login.",
        "Sign in with an API key. A proxy must take its credential in another header than Authorization.",
      );
    }
    const pinned = memory.get<Transport>(this.#pinKey);
    return automaticOrder(version, { canUseBearer }).sort((a, b) => Number(b === pinned) - Number(a === pinned));
  }

  /** The user id behind the credential, or `false` when Odoo refuses it. */
  authenticate(): Promise<Answer> {
    return this.#firstAnswer(true, async (transport) => {
      if (transport !== "json2") return this.#authenticateOver(transport);
      const outcome = await this.#overJson2(HARMLESS_READ);
      return "value" in outcome ? { value: (outcome.value as { uid?: number } | null)?.uid } : outcome;
    });
  }

  async send(call: OdooCall, { repeatable = isReadMethod(call.method) } = {}): Promise<Answer> {
    // Only reads are refused, so that a plan is never stopped between its writes.
    if (repeatable && this.#requests >= MAX_REQUESTS) {
      const message = "This call needs more than 4,000 requests to Odoo, which is the limit.";
      throw new Failure("too_large", message, "Send fewer records or lines at a time.");
    }
    const attempt = async (transport: Transport) => checked(await this.#over(transport, call), call);
    // Without names for its positional arguments, a call cannot be put into JSON-2.
    const unnamed = (call.args?.length ?? 0) > (signatureOf(call.method)?.parameters.length ?? 0);
    return this.#firstAnswer(repeatable, attempt, unnamed ? "json2" : undefined);
  }

  async #firstAnswer(
    repeatable: boolean,
    attempt: (transport: Transport) => Promise<Outcome>,
    unfit?: Transport,
  ): Promise<Answer> {
    const order = await this.order();
    let miss: Miss | undefined;
    for (const transport of order.filter((candidate) => candidate !== unfit)) {
      const outcome = repeatable ? await this.#persist(() => attempt(transport)) : await attempt(transport);
      if (!("miss" in outcome)) {
        if (!unfit) this.#pin(transport);
        return outcome;
      }
      if (!repeatable && (outcome.miss === "unknown" || outcome.miss === "oversized")) throw unknownOutcome(outcome);
      if (outcome.miss === "busy" || outcome.miss === "oversized") throw outcome.failure;
      if (!repeatable && outcome.failure.kind === "too_large") throw outcome.failure;
      if (!repeatable && outcome.refusedWith && !(await this.#isClosed(transport, outcome.refusedWith)))
        throw unknownOutcome(outcome);
      miss = moreTelling(miss, outcome);
    }
    throw (
      miss?.failure ??
      new Failure("invalid", "This Odoo takes only named arguments for that method.", "Move args into kwargs.")
    );
  }

  /** Only a path that refuses a read in the same way is known not to have carried a write. */
  async #isClosed(transport: Transport, status: number): Promise<boolean> {
    const outcome = await this.#over(transport, HARMLESS_READ);
    return "refusedWith" in outcome && outcome.refusedWith === status;
  }

  #over(transport: Transport, call: OdooCall): Promise<Outcome> {
    this.#requests += 1;
    return transport === "json2" ? this.#overJson2(call) : this.#overLegacy(transport, call);
  }

  async #persist(attempt: () => Promise<Outcome>): Promise<Outcome> {
    const first = await outwaitBusy(attempt, this.#deadline);
    if (!("miss" in first) || first.miss !== "unknown" || Date.now() + RETRY_PAUSE_MS >= this.#deadline) return first;
    await scheduler.wait(RETRY_PAUSE_MS);
    return outwaitBusy(attempt, this.#deadline);
  }

  async #overJson2(call: SievedCall): Promise<Outcome> {
    const { db, memory } = this.#site.options;
    const key = `parameters/${call.model}/${call.method}`;
    const send = (names: string[]) =>
      this.#site.send({ ...json2Message(db, this.#credential.secret, call, names), sieve: call.sieve }, this.#deadline);
    const names = memory.get<string[]>(key) ?? signatureOf(call.method)?.parameters ?? [];
    const outcome = await send(names);
    const corrected = "fault" in outcome && correctNames(outcome.fault, names, call);
    if (!corrected) return outcome;
    const second = await send(corrected);
    const stillUnbound = "fault" in second && second.fault.name === "UnprocessableEntity";
    if (stillUnbound) memory.forget(key);
    else memory.set(key, corrected, 24 * HOUR_MS);
    return stillUnbound ? outcome : second;
  }

  #overLegacy(transport: LegacyTransport, call: SievedCall): Promise<Outcome> {
    const args = [...(call.ids ? [call.ids] : []), ...(call.args ?? [])];
    const kwargs = { ...call.kwargs, context: call.context };
    const { uid, secret } = this.#credential;
    const params = [this.#site.options.db, uid, secret, call.model, call.method, args, kwargs];
    return this.#site.send(
      { ...legacyMessage(transport, "object", "execute_kw", params), sieve: call.sieve },
      this.#deadline,
    );
  }

  #authenticateOver(transport: LegacyTransport): Promise<Outcome> {
    const params = [this.#site.options.db, this.#credential.login, this.#credential.secret, {}];
    return this.#site.send(legacyMessage(transport, "common", "authenticate", params), this.#deadline);
  }

  /** A password cannot use JSON-2, and must not move the users who have a key off it. */
  get #pinKey(): string {
    return isApiKey(this.#credential.secret) ? "transport/key" : "transport/password";
  }

  #pin(transport: Transport): void {
    const { memory, onEvent } = this.#site.options;
    const from = memory.get<Transport>(this.#pinKey);
    if (from === transport) return;
    memory.set(this.#pinKey, transport, HOUR_MS);
    onEvent({ event: "transport_switch", from, to: transport });
  }
}

/** Turns what only looks like an answer into what it is. */
function checked(outcome: Outcome, call: OdooCall): Outcome {
  const unknown = (message: string): Miss => ({
    miss: "unknown",
    failure: new Failure("unavailable", message, "Try again. If it persists, tell the operator."),
  });
  if ("miss" in outcome) return outcome;
  const returns = signatureOf(call.method)?.returns;
  if ("value" in outcome) return !returns || returns(outcome.value) ? outcome : unknown("Odoo's reply was garbled.");
  if (isUnsendableResult(outcome.fault) && (returns?.(null) ?? !isReadMethod(call.method))) return { value: null };
  return raisedAfterCommit(outcome.fault) ? unknown("Odoo failed while it was finishing its reply.") : outcome;
}

function unknownOutcome({ failure }: Miss): Failure {
  return new Failure(
    "unknown_outcome",
    `${failure.message} The change was sent once, and may or may not have been saved.`,
    "Do not send it again yet. Look for it with odoo_search_read; only if it is not there, repeat it with a new request_key.",
  );
}
