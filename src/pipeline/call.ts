import { type AuditEvent, loggableName } from "../audit/entry.ts";
import { today } from "../clock.ts";
import type { Trace } from "../diagnostics/traces.ts";
import { GuardedSession } from "../guard/guard.ts";
import type { JsonObject } from "../json.ts";
import { everyModelName } from "../odoo/compat/names.ts";
import { Facts } from "../odoo/facts.ts";
import type { OdooCall } from "../odoo/methods.ts";
import { type OdooSession, refusedCredential } from "../odoo/session.ts";
import { QUIET_NOTES } from "../policy/context.ts";
import { type Access, decide, decideTool } from "../policy/decide.ts";
import { operationsOf } from "../policy/methods.ts";
import { refusal, refuse } from "../policy/verdict.ts";
import { Odoo } from "../records/odoo.ts";
import type { Plan } from "../records/plan.ts";
import { resolveScope } from "../records/scope.ts";
import { endedConnection, type Grant } from "../store/grants.ts";
import type { Team } from "../tenant/team.ts";
import { parseArguments } from "../tools/arguments.ts";
import type { Tool } from "../tools/tool.ts";

export type CallOptions = {
  team: Team;
  grant: Grant;
  tool: Tool;
  given: JsonObject;
  origin: string;
  /** The audit entry, which each step adds to. */
  entry: AuditEvent;
  trace?: Trace;
};

export type Connection = { odoo: Odoo; guard: GuardedSession; session: OdooSession };

/** One tool call that has passed every check that needs no Odoo. */
export class Call {
  readonly team: Team;
  readonly grant: Grant;
  readonly tool: Tool;
  readonly given: JsonObject;
  readonly origin: string;
  readonly entry: AuditEvent;
  readonly args: JsonObject;
  readonly access: Access[];
  readonly #trace: Trace | undefined;
  readonly #deadline: number;

  /** Throws the first refusal: switch, read-only, tool, arguments, then policy layer A. */
  constructor({ team, grant, tool, given, origin, entry, trace }: CallOptions) {
    this.team = team;
    this.grant = grant;
    this.tool = tool;
    this.given = given;
    this.origin = origin;
    this.entry = entry;
    this.#trace = trace;
    this.#deadline = Date.now() + team.timeoutMs;
    this.#requireTool();
    this.args = parseArguments(tool, given);
    this.access = tool.access(this.args);
    entry.access = this.access.map(({ model, operation, method }) => ({
      model: loggableName(model),
      operation,
      method: method && loggableName(method),
    }));
    this.#requireAccess();
    // What the gateway has stored is no more open than Odoo is.
    if (!grant.sealed_secret) throw refusedCredential();
  }

  get changes(): boolean {
    return "alwaysChanges" in this.tool || this.access.some(({ operation }) => operation !== "read");
  }

  /** Settings and grants can change while a call waits or plans. */
  recheck(): Grant {
    this.#requireTool();
    this.#requireAccess();
    const grant = this.team.grants.get(this.grant.id);
    if (grant) return grant;
    throw endedConnection();
  }

  /** A write runs alone. Adjacent reads overlap. */
  inTurn<T>(task: () => Promise<T>, writes = this.changes && !this.args.dry_run): Promise<T> {
    const width = writes ? 1 : this.team.concurrency;
    return this.team.queue.run({ width, patienceMs: this.team.timeoutMs / 3 }, task);
  }

