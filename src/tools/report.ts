import { requireFitting } from "../files/files.ts";
import { joinPdfs } from "../files/formats/pdf.ts";
import type { Named } from "../odoo/session.ts";
import { chooseReport, isPrinting, print, type Report } from "../records/printing.ts";
import { resolve } from "../records/resolve.ts";
import { modelName, recordRef, recordRefs, scope } from "./parameters.ts";
import { defineTool } from "./tool.ts";

/** The pages are joined in memory. */
const MAX_BYTES = 20 * 2 ** 20;

type Memo = { report: Report; records: Named[]; done: number; size: number };

export const report = defineTool({
  name: "odoo_report",
  title: "Print to PDF",
  description:
    "Print records, such as quotations or invoices, to one PDF and return its url for the user. Sends nothing.",
  input: {
    model: modelName,
    ids: recordRefs,
    report: recordRef.optional().describe("Default: the usual one"),
    ...scope,
  },
  access: ({ model }) => [{ model, operation: "read" }],
  plumbing: isPrinting,
  async step(args, { odoo, files, jobId, scratch, memo: earlier }) {
    const model = await odoo.model(args.model);
    await odoo.guard.requirePrintable(model.odooName);
    const memo = (earlier as Memo | undefined) ?? {
      records: await resolve(model, args.ids),
      report: await chooseReport(model, args.report),
      done: 0,
      size: 0,
    };
    const { records, done } = memo;
    const pdf = await print(model, memo.report, records[done] as Named, scratch);
    const size = memo.size + pdf.bytes.length;
    requireFitting(size, MAX_BYTES);
    if (done + 1 < records.length) {
      await files.putPart(jobId, String(done), [pdf.bytes]);
      const progress = { doing: "Printing", done: done + 1, total: records.length };
      return { memo: { ...memo, done: done + 1, size }, progress };
    }
    const printed = [];
    for (let index = 0; index < done; index++) printed.push(await files.getPart(jobId, String(index)));
    const name = done > 0 ? `${memo.report.name}.pdf` : pdf.name;
    const url = await files.keep(name, await joinPdfs([...printed, pdf.bytes]), jobId);
    return { result: { url, report: memo.report.name, total: records.length } };
  },
});
