import { cellText, isBlank } from "../../files/formats/table.ts";
import type { PlannedCall } from "../../guard/guard.ts";
import type { JsonObject } from "../../json.ts";
import { supports } from "../../odoo/compat/features.ts";
import type { Row } from "../../odoo/session.ts";
import { withCompanions } from "../companions.ts";
import { useOwnCompany } from "../company.ts";
import { carryToLines } from "../forms/carried.ts";
import { FormPlayer } from "../forms/documents.ts";
import { comparable, notKept } from "../kept.ts";
import type { Model } from "../model.ts";
import { addTemplates } from "../prices.ts";
import { readFields } from "../read-fields.ts";
import { snapshotFor } from "../review-write.ts";
import { isSame } from "../same.ts";
import type { Reversal } from "../undo/journal.ts";
import { STAMP_FIELDS, stampOf } from "../undo/reverse.ts";
import { difference, lineDifferences, type Snapshot, toStored, toWritable } from "../undo/snapshot.ts";
import { contextFor, saveCalls } from "../writing.ts";
import { leaveAddressToCompany } from "./effects.ts";
import type { Entry } from "./entry.ts";
import type { JoinedRow } from "./readers.ts";
import type { Source } from "./source.ts";

/** One call is all or nothing. */
export type Piece = { call: PlannedCall; entries: Entry[] };

const MAX_JOURNAL_ITEMS = 2000;

/** Odoo takes the items of a journal entry only together, as they must balance. */
export function areOneEntry(model: Model, source: Source, rows: JoinedRow[]): boolean {
  const link = model.name === "account.move.line" && source.columns.find(({ field }) => field.name === "move_id");
  return link ? new Set(rows.map(({ cells }) => cellText(cells[link.index] ?? null))).size === 1 : false;
}

/** About `size` rows, and no part of a journal entry without its rest. */
export function takeBatch(model: Model, source: Source, offset: number, size: number): JoinedRow[] {
  if (model.name !== "account.move.line") return source.take(offset, size);
  const rows = source.take(offset, MAX_JOURNAL_ITEMS);
  const ends = rows
    .map((_, index) => index + 1)
    .filter((end) => end === rows.length || !areOneEntry(model, source, rows.slice(end - 1, end + 1)));
  return rows.slice(0, ends.findLast((end) => end <= size) ?? ends[0]);
}

export function useCompanyOf(model: Model, entries: Entry[]): void {
  const companies = entries.map(
    ({ values, record }) => values.company_id ?? (record?.company_id as Row | undefined)?.id,
  );
  if (entries.length > 0) useOwnCompany(model, companies, entries);
}

/**
 * Fills in what Odoo's form would. A new customer makes Odoo choose the salesperson anew, say, so a cell that has not
 * changed is then written too.
 */
export async function fillIn(model: Model, source: Source, entries: Entry[]): Promise<void> {
  await leaveAddressToCompany(model, entries);
  const player = new FormPlayer();
  for (const entry of entries) {
    const { record, values, cells } = entry;
    entry.values = { ...(await player.complete(model, values, { id: record?.id })) };
    if (!record) continue;
    const current = toWritable(model, toStored(record));
    const relinks = Object.keys(values).some((name) => model.find(name)?.type === "many2one");
    for (const { field, index } of source.columns) {
      const { name, computed, stored, readonly, related } = field;
      if (name in values || !(name in current) || isBlank(cells[index] ?? null)) continue;
      if (name in entry.values || (relinks && computed && stored && !readonly && !related))
        entry.values[name] = current[name];
    }
    entry.values = await carryToLines(model, values, entry.values, record.id);
    if (entry.place) entry.values = await withCompanions(model, entry.values, entry.place);
  }
  await addTemplates(
    model,
    entries.map(({ values }) => values),
  );
}

