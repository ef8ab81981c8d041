import { Buffer } from "node:buffer";
import { Failure } from "../failure.ts";
import { isObject } from "../json.ts";
import { fieldRemedy } from "../odoo/compat/names.ts";
import type { OdooCall } from "../odoo/methods.ts";
import type { Row } from "../odoo/session.ts";
import type { Odoo } from "./odoo.ts";

export const ATTACHMENT = "ir.attachment";
export const MAX_ATTACHMENT_BYTES = 25 * 2 ** 20;

/** The field that holds an attachment's content, in base64. */
export function contentField({ version }: Odoo): string {
  return fieldRemedy(version, ATTACHMENT, "datas") ? "raw" : "datas";
}

/** The guard lets no binary through, so a tool that reads content declares this call as its plumbing. */
export function readsContent({ model, method, args = [] }: OdooCall): boolean {
  return model === ATTACHMENT && method === "read" && /^name,(datas|raw)$/.test(String(args[0]));
}

/** Only for an attachment that the guard has let this user see, or that the tool made itself. */
export async function readContent(odoo: Odoo, id: number): Promise<{ name: string; bytes: Buffer }> {
  const field = contentField(odoo);
  const [row] = await odoo.guard.read<Row[]>({ model: ATTACHMENT, method: "read", ids: [id], args: [["name", field]] });
  const value = row?.[field];
  const content = isObject(value) ? value.content : value;
  if (row && typeof content === "string" && content)
    return { name: String(row.name), bytes: Buffer.from(content, "base64") };
  throw new Failure(
    "odoo",
    `Odoo has no content for attachment ${id}.`,
    "Its file may be missing from Odoo's file store.",
  );
}
