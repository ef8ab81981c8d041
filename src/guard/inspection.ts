import type { JsonObject } from "../json.ts";
import { type Field, fieldOf, type Schema } from "../odoo/schema.ts";
import type { OdooSession, Row } from "../odoo/session.ts";
import { type Access, decide } from "../policy/decide.ts";
import type { Policy } from "../policy/document.ts";
import { refusal, unverifiable, type Verdict } from "../policy/verdict.ts";

export type Look = { policy: Policy; session: OdooSession; lang: string; today: string };

/** The findings on one Odoo call. A refusal is thrown at once; reasons to hold are collected. */
export class Inspection {
  readonly policy: Policy;
  readonly session: OdooSession;
  readonly lang: string;
  readonly #today: string;
  readonly holds: Verdict[] = [];
  /** Fields that the call asked for and will not get. */
  readonly withheld = new Set<string>();
  /** The call's `default_<field>` context keys, which act like values on whatever it creates. */
  defaults: JsonObject = {};
  changedRecords = 0;

  constructor({ policy, session, lang, today }: Look) {
    this.policy = policy;
    this.session = session;
    this.lang = lang;
    this.#today = today;
  }

  verdictOn(access: Access): Verdict {
    return decide(this.policy, access, this.#today);
  }

  require(access: Access): void {
    this.note(this.verdictOn(access));
  }

  note(verdict: Verdict | undefined): void {
    if (verdict?.verdict === "refuse") this.stop(verdict);
    if (verdict?.verdict === "approve" && !this.holds.some(({ why }) => why === verdict.why)) this.holds.push(verdict);
  }

  stop(verdict: Verdict): never {
    throw refusal(verdict, "B");
  }

  schema(model: string): Promise<Schema> {
    return this.session.schema(model, this.lang);
  }

  /** Looks again before giving up, as the field may be newer than the cache. */
  async field(model: string, name: string): Promise<Field> {
    const field =
      fieldOf(await this.schema(model), name) ??
      fieldOf(await this.session.schema(model, this.lang, { fresh: true }), name);
    if (field) return field;
    const what = `${/^\w{1,64}$/.test(name) ? name : "a name"}, which is not a field of ${model}`;
    return this.stop(unverifiable(what, "Find the field's name with odoo_describe."));
  }

  /** The guard's own look at records, archived ones included. Nothing of it reaches the caller. */
  lookUp(model: string, domain: unknown[], fields: string[], limit?: number): Promise<Row[]> {
    const context = { active_test: false, lang: this.lang };
    return this.session.call({
      model,
      method: "search_read",
      args: limit ? [domain, fields, 0, limit] : [domain, fields],
      context,
    });
  }

  async exists(model: string, domain: unknown[]): Promise<boolean> {
    const context = { active_test: false };
    const ids = await this.session.call<number[]>({ model, method: "search", args: [domain, 0, 1], context });
    return ids.length > 0;
  }
}
