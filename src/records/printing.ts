import { Buffer } from "node:buffer";
import { Failure, failedWith } from "../failure.ts";
import { sniff } from "../files/formats/sniff.ts";
import { ATTACHMENT } from "../guard/attachments.ts";
import { type JsonObject, quote } from "../json.ts";
import { supports } from "../odoo/compat/features.ts";
import type { OdooCall } from "../odoo/methods.ts";
import type { Named, Row } from "../odoo/session.ts";
import { readContent, readsContent } from "./attachments.ts";
import type { Model } from "./model.ts";
import { toOdooDatetime } from "./time.ts";

/**
 * Odoo renders no report over RPC. It does render the reports of a mail template when a mail is drafted, and a draft
 * sends nothing.
 */

const REPORTS = "ir.actions.report";
/** A report that has code of its own has it in a model of this prefix and the report's technical name. */
const REPORT_CODE = "report.";
const TEMPLATES = "mail.template";
const COMPOSERS = "mail.compose.message";
const SCRATCH_NAME = "PDF for an assistant (safe to delete)";
/** What Print means for a document that has several reports, best first. */
const USUAL = [
  "sale.report_saleorder",
  "account.report_invoice_with_payments",
  "account.report_invoice",
  "purchase.report_purchaseorder",
  "stock.report_deliveryslip",
  "mrp.report_mrporder",
];
const PLUMBING: Record<string, string[]> = {
  [REPORTS]: ["fields_get", "search_read"],
  "ir.model": ["search"],
  [TEMPLATES]: ["fields_get", "search", "onchange", "create", "generate_email", "unlink"],
  [COMPOSERS]: ["onchange"],
  [ATTACHMENT]: ["unlink"],
};

/** `link` is the field by which a template names its reports on this Odoo. */
export type Report = { id: number; name: string; isDefault: boolean; link: string };
export type Pdf = { name: string; bytes: Uint8Array };
export type Scratch = <T>(call: OdooCall) => Promise<T>;

/** None of these calls takes anything from the caller but a record's id, and none can send a mail. */
export function isPrinting(call: OdooCall): boolean {
  if (call.model.startsWith(REPORT_CODE)) return call.method === "fields_get";
  return (
    readsContent(call) || (Object.hasOwn(PLUMBING, call.model) && Boolean(PLUMBING[call.model]?.includes(call.method)))
  );
}

export async function chooseReport(model: Model, wanted: string | number | undefined): Promise<Report> {
  const { guard, context, user } = model.odoo;
  const fieldAmong = async (owner: string, names: string[]) => {
    const known = await guard.read<JsonObject>({ model: owner, method: "fields_get", args: [names, ["type"]] });
    return names.find((name) => name in known) ?? "";
  };
  const groups = await fieldAmong(REPORTS, ["group_ids", "groups_id"]);
  const members = `${groups}.${groups === "group_ids" ? "all_user_ids" : "users"}`;
  const domain = [
    ["model", "=", model.odooName],
    ["report_type", "in", ["qweb-pdf", "qweb-html"]],
    "|",
    [members, "in", [user.id]],
    [groups, "=", false],
  ];
  const args = [domain, ["name", "report_name", "binding_model_id"], 0, 100, "id"];
  const reports: Row[] = [];
  const byDialog: Row[] = [];
  for (const row of await guard.read<Row[]>({ model: REPORTS, method: "search_read", args, context }))
    ((await needsDialog(model, row)) ? byDialog : reports).push(row);
  const isWanted = ({ id, name, report_name }: Row) =>
    [id, name, report_name].some((text) => String(text).toLowerCase() === String(wanted).toLowerCase());
  const [unprintable] = reports.some(isWanted) ? [] : byDialog.filter((row) => (wanted ? isWanted(row) : !reports[0]));
  if (unprintable) {
    const message = `${quote(unprintable.name)} takes its content from a dialog, which Odoo's API cannot fill in.`;
    throw new Failure("invalid", message, "Print it in Odoo itself, or make a spreadsheet with odoo_export.");
  }
  if (reports.length === 0) {
    throw new Failure(
      "invalid",
      `${model.name} has no PDF report that this user can print.`,
      "odoo_export makes a spreadsheet.",
    );
  }
  const usual = USUAL.flatMap((name) => reports.filter(({ report_name }) => report_name === name)).slice(0, 1);
  const [report, another] = wanted ? reports.filter(isWanted) : usual.length > 0 ? usual : reports;
  if (!report || another) {
    const message = wanted
      ? `${quote(wanted)} is not exactly one of the reports of ${model.name}.`
      : `${model.name} has several reports.`;
    throw new Failure(
      "invalid",
      message,
      `Set report to one of: ${reports.map(({ id, name }) => `${name} (id ${id})`).join(", ")}.`,
    );
  }
  const link = await fieldAmong(TEMPLATES, ["report_template_ids", "report_template"]);
  return { id: report.id, name: String(report.name), isDefault: !wanted, link };
}

/**
 * A report with code of its own that is not in the Print menu, such as a pricelist, is given its data by a dialog.
 * Without that it comes out empty, and Odoo reports no error.
 */
async function needsDialog({ odoo }: Model, { report_name, binding_model_id }: Row): Promise<boolean> {
  if (binding_model_id || USUAL.includes(String(report_name))) return false;
  try {
    await odoo.guard.read({ model: `${REPORT_CODE}${report_name}`, method: "fields_get", args: [["id"], ["type"]] });
    return true;
  } catch (error) {
    if (failedWith(error, "invalid") && error.details.missing === "model") return false;
    throw error;
  }
}

