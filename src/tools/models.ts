import * as z from "zod";
import { failedWith } from "../failure.ts";
import { modelRemedy } from "../odoo/compat/names.ts";
import type { ModelName } from "../odoo/facts.ts";
import type { Row } from "../odoo/session.ts";
import { didYouMean, nearest } from "../records/nearest.ts";
import type { Odoo } from "../records/odoo.ts";
import { relevance, stems, VOCABULARY } from "../records/vocabulary.ts";
import { defineTool } from "./tool.ts";

const SHOWN = 10;
/** Above this, the query holds one of a model's names and not just a word of it. */
const NAMED = 20;
const SHOWN_WITHOUT_QUERY = 40;
const TECHNICAL = /^(ir|base|bus|web|res\.config|mail\.tracking)[._]/;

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
    const scored = catalog
      .map((entry) => ({ ...entry, score: score(entry, query) }))
      .filter((entry) => entry.score > 0)
      .sort((a, b) => b.score - a.score || a.model.length - b.model.length);
    // Sharing one word of several is chance, unless nothing fits better.
    const isFallback = (model: string) => (scored[0]?.score ?? 0) < NAMED && !TECHNICAL.test(model);
    const enough = Math.min(stems(query).length, NAMED);
    const ranked = scored.filter(({ model, score }) => score >= enough || isFallback(model));

    const [meant] = VOCABULARY.map(({ model }) => ({ model, score: relevance({ model, label: "" }, query) }))
      .filter(({ score }) => score > Math.max(ranked[0]?.score ?? 0, NAMED))
      .sort((a, b) => b.score - a.score);
    if (meant) {
      const why = modelRemedy(odoo.version, meant.model) ?? "Its app is not installed, or it is closed to this user.";
      odoo.notes.add(`${meant.model} is not available. ${why}`);
    }
    if (ranked.length === 0 && !meant) {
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

function score(entry: ModelName, query: string): number {
  if (query) return relevance(entry, query);
  return VOCABULARY.some(({ model }) => model === entry.model) || entry.model.startsWith("x_") ? 1 : 0;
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
