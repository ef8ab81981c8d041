import { expect, test } from "vitest";
import { asFailure } from "../../src/failure.ts";

test.each([
  ["Durable Object reset because its code was updated.", { retryable: true }, "unavailable"],
  ["Durable Object is overloaded.", { overloaded: true }, "unavailable"],
  ["D1_ERROR: Network connection lost.", {}, "unavailable"],
  ["D1_ERROR: D1 DB is overloaded. Requests queued for too long.", {}, "unavailable"],
  ["put: We encountered an internal error. Please try again. (10001)", {}, "unavailable"],
  ["D1_ERROR: no such table: tenants: SQLITE_ERROR", {}, "internal"],
  ["put: Your metadata headers exceed the maximum allowed metadata size. (10012)", {}, "internal"],
])("%s with %j is %s, and is not quoted", (message, marks, kind) => {
  const failure = asFailure(Object.assign(new Error(message), marks));
  expect(failure.kind).toBe(kind);
  expect(failure.message).not.toContain(message);
});
