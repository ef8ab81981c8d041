export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** In UTC, where a policy's rule expires at the end of its day. */
export function today(): string {
  return new Date().toISOString().slice(0, 10);
}
