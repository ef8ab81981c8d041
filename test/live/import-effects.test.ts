import { expect, test } from "vitest";
import { download, ended, upTo } from "./support/files.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

const [PRODUCT, QUANT, CONTACT] = ["product.template", "stock.quant", "res.partner"];

onEachOdoo("what an import does to the business", async (odoo) => {
  const team = await gateway.tenant(odoo);
  const [admin, demo] = [await team.as("admin"), await team.as("demo")];
  const run = (model, lines, rest = {}, user = admin) =>
    ended(user, user.call("odoo_import", { model, csv: lines.join("\n"), ...rest }));
  const create = (model, values) => odoo.call(model, "create", [values]);
  const find = (model, domain, ...fields) => odoo.call(model, "search_read", [domain, fields], { order: "id" });
  const named = (model, name, ...fields) => find(model, [["name", "like", name]], ...fields);
  const problemsOf = async (...args: Parameters<typeof run>) =>
    (await run(...args)).error.problems.map(({ lines, problem }) => `${lines}: ${problem}`);
  const location = odoo.ref("stock.stock_location_stock");

  async function product(values = odoo.major >= 18 ? { is_storable: true } : { type: "product" }) {
    const code = unique("SKU");
    const id = await create("product.product", { name: code, default_code: code, list_price: 30, ...values });
    const stock = async () => (await named("product.product", code, "qty_available"))[0].qty_available;
    return { id, code, stock };
  }

  test.for([
    [PRODUCT, "Name,Vendor", "Import them into product.supplierinfo afterwards"],
    [CONTACT, "Name,IBAN", "Import them into res.partner.bank afterwards"],
    [CONTACT, "Name,Total Receivable", "Odoo computes credit"],
    [CONTACT, "Name,parent_id.city", "It belongs to the linked record"],
    ["sale.order", "Customer,Total", '"Total"'],
    ["sale.order", "Customer,Status", "Press a button"],
    ["sale.order", "Customer,Order Lines/Product", "Import them into sale.order.line afterwards"],
    ["sale.order", "partner_id,order_line/product_id", "Import them into sale.order.line afterwards"],
  ])("%s headed %s is refused, not imported in part", async ([model, headings, why]) => {
    const { error } = await run(model, [headings, "Azure Interior,12"]);
    expect(error.message).toContain(why);
    expect(error.fix).toContain("Nothing was imported");
  });

  test("a product's stock is on hand afterwards, or the file is refused with the way to count it", async () => {
    const name = unique("Stocked");
    const { error } = await run(PRODUCT, ["Name,Stock", `${name},12`]);
    const made = await named(PRODUCT, name, "qty_available");
    if (odoo.major < 19)
      return expect([made, error.message]).toEqual([[], expect.stringContaining("into stock.quant")]);
    expect(made).toMatchObject([{ qty_available: 12 }]);
    const { code } = await product({ type: "service" });
    expect(await problemsOf(PRODUCT, ["SKU,Stock", `${code},5`], { key: "SKU" })).toEqual([
      expect.stringContaining("keeps no stock"),
    ]);
  });

  test("a count sets the stock, also without a location, and also to 0", async () => {
    const { code, stock } = await product();
    await run(QUANT, ["Product,Location,Quantity", `${code},WH/Stock,40`]);
    expect(await stock()).toBe(40);
    await run(QUANT, ["SKU,On hand", `${code},0`]);
    expect(await stock()).toBe(0);
    const { notes } = await run(QUANT, ["SKU,Counted", `${code},7`]);
    if (odoo.major >= 15) {
      expect(notes).toEqual([expect.stringContaining("press action_apply_inventory")]);
      const counted = await find(
        QUANT,
        [
          ["product_id.name", "=", code],
          ["inventory_quantity_set", "=", true],
        ],
        "id",
      );
      await admin.ok("odoo_action", {
        model: QUANT,
        ids: counted.map(({ id }) => id),
        action: "action_apply_inventory",
      });
    }
    expect(await stock()).toBe(7);
  });

  test("an empty count, a second count of one place, and two quantities are refused", async () => {
    const [one, other] = [await product(), await product()];
    expect(await problemsOf(QUANT, ["SKU,Qty", `${one.code},5`, `${other.code},`, `${one.code},6`])).toEqual([
      expect.stringMatching(/^3: It has no counted quantity/),
      expect.stringMatching(/^4: It would replace the count on line 2/),
    ]);
    const { error } = await run(QUANT, ["SKU,Quantity,Counted", `${one.code},5,4`]);
    expect(JSON.stringify(error)).toMatch(/two quantities|are both inventory_quantity/);
    expect(await one.stock()).toBe(0);
  });

  test("an export's stock is neither put back once it has moved, nor dropped once it is edited", async () => {
    const { id, code, stock } = await product();
    const fields = ["id", "list_price", "qty_available"];
    const { url } = await admin.ok("odoo_export", { model: "product.product", domain: [["id", "=", id]], fields });
    const lines = [(await download(admin, url)).toString().replace(",30,", ",35,")];
    expect(await run("product.product", lines, { key: "id" })).toMatchObject({ updated: 1 });
    await run(QUANT, ["SKU,location_id,Quantity", `${code},${location},9`]);
    expect(await problemsOf("product.product", lines, { key: "id", request_key: "later" })).toEqual([
      expect.stringContaining("qty_available: Odoo has another value"),
    ]);
    const mapping = { qty_available: null };
    expect(await run("product.product", lines, { key: "id", mapping })).toMatchObject({ unchanged: 1 });
    expect(await stock()).toBe(9);
  });

  test("a product is bought in the unit that it is sold in", async () => {
    const name = unique("Flour");
    await run("product.product", ["Name,Unit,Sales Price", `${name},kg,3`]);
    const bought = odoo.major >= 19 ? "uom_id" : "uom_po_id";
    expect(await named(PRODUCT, name, bought, "list_price")).toMatchObject([
      { [bought]: [expect.anything(), "kg"], list_price: 3 },
    ]);
  });

  test("one variant's price does not reprice the others, and its code makes no second product", async () => {
    const name = unique("Shirt");
    const attribute_id = await create("product.attribute", {
      name,
      value_ids: ["S", "L"].map((name) => [0, 0, { name }]),
    });
    const sizes = await find("product.attribute.value", [["attribute_id", "=", attribute_id]], "id");
    const line = { attribute_id, value_ids: [[6, 0, sizes.map(({ id }) => id)]] };
    await create(PRODUCT, { name, list_price: 20, attribute_line_ids: [[0, 0, line]] });
    const variants = () => named("product.product", name, "lst_price");
    for (const [index, { id }] of (await variants()).entries())
      await odoo.call("product.product", "write", [[id], { default_code: `${name} ${index}` }]);
    const file = (...prices) => ["SKU,Price", ...prices.map((price, index) => `${name} ${index},${price}`)];
    for (const lines of [file(21), file(21, 25)])
      expect(await problemsOf("product.product", lines, { key: "SKU" })).toEqual([
        expect.stringContaining("share one price"),
      ]);
    await run("product.product", file(22, 22), { key: "SKU" });
    expect(await variants()).toMatchObject([{ lst_price: 22 }, { lst_price: 22 }]);
    // From saas~19.3 a variant can have a price of its own.
    await run("product.product", file(21, 25), { key: "SKU", mapping: { Price: "lst_price" } });
    expect((await variants()).map(({ lst_price }) => lst_price)).toEqual(odoo.series >= 19.3 ? [21, 25] : [22, 22]);
    expect(await problemsOf(PRODUCT, ["SKU,Name", `${name} 0,${name}`], { key: "SKU" })).toEqual([
      expect.stringContaining("a variant of an existing product"),
    ]);
  });

  test("order lines need no description, take a discount with its sign, and need their order", async () => {
    const { code } = await product();
    const name = unique("Order");
    await create("sale.order", { name, partner_id: await create(CONTACT, { name }) });
    await run("sale.order.line", ["Order,SKU,Qty,Price,Discount,Subtotal", `${name},${code},4,10,5%,38`]);
    expect(await named("sale.order", name, "amount_untaxed")).toMatchObject([{ amount_untaxed: 38 }]);
    expect(await problemsOf("sale.order.line", ["SKU,Qty", `${code},4`])).toEqual([
      expect.stringContaining("Create the sale.order first"),
    ]);
  });

  test("a journal entry of more lines than a batch goes in whole, or not at all", async () => {
    const [account] = await find("account.account", [["name", "=", "Current Assets"]], "id");
    const [sound, lopsided] = [await create("account.move", {}), await create("account.move", {})];
    const items = (id, total) => [...upTo(30).map(() => `${id},${account.id},10,`), `${id},${account.id},,${total}`];
    const lines = ["move_id,account_id,Debit,Credit", ...items(sound, 300)];
    expect(await run("account.move.line", lines)).toMatchObject({ created: 31 });
    const { error } = await run("account.move.line", [lines[0], ...items(lopsided, 299)]);
    expect(error.message).toMatch(/^Line 2-32: .*balanced/s);
    expect(odoo.sql(`SELECT move_id, sum(debit) FROM account_move_line WHERE move_id >= ${sound} GROUP BY 1`)).toEqual([
      { move_id: sound, sum: 300 },
    ]);
  });

  test("an invoice without its type does not become a journal entry", async () => {
    expect(await problemsOf("account.move", ["Partner,invoice_date", "Azure Interior,2027-01-02"])).toEqual([
      expect.stringContaining("would be a journal entry"),
    ]);
  });

  test("a lead takes its probability with a sign, and does not overwrite its customer's email", async () => {
    const name = unique("Lead");
    await create(CONTACT, { name, email: "office@lead.example" });
    const file = (email) => ["Opportunity,Customer,Email,Status,Probability", `${name},${name},${email},Qualified,40%`];
    expect(await problemsOf("crm.lead", file("ann@lead.example"), {}, demo)).toEqual([
      expect.stringContaining("would overwrite the linked contact's"),
    ]);
    await run("crm.lead", file("office@lead.example"), {}, demo);
    expect(await named("crm.lead", name, "probability", "stage_id")).toMatchObject([
      { probability: 40, stage_id: [expect.anything(), "Qualified"] },
    ]);
    const { error } = await run("crm.lead", ["Opportunity,Email", `${name},ann@lead.example`], { key: "Opportunity" });
    expect(error.bad_rows).toBe(1);
    expect(await named(CONTACT, name, "email")).toMatchObject([{ email: "office@lead.example" }]);
  });

  test("a person's new address does not move the company, unless the company's row says so too", async () => {
    const name = unique("Firm");
    const parent_id = await create(CONTACT, { name, is_company: true, city: "Gent" });
    await create(CONTACT, { name: `${name} Ann`, parent_id });
    const cities = async () => (await named(CONTACT, name, "city")).map(({ city }) => city);
    const { error } = await run(CONTACT, ["Name,City", `${name},Gent`, `${name} Ann,Mons`], { key: "Name" });
    expect((await cities())[0]).toBe("Gent");
    expect(error.problems[0].problem).toMatch(/would move this person's company|such as the parent record/);
    // Older forms lock a person's address.
    await run(CONTACT, ["Name,City", `${name},Namur`, `${name} Ann,${odoo.major >= 19 ? "Namur" : ""}`], {
      key: "Name",
    });
    expect(await cities()).toEqual(["Namur", "Namur"]);
  });

  test("a new person's own address is not lost to the company's", async () => {
    const name = unique("Works");
    await create(CONTACT, { name: `${name} Old`, city: "Gent", country_id: odoo.ref("base.be") });
    const file = (type) => [
      "Name,parent_id,City,Country,type",
      `${name} New,,Mons,Belgium,`,
      `${name} Ann,${name} Old,Gent,BE,`,
      `${name} Bob,${name} Old,Namur,,${type}`,
      `${name} Cy,${name} New,,Belgium,`,
      `${name} Di,${name} New,Namur,Belgium,${type}`,
    ];
    const { error } = await run(CONTACT, file(""));
    expect(error.problems).toEqual([{ lines: [4, 6], problem: expect.stringMatching(/^City: Odoo would replace it/) }]);
    await run(CONTACT, file("other"));
    const cities = (await named(CONTACT, name, "city")).map(({ city }) => city);
    expect(cities).toEqual(["Gent", "Mons", "Gent", "Namur", "Mons", "Namur"]);
    expect(await named(CONTACT, `${name} Cy`, "type")).toMatchObject([{ type: "contact" }]);
  });

  test("a yes makes a contact a customer, and does not set back the rank of one", async () => {
    const name = unique("Ranked");
    await create(CONTACT, { name: `${name} old`, customer_rank: 8 });
    const rows = ["old,yes,no", "new,yes,no", "vendor,no,yes"].map((row) => `${name} ${row}`);
    await run(CONTACT, ["Name,Is a customer,Is a vendor", ...rows], { key: "Name" });
    const ranks = await named(CONTACT, name, "customer_rank", "supplier_rank");
    expect(ranks.map((row) => `${row.customer_rank} ${row.supplier_rank}`)).toEqual(["8 0", "1 0", "0 1"]);
  });

  test("an employee's email and phone are those at work", async () => {
    const name = unique("Staff");
    await run("hr.employee", ["First name,Last name,Email,Phone", `Ann,${name},ann@staff.example,12345`]);
    expect(await named("hr.employee", name, "name", "work_email", "work_phone")).toMatchObject([
      { name: `Ann ${name}`, work_email: "ann@staff.example", work_phone: "12345" },
    ]);
  });

  test("a contact's only number is kept, whichever field this Odoo has for a mobile", async () => {
    const [name, field] = [unique("Mobile"), odoo.major >= 19 ? "phone" : "mobile"];
    await run(CONTACT, ["Name,Mobile", `${name},12345`]);
    expect(await named(CONTACT, name, field)).toMatchObject([{ [field]: "12345" }]);
  });

  test("a missing right is not blamed on the row", async () => {
    const { error } = await run(PRODUCT, ["Name", unique("Denied")], {}, await team.as("sales"));
    expect(error.message).toContain("not allowed to create");
    expect(error.fix).not.toContain("Correct that row");
  });
});
