import type { Field } from "../../odoo/schema.ts";
import type { Model } from "../model.ts";
import { SOURCE } from "../translations.ts";
import { spellingsOf } from "./spellings.ts";

/** With `via`, a column's cells hold that field of the linked record. */
export type Target = { field: Field; via?: string };

/** The language that a file is written in, and what it calls each field's choices. */
export type Language = { code: string; choices: Record<string, Field["choices"]> };

type Labels = Language & { fields: Map<string, Field[]> };
type Described = Record<string, { string?: string; selection?: Field["choices"] } | undefined>;

/** Each costs a call, and Odoo Online takes one a second. */
const MAX_LANGUAGES = 10;

/** Odoo's "Company" is which of our own companies may see a record. A person's is where the contact works. */
const EMPLOYERS: Record<string, string[]> = {
  "res.partner": ["parent_id", "company_name"],
  "crm.lead": ["partner_name"],
};

/** Knows a model's fields by name, by label and by everyday spelling. */
export class Headings {
  readonly #model: Model;
  /** The call's language, English and the user's, and after those any that were tried. */
  readonly #languages: Labels[] = [];
  /** Those whose labels count alike. The others count only for a heading that is none of theirs. */
  readonly #trusted = new Set<Labels>();
  #spellings: Map<string, Field[]>;

  private constructor(model: Model) {
    this.#model = model;
    this.#spellings = byText(model.fields, (field) => spellingsOf(model, field));
  }

  static async load(model: Model): Promise<Headings> {
    const { context, user } = model.odoo;
    const known = new Headings(model);
    const fields = byText(model.fields, ({ label }) => [label]);
    known.#languages.push({ code: String(context.lang), choices: {}, fields });
    for (const code of [SOURCE, user.lang]) await known.#learn(code);
    for (const labels of known.#languages) known.#trusted.add(labels);
    return known;
  }

  /** Learns this Odoo's other languages, one by one, until it is enough. Says whether there was any. */
  async tryOthers(isEnough: () => boolean): Promise<boolean> {
    const before = this.#languages.length;
    for (const { code } of await this.#model.odoo.facts.languages()) {
      if (isEnough() || this.#languages.length === MAX_LANGUAGES) break;
      await this.#learn(code);
    }
    return this.#languages.length > before;
  }

  /** Takes these as the file's headings. Gives the language that they show, unless that is the call's. */
  settle(headings: string[]): Language | undefined {
    const worded = headings.filter((heading) => !this.#model.find(heading.split(/[./]/)[0] ?? ""));
    // An export has only names, and on Odoo 14 its `price` is a pricelist's.
    if (worded.length === 0) this.#spellings = new Map();
    const foreign = worded.map(fold).filter((text) => !this.#languages[0]?.fields.has(text));
    const explained = ({ fields }: Labels) => foreign.filter((text) => fields.has(text)).length;
    const best = this.#languages.reduce((most, labels) => (explained(labels) > explained(most) ? labels : most));
    this.#trusted.add(best);
    return best === this.#languages[0] ? undefined : best;
  }

  /** Every field that a heading could mean. */
  targetsOf(heading: string): Target[] {
    const [, first = "", via] = /^(\w+)[./]+([\w./]+)$/.exec(heading) ?? [];
    const link = this.#model.find(first);
    if (link?.relation) return [{ field: link, via: heading.endsWith("/id") ? "external id" : via }];
    const lines = this.#linesIn(heading);
    if (lines) return [{ field: lines }];
    const named = (...names: string[]) => names.flatMap((name) => this.#model.find(name) ?? []);
    const plain = heading.toLowerCase().replace(/[\s-]+/g, "_");
    const text = fold(heading);
    const labelledIn = (languages: Labels[]) => languages.flatMap(({ fields }) => fields.get(text) ?? []);
    const labelled = labelledIn([...this.#trusted]);
    const [own] = named(plain);
    // A quant's "On hand" is an amount, not the search filter `on_hand`.
    const isName = heading.includes("_") || (plain.includes("_") && !this.#spellings.has(text));
    // A heading that is both a name and a label must not depend on its letter case.
    const found = [
      named(heading === ".id" ? "id" : isName ? plain : ""),
      (this.#spellings.get(text) ?? []).filter(
        (field) => labelled.includes(field) || !labelled.some(({ stored }) => stored),
      ),
      labelled,
      named(plain),
      named(`${plain}_id`, `${plain}_ids`),
      labelledIn(this.#languages),
    ];
    const fields = [...new Set(found.find((some) => some.length > 0))];
    if (!own && fields.some(({ name }) => name === "company_id"))
      fields.unshift(...named(...(EMPLOYERS[this.#model.name] ?? [])));
    return (own && (fields.includes(own) || own.stored) ? [own] : fields).map((field) => ({ field }));
  }

  /** What a heading means in everyday use, for when the field that Odoo calls so cannot be imported. */
  spelledAs(heading: string): Target[] {
    return (this.#spellings.get(fold(heading)) ?? []).map((field) => ({ field }));
  }

  /** The list behind a heading such as "Order Lines/Product". */
  #linesIn(heading: string): Field | undefined {
    const [label = "", rest] = heading.split("/");
    if (!rest || this.#languages.some(({ fields }) => fields.has(fold(heading)))) return undefined;
    return this.#languages
      .flatMap(({ fields }) => fields.get(fold(label)) ?? [])
      .find(({ type }) => type === "one2many");
  }

  async #learn(code: string): Promise<void> {
    if (this.#languages.some((labels) => labels.code === code)) return;
    const parts = { kwargs: { attributes: ["string", "selection"] }, context: { lang: code } };
    const described = await this.#model.read<Described>("fields_get", parts);
    this.#languages.push({
      code,
      fields: byText(this.#model.fields, ({ name }) => [described[name]?.string ?? ""]),
      choices: Object.fromEntries(this.#model.fields.map(({ name }) => [name, described[name]?.selection])),
    });
  }
}

/** A percent or currency sign stays: "Price (%)" and "Price (£)" are not "Price". */
export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/(?<=\p{Script=Latin})\p{M}+|[^\p{L}\p{M}\p{N}\p{Sc}%]/gu, "")
    .toLowerCase();
}

function byText(fields: Field[], textsOf: (field: Field) => string[]): Map<string, Field[]> {
  const found = new Map<string, Field[]>();
  for (const field of fields)
    for (const text of textsOf(field).map(fold).filter(Boolean)) found.set(text, [...(found.get(text) ?? []), field]);
  return found;
}
