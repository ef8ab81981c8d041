import { expect, test } from "vitest";
import { ended } from "./support/files.ts";
import { proxiedTenant } from "./support/proxied.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

onEachOdoo("import headings", async (odoo) => {
  const team = await gateway.tenant(odoo);
  const admin = await team.as("admin");
  const run = (model, csv, rest = {}) => ended(admin, admin.call("odoo_import", { model, csv, ...rest }));
  const found = (model, tag, fields) =>
    odoo.call(model, "search_read", [[["name", "like", tag]], fields, 0, false, "id"]);

  test.for(["", "Contacts\r\n\r\n"])(
    "an English user's French contacts go in at the first call, below %j",
    async (title) => {
      const tag = unique("Carnet");
      const csv = [
        `${title}Nom;Courriel;Téléphone;Rue;Code postal;Ville;Pays;Type d'adresse`,
        `${tag} Zoé;zoe@example.com;02 555 01 23;12, rue Haute;1000;Bruxelles;Belgique;Contact`,
        `${tag} Léo;leo@example.com;;;01067;Dresde;allemagne;Contact`,
        `${tag} Ana;;;;;Madrid;Spain;`,
      ].join("\r\n");
      const { created, mapping } = await run("res.partner", csv);
      expect(created).toBe(3);
      expect(Object.values(mapping).join()).toBe("name,email,phone,street,zip,city,country_id,type");
      expect(await found("res.partner", tag, ["email", "street", "zip", "country_id"])).toMatchObject([
        { email: "zoe@example.com", street: "12, rue Haute", country_id: [odoo.ref("base.be"), "Belgium"] },
        { zip: "01067", country_id: [odoo.ref("base.de"), "Germany"] },
        { country_id: [odoo.ref("base.es"), "Spain"] },
      ]);
      expect(await run("res.partner", csv, { key: "Nom" })).toMatchObject({ unchanged: 3 });
      const mapped = await run("res.partner", `Nom;Pays\n${tag};Belgique`, {
        mapping: { Nom: "name", Pays: "country_id" },
        dry_run: true,
      });
      expect(mapped.sample).toEqual([{ name: tag, country_id: [odoo.ref("base.be"), "Belgium"] }]);
    },
  );

  test("a choice and a month are read in the language of the headings", async () => {
    const french = await odoo.call("crm.lead", "fields_get", [["priority", "date_deadline"]], {
      context: { lang: "fr_FR" },
    });
    const [key, label] = french.priority.selection.at(-1);
    const csv = `name;${french.priority.string};${french.date_deadline.string}\nA;${label};4 août 2027`;
    expect((await run("crm.lead", csv, { dry_run: true })).sample).toEqual([
      { name: "A", priority: key, date_deadline: "2027-08-04" },
    ]);
  });

  test("a French price list changes the name that its English user sees", async () => {
    const [tag, code] = [unique("Tarif"), unique("Code")];
    const list = (name) => `Référence interne;Nom;Prix de vente\n${code};${tag} ${name};7,50`;
    await run("product.template", list("old"));
    await run("product.template", list("new"), { key: "Référence interne" });
    expect(await found("product.template", tag, ["name", "list_price"])).toMatchObject([
      { name: `${tag} new`, list_price: 7.5 },
    ]);
  });

  test.for([
    ["res.partner", "Full name,E-mail address,Tel.,Postcode,Town,Job title", "name,email,phone,zip,city,function"],
    ["res.partner", "NAME,Telephone,Postal code,VAT number", "name,phone,zip,vat"],
    [
      "product.template",
      "Product name,SKU,price,Cost price,EAN",
      "name,default_code,list_price,standard_price,barcode",
    ],
    ["product.product", "Name,Reference,Price", "name,default_code,list_price"],
  ])("%s knows %s", async ([model, headings, fields]) => {
    const { mapping } = await run(model, `${headings}\n${headings.replace(/[^,]+/g, "1")}`, { dry_run: true });
    expect(Object.values(mapping).join()).toBe(fields);
  });

  test("everyday spellings cost no more calls to Odoo than field names, and no other language is loaded", async () => {
    const { proxy, client } = await proxiedTenant(gateway, odoo);
    const callsFor = async (headings) => {
      const args = { model: "res.partner", csv: `${headings}\nAnn,1,Belgium,`, dry_run: true };
      return (await proxy.during(() => client.ok("odoo_import", args))).map(
        ({ model, method }) => `${model} ${method}`,
      );
    };
    await callsFor("name,phone,country_id,");
    expect(await callsFor("Name,Tel,Country,Zzz")).toEqual(await callsFor("name,phone,country_id,"));
    expect(proxy.seen.filter(({ body }) => body.includes("fr_FR"))).toEqual([]);
  });

  test("the parts of a name are joined, and other columns only when the mapping says so", async () => {
    const sample = async (csv, mapping = undefined) => {
      const result = await run("res.partner", csv, { mapping, dry_run: true });
      return result.error?.message ?? result.problems ?? result.sample.map(({ name }) => name);
    };
    expect(await sample("First Name,Middle Name,City,Last Name\nAnn,,Lyon,Lee\n,B.,,Ray")).toEqual([
      "Ann Lee",
      "B. Ray",
    ]);
    expect(await sample("First Name,Last Name\nAnn,#N/A")).toMatchObject([{ lines: [2] }]);
    expect(await sample("Prénom;Nom\nZoé;Roy")).toMatch(/are both name.*join/);
    expect(await sample("Prénom;Nom\nZoé;Roy", { Nom: "name" })).toEqual(["Zoé Roy"]);
    expect(await sample("First name,Given name,Surname\nAnn,Ann,Lee")).toMatch(/are both name/);
    expect(await sample("Nom;Prénom\nRoy;Zoé", { Nom: "name" })).toEqual(["Zoé Roy"]);
    expect(await sample("Last name,City,First name\nSmith,Lyon,John")).toEqual(["John Smith"]);
    expect(await sample("Title,Last name,First name\nDr,Smith,John", { Title: "name" })).toEqual(["Dr John Smith"]);
    expect(await sample("First name\nJohn", { "First name": "name" })).toEqual(["John"]);
  });

  test("a part of a name never replaces the whole", async () => {
    const [tag, ref] = [unique("Smith"), unique("Ref")];
    const both = "ref,First name,Last name,City";
    const other = `${ref}b,Ann,${tag},`;
    await run("res.partner", `${both}\n${ref},John,${tag},\n${other}`);
    const update = (csv, mapping = undefined) => run("res.partner", csv, { key: "ref", mapping });

    for (const csv of [`ref,First name\n${ref},John`, `${both}\n${ref},John,,`])
      expect((await update(csv)).error.message).toMatch(/^"First name" is only a part of a name/);
    const refused = [
      await update(`${both}\n${ref},Jack,,\n${other}`),
      await update(`ref,First name\n${ref},Jack`, { "First name": "name" }),
      await update(`ref,A,B\n${ref},Jack,\n${ref}b,Ann,${tag}`, { A: "name", B: "name" }),
    ];
    for (const { error } of refused)
      expect(error.problems).toEqual([{ lines: [2], problem: expect.stringContaining(`replace "John ${tag}"`) }]);

    const { notes } = await update(`${both}\n${ref},John,,Lyon\n${ref}b,Anna,${tag},`);
    expect(notes.join()).toContain("left the name in Odoo as it was");
    expect(await found("res.partner", tag, ["name", "city"])).toMatchObject([
      { name: `John ${tag}`, city: "Lyon" },
      { name: `Anna ${tag}` },
    ]);
  });

  test("a percent or currency sign makes another heading, and a mapping names one column", async () => {
    const dry = (csv, mapping = undefined) => run("product.template", csv, { mapping, dry_run: true });
    for (const heading of ["Price (%)", "Price (£)", "Sales Price €"])
      expect((await dry(`Name,${heading}\nA,5`)).error.message).toContain(`"${heading}"`);
    for (const heading of ["Price %", "Price #"]) {
      const { sample } = await dry(`Name,Price,${heading}\nA,5,10`, { [heading]: null });
      expect(sample).toEqual([{ name: "A", list_price: 5 }]);
    }
    expect((await dry("Name,Price,Price #\nA,5,10", { price: null })).error.message).toContain('names "price"');
    expect((await dry("Name,Price (£)\nA,5", { "price £": "list_price" })).sample).toEqual([
      { name: "A", list_price: 5 },
    ]);
    const line = await run("sale.order.line", "Description,Discount (%)\nA,5", { dry_run: true });
    expect((line.error ?? line).mapping).toMatchObject({ "Discount (%)": "discount" });
  });

  test("a contact's Company is asked about", async () => {
    const { error } = await run("res.partner", "Name,Company\nAnn,Azure Interior");
    expect(error.message).toMatch(/^"Company" can be parent_id or .*company_id\.$/);
  });

  test("one refusal names all that is wrong, and shows the mapping", async () => {
    const csv = 'ID,Nmae,Zzz,color,partner_latitude,Country\n1,A,x,"1,234","2,345",Frnce';
    const { error } = await run("res.partner", csv, { key: "ref", mapping: { Fax: null } });
    for (const part of [
      '"Nmae"',
      '"Zzz"',
      'The mapping names "Fax"',
      'Column "color"',
      'Column "partner_latitude"',
      'The key "ref"',
      'column of ids, "ID"',
    ])
      expect(error.message).toContain(part);
    expect(error.problems).toEqual([{ lines: [2], problem: expect.stringMatching(/^Country: .*"Frnce"/) }]);
    expect(error.mapping).toMatchObject({ color: "color", Country: "country_id" });
  });
});
