import { DAY_MS } from "../clock.ts";
import { Failure } from "../failure.ts";
import { supports } from "../odoo/compat/features.ts";
import type { Team } from "./team.ts";

/** Against guessing. From 16, Odoo itself counts no failure that comes through its API. */
const TEAM_LIMIT = { failures: 4, ms: 60_000 };
/** So that one stranger cannot keep the team's limit used up. */
const SOURCE_LIMIT = { failures: 10, ms: 15 * 60_000 };
/**
 * Odoo's default before 16. Only a success resets its count, however slowly the failures come, so no limit here stays
 * below it. During the pause it answers a right key as it does a wrong one, so none is sent.
 */
const ODOO_COOLDOWN = { failures: 10, ms: 60_000 };
const STREAK = "sign_in/streak";
const STREAK_KEPT_MS = 30 * DAY_MS;

/** The failures since the last success, and the time of the latest. */
type Streak = { failures: number; at: number };

export function requireUnthrottled(team: Team, source: string): void {
  const { sql } = team.storage;
  const now = Date.now();
  sweepFailures(team);
  const failures = sql
    .exec<{ at: number; source_hash: string }>("SELECT * FROM sign_in_failures ORDER BY at DESC")
    .toArray();
  const freeAt = (limit: typeof TEAM_LIMIT, some: typeof failures) => (some[limit.failures - 1]?.at ?? 0) + limit.ms;
  const own = failures.filter(({ source_hash }) => source_hash === source);
  const until = Math.max(freeAt(TEAM_LIMIT, failures), freeAt(SOURCE_LIMIT, own), endOfCooldown(team));
  const seconds = Math.ceil((until - now) / 1000);
  if (seconds <= 0) return;
  const message = "There have been too many failed sign-ins.";
  throw new Failure("rate_limited", message, `Try again in ${seconds} seconds.`, { retry_after_s: seconds });
}

export function countFailure({ storage, lasting }: Team, source: string): void {
  const at = Date.now();
  storage.sql.exec("INSERT INTO sign_in_failures VALUES (?, ?)", at, source);
  const streak: Streak = { failures: (lasting.get<Streak>(STREAK)?.failures ?? 0) + 1, at };
  lasting.set(STREAK, streak, STREAK_KEPT_MS);
}

export function countSuccess({ lasting }: Team): void {
  lasting.delete(STREAK);
}

export function sweepFailures({ storage }: Team): void {
  storage.sql.exec("DELETE FROM sign_in_failures WHERE at <= ?", Date.now() - SOURCE_LIMIT.ms);
}

function endOfCooldown({ site: { knownVersion }, lasting }: Team): number {
  if (!knownVersion || supports(knownVersion, "rpcWithoutCooldown")) return 0;
  const streak = lasting.get<Streak>(STREAK);
  return streak && streak.failures >= ODOO_COOLDOWN.failures ? streak.at + ODOO_COOLDOWN.ms : 0;
}
