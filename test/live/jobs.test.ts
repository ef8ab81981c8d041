import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { bulkRows, download, ended, get, upload, upTo } from "./support/files.ts";
import { proxiedTenant } from "./support/proxied.ts";
import { answering } from "./support/proxy.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

const isPage = ({ method }) => ["read", "web_read"].includes(method);
const isBatch = ({ method }) => method === "create";

onEachOdoo("jobs", (odoo) => {
  async function setUp(settings = {}) {
    const bulk = bulkRows(odoo, unique("Job"));
    onTestFinished(bulk.remove);
    const { proxy, tenant, client } = await proxiedTenant(gateway, odoo, { profile: "full", ...settings });
    await client.ok("odoo_search_read", { ...bulk.search, fields: ["name"] });

    /** Hands the `nth` matching request to `fault`, and resolves when that has ended. */
    function at(nth, matches, fault) {
      const { promise, resolve } = Promise.withResolvers();
      let count = 0;
      proxy.intercept = async (seen, controls) =>
        seen.model === bulk.model && matches(seen) && ++count === nth
          ? resolve(await fault(controls))
          : controls.pass();
      return promise;
    }
    const exportAll = () => client.call("odoo_export", { ...bulk.search, fields: ["name"], order: "id" });
    const importAll = async (count, options = {}) =>
      client.call("odoo_import", { model: bulk.model, file: await upload(client, bulk.csv(count)), ...options });
    const numbersIn = async (url) =>
      String(await download(client, url))
        .match(/\d+(?=\r)/g)
        .map(Number);

    async function crash() {
      await gateway.restart({ crash: true });
      const [{ id }] = (await client.ok("odoo_changes")).changes;
      return ended(client, { status: "running", job_id: id });
    }
    return { bulk, proxy, tenant, client, at, exportAll, importAll, numbersIn, crash };
  }

  test("a long export answers with a link that shows progress, and lets a write through between its pages", async () => {
    const { bulk, proxy, tenant, client, exportAll, numbersIn } = await setUp({ timeout_s: 6 });
    bulk.insert(3000);
    proxy.intercept = (seen, { pass }) => sleep(isPage(seen) && seen.model === bulk.model ? 1200 : 0).then(pass);
    const running = await exportAll();
    expect(running).toMatchObject({ status: "running", total: 3000 });
    const progress = await get(client, running.url);
    expect([progress.status, await progress.json()]).toMatchObject([202, { doing: "Exporting", total: 3000 }]);
    expect((await get(await tenant.as("demo"), running.url)).status).toBe(404);

    await client.ok("odoo_create", {
      model: "res.partner.category",
      values: { name: unique("Between"), active: false },
    });
    expect((await client.ok("odoo_changes", { id: running.job_id })).status).toBe("running");
    proxy.intercept = undefined;
    expect(await ended(client, running)).toMatchObject({ url: running.url, total: 3000 });
    expect(await numbersIn(running.url)).toEqual(upTo(3000));
  });

  test("an export goes on after the runtime is killed, with no row twice or missing", async () => {
    const { bulk, at, exportAll, numbersIn, crash } = await setUp();
    bulk.insert(3000);
    const reached = at(3, isPage, () => {});
    exportAll().catch(() => {});
    await reached;
    expect(await numbersIn((await crash()).url)).toEqual(upTo(3000));
  });

  test("an export says how many records were deleted under it", async () => {
    const { bulk, at, exportAll, numbersIn } = await setUp();
    bulk.insert(300);
    at(2, isPage, ({ pass }) => {
      odoo.psql("DELETE FROM res_partner_industry WHERE id = (SELECT max(id) FROM res_partner_industry)");
      return pass();
    });
    const { url, notes } = await exportAll();
    expect(notes).toEqual([expect.stringContaining("1 records were deleted")]);
    expect(await numbersIn(url)).toEqual(upTo(299));
  });

  test("an import that is killed between two batches goes on by itself", async () => {
    const { bulk, proxy, at, importAll } = await setUp();
    const reached = at(
      1,
      ({ method }) => method === "search_read" && proxy.seen.some(isBatch),
      () => {},
    );
    importAll(300, { key: "name" }).catch(() => {});
    await reached;
    await gateway.restart({ crash: true });
    await vi.waitFor(() => expect(bulk.numbers()).toEqual(upTo(300)), { timeout: 20_000, interval: 200 });
  });

  test.for(["killed", "cut off"])(
    "an import that is %s during a batch never resends it, and says which lines are in",
    async (how) => {
      const { bulk, proxy, client, at, importAll, crash } = await setUp();
      const reached = at(2, isBatch, async (controls) => {
        await controls.ask();
        if (how === "cut off") answering(502)(controls);
      });
      const call = importAll(300).catch(() => {});
      await reached;
      const { error } = await (how === "killed" ? crash() : call);
      const saved = bulk.numbers();
      expect(error).toMatchObject({
        kind: "unknown_outcome",
        created: 25,
        lines_in: "2-26",
        lines_unknown: `27-${saved.length + 1}`,
      });
      expect(proxy.seen.filter(isBatch)).toHaveLength(2);
      expect((await client.ok("odoo_changes")).changes).toMatchObject([{ status: "unknown_outcome" }]);

      await client.ok("odoo_import", { model: bulk.model, csv: bulk.csv(300), from_line: saved.length + 2 });
      expect(bulk.numbers()).toEqual(upTo(300));
    },
  );

  test("a large import is undone in parts, the last rows first", async () => {
    const { bulk, client, importAll } = await setUp();
    const { change_id } = await ended(client, importAll(1010));
    const notes = [expect.stringContaining("part 1 of 2")];
    expect(await client.ok("odoo_undo", { change_id })).toMatchObject({ undone: 1000, notes });
    expect(bulk.numbers()).toEqual(upTo(10));
    await client.ok("odoo_undo", { change_id, part: 2 });
    expect(bulk.numbers()).toEqual([]);
  });

  test("an import stops at the next batch when the team turns read-only, and what is in can be undone", async () => {
    const { bulk, tenant, client, at, importAll } = await setUp();
    at(1, isBatch, ({ pass }) => tenant.set({ readonly: true }).then(pass));
    const { error, change_id } = await importAll(300);
    expect(error).toMatchObject({ kind: "policy", lines_in: "2-26", from_line: 27 });
    expect(bulk.numbers()).toEqual(upTo(25));
    await tenant.set({ readonly: false });
    expect(await client.ok("odoo_undo", { change_id })).toMatchObject({ undone: 25 });
    expect(bulk.numbers()).toEqual([]);
  });
});
