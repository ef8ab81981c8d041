import { DAY_MS } from "../clock.ts";

/** `failed` counts the calls that were refused too. */
export type Day = { day: string; calls: number; failed: number };

/** Tool calls on each of the last days, in UTC, oldest first. */
export async function callsByDay(db: D1Database, slug: string, count: number): Promise<Day[]> {
  const days = Array.from({ length: count }, (_, index) =>
    new Date(Date.now() - (count - 1 - index) * DAY_MS).toISOString().slice(0, 10),
  );
  const query = db.prepare(
    `SELECT substr(entry ->> 'time', 1, 10) AS day, count(*) AS calls,
            sum(entry ->> 'status' NOT IN ('ok', 'held', 'replayed')) AS failed
     FROM audit WHERE tenant = ? AND json_valid(entry) AND entry ->> 'event' = 'call' AND entry ->> 'time' >= ?
     GROUP BY 1`,
  );
  const { results } = await query.bind(slug, days[0]).all<Day>();
  return days.map((day) => results.find((found) => found.day === day) ?? { day, calls: 0, failed: 0 });
}
