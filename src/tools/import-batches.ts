import { asFailure, Failure, failedWith } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import {
  areOneEntry,
  callsOf,
  fillIn,
  type Piece,
  readSaved,
  takeBatch,
  useCompanyOf,
  watch,
} from "../records/import/batch.ts";
import { editsWithin, type Page } from "../records/import/edits.ts";
import { changesSomething, linkedLine } from "../records/import/entry.ts";
import { Keys } from "../records/import/keys.ts";
import { readEntries } from "../records/import/rows.ts";
import type { Source } from "../records/import/source.ts";
import type { Model } from "../records/model.ts";
import { type Going, type JobContext, pace, type Step } from "./job.ts";

const FIRST_BATCH = 25;
const MAX_BATCH = 500;

/** `offset` is the next row. Until `carefulUntil`, batches stay small, as Odoo has refused one of those rows. */
export type Writing = {
  offset: number;
  size: number;
  carefulUntil: number;
  firstLine: number;
  created: number;
  updated: number;
  pages: Page[];
  /** The fields of which a note has said that Odoo holds other values. */
  altered: string[];
};

export function startWriting(source: Source, pages: Page[]): Going {
  const firstLine = source.take(source.start, 1)[0]?.line ?? 0;
  const nothingYet = { carefulUntil: 0, created: 0, updated: 0, altered: [] };
  return going(source, { offset: source.start, size: FIRST_BATCH, firstLine, pages, ...nothingYet });
}

export async function writeBatch(model: Model, source: Source, memo: Writing, context: JobContext): Promise<Step> {
  const { journal, files, jobId, lasting } = context;
  const { offset, created, updated } = memo;
  if (offset >= source.end) {
    const unchanged = source.end - source.start - created - updated;
    return { result: { created, updated, unchanged, mapping: source.mapping } };
  }
  const startedAt = Date.now();
  const taken = takeBatch(model, source, offset, memo.size);
  const top = taken[0]?.line ?? 0;
  // A row can link to another only once that one is in Odoo.
  const cut = taken.findIndex((row) =>
    source.columns.some((column) => (linkedLine(model, source, row, column) ?? 0) >= top),
  );
  const rows = cut > 0 ? taken.slice(0, cut) : taken;
  const edits = await editsWithin(files, jobId, memo.pages, [offset, offset + rows.length]);
  const entries = await readEntries(model, source, rows, lasting, edits);
  const bad = entries.find(({ problems }) => problems.length > 0);
  if (bad)
    throw new Failure("invalid", `Line ${bad.line}, ${bad.problems[0]}`, "Correct the file, and upload it again.");

  const changing = entries.filter(changesSomething);
  useCompanyOf(model, changing);
  await fillIn(model, source, changing);
  const before = await watch(model, changing);
  const pieces = callsOf(model, changing);

  /** Where the import stands once so many pieces are saved. */
  const reached = (count: number): Writing => {
    const saved = pieces.slice(0, count).flatMap((piece) => piece.entries);
    const next = pieces[count]?.entries[0];
    const changed = saved.filter(({ record }) => record).length;
    const passed = next ? entries.indexOf(next) : entries.length;
    return { ...memo, offset: offset + passed, created: created + saved.length - changed, updated: updated + changed };
  };
  return {
    send: pieces.map((piece, index) => ({ call: piece.call, standing: inDoubt(reached(index), piece) })),
    async after(results, failure) {
      const now = reached(results.length);
      try {
        const { reversals, altered, made } = await readSaved(model, pieces.slice(0, results.length), results, before);
        journal.keep(reversals);
        if (source.key) {
          const { field } = source.key;
          const keys = new Keys(model, field, lasting);
          for (const [{ given }, row] of made) if (field.name in given) keys.remember(given[field.name], row);
        }
        now.altered = noteAltered(model, source, memo.altered, altered);
      } catch (error) {
        // The rows are saved, and must never be reported as failed.
        model.odoo.notes.add(`Some rows could not be read back, so odoo_undo leaves them: ${asFailure(error).message}`);
      }
      const refused = pieces[results.length]?.entries ?? [];
      if (!failure) {
        const most = now.offset < memo.carefulUntil ? memo.size : MAX_BATCH;
        return going(source, { ...now, size: pace(entries.length, startedAt, most) });
      }
      if (!failedWith(failure, "odoo", "access", "invalid", "too_large"))
        return { ...going(source, now), error: failure };
      // Odoo saved none of these rows, and does not say which it objects to.
      if (refused.length > 1 && !areOneEntry(model, source, refused)) {
        return going(source, { ...now, size: Math.ceil(refused.length / 2), carefulUntil: offset + entries.length });
      }
      const error = new Failure(
        failure.kind,
        `Line ${range(refused[0]?.line ?? 0, refused.at(-1)?.line ?? 0)}: ${failure.message}`,
        failure.kind === "access" ? failure.fix : "Correct that row and upload the file again, or skip it.",
      );
      return { ...going(source, now), error };
    },
  };
}

/** Says it once for each column, and gives the fields that it has been said of. */
function noteAltered(model: Model, source: Source, said: string[], firstLines: Map<string, number>): string[] {
  const columns = source.columns.filter(({ field }) => firstLines.has(field.name) && !said.includes(field.name));
  for (const column of columns) {
    const where = `${column.heading}, first on line ${firstLines.get(column.field.name)}`;
    model.odoo.notes.add(`Odoo holds other values than the file has for ${where}. Read them back.`);
  }
  return [...said, ...columns.map(({ field }) => field.name)];
}

function going(source: Source, writing: Writing): Going {
  const from_line = source.take(writing.offset, 1)[0]?.line;
  const fix = from_line
    ? `The rows in lines_in are in Odoo, and no others. To go on, pass from_line: ${from_line}.`
    : "Every row is in Odoo.";
  return {
    memo: { writing },
    progress: { doing: "Importing", done: writing.offset - source.start, total: source.end - source.start },
    standing: { ...savedAbove(writing, from_line), from_line, mapping: source.mapping, fix },
  };
}

function inDoubt(writing: Writing, { entries }: Piece): JsonObject {
  const [first = 0, last = 0] = [entries[0]?.line, entries.at(-1)?.line];
  const fix =
    "The rows in lines_in are in Odoo. Those in lines_unknown were sent once, and are either all in or all out: " +
    `look for line ${first} with odoo_search_read. Go on with from_line: ${last + 1} if it is in, or ${first} and a new ` +
    "request_key if not. odoo_undo may not reach the last rows that were sent.";
  return { ...savedAbove(writing, first), lines_unknown: range(first, last), fix };
}

function savedAbove({ firstLine, created, updated }: Writing, line: number | undefined): JsonObject {
  return {
    created,
    updated,
    lines_in: line === undefined ? "all" : line > firstLine ? range(firstLine, line - 1) : "none",
  };
}

function range(first: number, last: number): string {
  return first === last ? String(first) : `${first}-${last}`;
}
