import { Failure } from "../../failure.ts";
import { everyFieldName, everyModelName } from "../../odoo/compat/names.ts";
import type { Field } from "../../odoo/schema.ts";
import type { Fields } from "../../pages/browser.ts";
import { lines, mistake } from "../../pages/form-input.ts";
import { fieldIn, modelIn } from "../../policy/withheld.ts";
import { stems } from "../../records/vocabulary.ts";
import { type ModelLabels, modelLabels } from "../../tenant/model-labels.ts";
import { bothNames, fieldsOf, type Known, noSuchField, noSuchModel } from "../../tenant/policy-names.ts";
import type { AdminVisit } from "../visit.tsx";

/**
 * The menus that list a model's records, where Odoo calls the model itself something else. Where two models show the
 * same records, both have the name, so that an admin is asked and does not close only one.
 */
const MENUS = new Map([
  ["res.partner", ["Customers", "Vendors"]],
  ["crm.lead", ["Leads", "Opportunities", "Pipeline"]],
  ["sale.order", ["Quotations"]],
  ["purchase.order", ["Requests for Quotation"]],
  ["account.move", ["Invoices", "Bills", "Credit Notes", "Refunds"]],
  ["product.template", ["Products"]],
  ["product.product", ["Products"]],
  ["hr.employee.public", ["Employees"]],
  ["stock.picking", ["Deliveries", "Receipts"]],
]);

/** One that has no dot could as well be a word that Odoo shows. */
const TECHNICAL = /^[a-z0-9_]+(\.[a-z0-9_]+)+$|\*$/;

const isSame = (a: string, b: string) => stems(a).length > 0 && String(stems(a)) === String(stems(b));

/** Goes between the names that Odoo shows an admin and the technical ones that a policy holds. */
export class PolicyLabels {
  readonly #visit: AdminVisit;
  readonly #models: ModelLabels;

  private constructor(visit: AdminVisit, models: ModelLabels) {
    this.#visit = visit;
    this.#models = models;
  }

  static async of(visit: AdminVisit): Promise<PolicyLabels> {
    return new PolicyLabels(visit, await modelLabels(visit.team, visit.viewer));
  }

  /** Each model once, with everything that it is called. */
  get known(): Known[] {
    const known = new Map<string, Known>();
    for (const [model, label] of this.#models) {
      if (everyModelName(model).some((name) => known.has(name))) continue;
      known.set(model, [model, label, ...(MENUS.get(model) ?? [])]);
    }
    return [...known.values()];
  }

  /** The menus say how far a rule reaches: one for invoices holds for bills too. */
  describeModel(model: string): string {
    const label = this.#models.get(model);
    const menus = label && MENUS.get(model);
    return bothNames(model, label) + (menus ? `: ${menus.join(", ")}` : "");
  }

