import assert from "node:assert/strict";
import { withForwarder } from "./forwarder.ts";
import { withProxy } from "./proxied.ts";

const MODEL = "res.partner";
const QUERY = { domain: [], fields: ["name", "email", "phone", "city", "country_id"], order: "id", limit: 10 };

export async function postJson2({ url, db, keys }, path, body) {
  const headers = { authorization: `bearer ${keys.admin}`, "x-odoo-database": db, "content-type": "application/json" };
  const response = await fetch(url + path, { method: "POST", headers, body });
  assert.equal(response.status, 200);
  return response.json();
}

/**
 * The same search both ways. The direct one does not get the total, as the gateway does. Each checks its answer, so
 * that a quick failure cannot pass for speed.
 */
export async function searches(gateway, odoo, settings = {}) {
  const tenant = await gateway.tenant(odoo, settings);
  const client = await tenant.as("admin");
  async function ours() {
    const { rows } = await client.ok("odoo_search_read", { model: MODEL, ...QUERY });
    assert.equal(rows.length, QUERY.limit);
    return rows;
  }
  async function direct() {
    const rows = await postJson2(odoo, `/json/2/${MODEL}/search_read`, JSON.stringify(QUERY));
    assert.equal(rows.length, QUERY.limit);
    return rows;
  }
  assert.deepEqual(
    (await ours()).map(([id]) => id),
    (await direct()).map(({ id }) => id),
  );
  return { tenant, client, ours, direct };
}

/** Gives `task` both searches, and the gateway's own request to Odoo: sent directly, and through an empty Worker. */
export async function withFloors(gateway, odoo, task) {
  const [{ path, body }] = await withProxy(odoo, async (proxy) => proxy.during((await searches(gateway, proxy)).ours));
  const { ours, direct } = await searches(gateway, odoo);
  return withForwarder(odoo, (forwarder) =>
    task({ ours, direct, same: () => postJson2(odoo, path, body), forwarded: () => postJson2(forwarder, path, body) }),
  );
}
