import { Buffer } from "node:buffer";
import { Failure } from "../failure.ts";

/** About 20,000 tokens: JSON full of numbers and short texts runs at 2.5 bytes a token. */
export const RESULT_BYTES = 48_000;

export function sizeOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value) ?? "");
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
