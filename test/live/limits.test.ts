import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { approved, openApproval } from "./support/decide.ts";
import { bulkRows, download, ended, upTo } from "./support/files.ts";
import { SEARCH } from "./support/partners.ts";
import { proxiedTenant } from "./support/proxied.ts";
import { odoos, onEachOdoo, unique, useGateway } from "./support/suite.ts";

/** For one invocation on the Workers Paid plan. */
const CLOUDFLARE = { subrequests: 10_000, d1Queries: 1000, rpcBytes: 32 * 2 ** 20, rowBytes: 2_000_000 };

const gateway = await useGateway({ metered: true });

/** Gives what `task` used, which must be within Cloudflare's limits. */
async function withinLimits(task) {
  const used = await gateway.usedBy(task);
  for (const [name, most] of Object.entries(CLOUDFLARE)) expect(used[name], name).toBeLessThanOrEqual(most);
  return used;
}

onEachOdoo("the largest calls", async (odoo) => {
  const tenant = await gateway.tenant(odoo, { timeout_s: 120 });
  const client = await tenant.as("admin");
  const tag = unique("Limit");
  const rows = bulkRows(odoo, tag);
  const { model } = rows;
  afterAll(rows.remove);
  const idsOf = (count) => {
    rows.remove();
    rows.insert(count);
    return odoo.call(model, "search", [rows.search.domain], { context: { active_test: false } });
  };

  test("500 records are created, changed and restored in a few requests", async () => {
    const { subrequests } = await withinLimits(async () => {
      const values = upTo(500).map((number) => ({ name: `${tag} ${number}` }));
      const { result: made } = await approved(client, odoo, await client.call("odoo_create", { model, values }));
      const held = await client.call("odoo_write", { model, ids: made.ids, values: { full_name: "Changed" } });
      const { id: change_id } = await approved(client, odoo, held);
      const undone = await approved(client, odoo, await client.call("odoo_undo", { change_id }));
      expect(undone.status).toBe("done");
    });
    expect(rows.numbers()).toEqual(upTo(500));
    expect(subrequests).toBeLessThan(100);
  });

  test("a result has 500 rows at most, and a change 500 records", async () => {
    const ids = await idsOf(501);
    const { rows: shown, total } = await client.ok("odoo_search_read", { ...rows.search, fields: ["id"], limit: 500 });
    expect([shown.length, total]).toEqual([500, 501]);
    for (const count of [501, 20_000]) {
      const calls = [
        ["odoo_search_read", { ...rows.search, limit: count }],
        ["odoo_write", { model, ids: upTo(count).map((number) => ids[0] + number), values: { active: true } }],
        ["odoo_create", { model, values: Array(count).fill({ name: tag }) }],
      ];
      for (const call of calls)
        expect((await client.call(...call)).error).toMatchObject({
          kind: "too_large",
          message: expect.stringMatching(/500/),
        });
    }
  });

  test("a plan of 500 records and 4,000,000 characters is held and shown, and a larger one refused", async () => {
    const ids = await idsOf(500);
    const write = (length) => client.call("odoo_write", { model, ids, values: { full_name: "€".repeat(length) } });
    const { rpcBytes } = await withinLimits(async () => {
      const { html } = await openApproval((await write(7900)).url, odoo);
      expect(html).toContain("€".repeat(7900));
    });
    expect(rpcBytes).toBeGreaterThan(4_000_000);
    for (const length of [8000, 1_000_000]) expect((await write(length)).error.message).toMatch(/4,000,000/);
  });

  test("the outcomes for 500 records with long names fit in a result, and in their rows", async () => {
    rows.remove();
    const values = upTo(500).map((number) => ({ name: `${tag} ${number} ${"€".repeat(2500)}` }));
    const outcomes = [];
    await withinLimits(async () => {
      const made = await approved(client, odoo, await client.call("odoo_create", { model, values }));
      const deleted = await approved(client, odoo, await client.call("odoo_unlink", { model, ids: made.result.ids }));
      outcomes.push(made, deleted);
    });
    expect(outcomes.map(({ status }) => status)).toEqual(["done", "done"]);
    for (const outcome of outcomes) expect(JSON.stringify(outcome).length).toBeLessThan(60_000);
  });

  test.each([590_000, 1_350_000])("a text of %d three-byte characters is saved and replaced", async (length) => {
    const ids = await idsOf(1);
    await withinLimits(async () => {
      for (const full_name of ["€".repeat(length), "Short"]) {
        const write = ["odoo_write", { model, ids, values: { full_name } }];
        const { notes = [] } = await client.ok(...write);
        expect(notes.includes("This change is too large to be undone.")).toBe(length > 600_000);
        expect((await odoo.call(model, "read", [ids, ["full_name"]]))[0].full_name === full_name).toBe(true);
      }
    });
  });

  test("a job's arguments of 500,000 characters fit in its row", async () => {
    const [id] = await idsOf(1);
    const exported = (length) =>
      ended(
        client,
        client.call("odoo_export", {
          model,
          fields: ["id"],
          domain: [
            ["id", "=", id],
            ["name", "!=", "€".repeat(length)],
          ],
          archived: true,
        }),
      );
    const { rowBytes } = await withinLimits(async () => expect(await exported(499_000)).toMatchObject({ total: 1 }));
    expect(rowBytes).toBeGreaterThan(1_490_000);
    expect((await exported(1_300_000)).error.message).toMatch(/500,000/);
  });

  test("an export and its download take a few requests for each thousand rows", async () => {
    await idsOf(5000);
    const { subrequests } = await withinLimits(async () => {
      const { url } = await ended(
        client,
        client.call("odoo_export", { ...rows.search, fields: ["name"], format: "json" }),
      );
      expect(JSON.parse(await download(client, url))).toHaveLength(5000);
    });
    expect(subrequests).toBeLessThan(500);
  });

  test("the largest schemas and views fit in their rows", async () => {
    await withinLimits(async () => {
      for (const name of ["account.move", "res.users", "res.partner"])
        await client.ok("odoo_describe", { model: name });
    });
  });
});

