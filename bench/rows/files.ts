import assert from "node:assert/strict";
import { bulkRows, download, ended, upload, upTo } from "../../test/live/support/files.ts";
import { compared, interleave, ms, time } from "../measure.ts";
import { megabytes, peakMemory } from "../memory.ts";
import { postJson2 } from "../search.ts";

const FIELDS = ["name", "full_name", "active", "create_date", "create_uid"];
const DIRECT_PAGE = 2000;

async function withRows(odoo, count, task) {
  const bulk = bulkRows(odoo, `Bench${crypto.randomUUID().slice(0, 8)}`);
  try {
    bulk.insert(count);
    return await task(bulk);
  } finally {
    bulk.remove();
  }
}

const adminOf = async (gateway, odoo) => (await gateway.tenant(odoo, { profile: "full" })).as("admin");

/** Up to the last byte of the download. */
async function exported(client, bulk, format) {
  const args = { ...bulk.search, fields: FIELDS, order: "id", format };
  return download(client, (await ended(client, client.ok("odoo_export", args))).url);
}

/** By the last id, which is the quickest way to page. */
async function pageDirectly(odoo, { search }) {
  let [count, last] = [0, 0];
  for (;;) {
    const domain = [...search.domain, ["id", ">", last]];
    const body = { domain, fields: FIELDS, order: "id", limit: DIRECT_PAGE, context: { active_test: false } };
    const rows = await (odoo.major >= 19
      ? postJson2(odoo, `/json/2/${search.model}/search_read`, JSON.stringify(body))
      : odoo.call(search.model, "search_read", [], body));
    if (rows.length === 0) return count;
    [count, last] = [count + rows.length, rows.at(-1).id];
  }
}

export function exportTime({ gateway, odoo }) {
  return withRows(odoo, 100_000, async (bulk) => {
    const client = await adminOf(gateway, odoo);
    const numbers = String(await exported(client, bulk, "csv")).match(/(?<=^Bench\w+ )\d+/gm);
    assert.deepEqual(numbers.map(Number), upTo(100_000));
    const tasks = {
      csv: () => exported(client, bulk, "csv"),
      xlsx: () => exported(client, bulk, "xlsx"),
      direct: async () => assert.equal(await pageDirectly(odoo, bulk), 100_000),
    };
    const { direct, ...ours } = await interleave(tasks, { rounds: 3, warmUp: 0 });
    return Object.entries(ours).map(([format, samples]) =>
      compared(`Export of 100,000 rows as ${format}, downloaded`, samples, direct, "1.25×"),
    );
  });
}

export async function exportMemory({ odoo }) {
  const rows = [];
  for (const format of ["csv", "xlsx"]) {
    for (const withGarbage of [false, true]) {
      const task = (bulk) => async (gateway) => exported(await adminOf(gateway, odoo), bulk, format);
      const peak = (count) => withRows(odoo, count, (bulk) => peakMemory(task(bulk), { withGarbage }));
      const [large, small] = [await peak(100_000), await peak(10_000)];
      rows.push({
        Export: `${format}, ${withGarbage ? "with garbage" : "in use"}`,
        "10,000 rows": megabytes(small),
        "100,000 rows": megabytes(large),
      });
    }
  }
  return rows;
}

export async function largeImport({ odoo }) {
  const rows = [];
  for (const count of [5000, 50_000]) {
    const row = { "Rows imported": count.toLocaleString("en") };
    const peak = await withRows(odoo, 0, (bulk) =>
      peakMemory(async (gateway) => {
        const client = await adminOf(gateway, odoo);
        const file = await upload(client, bulk.csv(count));
        row.Time = ms(await time(() => ended(client, client.ok("odoo_import", { model: bulk.model, file }))));
        assert.deepEqual(bulk.numbers(), upTo(count));
      }),
    );
    rows.push({ ...row, "Peak memory, with garbage": megabytes(peak) });
  }
  return rows;
}
