import { Buffer, isUtf8 } from "node:buffer";
import * as z from "zod";
import { Failure, failedWith } from "../failure.ts";
import { pdfText } from "../files/formats/pdf.ts";
import { type Content, opening, sniff } from "../files/formats/sniff.ts";
import { Picture } from "../files/picture.ts";
import { ATTACHMENT } from "../guard/attachments.ts";
import type { JsonObject } from "../json.ts";
import { refusal } from "../policy/verdict.ts";
import { maskTokens, withheldVerdict } from "../policy/withheld.ts";
import { listAttachments, MAX_ATTACHMENT_BYTES, readContent, readsContent } from "../records/attachments.ts";
import { RESULT_BYTES, sizeOf } from "../records/budget.ts";
import type { Model } from "../records/model.ts";
import type { Odoo } from "../records/odoo.ts";
import { readRows } from "../records/reader.ts";
import { resolve } from "../records/resolve.ts";
import { chooseColumns, selectionOf } from "../records/selection.ts";
import { modelName, recordRef } from "./parameters.ts";
import { defineTool, type PlanContext } from "./tool.ts";

/** In base64 this is 1 MB, past which clients refuse a result. */
const MAX_PICTURE_BYTES = 750_000;
const TEXT_BYTES = RESULT_BYTES - 2000;

export const documents = defineTool({
  name: "odoo_documents",
  title: "Read attachments",
  description: "List a record's attachments, or with attachment_id read one: its text or picture, and a download url.",
  input: {
    model: modelName.optional(),
    res_id: recordRef.optional(),
    attachment_id: z.int().positive().optional(),
    encoding: z.string().max(40).optional(),
  },
  access: ({ model }) => [...(model ? [model] : []), ATTACHMENT].map((name) => ({ model: name, operation: "read" })),
  plumbing: readsContent,
  async run({ model: name, res_id, attachment_id, encoding }, context) {
    const attachments = await context.odoo.model(ATTACHMENT);
    if (attachment_id) return readOne(attachments, attachment_id, encoding, context);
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

async function readOne(
  attachments: Model,
  id: number,
  encoding: string | undefined,
  context: PlanContext,
): Promise<JsonObject> {
  const { odoo, files } = context;
  const field = await attachments.field(await odoo.facts.contentField());
  if (await attachments.withholds(field)) throw refusal(withheldVerdict(ATTACHMENT, field.name), "B");
  // This read is what makes the guard judge the record that the attachment belongs to.
  const columns = await chooseColumns(attachments, ["name", "mimetype", "file_size", "type", "url"]);
  const [row] = await readRows(attachments, await selectionOf(columns), [id]);
  if (!row) throw new Failure("invalid", `There is no attachment ${id}.`, "List them with model and res_id.");
  const facts = { name: row.name, mimetype: row.mimetype || null, file_size: row.file_size };
  if (row.type === "url") return { ...facts, links_to: row.url || null };
  if (!row.file_size) return { ...facts, text: null };
  if (Number(row.file_size) > MAX_ATTACHMENT_BYTES) {
    odoo.notes.add("It is over the limit of 25 MB. The url downloads it from Odoo itself, for who is signed in there.");
    return { ...facts, url: `${odoo.facts.url}/web/content/${id}?download=true` };
  }
  const { name, bytes } = await readContent(odoo, id, Number(row.file_size));
  const kind = sniff(bytes);
  if (!kind) return { ...facts, ...(await readText(name, bytes, encoding, context)) };
  return { ...facts, url: await files.keep(name, bytes), ...(await contentOf(odoo, kind, bytes)) };
}

async function readText(name: string, bytes: Buffer, encoding: string | undefined, { odoo, files }: PlanContext) {
  const { decodeText } = await import("../files/formats/text.ts");
  const { policy } = odoo.guard;
  let [start, hasTokens] = ["", false];
  try {
    for await (const text of inWholeWords(decodeText(bytes, encoding))) {
      const masked = maskTokens(policy, text);
      hasTokens ||= masked !== text;
      if (start.length <= TEXT_BYTES) start += masked;
    }
  } catch (error) {
    // A wrong encoding must not turn a readable text into a download that keeps its tokens.
    if (encoding || !failedWith(error, "invalid")) throw error;
    const next = opening(bytes).startsWith("PK")
      ? "This is an Office or zip file, so"
      : `${error.message} ${error.fix} Or`;
    odoo.notes.add(`Only PDFs, pictures and text can be read. ${next} give the user the url.`);
    return { url: await files.keep(name, bytes) };
  }
  async function* withoutTokens() {
    // The copy is UTF-8 whatever the file was, and a spreadsheet needs to be told.
    if (encoding || bytes[0] === 0xef || !isUtf8(bytes)) yield Buffer.from("\ufeff");
    for await (const text of inWholeWords(decodeText(bytes, encoding))) yield Buffer.from(maskTokens(policy, text));
  }
  if (hasTokens) odoo.notes.add("Access tokens in its links are withheld, in the download too.");
  const url = await files.keep(name, hasTokens ? withoutTokens() : bytes);
  return { url, text: fitted(odoo, start.slice(0, TEXT_BYTES), start.length > TEXT_BYTES) };
}

/** Pieces that end between two links, so that no token is cut off from its name. */
async function* inWholeWords(pieces: AsyncIterable<string>): AsyncGenerator<string> {
  let held = "";
  for await (const piece of pieces) {
    const cut = piece.search(/[\s"<>]/);
    if (cut >= 0) yield held + piece.slice(0, cut);
    held = cut >= 0 ? piece.slice(cut) : held + piece;
  }
  yield held;
}

async function contentOf(odoo: Odoo, kind: Content, bytes: Buffer): Promise<JsonObject> {
  const only = (why: string) => {
    odoo.notes.add(`${why} Give the user the url.`);
    return {};
  };
  if (kind !== "pdf") {
    if (bytes.length > MAX_PICTURE_BYTES) return only("The picture is over 750 KB, too large to show.");
    return { image: new Picture(bytes.toString("base64"), `image/${kind}`) };
  }
  try {
    const { text, pages, truncated } = await pdfText(bytes, TEXT_BYTES);
    return text ? { pages, text: fitted(odoo, text, truncated) } : only("The PDF has no text: it may be a scan.");
  } catch (error) {
    if (error instanceof Failure) return only(error.message);
    throw error;
  }
}

function fitted({ notes }: Odoo, whole: string, isCut: boolean): string {
  let text = whole;
  while (sizeOf(text) > TEXT_BYTES + 2) text = text.slice(0, text.length * 0.9);
  if (isCut || text !== whole) notes.add("The text is cut at about 20,000 tokens. The url has all of it.");
  return text.toWellFormed();
}
