import * as z from "zod";
import { Failure } from "../failure.ts";
import { quote } from "../json.ts";
import { supports } from "../odoo/compat/features.ts";
import type { Row } from "../odoo/session.ts";
import { asHtml } from "../records/html.ts";
import type { Model } from "../records/model.ts";
import type { ShownValue } from "../records/plan.ts";
import { resolve } from "../records/resolve.ts";
import { resolveScope } from "../records/scope.ts";
import { asOdooKnows, requireTerms, SOURCE, type Terms, termsOf } from "../records/translations.ts";
import { change, modelName, recordRef } from "./parameters.ts";
import { defineTool } from "./tool.ts";

const text = z.string().min(1);
const isFilled = (texts: object) => Object.keys(texts).length > 0;

/** `asked` are the terms that each language was given, where the field is translated term by term. */
type Memo = { old: Record<string, unknown>; asked?: Record<string, Terms> };

export const translate = defineTool({
  name: "odoo_translate",
  title: "Translate a field",
  description: "Set translations of a text field, such as a product's name. The source text stays as it is.",
  input: {
    model: modelName,
    res_id: recordRef,
    field: z.string().trim().max(100),
    translations: z
      .record(z.string(), z.union([text, z.record(z.string(), text).refine(isFilled, "is empty")]))
      .refine(isFilled, "is empty")
      .describe('e.g. {"fr_FR":"Chaise"}; HTML by term: {"fr_FR":{"Oak":"Chêne"}}'),
    request_key: change.request_key,
  },
  destructive: true,
  effect: () => ({ kind: "set" }),
  access: ({ model }) => [{ model, operation: "write" }],
  async plan(args, { odoo }) {
    const model = await odoo.model(args.model);
    const field = await model.field(args.field);
    const [[id, name] = [0, ""]] = await resolve(model, [args.res_id]);
    const refuse = (message: string, fix: string) =>
      new Failure("invalid", `${args.field} of ${model.name} ${message}.`, fix);
    if (!field.translated) throw refuse("has one text for all languages", "Change it with odoo_write.");
    const hasTranslationApi = supports(odoo.version, "fieldTranslations");
    if (field.type === "html" && !hasTranslationApi)
      throw refuse("is HTML, whose source a translation would replace before Odoo 16", "Translate it in Odoo.");
    const texts: Record<string, string | Terms> = {};
    for (const [lang, given] of Object.entries(args.translations))
      texts[(await resolveScope(odoo.facts, { lang })).lang] = given;
    if (SOURCE in texts)
      throw refuse("has English as its source text", "Leave en_US out, or change the source with odoo_write.");
    const old = await textsOf(model, id, field.name, [SOURCE, ...Object.keys(texts)]);
    if (!old[SOURCE])
      throw refuse("has no source text, so a translation would become it", "Set it with odoo_write first.");
    if (!hasTranslationApi && (await odoo.facts.languages({ fresh: true })).length < 2) {
      throw refuse(
        "would lose its source text, as this Odoo has a single active language",
        "Activate English in Odoo first.",
      );
    }
    const terms = await termsOf(model, id, field, Object.keys(texts));
    const asked: Record<string, Terms> = {};
    const sent: Record<string, string | Terms> = {};
    const values: ShownValue[] = [];
    for (const [lang, given] of Object.entries(texts)) {
      const current = terms?.[lang];
      if (current) {
        asked[lang] = requireTerms(given, current);
        sent[lang] = asOdooKnows(model, asked[lang], current);
        for (const [source, term] of Object.entries(asked[lang]))
          values.push({ field: `${lang}: ${source}`, label: `${source} (${lang})`, old: current[source], new: term });
      } else if (typeof given === "string") {
        sent[lang] = field.type === "html" ? asHtml(given) : given;
        values.push({ field: lang, label: `${field.label} (${lang})`, old: old[lang], new: given });
      } else throw refuse("is translated whole, not term by term", "Give each language one text.");
    }
    return {
      summary: `Translate ${field.label} of ${model.name} ${name}`,
      records: [{ id, name, link: model.linkTo(id), values }],
      calls: hasTranslationApi
        ? [model.call("update_field_translations", { ids: [id], args: [field.name, sent] })]
        : Object.entries(sent).map(([lang, own]) =>
            model.call("write", { ids: [id], args: [{ [field.name]: own }], context: { lang } }),
          ),
      memo: (terms ? { old: only(asked, terms), asked } : { old }) satisfies Memo,
    };
  },
  async report(args, { plan }, { odoo }) {
    const model = await odoo.model(args.model);
    const field = await model.field(args.field);
    const { old, asked } = plan.memo as Memo;
    const id = plan.records[0]?.id ?? 0;
    const link = model.linkTo(id);
    if (!asked) return { old, new: await textsOf(model, id, field.name, Object.keys(old)), link };
    const terms = (await termsOf(model, id, field, Object.keys(asked))) ?? {};
    for (const [lang, own] of Object.entries(terms)) {
      // Odoo lists a translation that equals its source as none.
      const left = Object.keys(own).filter((source) => !own[source] && asked[lang]?.[source] !== source);
      const dropped = left.filter((source) => asked[lang]?.[source]);
      if (dropped.length > 0) odoo.notes.add(`Odoo did not keep the ${lang} for ${dropped.map(quote).join(", ")}.`);
      if (left.length > 0) odoo.notes.add(`Terms with no translation in ${lang}: ${left.length}.`);
    }
    return { old, new: only(asked, terms), link };
  },
});

function only(asked: Record<string, Terms>, terms: Record<string, Terms>): Record<string, unknown> {
  const termsIn = (lang: string, own: Terms) =>
    Object.keys(own).map((source) => [source, terms[lang]?.[source] || null]);
  return Object.fromEntries(Object.entries(asked).map(([lang, own]) => [lang, Object.fromEntries(termsIn(lang, own))]));
}

async function textsOf(model: Model, id: number, field: string, languages: string[]): Promise<Record<string, unknown>> {
  const texts: Record<string, unknown> = {};
  for (const lang of languages) {
    const [row] = await model.read<Row[]>("read", { ids: [id], args: [[field]], context: { lang } });
    texts[lang] = row?.[field] || null;
  }
  return texts;
}
