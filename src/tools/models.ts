import * as z from "zod";
import { failedWith } from "../failure.ts";
import { modelRemedy } from "../odoo/compat/names.ts";
import type { ModelName } from "../odoo/facts.ts";
import type { Row } from "../odoo/session.ts";
import { didYouMean, nearest } from "../records/nearest.ts";
import type { Odoo } from "../records/odoo.ts";
import { stems, VOCABULARY } from "../records/vocabulary.ts";
import { defineTool } from "./tool.ts";

const SHOWN = 15;
const SHOWN_WITHOUT_QUERY = 40;

export const models = defineTool({
  name: "odoo_models",
  title: "Find a model",
  description: "Find the technical name of a kind of record from everyday words, such as quotations or vendor bills.",
  input: { query: z.string().trim().max(200).default("") },
  access: () => [],
  plumbing: ({ model, method }) => model === "ir.module.module" && method === "search_read",
  async run({ query }, { odoo }) {
    const listed = await odoo.catalog({ fresh: true });
    if (!listed)
      odoo.notes.add("This Odoo lists no models to this user, so these are only the usual ones, installed or not.");
    const catalog =
      listed ?? VOCABULARY.filter(({ model }) => odoo.mayRead(model)).map(({ model }) => ({ model, label: model }));
    const words = stems(query);
    const ranked = catalog
      .map((entry) => ({ ...entry, score: score(entry, words, query) }))
      .filter((entry) => entry.score > 0)
      .sort((a, b) => b.score - a.score || a.model.length - b.model.length);

    for (const { model, words: known } of VOCABULARY) {
      if (!words.some((word) => stems(known).includes(word)) || catalog.some((entry) => entry.model === model))
        continue;
      odoo.notes.add(
        `${model} is not available. ${modelRemedy(odoo.version, model) ?? "Its app is not installed, or it is closed to this user."}`,
      );
    }
    if (ranked.length === 0) {
      const names = nearest(
        query,
        catalog.map(({ model, label }) => [model, label]),
      );
      odoo.notes.add(`No model matches. ${didYouMean(names, "Try other words, in English too.")}`);
    }
    const shown = ranked.slice(0, query ? SHOWN : SHOWN_WITHOUT_QUERY);
    return {
      columns: ["model", "name", "hint"],
      rows: shown.map(({ model, label }) => [
        model,
        label,
        VOCABULARY.find((entry) => entry.model === model)?.how ?? null,
      ]),
      total: ranked.length,
      modules: query ? await modulesLike(odoo, query) : undefined,
    };
  },
});

function score({ model, label }: ModelName, words: string[], query: string): number {
  const usual = VOCABULARY.find((entry) => entry.model === model);
  if (!query) return usual || model.startsWith("x_") ? 1 : 0;
  if (model === query.toLowerCase()) return 100;
  const hits = (text: string) =>
    words.filter((word) => stems(text).some((stem) => stem === word || (word.length > 3 && stem.startsWith(word))))
      .length;
  const exact = stems(label).join() === words.join() ? 3 : 0;
  return 3 * hits(usual?.words ?? "") + 2 * hits(label) + hits(model.replaceAll("_", " ")) + exact;
}

/** Only administrators can list modules. */
async function modulesLike({ guard, context }: Odoo, query: string): Promise<Record<string, string> | undefined> {
  const domain = [["application", "=", true], "|", ["name", "ilike", query], ["shortdesc", "ilike", query]];
  try {
    const args = [domain, ["name", "shortdesc", "state"], 0, 5];
    const rows = await guard.read<Row[]>({ model: "ir.module.module", method: "search_read", args, context });
    const entries = rows.map(({ name, shortdesc, state }) => [
      name,
      `${shortdesc} (${state === "installed" ? state : "not installed"})`,
    ]);
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  } catch (error) {
    if (failedWith(error, "access")) return undefined;
    throw error;
  }
}
