import type { AuditEntry } from "../../audit/entry.ts";
import { type AuditQuery, matchesOver, searchAudit } from "../../audit/search.ts";
import { Failure } from "../../failure.ts";
import { type Column, createWriter } from "../../files/formats/write.ts";

const PAGE = 1000;
/** Cloudflare allows a request 1,000 queries, and a download that met that limit would end as if it were whole. */
const MAX_ENTRIES = 250_000;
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
export async function auditCsv(db: D1Database, slug: string, query: AuditQuery): Promise<ReadableStream<Uint8Array>> {
  if (await matchesOver(MAX_ENTRIES, db, slug, { ...query, order: "oldest", after: 0 })) {
    const message = `More entries match than the limit of ${MAX_ENTRIES.toLocaleString("en")} for one download.`;
    throw new Failure("too_large", message, "Filter by date, and download one period at a time.");
  }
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
