import { Failure } from "../failure.ts";
import { everyModelName } from "../odoo/compat/names.ts";
import { Facts } from "../odoo/facts.ts";
import type { Grant } from "../store/grants.ts";
import type { Team } from "./team.ts";

const DEADLINE_MS = 3000;

/** What Odoo calls each model, under every technical name that it has had. */
export type ModelLabels = Map<string, string>;

/** None if Odoo cannot say, which is no reason to keep a page from its visitor. */
export async function modelLabels(team: Team, viewer: Grant): Promise<ModelLabels> {
  try {
    const models = await new Facts(team.session(viewer, Date.now() + DEADLINE_MS)).models();
    return new Map(models?.flatMap(({ model, label }) => everyModelName(model).map((name) => [name, label] as const)));
  } catch (error) {
    if (error instanceof Failure) return new Map();
    throw error;
  }
}

/** A change's summary for a person. Only its first mention of a model is ours: records' names come after it. */
export function inWords(summary: string, labels: ModelLabels, kind?: string): string {
  const mentions = summary.matchAll(/(?<=^| )[a-z0-9_]+(\.[a-z0-9_]+)+(?=[ :]|$)|(?<= )x_\w+(?=[ :]|$)/g);
  const mention = mentions.find(([name]) => labels.has(name));
  if (!mention) return summary;
  const [before, after] = [summary.slice(0, mention.index), summary.slice(mention.index + mention[0].length)];
  const isCounted = !after && Number(/ (\d+) $/.exec(before)?.[1]) > 1;
  // Nobody takes "Journal Entry" for an invoice or a bill.
  const label = kind ?? (mention[0] === "account.move" ? "accounting document" : labels.get(mention[0]));
  return `${before}${label}${isCounted ? " records" : after}`;
}
