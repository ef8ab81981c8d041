import { AuditChain } from "../audit/chain.ts";
import type { AuditEvent } from "../audit/entry.ts";
import { Diagnostics } from "../diagnostics/events.ts";
import type { Env } from "../env.ts";
import { Failure } from "../failure.ts";
import { Files } from "../files/files.ts";
import type { JsonObject } from "../json.ts";
import { OdooSession, refusedCredential, type SessionOptions } from "../odoo/session.ts";
import { OdooSite } from "../odoo/site.ts";
import { loadPolicy, type Policy } from "../policy/document.ts";
import { hidesMore } from "../policy/narrowing.ts";
import type { Verdict } from "../policy/verdict.ts";
import { Queue } from "../queue.ts";
import type { Wizard } from "../records/actions/wizard.ts";
import type { Term } from "../records/legend.ts";
import type { Plan } from "../records/plan.ts";
import type { Reversal } from "../records/undo/journal.ts";
import { Keyring } from "../secrets.ts";
import { tenantPrefix } from "../store/bucket.ts";
import { Changes } from "../store/changes.ts";
import { type Grant, Grants } from "../store/grants.ts";
import { Handoffs } from "../store/handoffs.ts";
import { HeldRequests } from "../store/held-requests.ts";
import { Jobs } from "../store/jobs.ts";
import { Journal } from "../store/journal.ts";
import { Lasting } from "../store/lasting.ts";
import { StoredMemory } from "../store/memory.ts";
import { Wizards } from "../store/wizards.ts";
import { customTool } from "../tools/custom.ts";
import { findTool, TOOL_NAMES } from "../tools/registry.ts";
import type { Tool } from "../tools/tool.ts";
import { openHeaders } from "./provision.ts";
import { RateLimiter } from "./rate-limit.ts";
import type { Settings } from "./settings.ts";
import { unknownTenant } from "./unknown.ts";

const DEFAULT_CONCURRENCY = 4;
const STRANGER_ENTRIES_PER_MINUTE = 60;

export type HeldRequest = {
  args: JsonObject;
  memo?: unknown;
  plan: Plan;
  holds: Verdict[];
  legend: Term[];
  kind?: string;
};

export type TeamOptions = {
  storage: DurableObjectStorage;
  env: Env;
  settings: Settings;
  /** Something has been written that the alarm must soon look at. */
  onActivity: () => void;
};

/** One tenant's state, as everything inside its object shares it. */
export class Team {
  readonly env: Env;
  readonly storage: DurableObjectStorage;
  readonly keyring: Keyring;
  readonly queue = new Queue();
  readonly signIns = new Queue();
  readonly memory: StoredMemory;
  readonly lasting: Lasting;
  readonly grants: Grants;
  readonly handoffs: Handoffs;
  readonly changes: Changes;
  readonly journal: Journal<Reversal>;
  readonly wizards: Wizards<Wizard>;
  readonly held: HeldRequests<HeldRequest>;
  readonly files: Files;
  readonly jobs: Jobs;
  readonly rates: RateLimiter;
  readonly audit: AuditChain;
  readonly diagnostics: Diagnostics;
  readonly #onActivity: () => void;
  #settings: Settings;
  #auditKey: string | undefined;
  #isErased = false;
  #site: OdooSite | undefined;
  #policy: { policy: Policy; locked: boolean } | undefined;

  constructor({ storage, env, settings, onActivity }: TeamOptions) {
    const { sql } = storage;
    const { slug } = settings;
    this.env = env;
    this.storage = storage;
    this.#settings = settings;
    this.#onActivity = onActivity;
    this.keyring = new Keyring(env.ENCRYPTION_KEYS ?? "");
    this.memory = new StoredMemory(sql);
    this.lasting = new Lasting(sql);
    this.grants = new Grants(sql, this.keyring, slug);
    this.handoffs = new Handoffs(sql);
    this.changes = new Changes(sql);
    this.journal = new Journal(sql);
    this.wizards = new Wizards(sql);
    this.held = new HeldRequests(sql, env.FILES, `${tenantPrefix(slug)}plans/`);
    this.files = new Files(sql, env.FILES, `${tenantPrefix(slug)}files/`, onActivity);
    this.jobs = new Jobs(sql, onActivity);
    this.rates = new RateLimiter(storage.kv);
    this.audit = new AuditChain(storage, env.DB, slug, () => this.openAuditKey());
    this.diagnostics = new Diagnostics(sql, env.FILES, `${tenantPrefix(slug)}diagnostics/`);
  }

  get settings(): Settings {
    return this.#settings;
  }

