// Each Odoo here has a method earlier or later than the map says.
import { afterEach, expect, it, vi } from "vitest";
import { run, UNBOUND } from "./support/scripted-series.ts";

afterEach(() => vi.unstubAllGlobals());

it.each([
  ["saas~17.1", [[2], "base.group_user"]],
  ["saas~17.2", ["base.group_user"]],
])("on %s finds that has_group takes %j", async (series, expected) => {
  const script = { search_count: 0, has_group: (args) => args.length === expected.length || UNBOUND };
  const { session, sent } = await run(series, "odoo_search_read", { model: "x.order", limit: 0 }, script);
  expect(await session.hasGroup("base.group_user")).toBe(true);
  expect(sent.has_group).toEqual(expected);
});

it("groups with read_group where formatted_read_group is missing, but only before 19", async () => {
  const given = { model: "x.order", aggregates: ["quantity"] };
  const total = (series) => run(series, "odoo_read_group", given, { read_group: [{ a00: 5, a01: 1 }] });
  expect((await total("saas~18.2")).rows).toEqual([[5]]);
  await expect(total("20.0")).rejects.toThrow("formatted_read_group' does not exist");
});