  /** Nothing for a pattern, or if Odoo cannot say. */
  async describe(model: string, field?: string): Promise<{ label?: string; isMissing?: boolean }> {
    if (model.endsWith("*") || (!field && this.#models.has(model))) return {};
    const fields = await fieldsOf(this.#session, model).catch((error: unknown) => {
      if (error instanceof Failure) return "hidden" as const;
      throw error;
    });
    if (typeof fields === "string" || !field) return { isMissing: fields === "missing" };
    const found = fields.find(({ name }) => everyFieldName(model, field).includes(name));
    return found ? { label: `${this.#models.get(model) ?? model}: ${found.label}` } : { isMissing: true };
  }

  describeWithheld(entry: string) {
    return this.describe(modelIn(entry), fieldIn(entry));
  }

  /** `place` is the form's field that holds the name. */
  #model(typed: string, place: string): string {
    const models = this.#modelsCalled(typed, place);
    if (models.length > 1)
      throw ambiguous(
        typed,
        models.map((model) => [model, this.#models.get(model) ?? ""]),
        place,
      );
    return models[0] ?? typed;
  }

  #modelsCalled(typed: string, place: string): string[] {
    if (!typed || TECHNICAL.test(typed) || this.#models.has(typed)) return [typed];
    const matches = this.known.filter(([, ...names]) => names.some((name) => isSame(name, typed)));
    if (matches.length > 0) return matches.map(([model]) => model);
    // Odoo's list leaves some models out.
    if (/^[a-z0-9_]+$/.test(typed)) return [typed];
    throw noSuchModel(typed, this.known, place);
  }

  /** A model, or one of its fields. */
  async subject(typed: string, place: string): Promise<{ model: string; field?: string }> {
    const isField = !this.#models.has(typed) && (await this.#isField(typed));
    const entries = isField ? [typed] : await this.#fieldsCalled(typed, place);
    if (!entries) return { model: this.#model(typed, place) };
    if (entries.length > 1)
      throw ambiguous(
        typed,
        entries.map((entry) => [entry, ""]),
        place,
      );
    const [entry = ""] = entries;
    return { model: modelIn(entry), field: fieldIn(entry) };
  }

  /** Odoo's list leaves out wizards, whose names may go on from another model's. */
  async #isField(name: string): Promise<boolean> {
    if (!/^[\w.]+\.\w+$/.test(name)) return false;
    if ((await this.describeWithheld(name)).label) return true;
    return this.#models.has(modelIn(name)) && Boolean((await this.describe(name)).isMissing);
  }

  async requireModel(model: string, place: string): Promise<void> {
    if ((await this.describe(model)).isMissing) throw noSuchModel(model, this.known, place);
  }

  /** Puts technical names in the form's fields, in place of those that Odoo shows. */
  async resolve(field: Fields): Promise<void> {
    for (let row = 0; field.all.has(`model_${row}`); row++) {
      const place = `model_${row}`;
      if (!field.all.has(`remove_${row}`)) field.all.set(place, this.#model(field(place).trim(), place));
    }
    const entries = [];
    for (const line of lines(field("withhold"))) {
      const called = await this.#fieldsCalled(line, "withhold");
      if (!called && !line.includes(".")) {
        throw mistake("withhold", `${line} is not a model and a field.`, "Write it as in Employee: Passport No.");
      }
      entries.push(...(called ?? [line]));
    }
    field.all.set("withhold", entries.join("\n"));
  }

  /** For a text such as "Product: Cost", the field on each model of that name. Nothing for any other text. */
  async #fieldsCalled(text: string, place: string): Promise<string[] | undefined> {
    const [, owner, typed] = /^([^:]*[^:\s])\s*:\s*(.+)$/.exec(text) ?? [];
    if (!owner || !typed) return undefined;
    const entries: string[] = [];
    const seen: Field[] = [];
    for (const model of this.#modelsCalled(owner, place)) {
      const fields = model.endsWith("*") ? "hidden" : await fieldsOf(this.#session, model, { fresh: true });
      if (typeof fields === "string" || fields.some(({ name }) => name === typed)) {
        entries.push(`${model}.${typed}`);
        continue;
      }
      seen.push(...fields.filter(({ name }) => !seen.some((known) => known.name === name)));
      const matches = fields
        .filter(({ label }) => label.toLowerCase() === typed.toLowerCase())
        .map(({ name, label }): Known => [`${model}.${name}`, label]);
      if (matches.length > 1) throw ambiguous(text, matches, place);
      entries.push(...matches.map(([entry]) => entry));
    }
    if (entries.length === 0) throw noSuchField(owner, typed, seen, place);
    return entries;
  }

  get #session() {
    const { team, viewer } = this.#visit;
    return team.session(viewer, Date.now() + team.timeoutMs);
  }
}

function ambiguous(typed: string, matches: Known[], place: string): Failure {
  const choices = matches.map(([name, label]) => bothNames(name, label)).join(" or ");
  return mistake(place, `${typed} can be ${choices}.`, "Give the technical name of the one that you mean.");
}
