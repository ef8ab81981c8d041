import { Buffer } from "node:buffer";
import * as z from "zod";
import { Failure } from "../failure.ts";
import { ATTACHMENT } from "../guard/attachments.ts";
import { MAX_ATTACHMENT_BYTES } from "../records/attachments.ts";
import { listNames, toShown } from "../records/plan.ts";
import { readFields } from "../records/read-fields.ts";
import { resolve } from "../records/resolve.ts";
import { STAMP_FIELDS, stampOf } from "../records/undo/reverse.ts";
import { change, modelName, recordRef } from "./parameters.ts";
import { defineTool, type PlanContext } from "./tool.ts";

const EXTENSION = /\.\d?[a-z][a-z\d]{0,4}$/i;

export const attach = defineTool({
  name: "odoo_attach",
  title: "Attach a file",
  description: "Attach text, or an uploaded file by its id, to a record. With neither, returns an upload_url.",
  input: {
    model: modelName,
    res_id: recordRef,
    name: z.string().trim().max(200).optional(),
    text: z.string().optional(),
    file: z.string().trim().max(300).optional(),
    request_key: change.request_key,
  },
  destructive: false,
  effect: ({ model }) => ({ kind: "attach", model }),
  access: ({ model }) => [
    { model, operation: "write" },
    { model: ATTACHMENT, operation: "create" },
  ],
  async plan(args, { odoo, files }) {
    if (args.text && args.file) throw new Failure("invalid", "Both text and file are given.", "Give one of them.");
    const model = await odoo.model(args.model);
    const records = await resolve(model, [args.res_id]);
    if (!args.text && !args.file) return { answer: files.expect(MAX_ATTACHMENT_BYTES) };
    const { name: own, size, content } = await contentOf(args, files);
    const name = args.name ? withExtension(args.name, own) : own;
    const [[id, recordName] = [0, ""]] = records;
    const attachments = await odoo.model(ATTACHMENT);
    const values = {
      name,
      res_model: model.odooName,
      res_id: id,
      [await odoo.facts.contentField()]: content,
      ...(attachments.find("datas_fname") && { datas_fname: name }),
    };
    const shown = toShown({ File: name, Bytes: size, Text: args.text });
    return {
      summary: `Attach ${name} to ${listNames(model.name, records)}`,
      records: [{ id, name: recordName, link: model.linkTo(id), values: shown }],
      // Odoo would otherwise serve an administrator's HTML or SVG as a page of its own.
      calls: [attachments.call("create", { args: [values], context: { attachments_mime_plainxml: true } })],
    };
  },
  async report(_args, { plan, results }, { odoo, journal }) {
    const attachments = await odoo.model(ATTACHMENT);
    const fields = ["name", "mimetype", "file_size", ...STAMP_FIELDS].map((name) => attachments.find(name));
    const [row = { id: 0 }] = await readFields(attachments, results.flat() as number[], fields);
    const { id, name, mimetype, file_size } = row;
    journal.keep([
      { kind: "created", model: ATTACHMENT, context: odoo.context, id, name: String(name), stamp: stampOf(row) },
    ]);
    return { attachment_id: id, name, mimetype, file_size, link: plan.records[0]?.link };
  },
});

/** Without one, the download opens in no program. */
function withExtension(name: string, original: string): string {
  return EXTENSION.test(name) ? name : name + (EXTENSION.exec(original)?.[0] ?? "");
}

async function contentOf({ text = "", file }: { text?: string; file?: string }, files: PlanContext["files"]) {
  if (!file) return { name: "note.txt", size: Buffer.byteLength(text), content: Buffer.from(text).toString("base64") };
  const { name, bytes } = await files.read(file, MAX_ATTACHMENT_BYTES);
  return {
    name,
    size: bytes.length,
    content: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("base64"),
  };
}
