import * as z from "zod";
import { isObject, parseJson } from "../json.ts";
import type { Row } from "./chain.ts";
import { seqAfter, seqBefore } from "./period.ts";

const moment = z
  .union([z.iso.date(), z.iso.datetime({ offset: true })])
  .transform((text) => new Date(text).toISOString());

export const auditQuery = z.strictObject({
  after: z.coerce.number().int().min(0).default(0),
  limit: z.coerce.number().int().min(1).max(1000).default(200),
  order: z.enum(["oldest", "newest"]).default("oldest"),
  event: z.string().optional(),
  user: z.string().optional(),
  tool: z.string().optional(),
  status: z.string().optional(),
  change_id: z.string().optional(),
  model: z.string().optional(),
  since: moment.optional(),
  until: moment.optional(),
});

const FILTERS = {
  event: "entry ->> 'event' = ?",
  user: "entry ->> 'user' = ?",
  tool: "entry ->> 'tool' = ?",
  status: "entry ->> 'status' = ?",
  change_id: "entry ->> 'change_id' = ?",
  model: "EXISTS (SELECT 1 FROM json_each(entry, '$.access') WHERE value ->> 'model' = ?)",
  since: "entry ->> 'time' >= ?",
  until: "entry ->> 'time' < ?",
};

export type AuditQuery = z.infer<typeof auditQuery>;

async function select(db: D1Database, slug: string, query: AuditQuery, limit: number, offset = 0): Promise<Row[]> {
  const used = (Object.keys(FILTERS) as (keyof typeof FILTERS)[]).filter((name) => query[name] !== undefined);
  // Dates narrow the range of numbers, so that no entry far outside them is read.
  let low = query.since ? await seqBefore(db, slug, query.since) : 0;
  let high = query.until ? await seqAfter(db, slug, query.until) : Number.MAX_SAFE_INTEGER;
  if (query.order === "oldest") low = Math.max(low, query.after);
  else if (query.after) high = Math.min(high, query.after);
  const filters = used.map((name) => `json_valid(entry) AND ${FILTERS[name]}`);
  const where = ["tenant = ? AND seq > ? AND seq < ?", ...filters].join(" AND ");
  const direction = query.order === "newest" ? "DESC" : "ASC";
  const statement = db
    .prepare(`SELECT seq, entry, hash FROM audit WHERE ${where} ORDER BY seq ${direction} LIMIT ? OFFSET ?`)
    .bind(slug, low, high, ...used.map((name) => query[name]), limit, offset);
  return (await statement.all<Row>()).results;
}

export async function matchesOver(count: number, db: D1Database, slug: string, query: AuditQuery): Promise<boolean> {
  return (await select(db, slug, query, 1, count)).length > 0;
}

/** `next_after` is there while more entries follow in the order asked for. */
export async function searchAudit(db: D1Database, slug: string, query: AuditQuery) {
  const results = await select(db, slug, query, query.limit + 1);
  const entries = results.slice(0, query.limit).map(({ seq, entry, hash }) => {
    const parsed = parseJson(entry);
    return { ...(isObject(parsed) ? parsed : { unreadable: true }), seq, hash };
  });
  return { entries, next_after: results.length > query.limit ? entries.at(-1)?.seq : undefined };
}
