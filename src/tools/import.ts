import * as z from "zod";
import { Failure } from "../failure.ts";
import { MAX_BYTES } from "../files/formats/read.ts";
import { append, type Growing, publish, startFile } from "../files/growing.ts";
import { fitting } from "../records/budget.ts";
import { useCompanyOf } from "../records/import/batch.ts";
import { addDoubts, type Doubts, noDoubts, noteDoubts } from "../records/import/doubts.ts";
import { keepEdits, type Page } from "../records/import/edits.ts";
import { changesSomething } from "../records/import/entry.ts";
import { refusalOf } from "../records/import/refusal.ts";
import { readEntries } from "../records/import/rows.ts";
import { openSource, type Source } from "../records/import/source.ts";
import { addUp, callsToInspect, countsOf, emptyTally, type Tally } from "../records/import/survey.ts";
import type { Model } from "../records/model.ts";
import { toShown } from "../records/plan.ts";
import { startWriting, type Writing, writeBatch } from "./import-batches.ts";
import { type JobContext, pace, type Step } from "./job.ts";
import { change, dryRun, modelName, values } from "./parameters.ts";
import { defineTool } from "./tool.ts";

const FIRST_PAGE = 200;
const MAX_PAGE = 1000;
const SAMPLE_BYTES = 4000;

/** `report` lists every problem, for when a result cannot. */
type Survey = { offset: number; size: number; tally: Tally; doubts: Doubts; report: Growing; pages: Page[] };

export const importRecords = defineTool({
  name: "odoo_import",
  title: "Import a spreadsheet",
  description:
    "Create or update records from csv text or an uploaded CSV or XLSX file. With neither, returns an upload_url. " +
    "Columns match by field name or label. A bad row stops all.",
  input: {
    model: modelName,
    csv: z.string().optional(),
    file: z.string().trim().max(300).optional(),
    mapping: values.optional().describe("{heading: field, or null to skip}"),
    key: z.string().trim().max(200).optional().describe("Columns that find records to update"),
    encoding: z.string().max(40).optional(),
    decimal: z.enum([".", ","]).optional(),
    date_order: z.enum(["dmy", "mdy"]).optional(),
    from_line: z.int().positive().optional(),
    dry_run: dryRun,
    ...change,
  },
  destructive: true,
  access: ({ model }) => [
    { model, operation: "create" },
    { model, operation: "write" },
  ],
  alsoReads: ["stock.warehouse"],
  async step(args, context) {
    const { odoo, files, jobId } = context;
    const { csv, file } = args;
    if (csv && file) throw new Failure("invalid", "Both csv and file are given.", "Give one of them.");
    const model = await odoo.model(args.model);
    if (!csv && !file) return { result: files.expect(MAX_BYTES) };
    const source = await context.once(async () => {
      const { name, bytes } = file
        ? await files.read(file, MAX_BYTES)
        : { name: "a table", bytes: new TextEncoder().encode(csv) };
      return openSource(model, name, bytes, { ...args, encoding: file ? args.encoding : undefined });
    });
    if (source.faults.length > 0) throw await refusalOf(model, source, context.lasting);
    if (source.start === source.end) {
      throw new Failure(
        "invalid",
        `The file has no row from line ${args.from_line} on.`,
        "There is nothing left to import.",
      );
    }
    const { writing, survey } = (context.memo ?? {}) as { writing?: Writing; survey?: Survey };
    if (writing) return writeBatch(model, source, writing, context);
    if (survey?.offset === source.end) return concludeSurvey(model, source, survey, context, Boolean(args.dry_run));
    const report = startFile(jobId, "csv", [
      { name: "line", type: "number" },
      { name: "problem", type: "text" },
    ]);
    return surveyPage(
      model,
      source,
      survey ?? { offset: source.start, size: FIRST_PAGE, tally: emptyTally(), doubts: noDoubts(), report, pages: [] },
      context,
    );
  },
});

async function surveyPage(model: Model, source: Source, survey: Survey, context: JobContext): Promise<Step> {
  const { files, jobId, lasting } = context;
  const startedAt = Date.now();
  const entries = await readEntries(model, source, source.take(survey.offset, survey.size), lasting);
  const problems = entries.flatMap(({ line, problems: own }) => [...new Set(own)].map((problem) => [line, problem]));
  useCompanyOf(
    model,
    entries.filter((entry) => entry.problems.length === 0 && changesSomething(entry)),
  );
  const doubts = await addDoubts(model, source, survey.doubts, entries);
  const offset = survey.offset + entries.length;
  const next: Survey = {
    offset,
    size: pace(entries.length, startedAt, MAX_PAGE),
    tally: addUp(model, survey.tally, entries),
    doubts,
    report: problems.length > 0 ? await append(files, survey.report, problems) : survey.report,
    pages: [...survey.pages, ...(await keepEdits(files, jobId, survey.offset, entries))],
  };
  const progress = { doing: "Checking the file", done: offset - source.start, total: source.end - source.start };
  return { memo: { survey: next }, progress, inspect: callsToInspect(model, entries) };
}

function concludeSurvey(
  model: Model,
  source: Source,
  { tally, doubts, report, pages }: Survey,
  { files }: JobContext,
  isDry: boolean,
): Step {
  const { to_create, to_update, unchanged, bad_rows, problems, shown } = tally;
  const { mapping } = source;
  const facts = { ...countsOf(tally), mapping };
  noteDoubts(model, doubts);
  if (bad_rows > 0) {
    const all_problems = tally.isCut ? publish(files, report, "problems") : undefined;
    const details = { ...facts, bad_rows, problems, all_problems };
    if (isDry) return { result: { dry_run: true, ...details } };
    const message = `${bad_rows} of the file's ${source.end - source.start} rows cannot be imported.`;
    throw new Failure("invalid", message, "Nothing was imported. Correct them, and import the file again.", details);
  }
  const count = to_create + to_update;
  if (count === 0 && !isDry) return { result: { created: 0, updated: 0, unchanged, mapping } };
  const rest =
    count > shown.length ? [{ name: `… and ${count - shown.length} more rows of ${source.name}`, values: [] }] : [];
  const file = {
    name: "Columns",
    values: toShown({ Imported: Object.keys(mapping).join(", "), "Left out": source.leftOut.join(", ") }),
  };
  const summary = `Import ${source.name} into ${model.name}: create ${to_create}, update ${to_update}`;
  const whole = { summary, records: [file, ...shown, ...rest], calls: [], subject: { model: model.odooName, ids: [] } };
  const sample = isDry
    ? fitting(
        shown.slice(0, 3),
        (record) => Object.fromEntries(record.values.map((value) => [value.field, value.new])),
        SAMPLE_BYTES,
      )
    : undefined;
  return { ...startWriting(source, pages), whole, count, essence: tally.essence, facts: { ...facts, sample } };
}
