import type { JsonObject } from "../../json.ts";
import type { Row } from "../../odoo/session.ts";
import { refusal } from "../../policy/verdict.ts";
import { withheldVerdict } from "../../policy/withheld.ts";
import { withCompanions } from "../companions.ts";
import { stillThere } from "../existing.ts";
import type { Model } from "../model.ts";
import { readPlaced } from "../placed.ts";
import type { Plan, ShownRecord } from "../plan.ts";
import { present } from "../present.ts";
import { readFields } from "../read-fields.ts";
import { isSame } from "../same.ts";
import { fromOdooDatetime, toOdooDatetime } from "../time.ts";
import { saveCalls } from "../writing.ts";
import type { Changed, LineChanges, Reversal, Stored } from "./journal.ts";
import { type Snapshot, takeSnapshot, toStored, toWritable } from "./snapshot.ts";

export type LeftAlone = { id: number; name: string; why: string };
export type Reversing = Pick<Plan, "records" | "calls"> & { leftAlone: LeftAlone[] };

const STILL_A_DRAFT = [undefined, "draft", "sent", "cancel"];
/** Their state says how far the work is, and nothing has been booked because of it. */
const WITHOUT_CONSEQUENCE = ["project.task", "mail.activity"];

export const STAMP_FIELDS = ["write_date", "write_uid"];

export function stampOf(row: Row): string {
  return JSON.stringify(toStored(row, STAMP_FIELDS));
}

/** The calls that take a change back, for the records that nobody has changed since. */
export async function reverse(model: Model, reversals: Reversal[], insteadOfDeleting: string): Promise<Reversing> {
  const found = await stillThere(
    model,
    reversals.map(({ id }) => id),
  );
  const exists = ({ id }: Reversal) => found.has(id);
  const reversing: Reversing = { records: [], calls: [], leftAlone: [] };
  for (const { id, name } of reversals.filter((reversal) => !exists(reversal)))
    reversing.leftAlone.push({ id, name, why: "It no longer exists." });
  const remaining = reversals.filter(exists);
  await restore(
    model,
    remaining.filter((reversal) => reversal.kind === "changed"),
    reversing,
  );

  const created = remaining.filter((reversal) => reversal.kind === "created");
  const rows = await readFields(
    model,
    created.map(({ id }) => id),
    [...STAMP_FIELDS, "state"].map((name) => model.find(name)),
  );
  const byId = new Map(rows.map((row) => [row.id, row]));
  const builtOn = await withLaterLines(model, rows);
  const doomed = created.filter(({ id, name, stamp }) => {
    const row = byId.get(id) as Row;
    const isDraft = WITHOUT_CONSEQUENCE.includes(model.name) || STILL_A_DRAFT.includes(row.state as string | undefined);
    const why = !isDraft
      ? `It is ${row.state} now. ${insteadOfDeleting}`
      : (stampOf(row) !== stamp || builtOn.has(id)) &&
        "It has been edited, or added to, since. odoo_unlink deletes it all the same.";
    if (why) reversing.leftAlone.push({ id, name, why });
    return !why;
  });
  reversing.records.push(
    ...doomed.map(({ id, name }) => ({ id, name: `Delete ${name}`, link: model.linkTo(id), values: [] })),
  );
  if (doomed.length > 0) reversing.calls.push(model.call("unlink", { ids: doomed.map(({ id }) => id) }));
  return reversing;
}

/** The records that have lines or dependants newer than themselves, which deleting them might take along. */
async function withLaterLines(model: Model, records: Row[]): Promise<Set<number>> {
  const lists = model.fields.filter(
    ({ type, stored, name }) => type === "one2many" && stored && !/message_|^rating_/.test(name),
  );
  const [first] = records.map(({ write_date }) => String(write_date)).sort();
  const builtOn = new Set<number>();
  if (!first) return builtOn;
  const later = toOdooDatetime(fromOdooDatetime(first, "UTC").add({ seconds: 1 }));
  const rows = await readFields(
    model,
    records.map(({ id }) => id),
    lists,
  );
  for (const field of lists) {
    const ids = rows.flatMap((row) => (row[field.name] ?? []) as number[]);
    const related = ids.length > 0 && model.odoo.mayRead(field.relation ?? "") ? await model.related(field) : undefined;
    if (!related?.find("write_date")) continue;
    const newer = new Set(
      await related.read<number[]>("search", {
        args: [
          [
            ["id", "in", ids],
            ["write_date", ">=", later],
          ],
        ],
      }),
    );
    for (const row of rows) if ((row[field.name] as number[]).some((id) => newer.has(id))) builtOn.add(row.id);
  }
  return builtOn;
}

