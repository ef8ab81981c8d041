import { Failure, failedWith } from "../../failure.ts";
import type { Lasting } from "../../store/lasting.ts";
import type { Model } from "../model.ts";
import { readEntries } from "./rows.ts";
import type { Source } from "./source.ts";
import { addUp, emptyTally } from "./survey.ts";

/** A refusal must come quickly, whatever the file's size. */
const CHECKED_ROWS = 200;

/** One error for all that is wrong with a file's columns, and with the cells of those that are sound. */
export async function refusalOf(model: Model, source: Source, lasting: Lasting): Promise<Failure> {
  const rows = source.take(source.start, CHECKED_ROWS);
  const entries = await readEntries(model, source, rows, lasting).catch((error: unknown) => {
    if (failedWith(error, "invalid")) return [];
    throw error;
  });
  const { bad_rows, problems } = addUp(model, emptyTally(), entries);
  const messages = source.faults.map(({ message }) => message);
  const fixes = [...new Set(source.faults.map(({ fix }) => fix))];
  if (bad_rows > 0) {
    messages.push(`Also, ${bad_rows} of the first ${rows.length} rows cannot be imported.`);
    fixes.push("Correct the rows in problems.");
  }
  const details = { mapping: source.mapping, ...(bad_rows > 0 && { problems }) };
  return new Failure("invalid", messages.join(" "), `${fixes.join(" ")} Nothing was imported.`, details);
}
