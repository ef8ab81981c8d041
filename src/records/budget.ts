import { Buffer } from "node:buffer";
import { Failure } from "../failure.ts";

/** About 20,000 tokens, as `sizeOf` measures them. */
export const RESULT_BYTES = 48_000;

/** Bytes, and two more for each run of digits: ids and dates cost far more tokens a byte than words do. */
export function sizeOf(value: unknown): number {
  const text = JSON.stringify(value) ?? "";
  return Buffer.byteLength(text) + 2 * (text.match(/\d+/g)?.length ?? 0);
}

/** As many leading items as fit in a result. */
export function fitting<T, Shown>(items: T[], show: (item: T) => Shown, bytes = RESULT_BYTES): Shown[] {
  const kept: Shown[] = [];
  let left = bytes;
  for (const item of items) {
    const shown = show(item);
    left -= sizeOf(shown) + 1;
    if (left < 0) break;
    kept.push(shown);
  }
  return kept;
}

export function tooLargeToShow(): Failure {
  return new Failure(
    "too_large",
    "One record alone is over the limit of about 20,000 tokens.",
    "Ask for fewer fields.",
  );
}
