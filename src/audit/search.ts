import * as z from "zod";
import { isObject, parseJson } from "../json.ts";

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

function select(db: D1Database, slug: string, query: AuditQuery, limit: number, offset = 0): D1PreparedStatement {
  const used = (Object.keys(FILTERS) as (keyof typeof FILTERS)[]).filter((name) => query[name] !== undefined);
  const [past, direction, start] =
    query.order === "newest"
      ? ["seq < ?", "DESC", query.after || Number.MAX_SAFE_INTEGER]
      : ["seq > ?", "ASC", query.after];
  const where = ["tenant = ?", past, ...used.map((name) => `json_valid(entry) AND ${FILTERS[name]}`)].join(" AND ");
  return db
    .prepare(`SELECT seq, entry, hash FROM audit WHERE ${where} ORDER BY seq ${direction} LIMIT ? OFFSET ?`)
    .bind(slug, start, ...used.map((name) => query[name]), limit, offset);
}

export async function matchesOver(count: number, db: D1Database, slug: string, query: AuditQuery): Promise<boolean> {
  return (await select(db, slug, query, 1, count).first()) !== null;
}

/** `next_after` is there while more entries follow in the order asked for. */
export async function searchAudit(db: D1Database, slug: string, query: AuditQuery) {
  const { results } = await select(db, slug, query, query.limit + 1).all<{
    seq: number;
    entry: string;
    hash: string;
  }>();
  const entries = results.slice(0, query.limit).map(({ seq, entry, hash }) => {
    const parsed = parseJson(entry);
    return { ...(isObject(parsed) ? parsed : { unreadable: true }), seq, hash };
  });
  return { entries, next_after: results.length > query.limit ? entries.at(-1)?.seq : undefined };
}
