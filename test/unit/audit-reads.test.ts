import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { afterEach, expect, test, vi } from "vitest";
import { auditQuery, searchAudit } from "../../src/audit/search.ts";
import { DAY_MS } from "../../src/clock.ts";
import { OdooSession } from "../../src/odoo/session.ts";
import { Keyring } from "../../src/secrets.ts";
import { Grants } from "../../src/store/grants.ts";
import { admin, newTenant, request, useWorker } from "./support/worker.ts";

useWorker();
afterEach(() => vi.restoreAllMocks());

const DAYS = 90;
const PER_DAY = 100;
const dayAt = (daysAgo) => new Date(Date.now() - daysAgo * DAY_MS).toISOString().slice(0, 10);

/** Puts 100 calls on each of the last 90 days in the place of a tenant's audit, 10 minutes apart. A tenth failed. */
async function fill(slug) {
  await env.DB.prepare("DELETE FROM audit WHERE tenant = ?").bind(slug).run();
  const insert = env.DB.prepare(
    `WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < ${DAYS * PER_DAY - 1})
     INSERT INTO audit SELECT ?, i + 1, json_object('event', 'call', 'status', iif(i % 10, 'ok', 'error'), 'time',
       strftime('%Y-%m-%dT%H:%M:%fZ', ?, (i / ${PER_DAY}) || ' days', (i % ${PER_DAY} * 10) || ' minutes')), '' FROM n`,
  );
  await insert.bind(slug, dayAt(DAYS - 1)).run();
}

/** The task's result, and how many rows D1 read for it. */
async function metered(task) {
  const statements = Object.getPrototypeOf(env.DB.prepare("SELECT 1"));
  const { all } = statements;
  let rows = 0;
  const spies = [
    vi.spyOn(statements, "all").mockImplementation(async function () {
      const answer = await all.call(this);
      rows += answer.meta.rows_read;
      return answer;
    }),
    vi.spyOn(statements, "first").mockImplementation(async function (column) {
      const [row = null] = (await this.all()).results;
      return column && row ? row[column] : row;
    }),
  ];
  const result = await task();
  for (const spy of spies) spy.mockRestore();
  return { result, rows };
}

test("the audit page counts the plotted days once, and then only what is new", async () => {
  vi.spyOn(OdooSession.prototype, "hasGroup").mockResolvedValue(true);
  const { slug } = await newTenant();
  await admin("GET", `/tenants/${slug}/audit`);
  await fill(slug);
  const id = await env.DB.prepare("SELECT object_id FROM tenants WHERE slug = ?").bind(slug).first("object_id");
  const inObject = (task) => runInDurableObject(env.TENANTS.get(env.TENANTS.idFromString(id)), task);
  const copiedUpTo = (seq) => inObject((_, { storage }) => storage.kv.put("audit/copied", { seq, hash: "" }));
  const session = await inObject((_, { storage }) => {
    const grants = new Grants(storage.sql, new Keyring(env.ENCRYPTION_KEYS), slug);
    return grants.startSession(grants.list()[0]);
  });
  const headers = { cookie: `__Host-session-${slug}=${session}` };
  const view = () =>
    metered(async () => {
      const html = await (await request(`/t/${slug}/admin/audit`, { headers })).text();
      return /aria-label="([\d,]+) tool calls in the last (\d+) days.*? (\d+) failed/.exec(html).slice(1).join(" ");
    });

  await copiedUpTo(DAYS * PER_DAY - 20);
  const first = await view();
  await copiedUpTo(DAYS * PER_DAY);
  const [later, same] = [await view(), await view()];
  expect(same.rows).toBeLessThan(60);
  expect(later.rows).toBeLessThan(300);
  // D1 counts a row that is grouped three times.
  expect(first.rows).toBeLessThan(3 * 32 * PER_DAY);
  expect([first, later, same].map(({ result }) => result)).toEqual(["2,980 30 298", "3,000 30 300", "3,000 30 300"]);
  await admin("PATCH", `/tenants/${slug}`, { audit_retention_days: 7 });
  expect((await view()).result).toBe("700 7 70");
});

const search = async (slug, query) =>
  (await searchAudit(env.DB, slug, auditQuery.parse({ limit: 1000, ...query }))).entries.map(({ seq }) => seq);
const numbers = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);

test.for(["oldest", "newest"])("a search by date, %s first, reads little but that period", async (order) => {
  const slug = crypto.randomUUID();
  await fill(slug);
  const { result, rows } = await metered(() => search(slug, { order, since: dayAt(49), until: dayAt(48) }));
  expect(order === "newest" ? result.toReversed() : result).toEqual(numbers(4001, 4100));
  expect(rows).toBeLessThan(500);
});

test("a search by date loses nothing to a purge, a garbled entry or a clock that went back", async () => {
  const slug = crypto.randomUUID();
  await fill(slug);
  const sql = (query) => env.DB.prepare(query).bind(slug).run();
  await sql("DELETE FROM audit WHERE tenant = ? AND seq <= 3000");
  // The first two are where the search looks first.
  await sql("UPDATE audit SET entry = iif(seq = 4096, 'garbled', '{}') WHERE tenant = ? AND seq IN (8192, 4096)");
  await sql(
    `UPDATE audit SET entry = json_set(entry, '$.time', '${dayAt(50)}T23:59:00.000Z') WHERE tenant = ? AND seq = 4002`,
  );
  const readable = (from, to) => numbers(from, to).filter((seq) => seq !== 4096 && seq !== 4002);
  expect(await search(slug, { since: dayAt(49), until: dayAt(47) })).toEqual(readable(4001, 4200));
  expect(await search(slug, { since: dayAt(50), until: dayAt(49) })).toEqual([...numbers(3901, 4000), 4002]);
  expect(await search(slug, { since: "2000-01-01", limit: 1 })).toEqual([3001]);
  expect(await search(slug, { until: "2999-01-01", order: "newest", limit: 1 })).toEqual([9000]);
  expect(await search(slug, { until: "2000-01-01" })).toEqual([]);
  expect(await search(slug, { since: "2999-01-01" })).toEqual([]);
});
