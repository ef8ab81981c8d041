import { Buffer } from "node:buffer";
import * as z from "zod";
import { Failure } from "../failure.ts";
import { pdfText } from "../files/formats/pdf.ts";
import { sniff } from "../files/formats/sniff.ts";
import { Picture } from "../files/picture.ts";
import type { JsonObject } from "../json.ts";
import { refusal } from "../policy/verdict.ts";
import { maskTokens, withheldVerdict } from "../policy/withheld.ts";
import { ATTACHMENT, contentField, listAttachments, readContent, readsContent } from "../records/attachments.ts";
import { RESULT_BYTES, sizeOf } from "../records/budget.ts";
import type { Model } from "../records/model.ts";
import type { Odoo } from "../records/odoo.ts";
import { readRows } from "../records/reader.ts";
import { resolve } from "../records/resolve.ts";
import { chooseColumns, selectionOf } from "../records/selection.ts";
import { modelName, recordRef } from "./parameters.ts";
import { defineTool, type PlanContext } from "./tool.ts";

/** In base64, this fills the largest reply that the gateway takes from Odoo. */
const MAX_READ_BYTES = 11 * 2 ** 20;
/** In base64 this is 1 MB, past which clients refuse a result. */
const MAX_PICTURE_BYTES = 750_000;
const TEXT_BYTES = RESULT_BYTES - 2000;

export const documents = defineTool({
  name: "odoo_documents",
  title: "Read attachments",
  description: "List a record's attachments, or with attachment_id read one: its text or picture, and a download url.",
  input: { model: modelName.optional(), res_id: recordRef.optional(), attachment_id: z.int().positive().optional() },
  access: ({ model }) => [...(model ? [model] : []), ATTACHMENT].map((name) => ({ model: name, operation: "read" })),
  plumbing: readsContent,
  async run({ model: name, res_id, attachment_id }, context) {
    const attachments = await context.odoo.model(ATTACHMENT);
    if (attachment_id) return readOne(attachments, attachment_id, context);
    if (!name || !res_id) {
      throw new Failure(
        "invalid",
        "It is not said whose attachments are meant.",
        "Give model and res_id, or attachment_id.",
      );
    }
    const model = await context.odoo.model(name);
    const [[id] = [0]] = await resolve(model, [res_id]);
    return (await listAttachments(model, [id], RESULT_BYTES))(id);
  },
});

async function readOne(attachments: Model, id: number, { odoo, files }: PlanContext): Promise<JsonObject> {
  const field = await attachments.field(contentField(odoo));
  if (await attachments.withholds(field)) throw refusal(withheldVerdict(ATTACHMENT, field.name), "B");
  // This read is what makes the guard judge the record that the attachment belongs to.
  const columns = await chooseColumns(attachments, ["name", "mimetype", "file_size", "type", "url"]);
  const [row] = await readRows(attachments, await selectionOf(columns), [id]);
  if (!row) throw new Failure("invalid", `There is no attachment ${id}.`, "List them with model and res_id.");
  const facts = { name: row.name, mimetype: row.mimetype || null, file_size: row.file_size };
  if (row.type === "url") return { ...facts, links_to: row.url || null };
  if (!row.file_size) return { ...facts, text: null };
  if (Number(row.file_size) > MAX_READ_BYTES) {
    odoo.notes.add("It is over 11 MB, too large to read. The url downloads it from Odoo itself.");
    return { ...facts, url: `${odoo.facts.url}/web/content/${id}?download=true` };
  }
  const { name, bytes } = await readContent(odoo, id);
  const kept = sniff(bytes) === "text" ? withoutTokens(odoo, bytes) : bytes;
  return { ...facts, url: await files.keep(name, kept), ...(await contentOf(odoo, kept)) };
}

function withoutTokens({ guard, notes }: Odoo, bytes: Buffer): Buffer {
  const text = bytes.toString();
  const masked = maskTokens(guard.policy, text);
  if (masked === text) return bytes;
  notes.add("Access tokens in its links are withheld, in the download too.");
  return Buffer.from(masked);
}

async function contentOf({ notes }: Odoo, bytes: Buffer): Promise<JsonObject> {
  const kind = sniff(bytes);
  const only = (why: string) => {
    notes.add(`${why} Give the user the url.`);
    return {};
  };
  if (kind === "other") return only("Only PDFs, pictures and UTF-8 text can be read.");
  if (kind !== "pdf" && kind !== "text") {
    if (bytes.length > MAX_PICTURE_BYTES) return only("The picture is over 750 KB, too large to show.");
    return { image: new Picture(bytes.toString("base64"), `image/${kind}`) };
  }
  try {
    const whole =
      kind === "pdf"
        ? await pdfText(bytes, TEXT_BYTES)
        : { text: bytes.toString("utf8", 0, TEXT_BYTES), truncated: bytes.length > TEXT_BYTES, pages: undefined };
    if (!whole.text && kind === "pdf") return only("The PDF has no text: it may be a scan.");
    let { text } = whole;
    while (sizeOf(text) > TEXT_BYTES + 2) text = text.slice(0, text.length * 0.9);
    if (whole.truncated || text !== whole.text)
      notes.add("The text is cut at about 20,000 tokens. The url has all of it.");
    return { pages: whole.pages, text: text.toWellFormed() };
  } catch (error) {
    if (error instanceof Failure) return only(error.message);
    throw error;
  }
}
