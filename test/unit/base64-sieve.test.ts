import * as fc from "fast-check";
import { expect, test } from "vitest";
import { base64Sieve } from "../../src/files/base64-sieve.ts";
import { piecesOf } from "../../src/files/pieces.ts";

const replies = [(text) => `[{"name":"été.pdf","datas":"${text}"}]`, (text) => `<string>${text}</string>é`];

test("takes a file out of a reply wherever that is cut, and again when the call is repeated", async () => {
  const files = fc.uint8Array({ minLength: 3100, maxLength: 9000 });
  const property = fc.asyncProperty(
    files,
    fc.constantFrom(...replies),
    fc.integer({ min: 50, max: 9000 }),
    async (file, reply, size) => {
      const target = Buffer.alloc(file.length);
      const sieved = base64Sieve(target);
      const body = Buffer.from(reply(Buffer.from(file).toString("base64")));
      await Array.fromAsync(sieved.sieve(piecesOf(body.subarray(0, -20), size)));
      const rest = Buffer.concat(await Array.fromAsync(sieved.sieve(piecesOf(body, size))));
      expect([String(rest), sieved.size, target.equals(file)]).toEqual([reply(""), file.length, true]);
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 25 });
});
