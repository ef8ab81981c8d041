import { expect, test } from "vitest";
import { countPartners, createPartner } from "./support/partners.ts";
import { proxiedTenant } from "./support/proxied.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";
import { rowOf, useTrade } from "./support/trade.ts";

const gateway = await useGateway();

onEachOdoo("creating and changing", (odoo) => {
  const context = useTrade(gateway, odoo);
  const create = (model, values, more = {}) => context.admin.call("odoo_create", { model, values, ...more });
  const write = (model, id, values, more = {}) =>
    context.admin.call("odoo_write", { model, ids: [id], values, ...more });
  const contact = async (values = {}) => (await context.make("res.partner", "Contact", values)).id;
  const tagsOf = async (id) =>
    (await odoo.call("res.partner", "read", [[id], ["category_id"]]))[0].category_id.toSorted();
  const documents = () => ({
    "sale.order": ["order_line", { partner_id: context.customer.name }],
    "account.move": ["invoice_line_ids", { move_type: "Customer Invoice", partner_id: context.customer.name }],
  });

  test("names, labels and words become the values that Odoo stores", async () => {
    const id = await contact({ country_id: odoo.ref("base.be"), employee: true });
    const result = await write("res.partner", id, {
      country_id: "france",
      employee: "false",
      type: "invoice",
      lang: "French / Français",
    });
    expect(rowOf(odoo, "res_partner", id)).toMatchObject({
      country_id: odoo.ref("base.fr"),
      employee: false,
      type: "invoice",
      lang: "fr_FR",
    });
    expect(result.changes[0]).toMatchObject({
      old: { country_id: [odoo.ref("base.be"), "Belgium"] },
      new: { country_id: [odoo.ref("base.fr"), "France"] },
    });
  });

  test("a time is the user's own unless it has an offset", async () => {
    const sales = await context.tenant.as("sales");
    const values = ["2027-07-01 09:30", "2027-01-15T09:30:00+01:00"].map((commitment_date) => ({
      partner_id: context.customer.id,
      commitment_date,
      validity_date: "2027-07-01",
    }));
    const { ids } = await sales.ok("odoo_create", { model: "sale.order", values });
    expect(ids.map((id) => rowOf(odoo, "sale_order", id))).toMatchObject([
      { commitment_date: "2027-07-01T16:30:00", validity_date: "2027-07-01" },
      { commitment_date: "2027-01-15T08:30:00" },
    ]);
  });

  test("every record is checked before the first is written, and the errors come together", async () => {
    const name = unique("Checked");
    const twin = await context.make("res.partner", "Twin");
    const other = await odoo.call("res.partner", "create", [{ name: twin.name }]);
    const { error } = await create("res.partner", [
      { name },
      { name, country_id: "Atlantis" },
      { name, emial: "x" },
      { name, parent_id: twin.name },
    ]);
    expect(error.problems).toEqual([
      expect.stringMatching(/^values\[1\]\.country_id: No res\.country/),
      expect.stringMatching(/^values\[2\]\.emial: .*Did you mean email/),
      expect.stringMatching(new RegExp(`^values\\[3\\]\\.parent_id: .*id ${twin.id}.*id ${other}`)),
    ]);
    expect(await countPartners(odoo, name)).toBe(0);
    expect(await odoo.call("res.country", "search_count", [[["name", "=", "Atlantis"]]])).toBe(0);
  });

  test("a state or a computed field is refused, as Odoo would store the one and drop the other", async () => {
    const {
      ids: [id],
    } = await create("sale.order", { partner_id: context.customer.id });
    expect((await write("sale.order", id, { state: "sale" })).error.fix).toContain("action_confirm");
    expect((await write("sale.order", id, { amount_total: 5 })).error.message).toContain("computes");
    expect(rowOf(odoo, "sale_order", id)).toMatchObject({ state: "draft", amount_total: 0 });
  });

  test("a many2many is taken in each form that has one reading", async () => {
    const [a, b] = [
      await context.make("res.partner.category", "Tag"),
      await context.make("res.partner.category", "Tag"),
    ];
    const forms = [
      [a.id, b.id],
      [a.name, b.name],
      `[${a.id},${b.id}]`,
      [6, 0, [a.id, b.id]],
      [
        [4, a.id],
        [4, b.id],
      ],
      { add: [a.name, b.id] },
    ];
    for (const category_id of forms) {
      const id = await contact();
      await write("res.partner", id, { category_id });
      expect(await tagsOf(id), JSON.stringify(category_id)).toEqual([a.id, b.id].toSorted());
    }
    const id = await contact({ category_id: [[6, 0, [a.id, b.id]]] });
    expect((await write("res.partner", id, { category_id: [3, a.id] })).error.message).toContain("could be two ids");
    await write("res.partner", id, { category_id: { remove: [a.name] } });
    expect(await tagsOf(id)).toEqual([b.id]);
  });

  test.each(["sale.order", "account.move"])(
    "a %s gets its price, tax and terms, as its dry runs said it would",
    async (model) => {
      const table = model.replace(".", "_");
      const [lines, header] = documents()[model];
      const values = {
        ...header,
        [lines]: [
          { product_id: context.service.name },
          { product_id: context.goods.name, price_unit: 50, tax_ids: [] },
        ],
      };
      const count = () => odoo.sql(`SELECT count(*) FROM ${table}`)[0].count;
      const before = count();
      expect((await create(model, values, { dry_run: true })).totals).toEqual([
        { amount_untaxed: 150, amount_tax: 10, amount_total: 160 },
      ]);
      expect(count()).toBe(before);

      const {
        ids: [id],
        rows,
      } = await create(model, values);
      const stored = rowOf(odoo, table, id);
      expect([stored.amount_total, stored.payment_term_id ?? stored.invoice_payment_term_id]).toEqual([
        160,
        context.terms,
      ]);
      expect(rows[0]).toContain(160);

      const more = { [lines]: [{ product_id: context.service.name }] };
      expect((await write(model, id, more, { dry_run: true })).totals[0].amount_total).toBe(270);
      expect(rowOf(odoo, table, id).amount_total).toBe(160);
      await write(model, id, more);
      expect(rowOf(odoo, table, id).amount_total).toBe(270);
    },
  );

  test("a new customer on an order brings their addresses and terms, and the result says so", async () => {
    const {
      ids: [id],
    } = await create("sale.order", { partner_id: await contact() });
    const { changes } = await write("sale.order", id, { partner_id: context.customer.name });
    expect(rowOf(odoo, "sale_order", id)).toMatchObject({
      partner_invoice_id: context.customer.id,
      payment_term_id: context.terms,
    });
    expect(changes[0].new.payment_term_id[0]).toBe(context.terms);
  });

  test("a second company's product has its cost in that company", async () => {
    const [{ id: company, name }] = odoo.sql("SELECT id, name FROM res_company WHERE name LIKE '%Chicago%'");
    const { ids } = await create("product.product", { name: unique("Local"), company_id: name, standard_price: 12 });
    const costIn = async (id) =>
      (
        await odoo.call("product.product", "read", [ids, ["standard_price"]], {
          context: { allowed_company_ids: [id, company] },
        })
      )[0].standard_price;
    expect([await costIn(company), await costIn(1)]).toEqual([12, 0]);
    await write("product.product", ids[0], { standard_price: 13 });
    expect([await costIn(company), await costIn(1)]).toEqual([13, 0]);
  });

  test("a business error is Odoo's own sentence", async () => {
    const id = await contact();
    const { error } = await write("res.partner", id, { parent_id: id });
    expect(error).toMatchObject({ kind: "odoo", message: expect.stringMatching(/recursi/i) });
  });

  test("identical creates make one record, and a new request_key makes another", async () => {
    const name = unique("Repeated");
    const call = (more = {}) => context.admin.ok(...createPartner(name, more));
    const answers = [...(await Promise.all([call(), call()])), await call()];
    expect(new Set(answers.map(({ ids }) => ids[0])).size).toBe(1);
    expect(answers.filter(({ replayed }) => replayed)).toHaveLength(2);
    expect(await countPartners(odoo, name)).toBe(1);
    await call({ request_key: "second" });
    expect(await countPartners(odoo, name)).toBe(2);
  });

  test("setting a value back and forth is no repeat, whoever changed it in between", async () => {
    const id = await contact();
    for (const city of ["Ghent", "Lyon", "Ghent"])
      expect((await write("res.partner", id, { city })).replayed).toBeUndefined();
    expect((await write("res.partner", id, { city: "Ghent" })).replayed).toBe(true);
    await odoo.call("res.partner", "write", [[id], { city: "Bonn" }]);
    expect((await write("res.partner", id, { city: "Ghent" })).replayed).toBeUndefined();
    expect(rowOf(odoo, "res_partner", id).city).toBe("Ghent");
  });

  test("round trips do not grow with the number of records", async () => {
    const { proxy, client } = await proxiedTenant(gateway, odoo);
    const trips = async (count) => {
      const values = Array.from({ length: count }, (_, index) => ({
        name: unique("Batch"),
        country_id: index % 2 ? "France" : "Belgium",
        city: `City ${index}`,
      }));
      const seen = await proxy.during(async () => {
        const { ids } = await client.ok("odoo_create", { model: "res.partner", values });
        await client.ok("odoo_write", { model: "res.partner", ids, values: { city: "Paris" } });
      });
      return seen.length;
    };
    await trips(2);
    expect(await trips(40)).toBe(await trips(2));
  });

  test("the form is asked once for records and lines that are alike, and each still gets its own price", async () => {
    const { proxy, client } = await proxiedTenant(gateway, odoo);
    const { vendor, goods } = context;
    const purchase = (product_qty) => ({ partner_id: vendor.id, order_line: [{ product_id: goods.id, product_qty }] });
    const tier = { [odoo.major >= 16 ? "partner_id" : "name"]: vendor.id, min_qty: 10, price: 50 };
    await odoo.call("product.product", "write", [[goods.id], { seller_ids: [[0, 0, tier]] }]);
    let ids = [];
    const trips = async (quantities) => {
      const seen = await proxy.during(async () => {
        ({ ids } = await client.ok("odoo_create", { model: "purchase.order", values: quantities.map(purchase) }));
      });
      return seen.filter(({ method }) => method === "onchange").length;
    };
    expect(await trips([1, 10])).toBe(await trips([1, 10, 10, 1, 1, 10]));
    expect(ids.map((id) => rowOf(odoo, "purchase_order", id).amount_untaxed)).toEqual([60, 500, 500, 60, 60, 500]);

    const [order_id] = ids;
    const line = { product_id: goods.id, product_qty: 20 };
    await write("purchase.order", order_id, { order_line: [line, { ...line, price_unit: 7 }] });
    await create("purchase.order.line", [{ ...line, order_id }]);
    const lines = odoo.sql(`SELECT price_unit FROM purchase_order_line WHERE order_id = ${order_id} ORDER BY id`);
    expect(lines.map(({ price_unit }) => price_unit)).toEqual([60, 50, 7, 50]);
  });
});
