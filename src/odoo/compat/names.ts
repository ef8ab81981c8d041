import type { Field } from "../schema.ts";
import {
  ENTERPRISE_MODELS,
  FAULTY_FIELDS,
  FIELD_GAPS,
  FIELD_RENAMES,
  MODEL_CAVEATS,
  MODEL_GAPS,
  MODEL_RENAMES,
  NOW_COMPUTED,
} from "./changes.ts";
import { isAtLeast, releasesAround, type Series, type Version } from "./version.ts";

/** Callers use the names of this series, whatever their Odoo runs. */
const TODAY: Series = [19, 0];

type Rename = { before: string; after: string; at: Series };

const FIELD_RENAMES_BY_MODEL = Map.groupBy(FIELD_RENAMES, ({ model }) => model);

/** A saas series may have either name of a rename near it. Starting from its far side turns both into today's. */
function farSide({ series }: Version): Series {
  const [previous, next] = releasesAround(series);
  return isAtLeast(series, TODAY) ? next : previous;
}

function translate(renames: Rename[], name: string, from: Series, to: Series): string {
  const forward = isAtLeast(to, from);
  const crossed = renames
    .filter(({ at }) => isAtLeast(from, at) !== isAtLeast(to, at))
    .sort((a, b) => (a.at[0] - b.at[0] || a.at[1] - b.at[1]) * (forward ? 1 : -1));
  return crossed.reduce((current, { before, after }) => {
    const [source, target] = forward ? [before, after] : [after, before];
    return current === source ? target : current;
  }, name);
}

function everyName(renames: Rename[], name: string): string[] {
  const names = new Set([name]);
  for (const known of names) {
    for (const { before, after } of renames) if (known === before || known === after) names.add(before).add(after);
  }
  return [...names];
}

export function modelNameOn(version: Version, model: string): string {
  return translate(MODEL_RENAMES, model, TODAY, version.series);
}

export function todaysModelName(version: Version, model: string): string {
  return translate(MODEL_RENAMES, model, farSide(version), TODAY);
}

export function everyModelName(model: string): string[] {
  return everyName(MODEL_RENAMES, model);
}

function fieldRenames(model: string): Rename[] {
  return everyModelName(model).flatMap((name) => FIELD_RENAMES_BY_MODEL.get(name) ?? []);
}

/** What a field may be called on this version, likeliest first. */
export function fieldNamesOn(version: Version, model: string, field: string): string[] {
  const renames = fieldRenames(model);
  return [translate(renames, field, TODAY, version.series), ...everyName(renames, field)];
}

export function todaysFieldName(version: Version, model: string, field: string): string {
  return translate(fieldRenames(model), field, farSide(version), TODAY);
}

export function everyFieldName(model: string, field: string): string[] {
  return everyName(fieldRenames(model), field);
}

export function isOutside(
  version: Pick<Version, "series">,
  { since, until }: { since?: Series; until?: Series },
): boolean {
  return Boolean((since && !isAtLeast(version.series, since)) || (until && isAtLeast(version.series, until)));
}

/** A saas series may lack whatever a stable release next to it lacks. */
function mayLack(version: Version, gap: { since?: Series; until?: Series }): boolean {
  return releasesAround(version.series).some((series) => isOutside({ series }, gap));
}

/** What to use instead of a field that other versions have and this one does not. */
export function fieldRemedy(version: Version, model: string, field: string): string | undefined {
  return FIELD_GAPS.find((gap) => gap.model === model && gap.field === field && mayLack(version, gap))?.instead;
}

export function modelRemedy(version: Version, model: string): string | undefined {
  if (version.edition === "community" && ENTERPRISE_MODELS.includes(model)) {
    return "It is part of Odoo Enterprise, and this is Odoo Community.";
  }
  return MODEL_GAPS.find((gap) => gap.model === model && mayLack(version, gap))?.instead;
}

export function modelCaveat(version: Version, model: string, has: (field: string) => boolean): string | undefined {
  const caveat = MODEL_CAVEATS.find((known) => known.model === model && !isOutside(version, known));
  return caveat?.needs && !has(caveat.needs) ? undefined : caveat?.note;
}

export function fieldFault(
  version: Version,
  model: string,
  field: string,
): { fault: string; instead: string } | undefined {
  return FAULTY_FIELDS.find((known) => known.model === model && known.field === field && !isOutside(version, known));
}

export function fieldCaveat(model: string, { name, readonly }: Field): string | undefined {
  return readonly ? NOW_COMPUTED.find((known) => known.model === model && known.field === name)?.note : undefined;
}
