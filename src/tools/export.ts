import * as z from "zod";
import { Failure, failedWith } from "../failure.ts";
import { append, type Growing, publish, startFile } from "../files/growing.ts";
import type { JsonObject } from "../json.ts";
import { OWNER_MODELS } from "../odoo/compat/equivalents.ts";
import { type Domain, toOdooDomain } from "../odoo/domain/tree.ts";
import { cellAt, fileColumn } from "../records/cells.ts";
import { condition } from "../records/conditions.ts";
import type { Model } from "../records/model.ts";
import { noteNarrowRights } from "../records/narrow-rights.ts";
import { leadingWithEmpties, totalOrder } from "../records/order.ts";
import { checkSearch } from "../records/per-company-filter.ts";
import { readRows, withoutClosedColumns } from "../records/reader.ts";
import { type Column, chooseColumns, selectionOf } from "../records/selection.ts";
import { defaultColumns, noteCompany } from "../records/table.ts";
import { type JobContext, pace, type Step } from "./job.ts";
import { archived, domain, fieldNames, modelName, order, scope } from "./parameters.ts";
import { defineTool } from "./tool.ts";

const MAX_ROWS = 1_000_000;
const FIRST_PAGE = 250;
const MAX_PAGE = 4000;
const MAX_PAGE_CHARACTERS = 1_000_000;
/** A download reads each part with a subrequest, of which an invocation has 10,000. */
const MAX_PARTS = 9000;
const ID_BYTES = Float64Array.BYTES_PER_ELEMENT;

type Memo = { file: Growing; label: string; total: number; done: number; pageSize: number };

export const exportRecords = defineTool({
  name: "odoo_export",
  title: "Export to a file",
  description: "Write all matching records to a file, up to a million, and return its url for the user.",
  input: {
    model: modelName,
    domain,
    fields: fieldNames.optional().describe("Dotted paths work. Include id to import it back"),
    order,
    format: z.preprocess((text) => String(text).toLowerCase(), z.enum(["csv", "xlsx", "json"])).optional(),
    archived,
    ...scope,
  },
  access: ({ model }) => [{ model, operation: "read" }],
  alsoReads: OWNER_MODELS,
  async step(args, context) {
    const model = await context.odoo.model(args.model);
    if (context.memo) return writePage(model, context.memo as Memo, context);

    const search = args.archived ? { active_test: false } : {};
    const checked = await checkSearch(model, args.domain, search);
    const sorted = await totalOrder(model, args.order);
    const chosen = args.fields && (await chooseColumns(model, args.fields));
    if (chosen?.length === 0) throw new Failure("invalid", "None of these fields can be exported.", "Name others.");
    const ids = await listIds(model, checked, sorted, search);
    const columns = chosen ?? (await openColumns(model, ids.slice(0, FIRST_PAGE)));
    noteCompany(model, columns);
    await noteNarrowRights(model);
    // Pages follow this list, so that records which change meanwhile are neither repeated nor skipped.
    await context.files.putPart(context.jobId, "ids", [Float64Array.from(ids)]);
    const zone = model.odoo.now.timeZoneId;
    const headings = columns.map((column) => ({ ...fileColumn(column), zone }));
    const file = startFile(context.jobId, args.format ?? "csv", headings);
    const label = (await model.odoo.catalog())?.find((own) => own.model === model.name)?.label || model.name;
    return going({ file, label, total: ids.length, done: 0, pageSize: FIRST_PAGE });
  },
});

function going(memo: Memo): Step {
  return { memo, progress: { doing: "Exporting", done: memo.done, total: memo.total } };
}

async function listIds(model: Model, filter: Domain, sorted: string, context: JsonObject): Promise<number[]> {
  const field = leadingWithEmpties(model, sorted);
  const parts = field
    ? (["!=", "="] as const).map((operator) => [filter, condition(field.name, operator, false)])
    : [[filter]];
  let ids: number[] = [];
  for (const part of parts) {
    const args = [toOdooDomain(field ? { type: "and", parts: part } : filter), 0, MAX_ROWS + 1, sorted];
    ids = ids.concat(await model.read<number[]>("search", { args, context }));
  }
  if (ids.length <= MAX_ROWS) return ids;
  throw new Failure(
    "too_large",
    "Over 1,000,000 records match, which is the limit.",
    "Export them in parts, by domain.",
  );
}

async function openColumns(model: Model, ids: number[]): Promise<Column[]> {
  const listed = (await defaultColumns(model)).filter(({ name }) => name !== "id");
  const { columns } = await withoutClosedColumns(model, listed, (selection) => readRows(model, selection, ids));
  return [...(await chooseColumns(model, ["id"])), ...columns];
}

async function writePage(model: Model, memo: Memo, { files, jobId }: JobContext): Promise<Step> {
  const startedAt = Date.now();
  const names = memo.file.columns.map(({ name }) => name);
  const columns = await chooseColumns(model, names);
  if (columns.length < names.length) {
    throw new Failure("policy", "The policy now withholds one of this export's fields.", "Export again.");
  }
  const count = Math.min(memo.pageSize, memo.total - memo.done);
  const range = { offset: memo.done * ID_BYTES, length: count * ID_BYTES };
  const ids = count > 0 ? [...new Float64Array((await files.getPart(jobId, "ids", range)).slice().buffer)] : [];
  const rows = await readRows(model, await selectionOf(columns), ids).catch((error: unknown) => {
    if (count > 1 && failedWith(error, "too_large")) return undefined;
    throw error;
  });
  if (!rows) return going({ ...memo, pageSize: Math.ceil(count / 4) });

  const byId = new Map(rows.map((row) => [row.id, row]));
  const cells = ids.flatMap((id) => byId.get(id) ?? []).map((row) => columns.map(({ hops }) => cellAt(row, hops)));
  const done = memo.done + count;
  const file = await append(files, memo.file, cells, done === memo.total);
  if (done < memo.total) {
    const characters = cells.reduce((sum, row) => sum + row.join().length, 1);
    const fitting = Math.ceil((count * MAX_PAGE_CHARACTERS) / characters);
    if (file.parts >= MAX_PARTS)
      throw new Failure(
        "too_large",
        "These records are too large for one file.",
        "Export fewer fields, or in parts by domain.",
      );
    const least = Math.min(fitting, Math.ceil((memo.total - done) / (MAX_PARTS - file.parts)));
    const pageSize = Math.max(least, pace(count, startedAt, Math.min(MAX_PAGE, fitting)));
    return going({ ...memo, file, done, pageSize });
  }
  const total = file.writer?.rows ?? 0;
  if (total < memo.total)
    model.odoo.notes.add(`${memo.total - total} records were deleted during the export, and are not in it.`);
  const url = publish(files, file, `${memo.label} ${model.odoo.now.toPlainDate()}`);
  return { result: { url, total, columns: names } };
}
