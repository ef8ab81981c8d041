import { expect, test } from "vitest";
import { checkCode } from "../../src/records/code-check.ts";

test.each([
  "records.write({'color': 1})",
  "for record in records:\n    if record.color == 1: record.write({'name': 'import this'})",
  "note = '''\nimport os\nrecord.name = 1\n'''  # class __x__",
  "totals = {}\ntotals[record.id] = record.amount_total",
  "record.message_post(\n    body=record.name,\n)",
  "names = [line.name for line in record.order_line[1:] if line.price_unit >= 5]",
])("accepts %j", (code) => {
  expect(() => checkCode(code)).not.toThrow();
});

test.each([
  ["x = 1\nimport os", 2, /imported/],
  ["if records: from os import path", 1, /imported/],
  ["for record in records:\n    record.name = 'x'", 2, /record\.write/],
  ["record.color += 1", 1, /record\.write/],
  ["x = env.__class__", 1, /double underscores/],
  ["with env.cr.savepoint():\n    pass", 1, /not allowed/],
  ["x = 1\ny = foo(1,\n2", 2, /never closed/],
  ["x = [1)", 1, /closes nothing/],
  ["x = 'open", 1, /quote/],
])("refuses %j", (code, line, fix) => {
  expect(() => checkCode(code)).toThrow(
    expect.objectContaining({ message: expect.stringContaining(`Line ${line} `), fix: expect.stringMatching(fix) }),
  );
});
