import { execFileSync } from "node:child_process";

/** Direct access to a sample Odoo, for setting a test up and for seeing what really happened. */
export function connectOdoo({ url, db, keys, postgres, version }) {
  const series = Number(version.replace("saas~", ""));
  const uids = {};

  async function rpc(service, method, args) {
    const body = JSON.stringify({ jsonrpc: "2.0", params: { service, method, args } });
    const response = await fetch(`${url}/jsonrpc`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body,
    });
    const { result, error } = await response.json();
    if (error) throw new Error(`Odoo ${version}: ${error.data.name}: ${error.data.message}`);
    return result;
  }

  const callAs =
    (login) =>
    async (model, method, args = [], kwargs = {}) => {
      uids[login] ??= await rpc("common", "authenticate", [db, login, keys[login], {}]);
      return rpc("object", "execute_kw", [db, uids[login], keys[login], model, method, args, kwargs]);
    };

  const psql = (query) =>
    execFileSync("psql", ["-qAtX", "-v", "ON_ERROR_STOP=1", postgres, "-c", query], {
      encoding: "utf8",
      maxBuffer: 2 ** 28,
    });

  return {
    url,
    db,
    keys,
    /** As Odoo names it: "19.0" or "saas~19.4". */
    version,
    /** 19 for the stable release, 19.4 for saas~19.4. */
    series,
    major: Math.floor(series),
    callAs,
    /** As the administrator. */
    call: callAs("admin"),
    /** The value that gives an attachment this content. */
    content: (text) => ({ [series >= 19.3 ? "raw" : "datas"]: btoa(text) }),
    /** The id behind an external id. */
    ref(xmlId) {
      const [module, name] = xmlId.split(".");
      return (
        Number(psql(`SELECT res_id FROM ir_model_data WHERE module = '${module}' AND name = '${name}'`)) || undefined
      );
    },
    /** The rows of a SELECT on Odoo's own database, as objects. */
    sql: (query) => JSON.parse(psql(`SELECT coalesce(json_agg(found), '[]') FROM (${query}) found`)),
    psql,
  };
}
