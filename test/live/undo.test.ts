import { expect, test } from "vitest";
import { approved } from "./support/decide.ts";
import { proxiedTenant } from "./support/proxied.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";
import { rowOf, useTrade } from "./support/trade.ts";

const gateway = await useGateway();

onEachOdoo("undo", (odoo) => {
  const context = useTrade(gateway, odoo);
  const undo = ({ change_id }, client = context.admin) => client.call("odoo_undo", { change_id });
  const contacts = (count) =>
    odoo.call("res.partner", "create", [
      Array.from({ length: count }, (_, index) => ({
        name: unique("Undone"),
        city: `City ${index}`,
        country_id: odoo.ref("base.be"),
      })),
    ]);
  const citiesOf = (ids) =>
    odoo.sql(`SELECT city FROM res_partner WHERE id IN (${ids}) ORDER BY id`).map(({ city }) => city);

  test("a wrong update of 20 records is taken back in one call, but for the one that a colleague has edited", async () => {
    const ids = await contacts(20);
    const expected = citiesOf(ids).with(7, "Corrected");
    const wrong = await context.admin.ok("odoo_write", {
      model: "res.partner",
      ids,
      values: { city: "Wrong", country_id: "France" },
    });
    await odoo.callAs("demo")("res.partner", "write", [[ids[7]], { city: "Corrected" }]);

    expect(await undo(wrong)).toMatchObject({
      undone: 19,
      left_alone: [{ id: ids[7], name: rowOf(odoo, "res_partner", ids[7]).name, why: expect.stringContaining("city") }],
    });
    expect(citiesOf(ids)).toEqual(expected);
    expect(
      odoo.sql(`SELECT id FROM res_partner WHERE id IN (${ids}) AND country_id <> ${odoo.ref("base.be")}`),
    ).toEqual([{ id: ids[7] }]);
  });

  test("only its author can undo a change, and afterwards the same write is new again", async () => {
    const ids = await contacts(1);
    const tag = await context.make("res.partner.category", "Tag");
    const write = () =>
      context.admin.ok("odoo_write", {
        model: "res.partner",
        ids,
        values: { city: "Wrong", active: false, category_id: [tag.id] },
      });
    const wrong = await write();
    expect((await undo(wrong, await context.tenant.as("demo"))).error.message).toContain("no change with that id");
    await undo(wrong);
    expect(await odoo.call("res.partner", "read", [ids, ["city", "active", "category_id"]])).toMatchObject([
      { city: "City 0", active: true, category_id: [] },
    ]);
    expect((await write()).replayed).toBeUndefined();
  });

  test("undoing a creation is a deletion, and waits for a person like any other", async () => {
    const created = await context.admin.ok("odoo_create", {
      model: "res.partner",
      values: [{ name: unique("Made") }, { name: unique("Made") }],
    });
    await odoo.callAs("demo")("res.partner", "write", [[created.ids[1]], { city: "Kept" }]);
    const held = await undo(created);
    expect(citiesOf(created.ids)).toHaveLength(2);
    expect((await approved(context.admin, odoo, held)).result).toMatchObject({
      undone: 1,
      left_alone: [{ id: created.ids[1] }],
    });
    expect(citiesOf(created.ids)).toEqual(["Kept"]);
  });

  test.each([
    ["sale.order", "order_line", "product_uom_qty", {}],
    ["account.move", "invoice_line_ids", "quantity", { move_type: "out_invoice" }],
  ])("removed, changed and added lines of a draft %s are put back", async (model, field, quantity, header) => {
    const { admin, customer, service, goods } = context;
    const lines = [
      { product_id: service.id, price_unit: 80, [quantity]: 2 },
      { product_id: goods.id, price_unit: 7 },
    ];
    const { ids } = await admin.ok("odoo_create", {
      model,
      values: { ...header, partner_id: customer.id, [field]: lines },
    });
    const read = async () => {
      const [document] = await odoo.call(model, "read", [ids, [field, "amount_total"]]);
      const rows = await odoo.call(`${model}.line`, "read", [document[field], ["product_id", "price_unit", quantity]]);
      return {
        total: document.amount_total,
        ids: document[field],
        rows: rows.map(({ id: _id, ...row }) => row).toSorted((a, b) => b.price_unit - a.price_unit),
      };
    };
    const before = await read();
    const edit = { remove: [before.ids[0]], add: [{ id: before.ids[1], [quantity]: 9 }, { product_id: service.id }] };
    const wrong = await admin.ok("odoo_write", { model, ids, values: { [field]: edit } });
    expect((await read()).total).not.toBe(before.total);
    expect(await undo(wrong)).toMatchObject({ undone: 1 });
    expect(await read()).toMatchObject({ total: before.total, rows: before.rows });
  });

  test("a field that the policy has since withheld is left alone, and the policy is named", async () => {
    const tenant = await gateway.tenant(odoo);
    const admin = await tenant.as("admin");
    const id = await odoo.call("res.partner", "create", [{ name: unique("Withheld") }]);
    const { change_id } = await admin.ok("odoo_write", { model: "res.partner", ids: [id], values: { ref: "New" } });
    await tenant.set({ policy: { version: 1, fields: { withhold: ["res.partner.ref"] } } });
    expect((await admin.call("odoo_undo", { change_id })).error).toMatchObject({
      kind: "policy",
      rule: "withheld_field",
    });
    expect(odoo.sql(`SELECT ref FROM res_partner WHERE id = ${id}`)).toEqual([{ ref: "New" }]);
  });

  test("what cannot be undone says what to do instead", async () => {
    const { admin, customer, service } = context;
    const values = {
      move_type: "out_invoice",
      partner_id: customer.id,
      invoice_line_ids: [{ product_id: service.id }],
    };
    const created = await admin.ok("odoo_create", { model: "account.move", values });
    const posted = await admin.ok("odoo_action", { model: "account.move", ids: created.ids, action: "action_post" });
    const noted = await admin.ok("odoo_communication", {
      model: "account.move",
      res_id: created.ids[0],
      sub_action: "post_note",
      body: "Checked",
    });
    expect((await undo(created)).error.left_alone[0].why).toContain("credit note");
    expect((await undo(posted)).error.fix).toContain("credit note");
    expect((await undo(noted)).error.fix).toContain("correction");
    expect(rowOf(odoo, "account_move", created.ids[0]).state).toBe("posted");
  });

  test("an undo that stops halfway says exactly which records it restored", async () => {
    const { proxy, client } = await proxiedTenant(gateway, odoo);
    const ids = await contacts(3);
    const tag = await context.make("res.partner.category", "Tag");
    const wrong = await client.ok("odoo_write", {
      model: "res.partner",
      ids,
      values: { city: "Wrong", category_id: [tag.id] },
    });
    let writes = 0;
    proxy.intercept = async ({ method }, { response, pass }) =>
      method === "write" && ++writes === 3 ? response.writeHead(429).end() : pass();
    const { error } = await undo(wrong, client);
    expect(error).toMatchObject({
      kind: "rate_limited",
      committed: [expect.stringContaining(`on the ids ${ids[0]}, ${ids[1]}`)],
    });
    expect(citiesOf(ids)).toEqual(["City 0", "City 1", "Wrong"]);
  });
});
