import { Buffer } from "node:buffer";
import type { Sieve } from "../odoo/transport/exchange.ts";

/** Nothing else in a reply is this long without a space, a quote or a tag. */
const MIN_RUN = 4096;
const LONG_RUN = new RegExp(`(?<![A-Za-z\\d+/=])[A-Za-z\\d+/=]{${MIN_RUN}}`);
const OTHER = /[^A-Za-z\d+/=]/;

/**
 * Decodes the one long run of base64 in a reply, JSON or XML, into `target` as it arrives: as text, a large file would
 * be held several times over. `size` counts the bytes that the last reply had.
 */
export function base64Sieve(target: Buffer): { sieve: Sieve; size: number } {
  const result = { sieve, size: 0 };
  async function* sieve(body: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    let place: "before" | "inside" | "after" = "before";
    let held = "";
    const pass = (length: number) => {
      const text = held.slice(0, length);
      held = held.slice(length);
      return text;
    };
    result.size = 0;
    for await (const chunk of body) {
      held += Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length).toString("latin1");
      if (place === "before") {
        const start = held.search(LONG_RUN);
        yield Buffer.from(pass(start < 0 ? Math.max(0, held.length - MIN_RUN) : start), "latin1");
        if (start >= 0) place = "inside";
      }
      if (place === "inside") {
        const end = held.search(OTHER);
        const bytes = Buffer.from(pass(end < 0 ? held.length - (held.length % 4) : end), "base64");
        if (result.size < target.length) bytes.copy(target, result.size);
        result.size += bytes.length;
        if (end >= 0) place = "after";
      }
      if (place === "after") yield Buffer.from(pass(held.length), "latin1");
    }
    yield Buffer.from(held, "latin1");
  }
  return result;
}
