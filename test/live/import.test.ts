import { expect, onTestFinished, test } from "vitest";
import { createWriter } from "../../src/files/formats/write.ts";
import { openApproval } from "./support/decide.ts";
import { bulkRows, download, ended, metered, put, upload, upTo } from "./support/files.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

onEachOdoo("import", async (odoo) => {
  const team = await gateway.tenant(odoo);
  const admin = await team.as("admin");
  const run = (model, csv, rest = {}) => ended(admin, admin.call("odoo_import", { model, csv, ...rest }));
  const found = (model, tag, fields) =>
    odoo.call(model, "search_read", [[["name", "like", tag]], fields, 0, false, "id"]);
  const contacts = (tag, ...fields) => found("res.partner", tag, ["name", ...fields]);

  test("200 contacts take 3 calls and 600 tokens, and wait for a person before the first is made", async () => {
    const tag = unique("Imported");
    onTestFinished(() => void odoo.psql(`UPDATE res_partner SET active = false WHERE name LIKE '${tag} %'`));
    const rows = upTo(200).map(
      (number) => `${tag} ${number},c${number}${number > 196 ? " at " : "@"}example.com,+1 555 01${number},Lyon,France`,
    );
    // The budget holds with both notes too: four contacts exist, and four emails are none.
    const known = upTo(4).map((number) => ({ name: unique("Known"), email: `c${number}@example.com` }));
    const knownIds = await odoo.call("res.partner", "create", [known]);
    onTestFinished(() => odoo.call("res.partner", "unlink", [knownIds]));
    const meter = metered(admin);
    const { upload_url, file } = await meter.call("odoo_import", { model: "res.partner" });
    await put(admin, upload_url, ["Name,Email,Phone,City,Country", ...rows].join("\n"), "contacts.csv");
    const held = await meter.call("odoo_import", { model: "res.partner", file });
    expect(held).toMatchObject({
      status: "pending_approval",
      summary: "Import contacts.csv into res.partner: create 200, update 0",
      notes: [expect.stringContaining("rows match existing"), expect.stringContaining("4 emails are no address")],
    });
    expect(await admin.call("odoo_import", { model: "res.partner", file })).toMatchObject({
      approval_id: held.approval_id,
    });
    expect(await contacts(tag)).toEqual([]);

    await (await openApproval(held.url, odoo)).approve();
    await ended(admin, { status: "running", job_id: held.approval_id });
    expect(await meter.call("odoo_changes", { id: held.approval_id })).toMatchObject({
      status: "done",
      result: { created: 200 },
    });
    expect(meter.tokens).toBeLessThanOrEqual(600);
    const made = await contacts(tag, "country_id");
    expect(made.map(({ name, country_id }) => [name, country_id[1]])).toEqual(
      upTo(200).map((number) => [`${tag} ${number}`, "France"]),
    );
    expect((await team.audit()).find(({ ids }) => ids?.length > 0)).toMatchObject({
      change_id: held.approval_id,
      count: 200,
    });
  });

  test("a French spreadsheet's price list is read, updated by its codes, and undone", async () => {
    const tag = unique("Tarif");
    const code = `00${Date.now()}`;
    const list = (...rows) =>
      `\ufeffTarif 2027\r\n\r\nNOM;Référence interne;prix de vente;Peut être vendu\r\n${rows.join("\r\n")}\r\n;;;\r\n`;
    const options = { key: "Référence interne", lang: "fr_FR", mapping: { "Peut être vendu": "sale_ok" } };
    const products = async () =>
      (await found("product.template", tag, ["default_code", "list_price", "sale_ok"])).map(({ id, ...rest }) =>
        Object.values(rest),
      );
    const rows = [`${tag} A;${code}1;1 234,50 €;oui`, `${tag} B;${code}2;7,5;non`];
    const original = [
      [`${code}1`, 1234.5, true],
      [`${code}2`, 7.5, false],
    ];

    expect(await run("product.template", list(...rows), options)).toMatchObject({
      created: 2,
      mapping: { NOM: "name", "Référence interne": "default_code", "prix de vente": "list_price" },
      notes: ["The headings are on line 3. What is above them was not read."],
    });
    expect(await products()).toEqual(original);
    expect(await run("product.template", list(...rows), options)).toMatchObject({ replayed: true });
    expect(await run("product.template", list(...rows), { ...options, request_key: "2" })).toMatchObject({
      created: 0,
      unchanged: 2,
    });

    const second = await run(
      "product.template",
      list(`${tag} A;${code}1;10;oui`, `;${code}2;20;non`, `${tag} C;${code}3;30;oui`),
      options,
    );
    expect(second).toMatchObject({ created: 1, updated: 2, unchanged: 0 });
    expect(second.notes).toContainEqual(expect.stringContaining("Empty cells left the values"));
    expect((await products()).map(([, price]) => price)).toEqual([10, 20, 30]);
    const undoing = await admin.call("odoo_undo", { change_id: second.change_id });
    await (await openApproval(undoing.url, odoo)).approve();
    expect(await products()).toEqual(original);
  });

  test("a person's company may be further up in the same file, and a key matches in any letter case", async () => {
    const tag = unique("Linked");
    const email = `${tag.replace(" ", "_")}@example.com`;
    const csv = `name\temail\tparent_id\tcomment\n${tag} Ltd\tltd.${email}\t\t\n${tag} Ann\t${email}\t${tag} Ltd\t"a < b\nc"`;
    expect(await run("res.partner", csv)).toMatchObject({ created: 2 });
    expect(await run("res.partner", `Email,Job Position\n${email.toUpperCase()},Chef`, { key: "email" })).toMatchObject(
      { updated: 1 },
    );
    const [company, person] = await contacts(tag, "parent_id", "function", "email");
    expect(person).toMatchObject({ parent_id: [company.id, company.name], function: "Chef", email });
    expect(
      (
        await admin.ok("odoo_search_read", {
          model: "res.partner",
          domain: [["id", "=", person.id]],
          fields: ["comment"],
        })
      ).rows[0][1],
    ).toBe("a < b\nc");
  });

  test("every bad row is named by its line, and nothing is imported", async () => {
    const tag = unique("Faulty");
    const csv = [
      "name,ref,country_id,partner_latitude,type,zip",
      `${tag} 2,${tag}2,France,1.5,contact,`,
      `${tag} 3,${tag}3,Frnce,1,contact,`,
      "",
      `${tag} 5,${tag}5,Frnce,north,contact,`,
      `${tag} 6,${tag}2,BE,1,sideways,`,
      `${tag} 7,,BE,1,contact,4.01235E+12`,
    ].join("\n");
    const dry = await run("res.partner", csv, { key: "ref", dry_run: true });
    expect(dry).toMatchObject({ dry_run: true, to_create: 1, bad_rows: 4 });
    expect(dry.problems.map(({ lines, problem }) => `${lines} ${problem.split(":")[0]}`)).toEqual([
      "3,5 country_id",
      "5 partner_latitude",
      "6 ref",
      "6 type",
      "7 ref",
      "7 zip",
    ]);
    expect((await run("res.partner", csv, { key: "ref" })).error).toMatchObject({
      kind: "invalid",
      problems: dry.problems,
    });
    expect(await contacts(tag)).toEqual([]);

    const many = await run(
      "res.partner",
      `name,color\n${upTo(300)
        .map((number) => `A,x${number}`)
        .join("\n")}`,
      { dry_run: true },
    );
    expect(String(await download(admin, many.all_problems)).match(/^\d+/gm)).toEqual(upTo(301).slice(1).map(String));
  });

  test.for([
    ["an unknown column", "name,Emial\nA,a@example.com", {}, /"Emial" is no field.*Did you mean email/],
    ["a file in another language", "Name,Stadt,Bemerkung\nA,B,C", {}, /No field is named like.*"Bemerkung"/],
    ["one field twice", "name,Email,email\nA,a,b", {}, /are both email/],
    ["ids without a key", "ID,name\n3,A", {}, /pass key: "id"/],
    ["a mapping for no column", "name\nA", { mapping: { Tel: "phone" } }, /not a column of the file/],
    ["an ambiguous number", 'name,color\nA,"1,234"', {}, /Column "color".*Pass decimal/],
    ["headings alone", "name,email", {}, /no rows/],
    ["a web page", "<html><table></table></html>", {}, /not a spreadsheet/],
    ["a withheld field", "name,vat\nA,BE0477472701", {}, /policy withholds vat/],
  ])("%s is refused", async ([, csv, options, message]) => {
    const user = await (
      await gateway.tenant(odoo, { policy: { version: 1, fields: { withhold: ["res.partner.vat"] } } })
    ).as("admin");
    const { error } = await user.call("odoo_import", { model: "res.partner", csv, ...options });
    expect(`${error.message} ${error.fix}`).toMatch(message);
  });

  test("a number under a label is no id, and an empty cell is a no only where no is never written", async () => {
    const tag = unique("Guessed");
    const france = odoo.ref("base.fr");
    const { error } = await run("res.partner", `Name,Country\n${tag},${france}`);
    expect(error.problems).toEqual([{ lines: [2], problem: expect.stringContaining("country_id.id") }]);
    await run("res.partner", `Name,Country\n${tag},${france}`, { mapping: { Country: "country_id.id" } });
    expect(await contacts(tag, "country_id")).toMatchObject([{ country_id: [france, "France"] }]);

    await run("product.template", `name,sale_ok,purchase_ok,active\n${tag} A,x,no,x\n${tag} B,,,`);
    expect(await found("product.template", tag, ["sale_ok", "purchase_ok"])).toMatchObject([
      { sale_ok: true, purchase_ok: false },
      { sale_ok: false, purchase_ok: true },
    ]);
  });

  test("an unchanged cell stays as the file has it, though Odoo would compute another", async () => {
    const tag = unique("Kept");
    const [user_id, other] = [odoo.ref("base.user_demo"), odoo.ref("base.user_admin")];
    const terms = odoo.ref("account.account_payment_term_15days");
    const [first] = await odoo.call("res.partner", "create", [
      [{ name: `${tag} 1` }, { name: `${tag} 2`, user_id: other, property_payment_term_id: terms }],
    ]);
    const payment_term_id = odoo.ref("account.account_payment_term_30days");
    const id = await odoo.call("sale.order", "create", [{ partner_id: first, user_id, payment_term_id }]);
    await run("sale.order", `id,partner_id,user_id,payment_term_id\n${id},${tag} 2,Marc Demo,${payment_term_id}`, {
      key: "id",
    });
    expect(odoo.sql(`SELECT partner_id, user_id, payment_term_id FROM sale_order WHERE id = ${id}`)).toEqual([
      { partner_id: first + 1, user_id, payment_term_id },
    ]);
  });

  test("a company's new address is not put back by its people's untouched rows", async () => {
    const tag = unique("Moved");
    const id = await odoo.call("res.partner", "create", [{ name: `${tag} Ltd`, is_company: true, street: "Old" }]);
    const person = await odoo.call("res.partner", "create", [{ name: `${tag} Ann`, parent_id: id }]);
    const csv = `id,name,parent_id,street,function\n${id},${tag} Ltd,,New,\n${person},${tag} Ann,${tag} Ltd,Old,Chef`;
    expect(await run("res.partner", csv, { key: "id" })).toMatchObject({ updated: 2 });
    expect(await contacts(tag, "street", "function")).toMatchObject([
      { street: "New" },
      { street: "New", function: "Chef" },
    ]);
  });

  test("a value that Odoo does not keep is named, and a website finds its record again", async () => {
    const tag = unique("Altered");
    const people = `name,parent_id,vat\n${tag} Ltd,,BE0477472701\n${tag} Ann,${tag} Ltd,BE0897223670`;
    const { notes } = await run("res.partner", people);
    expect(notes).toEqual([expect.stringContaining("other values than the file has for vat, first on line 3")]);

    const csv = `name,website\n${tag} Web,${tag.replace(" ", "-")}.example.com`;
    expect(await run("res.partner", csv, { key: "website" })).toMatchObject({ created: 1 });
    expect(await run("res.partner", csv, { key: "website", request_key: "2" })).toMatchObject({ unchanged: 1 });
  });

  test("a row with nothing to import, and an id that is only part of a name, are bad rows", async () => {
    const tag = unique("Partial");
    const id = await odoo.call("res.partner", "create", [{ name: tag }]);
    await odoo.call("res.partner", "write", [[id], { name: `${tag} ${id}0` }]);
    const csv = `name,type,Parent,Remarks\nA,contact,${id},\n,,,Printed today`;
    const mapping = { Parent: "parent_id", Remarks: null };
    expect((await run("res.partner", csv, { mapping, dry_run: true })).problems).toEqual([
      { lines: [2], problem: expect.stringContaining("parent_id.id") },
      { lines: [3], problem: expect.stringContaining("only in columns that are not imported") },
    ]);
  });

  test("one filled column that is like no field is refused until it is placed or left out", async () => {
    const tag = unique("Placed");
    const csv = `Name,City,Zip,Schreiben,Zzz\n${tag},Lyon,69001,zoe@example.com,`;
    expect((await run("res.partner", csv)).error.message).toBe('No field is named like "Schreiben".');
    const { mapping } = await run("res.partner", csv, { mapping: { Schreiben: null }, dry_run: true });
    expect(Object.keys(mapping)).toEqual(["Name", "City", "Zip"]);
    await run("res.partner", csv, { mapping: { Schreiben: "email" } });
    expect(await contacts(tag, "email")).toMatchObject([{ email: "zoe@example.com" }]);
  });

  test("a code that a workbook has rounded is refused, and a key of an archived record is pointed out", async () => {
    const name = unique("Coded");
    const writer = createWriter("xlsx", [
      { name: "name", type: "text" },
      { name: "ref", type: "number" },
    ]);
    const bytes = Buffer.concat([...writer.write([[name, 4111111111111110]]), ...writer.end()]);
    const file = await upload(admin, bytes, { name: "cards.xlsx", args: { model: "res.partner" } });
    expect(JSON.stringify((await run("res.partner", undefined, { file })).error)).toContain("has rounded it");

    await odoo.call("res.partner", "create", [{ name, active: false }]);
    expect(await run("res.partner", `name,city\n${name},Lyon`, { key: "name" })).toMatchObject({
      updated: 1,
      notes: [expect.stringContaining("archived")],
    });
  });

  test("an ambiguous date is refused until its order is given", async () => {
    const tag = unique("Dated");
    const csv = `name,date_deadline\n${tag},03/04/2027`;
    expect((await run("crm.lead", csv)).error).toMatchObject({
      message: expect.stringContaining("date_deadline"),
      fix: expect.stringContaining("date_order"),
    });
    await run("crm.lead", csv, { date_order: "dmy" });
    expect(await found("crm.lead", tag, ["date_deadline"])).toMatchObject([{ date_deadline: "2027-04-03" }]);
  });

  test("the policy judges every row before the first is written", async () => {
    const tag = unique("Judged");
    const csv = `id,name,email\n,${tag},\n${odoo.ref("base.partner_demo")},,thief@example.com`;
    expect((await run("res.partner", csv, { key: "id" })).error).toMatchObject({ kind: "policy", rule: "identity" });
    expect((await run("res.users", "name,login\nA,a")).error.kind).toBe("policy");
    expect(await contacts(tag)).toEqual([]);
  });

  test("an approval does not hold once a value that it showed has changed", async () => {
    const bulk = bulkRows(odoo, unique("Stale"));
    onTestFinished(bulk.remove);
    bulk.insert(60);
    const held = await run(bulk.model, bulk.csv(61), { key: "name" });
    expect(held).toMatchObject({ status: "pending_approval", to_create: 1, to_update: 60 });
    const [id] = await odoo.call(bulk.model, "search", [bulk.search.domain], { context: { active_test: false } });
    await odoo.call(bulk.model, "write", [[id], { full_name: "Edited meanwhile" }]);
    await (await openApproval(held.url, odoo)).approve();
    expect(await admin.ok("odoo_changes", { id: held.approval_id })).toMatchObject({ status: "stopped" });
    expect(bulk.numbers()).toEqual(upTo(60));
  });

  test("where Odoo refuses a row, all above it is in, and the import goes on from there", async () => {
    const tag = unique("Clash");
    const csv = (clash) =>
      `name,barcode\n${upTo(12)
        .map((number) => `${tag} ${number},${tag}-${number === clash ? 2 : number}`)
        .join("\n")}`;
    const names = async () =>
      (await found("product.product", tag, ["name"])).map(({ name }) => Number(name.slice(tag.length)));
    const stopped = await run("product.product", csv(8));
    expect(stopped.error).toMatchObject({
      kind: "odoo",
      message: expect.stringMatching(/^Line 9: /),
      created: 7,
      lines_in: "2-8",
      from_line: 9,
    });
    expect(await names()).toEqual(upTo(7));
    expect(await admin.call("odoo_changes", { id: stopped.change_id })).toMatchObject({ status: "partial" });

    const file = await upload(admin, csv());
    expect(await admin.ok("odoo_import", { model: "product.product", file, from_line: 9 })).toMatchObject({
      created: 5,
    });
    expect(await names()).toEqual(upTo(12));
  });
});