  /** Runs reads through a guarded session, and once more if Odoo shows that the cached schema was stale. */
  async reading<T>(task: (connection: Connection) => Promise<T>): Promise<T> {
    const connection = await this.#connect();
    try {
      return await task(connection);
    } catch (error) {
      if (!connection.session.schemaWasStale) throw error;
      return task(await this.#connect());
    }
  }

  /** Adds to the audit entry what a plan sends, holds or is refused, which a tool's arguments may not have said. */
  logCalls({ subject }: Plan, calls: OdooCall[]): void {
    const access = [...(this.entry.access ?? [])];
    const loggable = (model: string) => access.find((own) => everyModelName(model).includes(own.model))?.model;
    if (subject && !loggable(subject.model)) access.push({ model: loggableName(subject.model), operation: "read" });
    for (const call of calls) {
      const model = loggable(call.model) ?? loggableName(call.model);
      for (const operation of operationsOf(call.method)) {
        const method = operation === "call" ? loggableName(call.method) : undefined;
        const isKnown = access.some(
          (own) => own.model === model && own.operation === operation && (!method || own.method === method),
        );
        if (!isKnown) access.push({ model, operation, method });
      }
    }
    this.entry.access = access;
  }

  /** Adds what the caller should know about a result. */
  annotate({ odoo, guard }: Connection, result: JsonObject): JsonObject {
    const quiet = this.changes
      ? this.access.flatMap(({ model, method }) => QUIET_NOTES[model] ?? QUIET_NOTES[`${model} ${method}`] ?? [])
      : [];
    const notes = [...new Set([...odoo.notes, ...quiet])].slice(0, MAX_NOTES);
    return {
      ...result,
      ...(odoo.company && { company: odoo.company.name }),
      ...(guard.withheld.size > 0 && { policy_withheld_fields: [...guard.withheld] }),
      ...(notes.length > 0 && { notes }),
    };
  }

  async #connect(): Promise<Connection> {
    const { team, entry } = this;
    const session = team.session(this.recheck(), this.#deadline, ({ model, method }, send) => {
      entry.odoo_calls = (entry.odoo_calls ?? 0) + 1;
      return this.#trace?.odooCall(loggableName(model), loggableName(method), send) ?? send();
    });
    if (!(await isInGroups(session, this.tool, { fresh: true }))) {
      const why = `${this.tool.name} is only for the members of certain Odoo groups.`;
      throw refusal(refuse("custom_tool.groups", why, "A team admin can add your group to the tool."), "A");
    }
    const facts = new Facts(session);
    const scope = await resolveScope(facts, this.args);
    const look = { policy: team.policyFor(this.grant), session, lang: scope.lang, today: today() };
    const optional = (this.tool.alsoReads ?? []).map((model): Access => ({ model, operation: "read" }));
    const guard = new GuardedSession(look, {
      access: [...this.access, ...optional],
      plumbing: this.tool.plumbing,
      follows: this.tool.follows,
    });
    return { odoo: new Odoo(guard, facts, scope), guard, session };
  }

  #requireTool(): void {
    this.team.requireEnabled();
    const verdict = toolVerdict(this.team, this.grant, this.tool);
    if (verdict) throw refusal(verdict, "A");
  }

  #requireAccess(): void {
    const policy = this.team.policyFor(this.grant);
    for (const access of this.access) {
      // Only layer B can tell a button, or an internal note, from any other method.
      const verdict = decide(policy, { ...access, isButton: true }, today());
      if (verdict.verdict === "refuse") throw refusal(verdict, "A");
      this.entry.rule ??= verdict.verdict === "allow" ? verdict.rule : undefined;
    }
  }
}

const MAX_NOTES = 20;

export const LOCKED = refuse(
  "locked",
  "This team's stored policy does not load, so the connector is locked.",
  "A team admin must save a valid policy.",
);

/** Why a grant may not use a tool at all, if so. Such a tool is not listed either. */
export function toolVerdict(team: Pick<Team, "isLocked" | "policyFor">, grant: Grant, tool: Tool) {
  if (team.isLocked && !tool.worksWhileLocked) return LOCKED;
  const policy = team.policyFor(grant);
  const isTooMuch = "customizes" in tool && tool.customizes && !["builder", "full"].includes(policy.profile);
  const why = `${tool.name} customizes Odoo, which only the builder and full profiles allow.`;
  return (
    decideTool(policy, tool) ??
    (isTooMuch ? refuse("profile.customization", why, "A team admin can change the profile.") : undefined)
  );
}

export async function isInGroups(session: OdooSession, { groups = [] }: Tool, options?: { fresh: boolean }) {
  for (const group of groups) if (await session.isIn(group, options)) return true;
  return groups.length === 0;
}
