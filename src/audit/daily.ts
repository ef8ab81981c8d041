import { DAY_MS } from "../clock.ts";
import type { Memory } from "../odoo/site.ts";
import { seqBefore } from "./period.ts";

const COUNTED_DAYS = 30;
const TALLY = "audit/days";

/** `failed` counts the calls that were refused too. */
export type Day = { day: string; calls: number; failed: number };

/** The calls among the entries up to `seq`. */
type Tally = { seq: number; days: Day[] };

/**
 * Tool calls on each of the last 30 days, in UTC, oldest first, up to the entry `seq`. The counts are cached, so only
 * the entries since the last look are read.
 */
export async function callsByDay(db: D1Database, slug: string, seq: number, memory: Memory): Promise<Day[]> {
  const dayAt = (index: number) =>
    new Date(Date.now() - (COUNTED_DAYS - 1 - index) * DAY_MS).toISOString().slice(0, 10);
  const known = memory.get<Tally>(TALLY) ?? { seq: 0, days: [] };
  const hasNews = seq > known.seq;
  const added = hasNews ? await count(db, slug, Math.max(known.seq, await seqBefore(db, slug, dayAt(0))), seq) : [];
  const days = Array.from({ length: COUNTED_DAYS }, (_, index) => {
    const day = dayAt(index);
    const parts = [...known.days, ...added].filter((part) => part.day === day);
    const sum = (key: "calls" | "failed") => parts.reduce((total, part) => total + part[key], 0);
    return { day, calls: sum("calls"), failed: sum("failed") };
  });
  if (hasNews) memory.set(TALLY, { seq, days } satisfies Tally, COUNTED_DAYS * DAY_MS);
  return days;
}

async function count(db: D1Database, slug: string, after: number, upTo: number): Promise<Day[]> {
  const query = db.prepare(
    `SELECT substr(entry ->> 'time', 1, 10) AS day, count(*) AS calls,
            sum(entry ->> 'status' NOT IN ('ok', 'held', 'replayed')) AS failed
     FROM audit WHERE tenant = ? AND seq > ? AND seq <= ? AND json_valid(entry) AND entry ->> 'event' = 'call'
     GROUP BY 1`,
  );
  return (await query.bind(slug, after, upTo).all<Day>()).results;
}
