import type { PlannedCall } from "../../guard/guard.ts";
import type { JsonObject } from "../../json.ts";
import { digest } from "../../secrets.ts";
import { fitting } from "../budget.ts";
import type { Model } from "../model.ts";
import type { ShownRecord } from "../plan.ts";
import { present } from "../present.ts";
import { callsOf } from "./batch.ts";
import { changesSomething, type Entry } from "./entry.ts";

const SHOWN_ROWS = 25;
const SHOWN_BYTES = 60_000;
const SHOWN_PROBLEMS = 30;
const SHOWN_LINES = 30;

/** What the rows so far would do. `isCut` says that `problems` does not list all of them. */
export type Tally = {
  to_create: number;
  to_update: number;
  unchanged: number;
  bad_rows: number;
  problems: { lines: number[]; problem: string }[];
  isCut: boolean;
  shown: ShownRecord[];
  essence: string;
};

export function emptyTally(): Tally {
  return { to_create: 0, to_update: 0, unchanged: 0, bad_rows: 0, problems: [], isCut: false, shown: [], essence: "" };
}

export function addUp(model: Model, earlier: Tally, entries: Entry[]): Tally {
  const tally = structuredClone(earlier);
  for (const entry of entries) {
    if (entry.problems.length > 0) addProblems(tally, entry);
    else if (!changesSomething(entry)) tally.unchanged++;
    else {
      const shown = show(model, entry);
      tally[entry.record ? "to_update" : "to_create"]++;
      tally.essence = digest(tally.essence + JSON.stringify(shown));
      if (tally.to_create + tally.to_update <= SHOWN_ROWS) tally.shown.push(shown);
    }
  }
  return { ...tally, shown: fitting(tally.shown, (record) => record, SHOWN_BYTES) };
}

/** Calls for the guard to judge. They are never sent. */
export function callsToInspect(model: Model, entries: Entry[]): PlannedCall[] {
  const sound = entries.filter(
    ({ problems, spills, values }) => (spills || problems.length === 0) && Object.keys(values).length > 0,
  );
  return callsOf(model, sound).map(({ call }) => call);
}

export function countsOf({ to_create, to_update, unchanged }: Tally): JsonObject {
  return { to_create, to_update, unchanged };
}

function addProblems(tally: Tally, { line, problems }: Entry): void {
  tally.bad_rows++;
  for (const problem of new Set(problems)) {
    const known = tally.problems.find((own) => own.problem === problem);
    if (known ? known.lines.length >= SHOWN_LINES : tally.problems.length >= SHOWN_PROBLEMS) tally.isCut = true;
    else if (known) known.lines.push(line);
    else tally.problems.push({ lines: [line], problem });
  }
}

function show(model: Model, { line, record, shown }: Entry): ShownRecord {
  if (!record) return { name: `Line ${line}: new ${model.name}`, values: shown };
  const values = shown.map((value) => {
    const field = model.find(value.field);
    return { ...value, old: field && present(model.odoo, field, record[field.name]) };
  });
  return { id: record.id, name: `Line ${line}: ${record.display_name}`, link: model.linkTo(record.id), values };
}
