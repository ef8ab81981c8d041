import * as z from "zod";
import type { JsonObject } from "../json.ts";
import { listAttachments } from "../records/attachments.ts";
import { fitting, tooLargeToShow } from "../records/budget.ts";
import { labelsOf, visibleButtons } from "../records/buttons.ts";
import type { Model } from "../records/model.ts";
import { asObject } from "../records/present.ts";
import { resolve } from "../records/resolve.ts";
import { showable } from "../records/selection.ts";
import { type Part, readWhole } from "../records/whole.ts";
import { fieldNames, modelName, recordRefs, scope } from "./parameters.ts";
import { defineTool } from "./tool.ts";

const PARTS = ["lines", "messages", "activities", "attachments", "translations", "buttons"] as const;

export const read = defineTool({
  name: "odoo_read",
  title: "Open records",
  description:
    "Open whole records, as their form shows them, with their lines. include adds the latest messages, activities " +
    "and more. Empty fields are left out. For many records use odoo_search_read.",
  input: {
    model: modelName,
    ids: recordRefs,
    fields: fieldNames.optional().describe("Only these; dotted paths work"),
    include: z.array(z.enum(PARTS)).default([]),
    ...scope,
  },
  access: ({ model }) => [{ model, operation: "read" }],
  alsoReads: ["ir.attachment"],
  async run({ model: name, ids: references, fields, include }, { odoo }) {
    const model = await odoo.model(name);
    const ids = (await resolve(model, references)).map(([id]) => id);
    const parts = [...include, ...(fields ? [] : ["lines"])] as Part[];
    const whole = await readWhole(model, ids, fields, parts);
    const extras = { attachments: listAttachments, translations, buttons };
    for (const [part, load] of Object.entries(extras)) {
      if (!include.includes(part as keyof typeof extras)) continue;
      const of = await load(model, ids);
      for (const record of whole) record[part] = of(record.id as number);
    }
    const records = fitting(whole, (record) => record);
    if (records.length === 0) throw tooLargeToShow();
    if (records.length < whole.length) {
      odoo.notes.add(
        `Cut to stay near 20,000 tokens. Not shown: ids ${whole
          .slice(records.length)
          .map(({ id }) => id)
          .join(", ")}.`,
      );
    }
    return { records, link: model.link };
  },
});

async function translations(model: Model, ids: number[]) {
  const columns = await showable(
    model,
    model.fields.filter(({ translated, stored, related }) => translated && (stored || related?.length === 2)),
  );
  const byLanguage: [string, Map<number, JsonObject>][] = [];
  for (const { code } of columns.length > 0 ? await model.odoo.facts.languages() : []) {
    const args = [columns.flatMap(({ hops }) => hops[0]?.field.name ?? [])];
    const rows = await model.read<{ id: number }[]>("read", { ids, args, context: { lang: code } });
    const filled = (row: { id: number }) => Object.entries(asObject(row, columns)).filter(([, text]) => text !== null);
    byLanguage.push([code, new Map(rows.map((row) => [row.id, Object.fromEntries(filled(row))]))]);
  }
  return (id: number) => Object.fromEntries(byLanguage.map(([code, texts]) => [code, texts.get(id)]));
}

async function buttons(model: Model, ids: number[]) {
  const inHeader = (await model.views()).form.buttons.filter((button) => button.inHeader);
  const visible = await visibleButtons(model, ids, inHeader);
  return (id: number) => labelsOf(visible.get(id) ?? []);
}
