import { createHash } from "node:crypto";

/** A stream of choices that its labels alone decide, so that one user's luck does not depend on another's timing. */
export function dice(...labels) {
  let thrown = 0;
  const next = () => createHash("sha256").update(`${labels} ${thrown++}`).digest().readUInt32BE() / 2 ** 32;
  return {
    chance: (share) => next() < share,
    below: (bound) => Math.floor(next() * bound),
    /** A key of `table`, as often as its entry's `weight` says. */
    pick(table) {
      let left = next() * Object.values(table).reduce((sum, { weight }) => sum + weight, 0);
      return Object.keys(table).find((key) => {
        left -= table[key].weight;
        return left < 0;
      });
    },
  };
}
