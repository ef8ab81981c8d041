import { expect, test } from "vitest";
import { countPartners, createPartner, SEARCH } from "./support/partners.ts";
import { proxiedTenant } from "./support/proxied.ts";
import { answering, failing, transportOf, transportsOf } from "./support/proxy.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();
const NAME = `Zoë <b>&amp; "Søn's"</b> ]]> 株式会社 🙂 \\ %s`;
const STREET = "  <![CDATA[ a\tb &#13; <!-- é ";

onEachOdoo("transports", (odoo) => {
  const transports = transportsOf(odoo);
  const [preferred, second] = transports;
  const over = (transport) => (seen) => transportOf(seen) === transport;

  test("search, create and write give equal results over each", async () => {
    const results = [];
    for (const transport of transports) {
      const { proxy, client } = await proxiedTenant(gateway, odoo, { transport });
      const model = "res.partner";
      const ref = unique("ref");
      const values = { name: NAME, ref, country_id: "Belgium", partner_latitude: -1.25, employee: true, city: "X" };
      const { ids } = await client.ok("odoo_create", { model, values: [values] });
      await client.ok("odoo_write", { model, ids, values: { street: STREET, city: null } });
      const domain = [
        ["ref", "=", ref],
        ["name", "=", NAME],
      ];
      const fields = ["name", "street", "city", "country_id", "partner_latitude", "employee"];
      const { rows, total } = await client.ok("odoo_search_read", { model, domain, fields });
      expect(odoo.sql(`SELECT name, street, city FROM res_partner WHERE ref = '${ref}'`)).toEqual([
        { name: NAME, street: expect.stringContaining(STREET.trim()), city: null },
      ]);
      expect(new Set(proxy.seen.filter(({ model }) => model).map(transportOf))).toEqual(new Set([transport]));
      results.push({ total, row: rows[0].slice(1) });
    }
    const row = [NAME, results[0].row[1], null, [odoo.ref("base.be"), "Belgium"], -1.25, true];
    expect(results).toEqual(transports.map(() => ({ total: 1, row })));
    expect(row[1]).toContain(STREET.trim());
  });

  test("Odoo's refusals read the same over each, without a traceback", async () => {
    const id = await odoo.call("res.partner", "create", [{ name: unique("Loop") }]);
    const errors = [];
    for (const transport of transports) {
      const tenant = await gateway.tenant(odoo, { transport });
      const loop = { model: "res.partner", ids: [id], values: { parent_id: id } };
      const business = (await (await tenant.as("admin")).call("odoo_write", loop)).error;
      const closed = { model: "ir.logging", fields: ["name"] };
      const access = (await (await tenant.as("sales")).call("odoo_search_read", closed)).error;
      errors.push({ business, access });
    }
    expect(errors[0]).toMatchObject({ business: { kind: "odoo", message: expect.stringMatching(/recursi/i) } });
    expect(errors).toEqual(transports.map(() => errors[0]));
    expect(JSON.stringify(errors)).not.toMatch(/Traceback|\.py/);
  });

  test("two users of one tenant each see what Odoo lets them see", async () => {
    const tenant = await gateway.tenant(odoo);
    const logins = ["admin", "sales"];
    const expected = await Promise.all(logins.map((login) => odoo.callAs(login)("sale.order", "search_count", [[]])));
    expect(expected[0]).toBeGreaterThan(expected[1]);
    const clients = [await tenant.as("admin"), await tenant.as("sales")];
    const count = async (client) => (await client.ok("odoo_search_read", { model: "sale.order", limit: 0 })).total;
    expect(await Promise.all([...clients, ...clients].map(count))).toEqual([...expected, ...expected]);
  });

  test("a closed path falls through, for a write too, and what answers stays pinned", async () => {
    const { proxy, tenant, client } = await proxiedTenant(gateway, odoo);
    expect(await client.ok("odoo_version")).toMatchObject({ version: odoo.version, transport: preferred });
    const isClosed = (seen) => over(preferred)(seen) && proxy.seen.some(({ method }) => method === "create");
    proxy.intercept = failing(isClosed, answering(403));
    const name = unique("Fall-through");
    await client.ok(...createPartner(name));
    expect(proxy.seen.filter(({ method }) => method === "create").map(transportOf)).toEqual([preferred, second]);
    expect(await countPartners(odoo, name)).toBe(1);

    await client.ok(...SEARCH);
    await tenant.evict();
    expect((await proxy.during(() => client.ok(...SEARCH))).map(transportOf)).toEqual([second]);
    const { transport, notice } = await client.ok("odoo_version");
    expect([transport, /deprecated/.test(notice ?? "")]).toEqual([second, odoo.major >= 19]);
  });

  test("a forced transport never switches", async () => {
    const { proxy, client } = await proxiedTenant(gateway, odoo, { transport: preferred });
    proxy.intercept = failing(over(preferred), answering(403));
    const seen = await proxy.during(async () => expect((await client.call(...SEARCH)).error.kind).toBe("unavailable"));
    expect(seen.map(transportOf)).toEqual([preferred]);
  });

  test("a password goes over JSON-RPC", async () => {
    const { proxy, tenant } = await proxiedTenant(gateway, odoo, { allow_passwords: true });
    const client = await tenant.as("demo", { secret: "demo" });
    expect(new Set((await proxy.during(() => client.ok(...SEARCH))).map(transportOf))).toEqual(new Set(["jsonrpc"]));
  });

  test.runIf(odoo.major >= 19)("a parameter that an override renames is corrected once, and remembered", async () => {
    const { proxy, tenant, client } = await proxiedTenant(gateway, odoo);
    // Odoo's own models keep the usual names, so the wrong one is planted: the complaint is then really Odoo's.
    const key = "parameters/res.partner/create";
    await tenant.sql("INSERT INTO memory VALUES (?, ?, ?)", key, '["vals"]', Date.now() + 60_000);
    await tenant.evict();
    const names = [unique("Renamed"), unique("Renamed")];
    for (const name of names) await client.ok(...createPartner(name));
    const sent = proxy.seen
      .filter(({ method }) => method === "create")
      .map(({ body }) => Object.keys(JSON.parse(body))[0]);
    expect(sent).toEqual(["vals", "vals_list", "vals_list"]);
    expect(await countPartners(odoo, names[0])).toBe(1);
  });

  test("a warm search is one round trip, also after eviction and restart, until the schema is an hour old", async () => {
    const { proxy, tenant, client } = await proxiedTenant(gateway, odoo);
    const methods = async () => (await proxy.during(() => client.ok(...SEARCH))).map(({ method }) => method);
    expect(await methods()).toContain("fields_get");
    expect(await methods()).toHaveLength(1);
    await tenant.evict();
    expect(await methods()).toHaveLength(1);
    await gateway.restart();
    expect(await methods()).toHaveLength(1);

    await tenant.sql("UPDATE memory SET expires_at = expires_at - 3600000");
    await tenant.evict();
    expect(await methods()).toContain("fields_get");
    expect(proxy.seen.filter(({ path }) => path.endsWith("version_info"))).toHaveLength(3);
    expect(await methods()).toHaveLength(1);
  });
});
