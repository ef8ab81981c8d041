import * as z from "zod";
import { Failure } from "../failure.ts";
import { supports } from "../odoo/compat/features.ts";
import type { Row } from "../odoo/session.ts";
import type { Model } from "../records/model.ts";
import { resolve } from "../records/resolve.ts";
import { resolveScope } from "../records/scope.ts";
import { change, modelName, recordRef } from "./parameters.ts";
import { defineTool } from "./tool.ts";

const SOURCE = "en_US";

export const translate = defineTool({
  name: "odoo_translate",
  title: "Translate a field",
  description: "Set translations of a text field, such as a product's name. The source text stays as it is.",
  input: {
    model: modelName,
    res_id: recordRef,
    field: z.string().trim().max(100),
    translations: z
      .record(z.string(), z.string().min(1))
      .refine((texts) => Object.keys(texts).length > 0, "is empty")
      .describe('e.g. {"fr_FR":"Chaise"}'),
    request_key: change.request_key,
  },
  destructive: true,
  access: ({ model }) => [{ model, operation: "write" }],
  async plan(args, { odoo }) {
    const model = await odoo.model(args.model);
    const field = await model.field(args.field);
    const [[id, name] = [0, ""]] = await resolve(model, [args.res_id]);
    const refuse = (message: string, fix: string) =>
      new Failure("invalid", `${args.field} of ${model.name} ${message}.`, fix);
    if (!field.translated) throw refuse("has one text for all languages", "Change it with odoo_write.");
    if (field.type === "html")
      throw refuse(
        "is translated sentence by sentence, and a whole text would replace its source",
        "Translate it in Odoo.",
      );
    const texts: Record<string, string> = {};
    for (const [lang, text] of Object.entries(args.translations))
      texts[(await resolveScope(odoo.facts, { lang })).lang] = text;
    if (SOURCE in texts)
      throw refuse("has English as its source text", "Leave en_US out, or change the source with odoo_write.");
    const old = await textsOf(model, id, field.name, [SOURCE, ...Object.keys(texts)]);
    if (!old[SOURCE])
      throw refuse("has no source text, so a translation would become it", "Set it with odoo_write first.");
    const hasTranslationApi = supports(odoo.version, "fieldTranslations");
    if (!hasTranslationApi && (await odoo.facts.languages({ fresh: true })).length < 2) {
      throw refuse(
        "would lose its source text, as this Odoo has a single active language",
        "Activate English in Odoo first.",
      );
    }
    const values = Object.entries(texts).map(([lang, text]) => ({
      field: lang,
      label: `${field.label} (${lang})`,
      old: old[lang],
      new: text,
    }));
    return {
      summary: `Translate ${field.label} of ${model.name} ${name}`,
      records: [{ id, name, link: model.linkTo(id), values }],
      calls: hasTranslationApi
        ? [model.call("update_field_translations", { ids: [id], args: [field.name, texts] })]
        : Object.entries(texts).map(([lang, text]) =>
            model.call("write", { ids: [id], args: [{ [field.name]: text }], context: { lang } }),
          ),
      memo: old,
    };
  },
  async report(args, { plan }, { odoo }) {
    const model = await odoo.model(args.model);
    const old = plan.memo as Record<string, unknown>;
    const id = plan.records[0]?.id ?? 0;
    return {
      old,
      new: await textsOf(model, id, (await model.field(args.field)).name, Object.keys(old)),
      link: model.linkTo(id),
    };
  },
});

async function textsOf(model: Model, id: number, field: string, languages: string[]): Promise<Record<string, unknown>> {
  const texts: Record<string, unknown> = {};
  for (const lang of languages) {
    const [row] = await model.read<Row[]>("read", { ids: [id], args: [[field]], context: { lang } });
    texts[lang] = row?.[field] || null;
  }
  return texts;
}
