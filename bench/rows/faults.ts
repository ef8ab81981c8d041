import { answering, failing } from "../../test/live/support/proxy.ts";
import { withProxy } from "../proxied.ts";

const model = "res.partner";

const said = ({ error, status, replayed }) => `${error?.kind ?? status ?? "success"}${replayed ? ", replayed" : ""}`;

/** What the caller is told after each fault, beside what Odoo's database then holds. */
export function faults({ gateway, odoo }) {
  return withProxy(odoo, async (proxy) => {
    const client = await (await gateway.tenant(proxy, { timeout_s: 5 })).as("admin");
    const create = (name, more = {}) => client.call("odoo_create", { model, values: [{ name, ...more }] });
    const named = (name) => odoo.sql(`SELECT id FROM res_partner WHERE name = '${name}'`).map(({ id }) => id);
    const rows = [];
    const report = (Fault, result, name = undefined) =>
      rows.push({ Fault, Answer: said(result), "Records in Odoo": name && named(name).length });

    await create("Twice");
    report("The client sends the same create again", await create("Twice"), "Twice");

    const losses = { "is cut": ({ response }) => response.destroy(), "is a 502": answering(502), hangs: () => {} };
    for (const [what, lose] of Object.entries(losses)) {
      const afterCommit = (controls) => controls.ask().then(() => lose(controls));
      proxy.intercept = failing(({ method }) => method === "create", afterCommit);
      report(`A create commits, and its reply ${what}`, await create(what), what);
    }
    for (const status of [429, 502]) {
      proxy.intercept = failing(() => true, answering(status, { "retry-after": "1" }), 1);
      report(`A read meets a ${status}`, await client.call("odoo_search_read", { model, limit: 0 }));
    }

    report(
      "An administrator's key reads secrets",
      await client.call("odoo_search_read", { model: "ir.config_parameter" }),
    );
    const { ids } = await create("Parent", { child_ids: [{ name: "Child" }] });
    report("A delete", await client.call("odoo_unlink", { model, ids, reason: "A trial" }), "Parent");
    const values = { child_ids: [[2, ...named("Child")]] };
    report("A delete inside a write", await client.call("odoo_write", { model, ids, values }), "Child");
    return rows;
  });
}
