import { Failure } from "../failure.ts";
import { quote } from "../json.ts";
import { isInDoubt, supports } from "../odoo/compat/features.ts";
import type { Field } from "../odoo/schema.ts";
import { fitting, RESULT_BYTES } from "./budget.ts";
import { asInlineHtml } from "./html.ts";
import type { Model } from "./model.ts";

export const SOURCE = "en_US";

/** Translations by their source term. Both are pieces of HTML. */
export type Terms = Record<string, string>;

type Listed = [{ lang: string; source: string; value: string }[], { translation_show_source: boolean }];

/** Each language's terms, an untranslated one as "". Nothing for a field that Odoo translates whole. */
export async function termsOf(model: Model, id: number, field: Field, languages: string[]) {
  if (field.type !== "html") return undefined;
  const [rows, { translation_show_source: isByTerm }] = await model.read<Listed>("get_field_translations", {
    ids: [id],
    args: [field.name, [SOURCE, ...languages]],
  });
  const termsIn = (lang: string): Terms => ({
    ...Object.fromEntries(rows.map(({ source }) => [source, ""])),
    ...Object.fromEntries(rows.filter((row) => row.lang === lang).map(({ source, value }) => [source, value])),
  });
  return isByTerm ? Object.fromEntries(languages.map((lang) => [lang, termsIn(lang)])) : undefined;
}

/** Odoo passes over a term that it does not have, without a word. A whole text can only mean a field's only term. */
export function requireTerms(given: string | Terms, current: Terms): Terms {
  const sources = Object.keys(current);
  const [only = ""] = sources;
  const wanted = Object.entries(typeof given === "string" ? { [only]: given } : given);
  const unknown = wanted.find(([source]) => !Object.hasOwn(current, source));
  if (!unknown && (typeof given !== "string" || sources.length === 1))
    return Object.fromEntries(wanted.map(([source, text]) => [source, asInlineHtml(text)]));
  throw new Failure(
    "invalid",
    typeof given === "string" || !unknown
      ? "Odoo translates this field term by term."
      : `This field has no term ${quote(unknown[0])}.`,
    'Give each language as {"source term":"translation"}, with terms exactly as listed, and keep their tags.',
    { terms: fitting(sources, (source) => source, RESULT_BYTES / 2) },
  );
}

/**
 * Before Odoo 18 a term that has a translation is known by that, and no longer by its source. A saas series of 17
 * may do either, so it gets both.
 */
export function asOdooKnows({ odoo }: Model, wanted: Terms, current: Terms): Terms {
  if (supports(odoo.version, "termsBySource")) return wanted;
  const isEither = isInDoubt(odoo.version, "termsBySource");
  const keysOf = (source: string) => [current[source] || source, ...(isEither ? [source] : [])];
  for (const [source, text] of Object.entries(wanted)) {
    const twin = Object.keys(current).find(
      (other) => keysOf(other).some((key) => keysOf(source).includes(key)) && wanted[other] !== text,
    );
    if (twin === undefined) continue;
    const message = `${quote(source)} and ${quote(twin)} have one translation, and Odoo would change both.`;
    throw new Failure("invalid", message, "Give both the same text, or change the source with odoo_write.");
  }
  return Object.fromEntries(
    Object.entries(wanted).flatMap(([source, text]) => keysOf(source).map((key) => [key, text])),
  );
}

/** A write in another language than English changes that language's text, and sometimes the source with it. */
export async function noteLanguage(model: Model, names: string[]): Promise<void> {
  const { context, facts, notes, version } = model.odoo;
  const texts = names.filter((name) => model.find(name)?.translated && model.find(name)?.type !== "html").join(", ");
  const languages = texts && context.lang !== SOURCE ? await facts.languages() : [];
  if (languages.length < 2) return;
  const keepsSource = languages.some(({ code }) => code === SOURCE) || !supports(version, "fieldTranslations");
  notes.add(
    keepsSource
      ? `This sets ${texts} in ${context.lang}. Other languages keep their text: pass lang to change one.`
      : `English is not active, so this replaces the source text of ${texts} too. odoo_translate would not.`,
  );
}
