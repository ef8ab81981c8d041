import codes from "i18n-iso-countries/codes.json" with { type: "json" };
import english from "i18n-iso-countries/langs/en.json" with { type: "json" };
import { fold } from "./import/headings.ts";
import type { Model } from "./model.ts";

/** What people write in an address, and ISO 3166 does not list. */
const EVERYDAY = { GB: ["Britain", "England", "Scotland", "Wales"], NL: ["Holland"], SA: ["KSA"] };

let codesByName: Map<string, string | undefined> | undefined;

/** The texts to look a record up by, the first to be preferred: "USA" is also the country with the code US. */
export function spellingsOf(model: Model, reference: number | string): string[] {
  if (typeof reference !== "string") return [];
  if (model.name !== "res.country") return [reference];
  codesByName ??= indexNames();
  const code = codesByName.get(fold(reference));
  return code ? [reference, code] : [reference];
}

/** A name that two countries have, such as Congo, has no code. */
function indexNames(): Map<string, string | undefined> {
  const index = new Map<string, string | undefined>();
  const lists = [...Object.entries(english.countries), ...Object.entries(EVERYDAY), ...(codes as [string, string][])];
  for (const [code, names] of lists) {
    for (const name of [names].flat().map(fold))
      index.set(name, index.has(name) && index.get(name) !== code ? undefined : code);
  }
  return index;
}
