import { HOUR_MS } from "../clock.ts";
import { Failure } from "../failure.ts";
import { isObject } from "../json.ts";
import { parseVersion, type Version } from "./compat/version.ts";
import {
  exchange,
  type Message,
  type Miss,
  moreTelling,
  type Origin,
  type Outcome,
  tooBusy,
} from "./transport/exchange.ts";
import { jsonRpcMessage, legacyMessage } from "./transport/legacy-rpc.ts";
import type { Transport } from "./transport/order.ts";

const YEAR_MS = 365 * 24 * HOUR_MS;
const ONLINE_INTERVAL_MS = 1000;
const ONLINE_BURST = 5;

/** The cache of what Odoo has said. It may lose anything at any time. */
export type Memory = {
  get<T>(key: string): T | undefined;
  set(key: string, value: unknown, lifetimeMs: number): void;
  forget(prefix: string): void;
};

export type SiteEvent =
  | { event: "connect"; version: string; edition: string; deployment: string }
  | { event: "transport_switch"; from?: Transport; to: Transport };

export type SiteOptions = Origin & {
  db: string;
  transport: Transport | "auto";
  memory: Memory;
  onEvent: (event: SiteEvent) => void;
};

/** One Odoo database, and what is true of it for every user. */
export class OdooSite {
  readonly options: SiteOptions;
  #nextSlot = 0;

  constructor(options: SiteOptions) {
    this.options = options;
  }

  /** The version last seen, however long ago. */
  get knownVersion(): Version | undefined {
    return this.options.memory.get<Version>("last_version");
  }

  /** Asked again each hour, like the schemas, so that an upgrade is soon noticed. */
  async version(deadline: number): Promise<Version> {
    return this.options.memory.get<Version>("version") ?? this.detect(deadline);
  }

  async detect(deadline: number): Promise<Version> {
    const version = await detectVersion(this.options, deadline);
    const { memory, onEvent } = this.options;
    if (version.name !== this.knownVersion?.name) {
      memory.forget("");
      onEvent({ event: "connect", version: version.name, edition: version.edition, deployment: version.deployment });
    }
    memory.set("version", version, HOUR_MS);
    memory.set("last_version", version, YEAR_MS);
    return version;
  }

  async send(message: Message, deadline: number): Promise<Outcome> {
    const refusal = this.knownVersion?.deployment === "online" ? await this.#pace(deadline) : undefined;
    return refusal ?? exchange(this.options, message, deadline);
  }

  /** Odoo Online allows about one call a second. A call whose turn would come too late takes none. */
  async #pace(deadline: number): Promise<Miss | undefined> {
    const now = Date.now();
    const slot = Math.max(this.#nextSlot, now - (ONLINE_BURST - 1) * ONLINE_INTERVAL_MS);
    if (slot > now && slot >= deadline) return tooBusy("Odoo Online takes about one call a second.", slot - now);
    this.#nextSlot = slot + ONLINE_INTERVAL_MS;
    if (slot > now) await scheduler.wait(slot - now);
    return undefined;
  }
}

/** Needs no sign-in. A proxy may expose only one API, so each is asked in turn. */
export async function detectVersion(origin: Origin, deadline: number): Promise<Version> {
  const { host, hostname } = new URL(origin.url);
  const messages = [
    jsonRpcMessage("/web/webclient/version_info", {}),
    legacyMessage("jsonrpc", "common", "version", []),
    legacyMessage("xmlrpc", "common", "version", []),
  ];
  let miss: Miss | undefined;
  for (const message of messages) {
    const outcome = await outwaitBusy(() => exchange(origin, message, deadline), deadline);
    const version = "value" in outcome && isObject(outcome.value) && parseVersion(outcome.value, hostname);
    if (version) return version;
    if (!("miss" in outcome)) continue;
    if (outcome.miss === "busy") throw outcome.failure;
    miss = moreTelling(miss, outcome);
  }
  throw miss?.failure ?? new Failure("unavailable", `${host} does not answer like Odoo.`, "Check the tenant's URL.");
}

/** Nothing if Odoo keeps its list private. */
export async function listDatabases(origin: Origin, deadline: number): Promise<string[] | undefined> {
  const outcome = await exchange(origin, jsonRpcMessage("/web/database/list", {}), deadline);
  return "value" in outcome && Array.isArray(outcome.value) ? outcome.value.map(String) : undefined;
}

/** Repeats a read after each 429, for as long as the deadline allows. */
export async function outwaitBusy(attempt: () => Promise<Outcome>, deadline: number): Promise<Outcome> {
  for (;;) {
    const outcome = await attempt();
    if (!("retryAfterMs" in outcome) || Date.now() + outcome.retryAfterMs >= deadline) return outcome;
    await scheduler.wait(outcome.retryAfterMs);
  }
}
