import type { JsonObject } from "../json.ts";
import { type Domain, toOdooDomain } from "../odoo/domain/tree.ts";
import type { Named } from "../odoo/session.ts";
import type { Model } from "./model.ts";

const MAX_CANDIDATES = 2000;

/**
 * Odoo shows names that its own search does not find: "Large Desk (Wood)", "S00007 - Desk", "WH: Receipts".
 * This searches for their parts instead, and keeps the records whose shown name contains the whole text.
 */
export async function idsShownWith(model: Model, text: string, within: Domain, context: JsonObject): Promise<number[]> {
  const wanted = text.trim().toLowerCase();
  for (const part of partsOf(text.trim())) {
    const args = [part, toOdooDomain(within), "ilike", MAX_CANDIDATES];
    const found = await model.read<Named[]>("name_search", { args, context });
    const ids = found.filter(([, name]) => String(name).toLowerCase().includes(wanted)).map(([id]) => id);
    if (ids.length > 0) return ids;
  }
  return [];
}

function partsOf(text: string): string[] {
  const bare = text.replace(/^\[[^\]]*\]\s*/, "").split(" (")[0] ?? "";
  const pieces = bare.split(/ [-/] |[,:] /);
  return [...new Set([bare, pieces.at(-1) ?? "", pieces[0] ?? ""])].filter((part) => part.trim() && part !== text);
}
