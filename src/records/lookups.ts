import { Failure } from "../failure.ts";
import { type Domain, EVERYTHING } from "../odoo/domain/tree.ts";
import type { Named } from "../odoo/session.ts";
import { lookUpBy } from "./by-field.ts";
import type { Model } from "./model.ts";
import { lookUp, type Reference } from "./resolve.ts";

type Batch = {
  model: Model;
  within: Domain;
  by?: string;
  asked: Set<Reference>;
  found: Map<Reference, Named | Failure>;
};

/** Gathers the references of many records, to resolve them in one search for each model instead of one each. */
export class Lookups {
  readonly #batches = new Map<string, Batch>();

  /** Nothing until `run` has looked. With `by`, only that field is compared. */
  get(model: Model, reference: Reference, within: Domain = EVERYTHING, by?: string): Named | undefined {
    const scope = typeof reference === "number" ? EVERYTHING : within;
    const key = JSON.stringify([model.odooName, scope, by]);
    const batch = this.#batches.get(key) ?? { model, within: scope, by, asked: new Set(), found: new Map() };
    this.#batches.set(key, batch);
    const found = batch.found.get(reference);
    if (found instanceof Failure) throw found;
    if (!found) batch.asked.add(reference);
    return found;
  }

  /** Whether there was anything to look for. */
  async run(): Promise<boolean> {
    const waiting = [...this.#batches.values()].filter(({ asked }) => asked.size > 0);
    for (const { model, within, by, asked, found } of waiting) {
      const results = await (by ? lookUpBy(model, by, [...asked], within) : lookUp(model, [...asked], within));
      for (const [reference, result] of results) found.set(reference, result);
      asked.clear();
    }
    return waiting.length > 0;
  }
}