describe("a tenant", () => {
  const [odoo] = odoos;

  test("is listed, and has its keys rotated, a hundred at a time", async () => {
    for (const number of upTo(101))
      await gateway.admin("POST", "/tenants", { slug: `many-${number}`, url: odoo.url, db: odoo.db });
    for (const [method, path] of [
      ["GET", "/tenants"],
      ["POST", "/keys/rotate"],
    ]) {
      const page = async () => expect((await gateway.admin(method, path)).body.next_after).toBeDefined();
      expect((await withinLimits(page)).subrequests).toBeLessThan(500);
    }
  });

  test("keeps the largest settings under one key", async () => {
    const tenant = await gateway.tenant(odoo);
    const input_schema = { type: "object", properties: { choice: { type: "string", enum: ["x".repeat(250_000)] } } };
    const { rowBytes } = await withinLimits(async () => {
      await tenant.set({ custom_tools: [{ name: "large", description: "A", action_id: 1, model: "a", input_schema }] });
      await tenant.set({ policy: '{"version":1}'.padEnd(250_000) });
      await tenant.set({
        headers: Object.fromEntries(upTo(20).map((number) => [`x-${number}`, "x".repeat(1000)])),
        admins: upTo(100).map(() => "€".repeat(200)),
      });
    });
    expect(rowBytes).toBeGreaterThan(300_000);
  });

  test("has 200 calls waiting at most", async () => {
    const { proxy, client } = await proxiedTenant(gateway, odoo, { concurrency: 1, timeout_s: 240 });
    await client.ok(...SEARCH);
    const gate = Promise.withResolvers();
    onTestFinished(gate.resolve);
    const replies = new Map();
    proxy.intercept = async ({ body }, { ask, response }) => {
      await gate.promise;
      if (!replies.has(body)) replies.set(body, await ask());
      response.end(replies.get(body).body);
    };
    const refused = [];
    const calls = upTo(301).map(async () => {
      const { error } = await client.call(...SEARCH);
      if (error && refused.push(error.message) === 100) gate.resolve();
    });
    await Promise.all(calls);
    expect(refused).toEqual(Array(100).fill("This team already has 200 calls waiting, which is the limit."));
  });
});
