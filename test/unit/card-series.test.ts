import { expect, it } from "vitest";
import { seriesOf } from "../../card/series.ts";

const rows = [
  ["a", 1, 2],
  ["b", 3, 4],
];
const drawn = (name, more = {}) =>
  seriesOf({ columns: ["state", name, "__count"], rows, ...more }).map((series) => series.name);

it("does not draw what may be money in an unknown currency", () => {
  expect(drawn("x_fee:sum")).toEqual(["__count"]);
  const notes = ["Odoo does not store the currency of x_fee:sum: it may mix several."];
  expect(drawn("x_fee:sum", { currency: "USD", notes })).toEqual(["__count"]);
});

it("draws quantities, and amounts in one currency", () => {
  expect(drawn("product_uom_qty:sum")).toEqual(["product_uom_qty:sum", "__count"]);
  expect(drawn("x_fee:sum", { currency: "USD" })).toEqual(["x_fee:sum", "__count"]);
});
