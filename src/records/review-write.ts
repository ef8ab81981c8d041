import { Failure } from "../failure.ts";
import { isObject, type JsonObject } from "../json.ts";
import type { Row } from "../odoo/session.ts";
import { fitting } from "./budget.ts";
import { carriedBy } from "./forms/carried.ts";
import { notKept } from "./kept.ts";
import type { Model } from "./model.ts";
import { keyFacts } from "./outcome.ts";
import type { ShownRecord } from "./plan.ts";
import { isSame } from "./same.ts";
import type { LineChanges, Reversal } from "./undo/journal.ts";
import { difference, lineDifferences, presentFields, type Snapshot, takeSnapshot } from "./undo/snapshot.ts";

const CHANGES_BYTES = 30_000;
const MAX_TOTALLED = 20;
/** Odoo's form then offers to update the lines, and does not do it by itself. */
const SET_LINES_APART = ["fiscal_position_id", "pricelist_id"];

/** `given` is what the caller asked for, and `writes` what each record is sent. */
export type Written = { before: Snapshot; given: JsonObject; writes: [number, JsonObject][] };

function lineCommands(model: Model, given: JsonObject): unknown[][] {
  return Object.entries(given).flatMap(([name, value]) =>
    model.find(name)?.type === "one2many" ? (value as unknown[][]) : [],
  );
}

export function snapshotFor(model: Model, ids: number[], given: JsonObject): Promise<Snapshot> {
  const lineNames = lineCommands(model, given).flatMap(([, , values]) => (isObject(values) ? Object.keys(values) : []));
  const carried = carriedBy(model, given);
  if (!carried) return takeSnapshot(model, ids, Object.keys(given), lineNames);
  return takeSnapshot(model, ids, [...Object.keys(given), carried.lines], [...lineNames, carried.field]);
}

/** Compares the records with how they were: for the caller, and for the journal. */
export async function reviewWrite(model: Model, records: ShownRecord[], { before, given }: Written) {
  const { notes, context } = model.odoo;
  const ids = before.rows.map(({ id }) => id);
  const after = await snapshotFor(model, ids, given);
  const [earlier, later] = [before, after].map(({ rows }) => new Map(rows.map((row) => [row.id, row])));
  const linesOf = lineDifferences(before, after);
  const compared = records.map(({ id = 0, name }) => {
    const [old = { id }, now = { id }] = [earlier?.get(id), later?.get(id)];
    return { name, old, now, ...difference(old, now, Object.keys(after.lines)), lines: linesOf(old, now) };
  });
  const effective = compared.filter((record) => !isSame([record.after, record.lines], [{}, {}]));
  const relinked = lineCommands(model, given).some(([code]) => Number(code) > 2) || undefined;
  const common = { kind: "changed", model: model.odooName, context, relinked } as const;
  const reversals = effective.map(({ old: _old, now: _now, ...record }): Reversal => ({ ...common, ...record }));

  const dropped = [...new Set(compared.flatMap(({ now }) => notKept(model, given, now)))].join(", ");
  if (dropped && effective.length === 0) {
    const fix = "Odoo works it out from other fields or records, such as a product's variants. Change those.";
    return { reversals, result: { error: new Failure("odoo", `Odoo accepted ${dropped}, and did not keep it.`, fix) } };
  }
  if (dropped) notes.add(`Odoo holds other values than were given for ${dropped}.`);
  if (effective.length < compared.length)
    notes.add(`${compared.length - effective.length} of ${compared.length} came out the same as before.`);
  if (model.find("amount_total") && effective.some((record) => SET_LINES_APART.some((name) => name in record.after))) {
    notes.add("The fiscal position or price list changed. Lines that were already there keep their taxes and prices.");
  }

  const shown = [];
  for (const { id, name, old, now, after: differing, lines } of compared) {
    const names = [...Object.keys(given), ...Object.keys(differing)];
    const changed_lines = await presentLines(model, lines, before, after);
    shown.push({
      id,
      name,
      old: presentFields(model, old, names),
      new: presentFields(model, now, names),
      changed_lines,
    });
  }
  const changes = fitting(shown, (change) => change, CHANGES_BYTES);
  if (changes.length < shown.length)
    notes.add(`All ${shown.length} were written; the first ${changes.length} are listed.`);
  const hasTotals = Object.keys(after.lines).length > 0 && model.find("amount_total") && ids.length <= MAX_TOTALLED;
  return { reversals, result: { changes, ...(hasTotals ? await keyFacts(model, ids) : { link: model.link }) } };
}

/** A line's price, for one, can change with its quantity. */
async function presentLines(model: Model, lines: Record<string, LineChanges>, before: Snapshot, after: Snapshot) {
  const shown = [];
  for (const [name, { updated }] of Object.entries(lines)) {
    const related = await model.related(await model.field(name));
    for (const { id, after: differing } of updated) {
      const [old, now] = [before, after].map((snapshot) => snapshot.lines[name]?.find((line) => line.id === id) as Row);
      const names = Object.keys(differing).filter((field) => !isSame(old?.[field], now?.[field]));
      if (names.length > 0)
        shown.push({ id, old: presentFields(related, old, names), new: presentFields(related, now, names) });
    }
  }
  return shown.length > 0 ? shown : undefined;
}
