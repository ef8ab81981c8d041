import { isObject, type JsonObject } from "../json.ts";
import { everyModelName } from "../odoo/compat/names.ts";
import { isReadMethod, type OdooCall } from "../odoo/methods.ts";
import type { Field, Schema } from "../odoo/schema.ts";
import type { Views } from "../odoo/views.ts";
import { QUIET_CONTEXT } from "../policy/context.ts";
import type { Access } from "../policy/decide.ts";
import type { Policy } from "../policy/document.ts";
import { operationsOf } from "../policy/methods.ts";
import { isClosedTier } from "../policy/tiers.ts";
import { refusal, refuse, type Verdict } from "../policy/verdict.ts";
import { inspectCall } from "./calls.ts";
import { inspectContext } from "./context.ts";
import { Inspection, type Look } from "./inspection.ts";
import { attachmentContentRefusal, fieldRefusal } from "./paths.ts";
import { redact } from "./redact.ts";
import { inspectReport } from "./reports.ts";

/** These return exactly the fields that were checked beforehand, or no record data at all. */
const NEEDS_NO_REDACTION = new Set(
  `search search_read search_count web_search_read read web_read read_group formatted_read_group name_search
   fields_get get_views load_views create write unlink has_access check_access_rights`.split(/\s+/),
);

/** What a tool says it touches. Reads may also follow the relations of those models. */
export type Declaration = {
  access: Access[];
  /** The tool's own housekeeping calls, which the policy does not judge. The predicate must pin each down. */
  plumbing?: (call: OdooCall) => boolean;
  /** It goes on to models that only Odoo's answers or the journal name, such as a button's wizard. */
  follows?: boolean;
};

/** One call of a plan. Only a tool's own code sets these, and never from what the caller sent. */
export type PlannedCall = OdooCall & {
  /** It runs on the record that the plan's previous call creates. Its `ids` are empty until then. */
  onCreated?: boolean;
  /** It only saves a transient wizard, which leaves nothing that matters if a later call fails. */
  scratch?: boolean;
  /** A context that Odoo itself gave with a wizard or a button. */
  trustedContext?: JsonObject;
};

/** A plan's calls as they may be sent, and the reasons to ask a person first. */
export type Cleared = { calls: PlannedCall[]; holds: Verdict[] };

/** The part of the guard that tools work through. Only the pipeline can change anything. */
export type GuardedReads = Omit<GuardedSession, "clear" | "apply" | "redact">;

/** Policy layer B: the only way from a tool to Odoo. */
export class GuardedSession {
  readonly #look: Look;
  readonly #declaration: Declaration;
  readonly #reached: Schema[] = [];
  readonly #followed = new Set<string>();
  /** Fields that were asked for and left out. */
  readonly withheld = new Set<string>();

  constructor(look: Look, declaration: Declaration) {
    this.#look = look;
    this.#declaration = declaration;
  }

  get policy(): Policy {
    return this.#look.policy;
  }

