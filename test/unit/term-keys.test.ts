import { expect, it } from "vitest";
import { asOdooKnows } from "../../src/records/translations.ts";

const on = (series) => ({ odoo: { version: { series } } });

it.each([
  [[17, 0], { Chene: "Chêne" }],
  [[17, 4], { Chene: "Chêne", Oak: "Chêne" }],
  [[18, 0], { Oak: "Chêne" }],
])("on %j corrects a translated term with %j", (series, sent) => {
  expect(asOdooKnows(on(series), { Oak: "Chêne" }, { Oak: "Chene", Ash: "" })).toEqual(sent);
});

it("refuses on a saas series of 17 where one term's translation is another's source", () => {
  expect(() => asOdooKnows(on([17, 4]), { Pine: "Sapin" }, { Pine: "Pin", Pin: "Épingle" })).toThrow("both");
});
