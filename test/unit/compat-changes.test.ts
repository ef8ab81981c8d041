import { describe, expect, it } from "vitest";
import {
  ENTERPRISE_MODELS,
  FIELD_GAPS,
  FIELD_RENAMES,
  MODEL_CAVEATS,
  MODEL_GAPS,
  MODEL_RENAMES,
} from "../../src/odoo/compat/changes.ts";
import { isAtLeast, type Series } from "../../src/odoo/compat/version.ts";
import source from "../fixtures/odoo-source.json";

/**
 * One fact: on this series, this model (by its name there) has this field with this type. A null type means that no
 * Community module defines it, and "optional" that it moved to a module that a database may lack. The field "*" stands
 * for the model itself, and "untyped" for a source that gives no type. The source is a path in Odoo, a path in
 * odoo/upgrade-util, the folder of an OpenUpgrade analysis, or a pull request of odoo/odoo, which is labelled with the
 * series that it went into. Only a path in Odoo was read in Odoo's source. A .pot file lists fields by their label, and
 * names the series that it was exported from; 19.5 is the alpha of 20. "alpha:" marks a path in the development branch:
 * a change that it has counts for the next series, and one that it lacks for the series before.
 */
type Fact = [series: string, model: string, field: string, type: string | null, source: string];
const MODEL = "*";

const facts = (source as Fact[]).map(([series, model, field, type, path]) => {
  const [major, minor] = series.split(".");
  const at: Series = [Number(major), Number(minor)];
  return { series: at, model, field, type: type === "optional" ? null : type, path };
});

type Rename = { before: string; after: string; at: Series };

function nameOn(series: Series, name: string, renames: Rename[]): string {
  const rename = renames.find(({ after, at }) => after === name && !isAtLeast(series, at));
  return rename ? nameOn(series, rename.before, renames) : name;
}

const fieldRenames = (model: string) => FIELD_RENAMES.filter((rename) => rename.model === model);
const ofModel = (model: string) => facts.filter((fact) => fact.model === nameOn(fact.series, model, MODEL_RENAMES));
const named = (model: string) => facts.filter((fact) => fact.model === model && fact.field === MODEL);

/** The facts from the last stable release before `at` up to it, and those of `at` itself. */
function around(at: Series, candidates: typeof facts) {
  const previous: Series = at[1] === 0 ? [at[0] - 1, 0] : [at[0], 0];
  return {
    before: candidates.filter(({ series }) => isAtLeast(series, previous) && !isAtLeast(series, at)),
    after: candidates.filter(({ series }) => series[0] === at[0] && series[1] === at[1]),
  };
}

/** There is evidence on both sides of each bound, and no fact contradicts the span. */
function expectSpan(candidates: typeof facts, { since, until }: { since?: Series; until?: Series }) {
  const bounds = [since, until].filter((bound) => bound !== undefined);
  expect(bounds).not.toEqual([]);
  for (const bound of bounds) {
    const { before, after } = around(bound, candidates);
    expect(before, `evidence before ${bound.join(".")}`).not.toEqual([]);
    expect(after, `evidence at ${bound.join(".")}`).not.toEqual([]);
  }
  const inside = (series: Series) => (!since || isAtLeast(series, since)) && (!until || !isAtLeast(series, until));
  expect(candidates.filter(({ series, type }) => inside(series) !== (type !== null))).toEqual([]);
}

/** The old name ends and the new one begins at `at`. Facts about other links of a chain are left to their rows. */
function expectRename(rename: Rename, chain: Rename[], about: (name: string) => typeof facts) {
  expectSpan(about(rename.before), { since: chain.find(({ after }) => after === rename.before)?.at, until: rename.at });
  expectSpan(about(rename.after), { since: rename.at, until: chain.find(({ before }) => before === rename.after)?.at });
}

describe("the map of changes agrees with Odoo's source", () => {
  it.each(MODEL_RENAMES)("model $before becomes $after", (rename) => {
    // A renamed model may be removed later, which its row in MODEL_GAPS covers.
    const removed = MODEL_GAPS.find(({ model }) => model === rename.after)?.until;
    expectRename(rename, MODEL_RENAMES, (name) =>
      named(name).filter(({ series }) => !removed || !isAtLeast(series, removed)),
    );
  });

  it.each(FIELD_RENAMES)("$model: $before becomes $after, with the same type", (rename) => {
    const since = FIELD_GAPS.find(({ model, field }) => model === rename.model && field === rename.after)?.since;
    const about = (name: string) =>
      ofModel(rename.model).filter(({ field, series }) => field === name && (!since || isAtLeast(series, since)));
    expectRename(rename, fieldRenames(rename.model), about);

    const types = [...about(rename.before), ...about(rename.after)].map(({ type }) => type);
    expect(new Set(types.filter((type) => type !== null && type !== "untyped")).size).toBe(1);
  });

  it.each(FIELD_GAPS)("$model: $field exists only in its span", (gap) => {
    const renames = fieldRenames(gap.model);
    const evidence = ofModel(gap.model).filter(({ field, series }) => field === nameOn(series, gap.field, renames));
    expectSpan(evidence, gap);
  });

  it.each(MODEL_GAPS)("model $model exists only in its span", (gap) => {
    expectSpan(
      ofModel(gap.model).filter(({ field }) => field === MODEL),
      gap,
    );
  });

  it.each(MODEL_CAVEATS)("model $model changes its shape at $until", ({ model, until }) => {
    const { before, after } = around(
      until,
      facts.filter((fact) => fact.model === model),
    );
    const changed = before.filter(({ field, type }) =>
      after.some((later) =>
        later.field === MODEL ? later.type === null : later.field === field && later.type !== type,
      ),
    );
    expect(changed).not.toEqual([]);
  });
});

describe("the tables are well formed", () => {
  it.each<[string, string[]]>([
    ["old model names", MODEL_RENAMES.map(({ before }) => before)],
    ["new model names", MODEL_RENAMES.map(({ after }) => after)],
    ["old field names", FIELD_RENAMES.map(({ model, before }) => `${model} ${before}`)],
    ["new field names", FIELD_RENAMES.map(({ model, after }) => `${model} ${after}`)],
    ["field gaps", FIELD_GAPS.map(({ model, field }) => `${model} ${field}`)],
    ["model gaps", MODEL_GAPS.map(({ model }) => model)],
    ["caveats", MODEL_CAVEATS.map(({ model, until }) => `${model} ${until}`)],
    ["Enterprise models", ENTERPRISE_MODELS],
    ["facts", facts.map(({ series, model, field }) => `${series} ${model} ${field}`)],
  ])("%s occur once, so a look-up has one answer", (_, keys) => {
    expect(keys.filter((key, index) => keys.indexOf(key) !== index)).toEqual([]);
  });

  it("files fields under the model's name in 19.0", () => {
    const oldNames = MODEL_RENAMES.filter(({ at }) => isAtLeast([19, 0], at)).map(({ before }) => before);
    expect([...FIELD_RENAMES, ...FIELD_GAPS].filter(({ model }) => oldNames.includes(model))).toEqual([]);
  });

  it("gives every fact a source", () => {
    expect(
      facts.filter(({ path }) => !/^((alpha:)?(odoo\/)?addons|upgrade-util:|OpenUpgrade:|pull request:)/.test(path)),
    ).toEqual([]);
  });
});