async function restore(model: Model, changes: Changed[], { records, calls, leftAlone }: Reversing): Promise<void> {
  if (changes.length === 0) return;
  const names = [...new Set(changes.flatMap(({ after, lines }) => [...Object.keys(after), ...Object.keys(lines)]))];
  const now = await takeSnapshot(
    model,
    changes.map(({ id }) => id),
    [...names, "state"],
    changes.flatMap(({ lines }) =>
      Object.values(lines).flatMap(({ added, updated }) =>
        [...added, ...updated].flatMap(({ after }) => Object.keys(after)),
      ),
    ),
  );
  const placed = await readPlaced(
    model,
    changes.map(({ id }) => id),
    names,
  );
  const places = new Map(placed.rows.map((row) => [row.id, row]));
  const rows = new Map(now.rows.map((row) => [row.id, row]));
  for (const name of names) {
    const field = model.find(name);
    if (field && (await model.withholds(field))) throw refusal(withheldVerdict(model.name, name), "B");
  }
  const writes: [number, JsonObject][] = [];
  for (const change of changes) {
    const { id, name, before, lines } = change;
    const row = rows.get(id) as Row;
    const place = places.get(id) as Row;
    const locked = placed.lockedOn(place).filter((field) => (field in before || field in lines) && row.state);
    const why =
      obstacleTo(model, change, row, now) ??
      (locked.length > 0
        ? `It is ${row.state} now, and its ${locked.join(", ")} can no longer be changed.`
        : undefined);
    if (why) {
      leftAlone.push({ id, name, why });
      continue;
    }
    const values = toWritable(model, before);
    const shown: ShownRecord["values"] = [];
    for (const [fieldName, old] of Object.entries(before)) {
      const field = await model.field(fieldName);
      shown.push({
        field: model.nameOf(field),
        label: field.label,
        old: present(model.odoo, field, row[fieldName]),
        new: present(model.odoo, field, old),
      });
    }
    for (const [fieldName, { added, updated, removed }] of Object.entries(lines)) {
      const field = await model.field(fieldName);
      const related = await model.related(field);
      values[fieldName] = [
        ...added.map((line) => [2, line.id, 0]),
        ...updated.map((line) => [1, line.id, toWritable(related, line.before)]),
        ...removed.map((line) => [0, 0, toWritable(related, withoutEmpty(line))]),
      ];
      const nameOf = (line: Stored) => line.name || "a line";
      const summary = {
        delete: added.map(({ after }) => nameOf(after)),
        restore: updated.map((line) => line.before),
        "put back": removed.map(nameOf),
      };
      shown.push({
        field: model.nameOf(field),
        label: field.label,
        new: Object.fromEntries(Object.entries(summary).filter(([, items]) => items.length > 0)),
      });
    }
    writes.push([id, await withCompanions(model, values, place)]);
    records.push({ id, name, link: model.linkTo(id), values: shown });
  }
  calls.push(...saveCalls(model, writes));
}

function obstacleTo(
  model: Model,
  { before, after, lines, relinked }: Changed,
  row: Row,
  now: Snapshot,
): string | undefined {
  if (relinked) return "Existing records were moved to or from it. Set their parent back with odoo_write.";
  const edited = differing(row, after);
  if (edited.length > 0) {
    const isBack = differing(row, before).length === 0;
    return isBack ? "It already has its old values." : `Someone has changed its ${edited.join(", ")} since.`;
  }
  const isEdited = ([name, { added, updated, removed }]: [string, LineChanges]) => {
    const own = now.lines[name]?.filter(({ id }) => (row[name] as number[]).includes(id)) ?? [];
    const isBack = (line: Stored) => own.some((other) => differing(other, line).length === 0);
    return (
      removed.some(isBack) ||
      [...added, ...updated].some((line) => {
        const current = own.find(({ id }) => id === line.id);
        return !current || differing(current, line.after).length > 0;
      })
    );
  };
  if (Object.entries(lines).some(isEdited)) return "Its lines have been changed, or put back, since.";
  const isLocked = (name: string) => model.find(name)?.editableIn?.includes(String(row.state)) === false;
  const isFinal = ["posted", "done"].includes(String(row.state)) && Object.keys(lines).length > 0;
  return isFinal || Object.keys({ ...after, ...lines }).some(isLocked)
    ? `It is ${row.state} now, and that can no longer be changed.`
    : undefined;
}

function differing(row: Row, expected: Stored): string[] {
  const current = toStored(row, Object.keys(expected));
  return Object.keys(expected).filter((name) => !isSame(current[name], expected[name]));
}

/** An empty many2many or a zero must be said, or Odoo would compute another. Nothing else that is empty need be. */
function withoutEmpty(line: Stored): Stored {
  return Object.fromEntries(Object.entries(line).filter(([, value]) => value !== false));
}