/** Calls keep the order of the file, so that wherever they stop, all above one line is in and nothing below it. */
export function callsOf(model: Model, entries: Entry[]): Piece[] {
  const runs: Entry[][] = [];
  for (const entry of entries) {
    const run = runs.at(-1);
    if (run && Boolean(run[0]?.record) === Boolean(entry.record)) run.push(entry);
    else runs.push([entry]);
  }
  const piecesOf = (run: Entry[]): Piece[] => {
    const [call, another] = run[0]?.record ? updates(model, run) : creations(model, run);
    return call && !another ? [{ call, entries: run }] : run.flatMap((entry) => piecesOf([entry]));
  };
  return runs.flatMap(piecesOf);
}

function updates(model: Model, run: Entry[]): PlannedCall[] {
  return saveCalls(
    model,
    run.map(({ record, values }): [number, JsonObject] => [record?.id ?? 0, values]),
  );
}

function creations(model: Model, run: Entry[]): PlannedCall[] {
  const list = run.map(({ values }) => values);
  const batches = supports(model.odoo.version, "batchCreate") ? [list] : list;
  return batches.map((batch) => model.call("create", { args: [batch], context: contextFor(model) }));
}

/** The updated records as they are now, with all that Odoo may compute anew. */
export function watch(model: Model, entries: Entry[]): Promise<Snapshot> {
  const updated = entries.filter(({ record }) => record);
  // A file has no lines of its own. `snapshotFor` adds those to which any row may carry a value.
  const own = updated
    .flatMap(({ values }) => Object.keys(values))
    .filter((name) => model.find(name)?.type !== "one2many");
  return snapshotFor(
    model,
    updated.map(({ record }) => record?.id ?? 0),
    Object.fromEntries(own.map((name) => [name, true])),
  );
}

/**
 * What it takes to undo the pieces that were saved, each field's first line whose value Odoo did not keep, and the
 * new records.
 */
export async function readSaved(
  model: Model,
  saved: Piece[],
  results: unknown[],
  before: Snapshot,
): Promise<{ reversals: Reversal[]; altered: Map<string, number>; made: Map<Entry, Row> }> {
  const common = { model: model.odooName, context: model.odoo.context };
  // In a stock count, "creating" may give back a record that was already there.
  const ids = contextFor(model)
    ? []
    : saved.flatMap(({ call }, index) => (call.method === "create" ? (results[index] as number[]) : []));
  const entries = saved.flatMap((piece) => piece.entries);
  const given = comparable(
    model,
    entries.map((entry) => entry.given),
  );
  const created = await readFields(
    model,
    ids,
    ["display_name", ...STAMP_FIELDS, ...given].map((name) => model.find(name)),
  );
  const after = await watch(model, entries);
  const rows = new Map([...after.rows, ...created].map((row) => [row.id, row]));
  const newIds = ids.values();
  const altered = new Map<string, number>();
  const made = new Map<Entry, Row>();
  for (const entry of entries) {
    const { line, record, values } = entry;
    const row = rows.get(record?.id ?? newIds.next().value ?? 0);
    if (row && !record) made.set(entry, row);
    for (const name of row ? notKept(model, values, row) : []) if (!altered.has(name)) altered.set(name, line);
  }
  const earlier = new Map(before.rows.map((row) => [row.id, row]));
  const linesOf = lineDifferences(before, after);
  const changed = entries.flatMap(({ record }): Reversal[] => {
    const [old, now] = [earlier.get(record?.id ?? 0), rows.get(record?.id ?? 0)];
    if (!old || !now) return [];
    const change = { ...difference(old, now, Object.keys(after.lines)), lines: linesOf(old, now) };
    if (isSame([change.after, change.lines], [{}, {}])) return [];
    return [{ ...common, kind: "changed", name: String(record?.display_name), ...change }];
  });
  const reversals = [
    ...changed,
    ...created.map(
      (row): Reversal => ({
        ...common,
        kind: "created",
        id: row.id,
        name: String(row.display_name),
        stamp: stampOf(row),
      }),
    ),
  ];
  return { reversals, altered, made };
}
