import { HOUR_MS } from "../clock.ts";

/** Entries are numbered in the order of their times, but an object that moves may find a clock that is behind. */
const CLOCK_SLACK_MS = HOUR_MS;

/** A number after which every entry of `time` or later comes. */
export function seqBefore(db: D1Database, slug: string, time: string): Promise<number> {
  return lastBefore(db, slug, Date.parse(time) - CLOCK_SLACK_MS, false);
}

/** A number before which every entry of an earlier time comes. */
export async function seqAfter(db: D1Database, slug: string, time: string): Promise<number> {
  return (await lastBefore(db, slug, Date.parse(time) + CLOCK_SLACK_MS, true)) + 1;
}

/**
 * A binary search on the primary key, as an index on the time would cost a row for each call. An entry whose time
 * cannot be read counts as earlier or not, whichever widens the caller's range.
 */
async function lastBefore(db: D1Database, slug: string, moment: number, ifUnreadable: boolean): Promise<number> {
  const query = db.prepare(
    `WITH RECURSIVE search(at, step) AS (
       SELECT 0, 1 << 40
       UNION ALL
       SELECT at + step * coalesce((
         SELECT coalesce(iif(json_valid(entry), unixepoch(entry ->> 'time'), NULL) < ?2, ?3)
         FROM audit WHERE tenant = ?1 AND seq >= at + step ORDER BY seq LIMIT 1
       ), 0), step / 2 FROM search WHERE step > 0
     ) SELECT at FROM search WHERE step = 0`,
  );
  return (await query.bind(slug, moment / 1000, Number(ifUnreadable)).first<number>("at")) ?? 0;
}