  verdictOn(access: Access): Verdict {
    return new Inspection(this.#look).verdictOn(access);
  }

  async withholds(model: string, field: Field, nested: boolean): Promise<boolean> {
    const inspection = new Inspection(this.#look);
    if (nested && attachmentContentRefusal(inspection, model, field.name)) return true;
    return Boolean(await fieldRefusal(inspection, model, field));
  }

  /** Refuses a model whose reports could print what the policy withholds. */
  requirePrintable(model: string): Promise<void> {
    return inspectReport(new Inspection(this.#look), model);
  }

  /** Adds a model to what the tool has declared. The policy judges calls on it like any other. */
  follow(model: string): void {
    if (!this.#declaration.follows) throw undeclared({ model, method: "anything" });
    for (const name of everyModelName(model)) this.#followed.add(name);
  }

  async schema(model: string, options?: { fresh: boolean }): Promise<Schema> {
    this.#admit({ model, method: "fields_get" });
    const schema = await this.#look.session.schema(model, this.#look.lang, options);
    if (!this.#reached.includes(schema)) this.#reached.push(schema);
    return schema;
  }

  views(model: string, options?: { fresh: boolean }): Promise<Views> {
    this.#admit({ model, method: "get_views" });
    return this.#look.session.views(model, this.#look.lang, options);
  }

  async read<T>(call: OdooCall): Promise<T> {
    if (!isReadMethod(call.method)) throw undeclared(call);
    if (this.#declaration.plumbing?.(call)) return this.#look.session.call(call);
    this.#admit(call);
    const inspection = new Inspection(this.#look);
    const permitted = await inspectCall(inspection, call);
    for (const name of inspection.withheld) this.withheld.add(name);
    return (await this.redact(call, await this.#look.session.call(permitted))) as T;
  }

  /**
   * Plays a form's `onchange` or `default_get`, which store nothing. The result is for building a plan, which is judged
   * in its turn: what a tool shows of it goes through `withholds` like any column.
   */
  async preview<T>({ trustedContext, ...call }: PlannedCall): Promise<T> {
    if (call.method !== "onchange" && call.method !== "default_get") throw undeclared(call);
    this.#admit({ model: call.model, method: "read" });
    const inspection = new Inspection(this.#look);
    // Opening a wizard can already make tokens and scratch records.
    if (isClosedTier(call.model)) inspection.require({ model: call.model, operation: "create" });
    inspectContext(inspection, call.context ?? {});
    const context = { ...call.context, ...trustedContext };
    return this.#look.session.call({ ...call, context }, { repeatable: true });
  }

  /** Inspects every call of a plan before the first is sent. */
  async clear(plan: PlannedCall[]): Promise<Cleared> {
    const inspection = new Inspection(this.#look);
    const calls: PlannedCall[] = [];
    for (const { trustedContext, ...call } of plan) {
      const created = call.onCreated ? valuesCreatedBy(calls.findLast(({ onCreated }) => !onCreated)) : undefined;
      const isPlumbing = this.#declaration.plumbing?.(call);
      if (!isPlumbing) this.#admit(call);
      const permitted = isPlumbing ? call : await inspectCall(inspection, call, created);
      calls.push({ ...permitted, context: { ...permitted.context, ...trustedContext, ...QUIET_CONTEXT } });
    }
    for (const name of inspection.withheld) this.withheld.add(name);
    return { calls, holds: inspection.holds };
  }

  apply(clearedCall: OdooCall): Promise<unknown> {
    return this.#look.session.call(clearedCall, { repeatable: false });
  }

  /** Apart from `apply`, as a failure here must not be taken for a failure of the change. */
  async redact(call: OdooCall, result: unknown): Promise<unknown> {
    const inspection = new Inspection(this.#look);
    const shown = NEEDS_NO_REDACTION.has(call.method) ? result : await redact(inspection, call.model, result);
    for (const name of inspection.withheld) this.withheld.add(name);
    return shown;
  }

  #admit(call: OdooCall): void {
    const names = everyModelName(call.model);
    const declared = this.#declaration.access.filter(({ model }) => names.includes(model));
    const operations = operationsOf(call.method);
    const isFollowed = this.#followed.has(call.model);
    if (operations[0] !== "read") {
      if (isFollowed) return;
      const covers = ({ operation, method }: Access, needed: string) =>
        operation === needed && (method ?? call.method) === call.method;
      if (!operations.every((needed) => declared.some((access) => covers(access, needed)))) throw undeclared(call);
      return;
    }
    const isRelated = (schema: Schema) => Object.values(schema.fields).some(({ relation }) => relation === call.model);
    if (!isFollowed && declared.length === 0 && !this.#reached.some(isRelated)) throw undeclared(call);
    new Inspection(this.#look).require({ model: call.model, operation: "read" });
  }
}

/** What a `create` or `web_save` gives its record, with the defaults in its context. */
function valuesCreatedBy(call: OdooCall | undefined): JsonObject {
  const defaults = Object.entries(call?.context ?? {}).filter(([key]) => key.startsWith("default_"));
  const [values] = [call?.args?.[0]].flat();
  return {
    ...Object.fromEntries(defaults.map(([key, value]) => [key.slice("default_".length), value])),
    ...(isObject(values) && values),
  };
}

function undeclared({ model, method }: OdooCall) {
  const why = `The tool did not declare that it would call ${method} on ${model}.`;
  return refusal(refuse("undeclared", why, "This is a fault in the gateway: tell the operator."), "B");
}
