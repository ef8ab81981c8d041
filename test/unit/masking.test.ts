import * as fc from "fast-check";
import { expect, test } from "vitest";
import { GuardedSession } from "../../src/guard/guard.ts";
import { matchesLike } from "../../src/odoo/domain/like.ts";
import { toSchema } from "../../src/odoo/schema.ts";
import { loadPolicy } from "../../src/policy/document.ts";
import { hidesMore } from "../../src/policy/narrowing.ts";
import { isPlainWords } from "../../src/policy/plain-words.ts";
import { maskTokens, TOKEN_SIGNS } from "../../src/policy/withheld.ts";

const policyOf = ({ profile = "standard", ...parts }) =>
  loadPolicy({ profile, readonly: false, policy: { version: 1, ...parts } }, ["odoo_execute"]);

test("a pattern matches as in SQL", () => {
  const of = (...characters) => fc.string({ unit: fc.constantFrom(...characters), maxLength: 6 });
  fc.assert(
    fc.property(of("a", "b", "\n"), of("a", "b", "%", "_"), (text, pattern) => {
      const source = pattern.replaceAll("%", ".*").replaceAll("_", ".");
      expect(matchesLike(text, "=like", pattern)).toBe(new RegExp(`^${source}$`, "s").test(text));
      expect(matchesLike(text, "like", pattern)).toBe(new RegExp(source, "s").test(text));
    }),
    { seed: 3, numRuns: 2000 },
  );
  expect(matchesLike("Été 50%", "ilike", "ete 50\\%")).toBe(true);
  expect(matchesLike("Été 500", "ilike", "ete 50\\%")).toBe(false);
});

test("only words that no hexadecimal token holds are plain", () => {
  const patterns = ["your invoice", "S00042", "c0ffee", "3f and", "token=3", "n_3", "é3", "invoice "];
  expect(patterns.filter(isPlainWords)).toEqual(["your invoice", "S00042"]);
});

test.for([
  "?access_token=abc",
  "&HASH=abc",
  "%3Ftoken%3Dabc",
  "%26hash%3Dabc",
  ...["rate", "rating", "chat/1", "meet", "calendar/join_videocall"].map((path) => `/${path}/0123456789`),
])("a filter's look-up finds the token in %s", (text) => {
  expect(maskTokens(policyOf({}), text)).not.toBe(text);
  expect(TOKEN_SIGNS.some((sign) => matchesLike(text, "ilike", sign))).toBe(true);
});

const opened = (more = {}) => ({ models: { "mail.mail": { read: true, reason: "Support", ...more } } });
const closed = { models: { "hr.*": { read: false } } };

test.for([
  [false, {}, { tools: { disabled: ["odoo_execute"] }, approval: { bulk_over: 5 } }],
  [false, {}, { profile: "readonly", models: { "crm.lead": { write: false } } }],
  [false, closed, { profile: "full" }],
  [false, opened({ expires: "2030-01-01" }), opened()],
  [true, {}, closed],
  [true, {}, { fields: { withhold: ["res.partner.vat"] } }],
  [true, { profile: "builder" }, {}],
  [true, opened(), {}],
  [true, opened(), opened({ expires: "2020-01-01" })],
])("hides more: %s, from %j to %j", ([expected, before, after]) => {
  expect(hidesMore(policyOf(before), policyOf(after))).toBe(expected);
});

test.for([
  [[19, 2], ["res.partner.vat"], true],
  [[19, 2], ["res.partner.vat"], false, "tracking"],
  [[19, 3], [], true],
  [[19, 3], ["res.partner.vat"], false],
])("on %j, with %j withheld, a message's text is shown: %s", async ([series, withhold, isShown, type = "comment"]) => {
  const message_type = { type: "selection", selection: [[type, type]] };
  const fields = { id: { type: "integer" }, body: { type: "html" }, preview: { type: "char" }, message_type };
  const session = {
    version: async () => ({ series }),
    schema: async (model) => toSchema(model, fields),
    call: async ({ args }) => args,
  };
  const model = "mail.message";
  const look = { policy: policyOf({ fields: { withhold } }), session, lang: "en_US", today: "2027-01-01" };
  const guard = new GuardedSession(look, { access: [{ model, operation: "read" }] });
  const search = (domain) => guard.read({ model, method: "search_read", args: [domain, ["body", "preview"]] });
  expect((await search([]))[1]).toEqual(isShown ? ["id", "body", "preview"] : ["id"]);
  const refusal = await search([["body", "=", "BE01"]]).catch((error) => error);
  expect(refusal.details?.rule).toBe(isShown ? undefined : "fields.withhold");
});
