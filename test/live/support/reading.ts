import { afterAll, beforeAll, onTestFinished } from "vitest";
import { startProxy } from "./proxy.ts";

/** A tenant for this group of tests, reached through a proxy that counts round trips, and a connector for each user. */
export function useReaders(gateway, odoo, settings = {}) {
  const team = {
    proxy: undefined,
    tenant: undefined,
    admin: undefined,
    sales: undefined,
    /** The methods that a call runs in Odoo once its schemas are cached. */
    async warmTrips(user, tool, args) {
      await user.ok(tool, args);
      return (await team.proxy.during(() => user.ok(tool, args))).map(({ method }) => method);
    },
  };
  beforeAll(async () => {
    team.proxy = await startProxy(odoo);
    team.tenant = await gateway.tenant(team.proxy, settings);
    team.admin = await team.tenant.as("admin");
    team.sales = await team.tenant.as("sales");
  });
  afterAll(() => team.proxy.stop());
  return team;
}

/** Rows as SQL gives them: a record is its id, and an amount has cents. */
export function plain(rows) {
  const cell = (value) => {
    if (Array.isArray(value)) return value[0];
    return typeof value === "number" ? Math.round(value * 100) / 100 + 0 : value;
  };
  return rows.map((row) => Object.values(row).map(cell));
}

export const sorted = (rows) => rows.toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));

export const idsOf = ({ rows }) => rows.map(([id]) => id);

/** Creates a record that lasts until the end of the test. */
export const createForTest = (odoo) => async (model, values) => {
  const id = await odoo.call(model, "create", [values]);
  onTestFinished(() => odoo.call(model, "unlink", [[id]]));
  return id;
};

export const otherCompany = (odoo) =>
  odoo.sql("SELECT id, name FROM res_company WHERE name = 'My Company (Chicago)'")[0];

/** A field of a custom model, as Studio would make it. */
export function customField(name, ttype, more = {}) {
  return { name, ttype, field_description: name.slice(2), state: "manual", ...more };
}

/** A custom model that every employee may use, until `remove` is called. */
export async function addCustomModel(odoo, label, fields) {
  const model = `x_sample_${crypto.randomUUID().slice(0, 8)}`;
  const field_id = [customField("x_name", "char"), ...fields(model)].map((field) => [0, 0, field]);
  const id = await odoo.call("ir.model", "create", [{ name: label, model, state: "manual", field_id }]);
  const [accessModel, rights] =
    odoo.series >= 19.4
      ? ["ir.access", { operation: "crud" }]
      : ["ir.model.access", { perm_read: true, perm_write: true, perm_create: true, perm_unlink: true }];
  const access = { name: model, model_id: id, group_id: odoo.ref("base.group_user"), ...rights };
  const accessId = await odoo.call(accessModel, "create", [access]);
  // Odoo 19 caches the creator's rights again before the new rule is stored. A write clears them.
  await odoo.call(accessModel, "write", [[accessId], rights]);
  return {
    model,
    id,
    addField: (field) => odoo.call("ir.model.fields", "create", [{ ...field, model_id: id }]),
    async remove() {
      // Odoo will not remove a many2one while a one2many points back along it.
      const lists = [
        ["model_id", "=", id],
        ["ttype", "=", "one2many"],
      ];
      await odoo.call("ir.model.fields", "unlink", [await odoo.call("ir.model.fields", "search", [lists])]);
      await odoo.call("ir.model", "unlink", [[id]]);
    },
  };
}
