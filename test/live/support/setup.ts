import { startOdoo } from "../../../scripts/odoo/index.ts";
import { buildWorker } from "./gateway.ts";

/** The sample Odoo, as `connectOdoo` takes it. */
export async function sampleOdoo(version, options = {}) {
  const { postgres, ...odoo } = await startOdoo(version, options);
  return {
    ...odoo,
    version: `${version}.0`,
    postgres: `postgresql://${postgres.user}@${postgres.host}:${postgres.port}/${odoo.db}`,
  };
}

async function givenOdoo({ TEST_ODOO_URL: url, TEST_ODOO_DB: db, TEST_ODOO_KEYS: keys, TEST_ODOO_POSTGRES: postgres }) {
  if (!db || !keys || !postgres) {
    throw new Error(
      "TEST_ODOO_URL needs TEST_ODOO_DB, TEST_ODOO_KEYS and TEST_ODOO_POSTGRES too: see docs/contributing.md.",
    );
  }
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: "{}" };
  const { result } = await (await fetch(`${url}/web/webclient/version_info`, request)).json();
  return { url, db, keys: JSON.parse(keys), postgres, version: result.server_serie };
}

export default async function setup({ provide }) {
  buildWorker();
  const odoos = [];
  if (process.env.TEST_ODOO_URL) odoos.push(await givenOdoo(process.env));
  else for (const version of [19, 14]) odoos.push(await sampleOdoo(version, { reset: !process.env.TEST_ODOO_KEEP }));
  provide("odoos", odoos);
}
