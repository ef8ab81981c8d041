import { DAY_MS } from "../clock.ts";
import { Failure } from "../failure.ts";

const DAYS = new Map([
  ["day", 1],
  ["month", 30],
  ["year", 365],
]);

export const DURATIONS = { day: "1 day", month: "1 month", year: "1 year", forever: "No end (administrators only)" };

/** When a connection that a person chose this duration for ends, if ever. */
export function endOf(duration: string, isAdmin: boolean): number | undefined {
  const days = DAYS.get(duration);
  if (days) return Date.now() + days * DAY_MS;
  const place = { place: "duration" };
  if (duration !== "forever") throw new Failure("invalid", "That is not one of the durations.", "Choose one.", place);
  if (isAdmin) return undefined;
  throw new Failure("access", "Only an administrator can connect with no end.", "Choose 1 year or less.", place);
}
