import { expect, test } from "vitest";
import { ended } from "./support/files.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

const pasted = (text) => text.replaceAll(" ", "\u00a0").replaceAll("'", "’").normalize("NFD");

onEachOdoo("import variants", async (odoo) => {
  const admin = await (await gateway.tenant(odoo)).as("admin");
  const run = (model, csv, rest = {}) => ended(admin, admin.call("odoo_import", { model, csv, ...rest }));
  const create = (model, name) => odoo.call(model, "create", [{ name }]);

  test("a name with no-break spaces, curly apostrophes or loose accents finds its record", async () => {
    const [name, twin] = [unique("Café d'Or"), unique("Twin A")];
    const ids = [await create("res.partner", name), await create("res.partner", pasted(twin))];
    await create("res.partner", twin);
    const csv = `Nom;parent_id;Pays\nA;${pasted(name)};${pasted("Côte d'Ivoire")}\nB;${pasted(twin)};${pasted("Afrique du Sud")}`;
    const { sample } = await run("res.partner", csv, { dry_run: true });
    expect(sample.map(({ parent_id, country_id }) => [parent_id[0], country_id[0]])).toEqual([
      [ids[0], odoo.ref("base.ci")],
      [ids[1], odoo.ref("base.za")],
    ]);
  });

  test("such a key makes no duplicate, whether the file or Odoo has them", async () => {
    const [plain, odd] = [unique("Zoë O'Neil"), unique("Ann O'Hara")];
    await create("res.partner", plain);
    await create("res.partner", pasted(odd));
    await create("res.partner", odd.replace("'", "x"));
    const csv = `name,city\n${pasted(plain)},Cork\n${odd},Cork`;
    expect(await run("res.partner", csv, { key: "name" })).toMatchObject({ created: 0, updated: 2 });
  });

  test.for([
    ["English", ",", '"1,234.50 €",1200,1/15/2027', "19.99 €,,3/4/2027"],
    ["French", ";", "1\u202f234,50 €;1200;15/01/2027", "19,99 €;;04/03/2027"],
    ["German", ";", "1.234,50 €;1200;15.01.2027", "19,99 €;;04.03.2027"],
  ])("a vendor's prices, as a spreadsheet shows them in %s", async ([, separator, ...rows]) => {
    const [product, vendor] = [unique("Desk"), unique("Vendor")];
    const id = await create("product.template", product);
    await create("res.partner", vendor);
    const headings = ["Product Template", "Supplier", "Vendor Product Code", "Price", "Minimum quantity", "Valid from"];
    const csv = [headings, ...rows.map((row) => [product, vendor, "00123", row])].map((row) => row.join(separator));
    await run("product.supplierinfo", csv.join("\n"));
    const { min_qty } = await odoo.call("product.supplierinfo", "default_get", [["min_qty"]]);
    expect(
      odoo.sql(
        `SELECT product_code, price, min_qty, date_start FROM product_supplierinfo WHERE product_tmpl_id = ${id} ORDER BY id`,
      ),
    ).toEqual([
      { product_code: "00123", price: 1234.5, min_qty: 1200, date_start: "2027-01-15" },
      { product_code: "00123", price: 19.99, min_qty, date_start: "2027-03-04" },
    ]);
  });
});
