import { describe, expect, it } from "vitest";
import { FIELD_GAPS } from "../../src/odoo/compat/changes.ts";
import { EQUIVALENTS } from "../../src/odoo/compat/equivalents.ts";
import { mergeGroups, sortGroups } from "../../src/records/groups/merge.ts";
import { nearest } from "../../src/records/nearest.ts";
import { parseOrder } from "../../src/records/order.ts";
import { relevance, VOCABULARY } from "../../src/records/vocabulary.ts";

describe("everyday words", () => {
  const catalog = [
    ...VOCABULARY.map(({ model }) => ({ model, label: "" })),
    { model: "product.supplierinfo", label: "Vendor Pricelist" },
    { model: "crm.team", label: "Sales Team" },
    { model: "product.category", label: "Product Category" },
    { model: "x_kennel", label: "Dog Kennel" },
  ];

  it.each(
    Object.entries({
      "vendor bills": "account.move",
      "unpaid customer invoices": "account.move",
      "invoices of a customer": "account.move",
      "invoice lines": "account.move.line",
      "bills of materials": "mrp.bom",
      customers: "res.partner",
      "sales orders": "sale.order",
      "purchase orders": "purchase.order",
      "delivery orders": "stock.picking",
      "customer payments": "account.payment",
      "payment terms": "account.payment.term",
      "stock by warehouse": "stock.quant",
      "project tasks": "project.task",
      opportunities: "crm.lead",
      products: "product.product",
      "product categories": "product.category",
      "sales teams": "crm.team",
      kennels: "x_kennel",
      "product.template": "product.template",
    }),
  )("%s are %s", (query, model) => {
    expect(catalog.toSorted((a, b) => relevance(b, query) - relevance(a, query))[0].model).toBe(model);
  });
});

it("suggests near names and labels, and no far ones", () => {
  const fields = [
    ["email", "Email"],
    ["vat", "Tax ID"],
    ["phone", "Phone"],
  ];
  expect(["emial", "tax_id", "colour"].map((typed) => nearest(typed, fields))).toEqual([["email"], ["vat"], []]);
});

it("reads an order, and refuses one with two readings", () => {
  expect(parseOrder("-total, name ASC, day:month descending,")).toEqual([
    { name: "total", descending: true },
    { name: "name", descending: false },
    { name: "day:month", descending: true },
  ]);
  for (const order of ["-total desc", "total high", "total desc name"])
    expect(() => parseOrder(order)).toThrow("not an order");
});

it("merges groups without averaging averages, counting a value twice or inventing decimals", () => {
  const part = (sum, count, values) => ({ key: "k", s: sum, "a/sum": sum, "a/count": count, "d/array_agg": values });
  const aggregates = Object.entries({ s: "sum", a: "avg", d: "count_distinct" }).map(([name, fn]) => ({ name, fn }));
  const parts = [part(0.1, 1, [1]), part(0.2, 2, [1, 2]), part(null, 0, [null])];
  expect(mergeGroups(parts, ["key"], aggregates)).toMatchObject([{ s: 0.3, a: expect.closeTo(0.1, 10), d: 2 }]);
});

it("sorts empty groups last in both directions", () => {
  const groups = [null, 2, 10].map((value) => ({ value }));
  const order = (descending) => sortGroups(groups, [{ column: "value", descending }]).map(({ value }) => value);
  expect([order(false), order(true)]).toEqual([
    [2, 10, null],
    [10, 2, null],
  ]);
});

it.each(EQUIVALENTS)("the equivalent of $model $field fills a known gap", ({ model, field }) => {
  expect(FIELD_GAPS).toContainEqual(expect.objectContaining({ model, field, since: expect.any(Array) }));
});
