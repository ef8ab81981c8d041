import { randomBytes } from "node:crypto";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Keyring } from "../../src/secrets.ts";

const key = (id) => `${id}:${randomBytes(32).toString("base64")}`;
const [old, next] = [key("k1"), key("k2")];
const keyring = new Keyring(old);

test("any text comes back, and is sealed differently each time", async () => {
  const property = fc.property(fc.string({ unit: "grapheme" }), fc.string(), (text, owner) => {
    const sealed = keyring.seal(text, owner);
    expect(keyring.open(sealed, owner)).toBe(text);
    expect(keyring.seal(text, owner)).not.toBe(sealed);
  });
  await fc.assert(property, { seed: 4 });
});

test("nothing opens for another owner, under another key of that id, changed or cut", () => {
  const sealed = keyring.seal("secret", "acme/user/2");
  expect(() => keyring.open(sealed, "acme/user/3")).toThrow(/does not open/);
  expect(() => new Keyring(key("k1")).open(sealed, "acme/user/2")).toThrow(/does not open/);
  for (let at = 3; at < sealed.length - 1; at++) {
    const changed = sealed.slice(0, at) + (sealed[at] === "A" ? "B" : "A") + sealed.slice(at + 1);
    for (const damaged of [changed, sealed.slice(0, at)]) {
      expect(() => keyring.open(damaged, "acme/user/2")).toThrow(/does not open/);
    }
  }
});

test("resealing moves a value to the first key", () => {
  const sealed = keyring.seal("secret", "owner");
  expect(() => new Keyring(next).open(sealed, "owner")).toThrow(/encryption key "k1"/);
  expect(new Keyring(next).open(new Keyring(`${next}, ${old}`).reseal(sealed, "owner"), "owner")).toBe("secret");
});

test.each([
  ["none", ""],
  ["no id", old.slice(3)],
  ["a short key", old.slice(0, -8)],
  ["one id twice", `${old},${key("k1")}`],
])("a keyring with %s is refused", (_title, keys) => {
  expect(() => new Keyring(keys)).toThrow("The secret ENCRYPTION_KEYS is missing or malformed.");
});
