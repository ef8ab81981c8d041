import type * as z from "zod";
import type { AuditEntry } from "../../audit/entry.ts";
import { type auditQuery, searchAudit } from "../../audit/search.ts";
import { type Column, createWriter } from "../../files/formats/write.ts";

const PAGE = 1000;
const NUMBERS = ["seq", "count", "odoo_calls", "ms"];
const NAMES: (keyof AuditEntry | "hash" | "unreadable")[] = [
  "seq",
  "time",
  "event",
  "status",
  "user",
  "client",
  "tool",
  "access",
  "ids",
  "count",
  "verdict",
  "layer",
  "rule",
  "error",
  "change_id",
  "requester",
  "changed",
  "odoo_calls",
  "ms",
  "policy",
  "hash",
  "unreadable",
];
const COLUMNS = NAMES.map(
  (name): Column => ({ name, type: name === "time" ? "datetime" : NUMBERS.includes(name) ? "number" : "text" }),
);

/** Every matching entry, oldest first. The next page is read only when the last has been taken. */
export function auditCsv(db: D1Database, slug: string, query: z.infer<typeof auditQuery>): ReadableStream<Uint8Array> {
  const writer = createWriter("csv", COLUMNS);
  let after = 0;
  return new ReadableStream({
    async pull(controller) {
      const { entries, next_after } = await searchAudit(db, slug, { ...query, order: "oldest", after, limit: PAGE });
      const rows = entries.map((entry: Record<string, unknown>) => NAMES.map((name) => entry[name]));
      for (const chunk of [...writer.write(rows), ...(next_after ? [] : writer.end())]) controller.enqueue(chunk);
      if (next_after) after = next_after;
      else controller.close();
    },
  });
}
