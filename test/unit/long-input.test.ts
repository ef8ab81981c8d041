// At these sizes, a parser that takes quadratic time needs hours, and a recursive one has no stack left.
import { expect, test } from "vitest";
import { parseAddress } from "../../src/odoo/address.ts";
import { parseDomain } from "../../src/odoo/domain/tree.ts";
import { evaluate } from "../../src/odoo/python-expression.ts";
import { parseLiteral } from "../../src/odoo/python-literal.ts";
import { explainFault, faultFromXml } from "../../src/odoo/transport/faults.ts";
import { decodeResponse } from "../../src/odoo/transport/xmlrpc-codec.ts";

const long = (unit) => unit.repeat(1_000_000 / unit.length);

test.each(["\n", "\n ", 'database "', "a."])("an Odoo error full of %j is cut to a sentence", (unit) => {
  const { kind, message } = explainFault(faultFromXml({ code: 1, text: `ValueError: a${long(unit)}!` }), "db");
  expect(kind).toBe("odoo");
  expect(message.length).toBeLessThanOrEqual(1500);
});

test("an address full of dots is refused", () => {
  expect(() => parseAddress(`https://a${long(".")}a`, { allowLoopback: false })).toThrow(/public host|web address/);
});

test.each(["[", "{", "'\\", "1", "[[],"])("a literal full of %j is refused", (unit) => {
  expect(() => parseLiteral(long(unit))).toThrow(/at character/);
});

test.each(["'|',", "'!',", "'&','|',", "['a','=',1],"])("a domain full of %j is refused", (unit) => {
  expect(() => parseDomain(`[${long(unit)}]`)).toThrow(/too few operands|1000 conditions/);
});

test.each(["not ", "-", "(", "a if a else "])("an expression full of %j is unknown", (unit) => {
  expect(evaluate(`${long(unit)}a`, { a: 1 })).toBeUndefined();
});

test.each(["<value>", "&#1", "<!--", "<![CDATA[", "]]"])("an XML-RPC reply full of %j is no answer", (unit) => {
  expect(decodeResponse(`<methodResponse>${long(unit)}`)).toBeUndefined();
});
