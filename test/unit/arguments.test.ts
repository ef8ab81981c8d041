import { describe, expect, it } from "vitest";
import { EVERYTHING } from "../../src/odoo/domain/tree.ts";
import { parseArguments } from "../../src/tools/arguments.ts";
import { findTool } from "../../src/tools/registry.ts";

const parse = (tool, args) => parseArguments(findTool(`odoo_${tool}`), { model: "res.partner", ...args });
const acme = { type: "condition", path: "name", operator: "=", value: "Acme" };

describe("an argument with one reading is repaired", () => {
  it.each([
    ["search_read", "domain", "[('name','=','Acme')]", acme],
    ["search_read", "domain", '[["name","=","Acme"]]', acme],
    ["search_read", "domain", ["name", "=", "Acme"], acme],
    ["search_read", "domain", "", EVERYTHING],
    ["search_read", "limit", " 5", 5],
    ["search_read", "limit", null, 25],
    ["search_read", "archived", "False", false],
    ["search_read", "fields", "['name','email']", ["name", "email"]],
    ["search_read", "fields", "name, email", ["name", "email"]],
    ["search_read", "fields", "[]", undefined],
    ["search_read", "order", ["name", "id desc"], "name,id desc"],
    ["search_read", "order", "", undefined],
    ["search_read", "query", 1042, "1042"],
    ["search_read", "company", 2, 2],
    ["search_read", "company", null, undefined],
    ["search_read", "action", "sendMessage", undefined],
    ["search_read", "model", " Sale.Order ", "sale.order"],
    ["read", "ids", "[7, 8]", [7, 8]],
    ["read", "ids", "(7,)", [7]],
    ["read", "ids", 7, [7]],
    ["read", "ids", "7,8", ["7", "8"]],
    ["read", "ids", '["S00007"]', ["S00007"]],
    ["read", "ids", "Smith, Jones & Co", ["Smith, Jones & Co"]],
    ["read", "ids", "[E-COM06] Desk (Steel, White)", ["[E-COM06] Desk (Steel, White)"]],
    ["create", "values", '{"name":"A","phone":""}', [{ name: "A", phone: "" }]],
    ["create", "values", { name: "A", email: null }, [{ name: "A", email: null }]],
  ])("%s %s: %j", (tool, name, given, expected) => {
    expect(parse(tool, { [name]: given })[name]).toEqual(expected);
  });
});

describe("any other is refused by name", () => {
  it.each([
    ["search_read", { filter: [] }, 'no argument "filter"'],
    ["search_read", { domain: "[('name','=','Ac" }, "domain cannot be read"],
    ["search_read", { domain: [["name", "Acme"]] }, "domain[0] has 2 items"],
    ["search_read", { domain: ["|", ["name", "=", "Acme"]] }, "too few operands"],
    ["search_read", { domain: { name: "Acme" } }, "domain is an object"],
    ["search_read", { limit: "ten" }, "limit:"],
    ["search_read", { limit: -1 }, "limit:"],
    ["search_read", { archived: "maybe" }, "archived:"],
    ["search_read", { fields: [{ name: "email" }] }, "fields[0]:"],
    ["search_read", { model: "Sales Order" }, "odoo_models"],
    ["read", { ids: [] }, "ids is missing"],
    ["read", { ids: [1.5] }, "ids[0]:"],
    ["read", { ids: [1], include: ["everything"] }, "include[0]:"],
  ])("%s %j", (tool, args, message) => {
    expect(() => parse(tool, args)).toThrow(message);
  });
});

it("counts the values that a text unfolds into", () => {
  const values = JSON.stringify([{ category_id: Array(50_000).fill(1) }]);
  expect(() => parse("create", { values })).toThrow("more than the limit of 50000 values");
});
