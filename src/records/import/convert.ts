import { Failure, failedWith } from "../../failure.ts";
import { type JsonObject, quote } from "../../json.ts";
import type { Named } from "../../odoo/session.ts";
import type { Model } from "../model.ts";
import { convertValues } from "../values.ts";
import type { Entry } from "./entry.ts";
import type { Source } from "./source.ts";

/** All rows at once. Only where that fails are the cells at fault looked for. */
export async function convert(model: Model, source: Source, group: Entry[]): Promise<void> {
  const records = group[0]?.record && [group[0].record];
  const tryAll = (list: JsonObject[]) =>
    convertValues(model, list, records).catch((error: unknown) => {
      if (failedWith(error, "invalid")) return error;
      throw error;
    });
  const converted = await tryAll(group.map(({ given }) => given));
  if (!(converted instanceof Failure)) {
    for (const [index, entry] of group.entries()) Object.assign(entry, converted[index]);
    return;
  }
  for (const { heading, field } of source.columns) {
    const needed = [field.name, "company_id", ...(field.relation ? ["country_id"] : [])];
    const alone = ({ given }: Entry) =>
      Object.fromEntries(Object.entries(given).filter(([name]) => needed.includes(name)));
    const cases = [
      ...Map.groupBy(
        group.filter(({ given }) => field.name in given),
        (entry) => JSON.stringify(alone(entry)),
      ).values(),
    ];
    const search = async (some: Entry[][]): Promise<void> => {
      const failure = some.length > 0 && (await tryAll(some.map(([entry]) => alone(entry as Entry))));
      if (!(failure instanceof Failure)) return;
      if (some.length > 1) {
        await search(some.slice(0, some.length / 2));
        return search(some.slice(some.length / 2));
      }
      const texts = (failure.details.problems as string[] | undefined) ?? [`${failure.message} ${failure.fix}`];
      const own = texts
        .filter((text) => text.startsWith(`${field.name}:`))
        .map((text) => heading + text.slice(field.name.length));
      for (const entry of some.flat()) entry.problems.push(...own);
    };
    await search(cases);
  }
  if (group.every(({ problems }) => problems.length === 0)) throw converted;
}

/** Under a label, 15 is a tax's rate or a region's code far more often than a record's id. */
export function refuseAccidentalIds(model: Model, source: Source, { given, shown, problems }: Entry): void {
  for (const { heading, field, via } of source.columns) {
    if (!field.relation || (via && via !== "display_name") || heading === model.nameOf(field)) continue;
    const texts = [(given[field.name] as { set?: unknown[] } | undefined)?.set ?? given[field.name]].flat();
    const found = shown.find((value) => value.field === model.nameOf(field))?.new as
      | Named
      | { set: Named[] }[]
      | undefined;
    const records = (field.type === "many2one" ? [found] : (found?.[0] as { set: Named[] } | undefined)?.set) ?? [];
    for (const [index, record] of (records as (Named | undefined)[]).entries()) {
      if (!record || String(record[0]) !== texts[index]) continue;
      if (record[1].split(/[\s%()[\]]+/).includes(String(record[0]))) continue;
      const fix = `Write its name, or if these are ids pass mapping: {${quote(heading)}: "${model.nameOf(field)}.id"}.`;
      problems.push(`${heading}: No record is named ${quote(texts[index])}. ${fix}`);
    }
  }
}
