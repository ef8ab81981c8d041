import { Buffer } from "node:buffer";
import { Failure } from "../failure.ts";
import { base64Sieve } from "../files/base64-sieve.ts";
import { ATTACHMENT } from "../guard/attachments.ts";
import { isObject } from "../json.ts";
import type { OdooCall } from "../odoo/methods.ts";
import type { Row } from "../odoo/session.ts";
import type { SievedCall } from "../odoo/transport/channel.ts";
import { condition } from "./conditions.ts";
import type { Model } from "./model.ts";
import type { Odoo } from "./odoo.ts";
import { searchRows } from "./reader.ts";
import { selectionOf, showable } from "./selection.ts";
import { toTable } from "./table.ts";

export const MAX_ATTACHMENT_BYTES = 25 * 2 ** 20;
const MAX_UNSIEVED_BYTES = 2 ** 20;
const MAX_LISTED = 500;

/** Gives each record's table of attachments, in at most `bytes`. */
export async function listAttachments(model: Model, ids: number[], bytes = 8000) {
  const files = await model.odoo.model(ATTACHMENT);
  const columns = await showable(
    files,
    ["name", "mimetype", "file_size", "create_date", "res_id"].map((name) => files.find(name)),
  );
  const domain = {
    type: "and" as const,
    parts: [condition("res_model", "=", model.odooName), condition("res_id", "in", ids)],
  };
  const { rows, total } = await searchRows(files, await selectionOf(columns), {
    domain,
    order: "id desc",
    limit: MAX_LISTED,
    offset: 0,
    context: {},
  });
  if (total > rows.length) model.odoo.notes.add(`Only the newest ${rows.length} of ${total} attachments are listed.`);
  const byRecord = Map.groupBy(rows, ({ res_id }) => res_id);
  const shown = columns.filter(({ name }) => name !== "res_id");
  return (id: number) => ({ ...toTable(shown, byRecord.get(id) ?? [], bytes), total: byRecord.get(id)?.length ?? 0 });
}

/** The guard lets no binary through, so a tool that reads content declares this call as its plumbing. */
export function readsContent({ model, method, args = [] }: OdooCall): boolean {
  return model === ATTACHMENT && method === "read" && /^name,(datas|raw)$/.test(String(args[0]));
}

/**
 * Only for an attachment that the guard has let this user see, or that the tool made itself. A file of more than a
 * few megabytes needs its `size`.
 */
export async function readContent(odoo: Odoo, id: number, size = 0): Promise<{ name: string; bytes: Buffer }> {
  const field = await odoo.facts.contentField();
  const large = size > MAX_UNSIEVED_BYTES ? Buffer.alloc(size) : undefined;
  const sieved = large && base64Sieve(large);
  const call: SievedCall = {
    model: ATTACHMENT,
    method: "read",
    ids: [id],
    args: [["name", field]],
    sieve: sieved?.sieve,
  };
  const [row] = await odoo.guard.read<Row[]>(call);
  const value = row?.[field];
  const content = isObject(value) ? value.content : value;
  if (row && typeof content === "string" && content)
    return { name: String(row.name), bytes: Buffer.from(content, "base64") };
  if (row && large && sieved?.size === size) return { name: String(row.name), bytes: large };
  if (sieved?.size) throw new Failure("unavailable", `Attachment ${id} changed while it was read.`, "Try again.");
  throw new Failure(
    "odoo",
    `Odoo has no content for attachment ${id}.`,
    "Its file may be missing from Odoo's file store.",
  );
}