export async function print(model: Model, report: Report, [id, name]: Named, scratch: Scratch): Promise<Pdf> {
  const issued = report.isDefault ? await issuedInvoice(model, id) : undefined;
  const files = issued
    ? [issued]
    : await (report.link === "report_template" ? byTemplate : byComposer)(model, report, id, scratch);
  // An electronic invoice may come with it.
  const pdf = files.find(({ bytes }) => sniff(bytes) === "pdf");
  if (pdf) return { name: `${name}.pdf`, bytes: pdf.bytes };
  throw new Failure("odoo", `Odoo made no PDF of ${name}.`, "Try Print in Odoo: its server may lack wkhtmltopdf.");
}

/** An invoice that has been sent keeps the PDF that the customer got. */
async function issuedInvoice(model: Model, id: number): Promise<Pdf | undefined> {
  const field = model.find("invoice_pdf_report_id");
  const [row] = field ? await model.read<Row[]>("read", { ids: [id], args: [[field.name, "state"]] }) : [];
  const file = row?.state === "posted" && (row.invoice_pdf_report_id as Named | false | undefined);
  if (!file) return undefined;
  model.odoo.notes.add("An invoice that has been sent is given as it was issued, without later payments.");
  return readContent(model.odoo, file[0]);
}

async function byComposer(model: Model, report: Report, id: number, scratch: Scratch): Promise<Pdf[]> {
  const { odoo, odooName } = model;
  const { context } = odoo;
  await discardLeftovers(model, scratch);
  // An ordinary user cannot read ir.model, but the template's form can.
  const { value } = await scratch<{ value: JsonObject }>({
    model: TEMPLATES,
    method: "onchange",
    ids: [],
    args: [{}, [], { model: {}, model_id: {} }],
    context: { default_model: odooName },
  });
  const values = {
    name: SCRATCH_NAME,
    model_id: value.model_id,
    use_default_to: false,
    active: false,
    [report.link]: [[6, 0, [report.id]]],
  };
  return withTemplate(model, values, scratch, async (template_id) => {
    // The draft is only opened, as a form opens it. Once saved, no user could delete it.
    const defaults = {
      default_model: odooName,
      default_res_ids: `[${id}]`,
      default_template_id: template_id,
      default_composition_mode: "comment",
    };
    const fields = { model: {}, res_ids: {}, template_id: {}, composition_mode: {} };
    const { value: draft } = await scratch<{ value: { attachment_ids?: [number, number, Row?][] } }>({
      model: COMPOSERS,
      method: "onchange",
      ids: [],
      args: [{}, [], { ...fields, attachment_ids: { fields: { res_model: {} } } }],
      context: { ...context, ...defaults },
    });
    // The draft may also link files that belong to the record.
    const own = draft.attachment_ids?.filter(([, , file]) => file?.res_model === COMPOSERS);
    const ids = [...new Set(own?.map(([, file]) => file))];
    try {
      const files: Pdf[] = [];
      for (const file of ids) files.push(await readContent(odoo, file));
      return files;
    } finally {
      await discard(model, ATTACHMENT, ids, scratch);
    }
  });
}

async function byTemplate(model: Model, report: Report, id: number, scratch: Scratch): Promise<Pdf[]> {
  const { guard, context, version } = model.odoo;
  const first = async (owner: string, domain: unknown[]) =>
    (await guard.read<number[]>({ model: owner, method: "search", args: [domain, 0, 1, "id"] }))[0];
  const render = async (template: number) => {
    const call = { model: TEMPLATES, method: "generate_email", ids: [template], args: [[id], ["subject"]], context };
    const mails = await scratch<Record<number, { attachments?: [string, string][] }>>(call);
    return (mails[id]?.attachments ?? []).map(([name, content]) => ({ name, bytes: Buffer.from(content, "base64") }));
  };
  const own = ["model", "=", model.odooName];
  const existing = await first(TEMPLATES, [[report.link, "=", report.id], "|", own, ["model", "=", false]]);
  if (existing) return render(existing);
  // The template may have to stay. Without a model, no mail composer offers it.
  const model_id = !supports(version, "templateWithoutModel") && (await first("ir.model", [own]));
  return withTemplate(model, { name: SCRATCH_NAME, model_id, [report.link]: report.id }, scratch, render);
}

async function withTemplate(model: Model, values: JsonObject, scratch: Scratch, use: (id: number) => Promise<Pdf[]>) {
  const [id = 0] = [await scratch<number | number[]>({ model: TEMPLATES, method: "create", args: [values] })].flat();
  try {
    return await use(id);
  } finally {
    await discard(model, TEMPLATES, [id], scratch);
  }
}

/** A print that was cut off could not delete its template. */
async function discardLeftovers(model: Model, scratch: Scratch): Promise<void> {
  const { guard, user, now } = model.odoo;
  const domain = [
    ["name", "=", SCRATCH_NAME],
    ["active", "=", false],
    ["create_uid", "=", user.id],
    ["create_date", "<", toOdooDatetime(now.subtract({ hours: 1 }))],
  ];
  const ids = await guard.read<number[]>({ model: TEMPLATES, method: "search", args: [domain] });
  if (ids.length > 0) await discard(model, TEMPLATES, ids, scratch);
}

/** Before Odoo 16 only an administrator may delete a template. The one that stays is used again. */
async function discard({ odoo }: Model, model: string, ids: number[], scratch: Scratch): Promise<void> {
  await scratch({ model, method: "unlink", ids }).catch((error: unknown) => {
    const why = failedWith(error, "access") ? "this user may not delete it" : "it could not be deleted";
    odoo.notes.add(`A ${model} (id ${ids.join(", ")}) that was made for printing stays in Odoo: ${why}.`);
  });
}