  /** Not in the constructor: a tenant whose encryption key is lost can still be erased. */
  openAuditKey(): string {
    const { sealed_audit_key, slug } = this.#settings;
    this.#auditKey ??= this.keyring.open(sealed_audit_key, `${slug}/audit`);
    return this.#auditKey;
  }

  /** Calls that still hold this team have nowhere to be logged. */
  markErased(): void {
    this.#isErased = true;
  }

  save(settings: Settings): void {
    const before = this.policyFor();
    this.storage.kv.put("settings", settings);
    this.#settings = settings;
    this.#site = undefined;
    this.#policy = undefined;
    if (hidesMore(before, this.policyFor())) this.storage.kv.put("policy_changed_at", Date.now());
  }

  get site(): OdooSite {
    const { url, db, transport } = this.#settings;
    this.#site ??= new OdooSite({
      url,
      db,
      transport,
      headers: openHeaders(this.keyring, this.#settings),
      memory: this.memory,
      onEvent: (event) => this.diagnostics.record(event),
    });
    return this.#site;
  }

  get concurrency(): number {
    return this.#settings.concurrency ?? (this.site.knownVersion?.deployment === "online" ? 1 : DEFAULT_CONCURRENCY);
  }

  get timeoutMs(): number {
    return this.#settings.timeout_s * 1000;
  }

  /** The stored policy does not load. Nothing is guessed in its place. */
  get isLocked(): boolean {
    return this.#loadedPolicy.locked;
  }

  policyFor(grant?: Pick<Grant, "readonly">): Policy {
    const { policy } = this.#loadedPolicy;
    return grant?.readonly && !policy.readonlyBy ? { ...policy, readonlyBy: "grant" } : policy;
  }

  /** Only a change that hides more counts. */
  policyChangedSince(time: number): boolean {
    return time <= (this.storage.kv.get<number>("policy_changed_at") ?? 0);
  }

  findTool(name: string): Tool | undefined {
    const custom = this.#settings.custom_tools.find((tool) => tool.name === name);
    return custom ? customTool(custom) : findTool(name);
  }

  requireUnsuspended(): void {
    if (!this.#settings.suspended) return;
    const details = { rule: "suspended", layer: "A" };
    throw new Failure("policy", "This team is suspended.", "Only the gateway's operator can resume it.", details);
  }

  requireEnabled(): void {
    this.requireUnsuspended();
    if (this.#settings.enabled) return;
    const details = { rule: "switch", layer: "A" };
    throw new Failure("policy", "This team's connector is switched off.", "A team admin can switch it on.", details);
  }

  session(grant: Grant, deadline: number, observe?: SessionOptions["observe"]): OdooSession {
    const secret = this.grants.secretOf(grant);
    if (!secret) throw refusedCredential();
    const { uid, login } = grant;
    const onRefused = () => this.grants.eraseSecret(uid, secret);
    return new OdooSession({ site: this.site, credential: { uid, login, secret }, deadline, observe, onRefused });
  }

  isListedAdmin(login: string): boolean {
    return this.#settings.admins.some((admin) => admin.toLowerCase() === login.toLowerCase());
  }

  /** Asks Odoo every time, which also proves that the user and their key are still good. */
  async isAdmin(grant: Grant, timeoutMs = this.timeoutMs): Promise<boolean> {
    const session = this.session(grant, Date.now() + timeoutMs);
    if (await session.hasGroup("base.group_system")) return true;
    // A key outlives its user's move to the portal, and their login going to someone else.
    return (
      this.isListedAdmin(grant.login) &&
      (await session.hasGroup("base.group_user")) &&
      this.isListedAdmin((await session.user({ fresh: true })).login)
    );
  }

  revoke(id: string, requester?: string): boolean {
    const grant = this.grants.remove(id);
    if (grant) this.log({ event: "revocation", status: "ok", user: grant.login, client: grant.client, requester });
    return Boolean(grant);
  }

  log(event: AuditEvent): void {
    if (this.#isErased) throw unknownTenant();
    this.audit.append({ ...event, policy: this.policyFor().digest });
    this.#onActivity();
  }

  /** Anyone can cause these entries, so past a few each minute they would only bury the others. */
  logStranger(event: AuditEvent): void {
    if (!this.rates.take("strangers", STRANGER_ENTRIES_PER_MINUTE)) this.log(event);
  }

  get #loadedPolicy(): { policy: Policy; locked: boolean } {
    try {
      this.#policy ??= { policy: loadPolicy(this.#settings, TOOL_NAMES), locked: false };
    } catch {
      const policy = loadPolicy({ profile: "readonly", readonly: true, policy: null }, TOOL_NAMES);
      this.#policy = { policy: { ...policy, digest: "invalid" }, locked: true };
    }
    return this.#policy;
  }
}
