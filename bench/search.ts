import assert from "node:assert/strict";

const MODEL = "res.partner";
const QUERY = { domain: [], fields: ["name", "email", "phone", "city", "country_id"], order: "id", limit: 10 };

export const DIRECT_CALL = `Node's fetch on kept-alive connections, with the administrator's API key, to
  POST /json/2/${MODEL}/search_read ${JSON.stringify(QUERY)}
It gets the same rows, but not the total that the gateway also asks Odoo for.`;

export async function postJson2({ url, db, keys }, path, body) {
  const headers = { authorization: `bearer ${keys.admin}`, "x-odoo-database": db, "content-type": "application/json" };
  const response = await fetch(url + path, { method: "POST", headers, body });
  assert.equal(response.status, 200);
  return response.json();
}

/** The same search both ways. Each checks its answer, so that a quick failure cannot pass for speed. */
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
