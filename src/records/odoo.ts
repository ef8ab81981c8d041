import { Failure, failedWith } from "../failure.ts";
import type { GuardedReads } from "../guard/guard.ts";
import type { JsonObject } from "../json.ts";
import { everyModelName, modelCaveat, modelNameOn, modelRemedy, todaysModelName } from "../odoo/compat/names.ts";
import type { Version } from "../odoo/compat/version.ts";
import type { Company, Facts, ModelName } from "../odoo/facts.ts";
import type { User } from "../odoo/session.ts";
import { Model } from "./model.ts";
import { didYouMean, nearest } from "./nearest.ts";
import type { Scope } from "./scope.ts";

/** Odoo as a tool sees it: today's names, one user, one language, and nothing but the guard underneath. */
export class Odoo {
  readonly guard: GuardedReads;
  readonly facts: Facts;
  readonly user: User;
  readonly version: Version;
  readonly company: Company | undefined;
  readonly context: JsonObject;
  /** What the caller should know about this answer. They are added to the result. */
  readonly notes = new Set<string>();
  readonly #models = new Map<string, Model>();

  constructor(guard: GuardedReads, facts: Facts, scope: Scope) {
    this.guard = guard;
    this.facts = facts;
    this.user = scope.user;
    this.version = scope.version;
    this.company = scope.company;
    this.context = scope.context;
  }

  get now(): Temporal.ZonedDateTime {
    return Temporal.Instant.fromEpochMilliseconds(Date.now()).toZonedDateTimeISO(this.user.zone);
  }

  /** A model by the name that the caller gave. */
  async model(name: string): Promise<Model> {
    const model = await this.find(name);
    if (!model) throw await this.#missing(name);
    const caveat = modelCaveat(this.version, model.name, (field) => Boolean(model.find(field)));
    if (caveat) this.notes.add(`${model.name} on Odoo ${this.version.name}: ${caveat}`);
    return model;
  }

  async find(name: string): Promise<Model | undefined> {
    for (const odooName of new Set([modelNameOn(this.version, name), ...everyModelName(name)])) {
      try {
        return await this.open(odooName);
      } catch (error) {
        if (!failedWith(error, "invalid") || error.details.missing !== "model") throw error;
      }
    }
    return undefined;
  }

  /** A model by the name that this Odoo has for it. */
  async open(odooName: string): Promise<Model> {
    const known = this.#models.get(odooName);
    if (known) return known;
    const model = new Model(this, todaysModelName(this.version, odooName), await this.guard.schema(odooName));
    this.#models.set(odooName, model);
    return model;
  }

  mayRead(model: string): boolean {
    return this.guard.verdictOn({ model, operation: "read" }).verdict === "allow";
  }

  /** The models that this user can list and the policy lets them read. */
  async catalog(options?: { fresh: boolean }): Promise<ModelName[] | undefined> {
    return (await this.facts.models(options))
      ?.filter(({ model }) => this.mayRead(model))
      .map(({ model, label }) => ({ model: todaysModelName(this.version, model), label }));
  }

  async #missing(name: string): Promise<Failure> {
    const message = `This Odoo has no model ${name}.`;
    const remedy = modelRemedy(this.version, name);
    if (remedy) return new Failure("invalid", message, remedy);
    const candidates = ((await this.catalog()) ?? []).map(({ model, label }): [string, string] => [model, label]);
    const search = "Search with odoo_models: its app may not be installed.";
    return new Failure("invalid", message, didYouMean(nearest(name, candidates), search));
  }
}
