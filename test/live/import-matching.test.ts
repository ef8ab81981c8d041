import { expect, test } from "vitest";
import { row, text, workbook } from "../unit/support/sheets.ts";
import { ended, upload } from "./support/files.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

onEachOdoo("what an import's text finds", async (odoo) => {
  const team = await gateway.tenant(odoo, { profile: "full" });
  const admin = await team.as("admin");
  const run = (model, csv, rest = {}) =>
    ended(admin, admin.call("odoo_import", { model, csv, request_key: unique("Run"), ...rest }));
  const contacts = (tag, ...fields) =>
    odoo.call("res.partner", "search_read", [[["name", "like", tag]], ["name", ...fields], 0, false, "id"]);

  test("Excel's own CSV goes through on the same upload, and its Unicode text at once", async () => {
    const tag = unique("Encoded");
    const file = await upload(admin, Buffer.from(`Name;City\r\n${tag} M\xfcller \x80;K\xf6ln\r\n`, "latin1"));
    expect((await run("res.partner", undefined, { file })).error.fix).toMatch(
      /encoding.*windows-1252 reads ".*Müller €/,
    );
    expect(await run("res.partner", undefined, { file, encoding: "windows-1252" })).toMatchObject({ created: 1 });
    const unicode = await upload(admin, Buffer.from(`\ufeffName\tCity\r\n${tag} Żak\t東京\r\n`, "utf16le"));
    await run("res.partner", undefined, { file: unicode });
    expect(await contacts(tag, "city")).toMatchObject([
      { name: `${tag} Müller €`, city: "Köln" },
      { name: `${tag} Żak`, city: "東京" },
    ]);
  });

  test("a purchase's new expected arrival reaches its lines, and can be undone", async () => {
    const partner_id = await odoo.call("res.partner", "create", [{ name: unique("Vendor") }]);
    const product_id = await odoo.call("product.product", "create", [{ name: unique("Bolt") }]);
    const line = (day) => [
      0,
      0,
      { name: "Bolt", product_id, product_qty: 1, price_unit: 7, date_planned: `${day} 12:00:00` },
    ];
    const ids = [];
    for (const days of [
      ["2031-01-15", "2031-03-01"],
      ["2031-01-20", "2031-04-01"],
    ])
      ids.push(await odoo.call("purchase.order", "create", [{ partner_id, order_line: days.map(line) }]));
    const days = (table, column) =>
      odoo
        .sql(`SELECT date_planned::date AS day FROM ${table} WHERE ${column} IN (${ids}) ORDER BY id`)
        .map(({ day }) => day);
    const state = () => [days("purchase_order", "id"), days("purchase_order_line", "order_id")];
    const before = state();

    const csv = `id,date_planned,partner_ref\n${ids[0]},2031-02-10T12:00Z,\n${ids[1]},2031-01-20T12:00Z,B`;
    const { change_id, ...result } = await run("purchase.order", csv, { key: "id" });
    expect(result).toMatchObject({ updated: 2 });
    expect(String(result.notes)).not.toContain("other values");
    expect(state()).toEqual([
      ["2031-02-10", "2031-01-20"],
      ["2031-02-10", "2031-02-10", "2031-01-20", "2031-04-01"],
    ]);
    await admin.ok("odoo_undo", { change_id });
    expect(state()).toEqual(before);
  });

  test("a table in a code fence is read, and a date that has lost its format is explained", async () => {
    const { problems } = await run("crm.lead", "```csv\nname,date_deadline\nA,2027-01-15\nB,46402\n```", {
      dry_run: true,
    });
    expect(problems).toEqual([{ lines: [3], problem: expect.stringContaining("Format its column as dates") }]);
  });

  test("a formula's error is a bad row, unless its column is left out", async () => {
    const rows = ["A", "B"].map((name) => row(text(name), '<c t="e"><f>X</f><v>#N/A</v></c>'));
    const book = await workbook({ Sheet: row(text("name"), text("city")) + rows.join("") });
    for (const body of [book, "name,city\nA,#N/A\nB,#N/A"]) {
      const options = { file: await upload(admin, body), dry_run: true };
      expect((await run("res.partner", undefined, options)).problems).toEqual([
        { lines: [2, 3], problem: expect.stringContaining("the error of a formula") },
      ]);
      expect(await run("res.partner", undefined, { ...options, mapping: { city: null } })).toMatchObject({
        to_create: 2,
      });
    }
  });

  test("a key that Odoo rewrites finds its record again, until someone changes it", async () => {
    const tag = unique("Rewritten");
    // Odoo makes a mail alias of plain letters, whatever it is given.
    const alias = `Équipe ${tag}`;
    const csv = (name) => `name,alias_name\n${name},${alias}`;
    const teams = () =>
      odoo.call("crm.team", "search_read", [[["name", "like", tag]], ["name", "alias_name"], 0, false, "id"]);
    const key = { key: "alias_name" };
    expect(await run("crm.team", csv(tag), key)).toMatchObject({ created: 1 });
    await team.evict();
    expect(await run("crm.team", csv(`${tag} 2`), key)).toMatchObject({ created: 0, updated: 1 });
    const [made, ...others] = await teams();
    expect([made.name, others]).toEqual([`${tag} 2`, []]);
    expect(made.alias_name).not.toBe(alias.toLowerCase());

    await odoo.call("crm.team", "write", [[made.id], { alias_name: crypto.randomUUID() }]);
    expect(await run("crm.team", csv(tag), { ...key, dry_run: true })).toMatchObject({ to_create: 1 });
    await odoo.call("crm.team", "unlink", [[made.id]]);
  });

  test("a phone number is the same key however it is grouped, and a code is not", async () => {
    const tag = unique("Grouped");
    const digits = String(Date.now()).slice(-8);
    await odoo.call("res.partner", "create", [{ name: tag, phone: `+33 6 ${digits}`, ref: `AB-${digits}` }]);
    const dry = (key, ...values) =>
      run("res.partner", `name,${key}\n${values.map((value) => `${tag},${value}`).join("\n")}`, { key, dry_run: true });
    expect(await dry("phone", `+336.${digits}`, `+336${digits}0`)).toMatchObject({ unchanged: 1, to_create: 1 });
    expect((await dry("phone", `+336.${digits}`, `+336-${digits}`)).problems).toMatchObject([{ lines: [3] }]);
    expect(await dry("ref", `AB${digits}`)).toMatchObject({ to_create: 1 });
  });

  test.for(["parent_id.ref", "parent_id/ref"])("%s matches that field and no other", async (heading) => {
    const tag = unique("Via");
    const [named, coded] = await odoo.call("res.partner", "create", [
      [{ name: `${tag} X` }, { name: `${tag} Coded`, ref: `${tag} X` }].map((values) => ({
        ...values,
        is_company: true,
      })),
    ]);
    const csv = (...refs) =>
      `name,ref,${heading}\n${refs.map((ref, index) => `${tag} P${index},${tag} R${index},${ref}`).join("\n")}`;
    const { problems } = await run("res.partner", csv(`${tag} Coded`, named, `${tag} P0`), { dry_run: true });
    expect(problems).toEqual(
      [2, 3, 4].map((line) => ({ lines: [line], problem: expect.stringContaining("has the ref") })),
    );

    expect(await run("res.partner", csv(`${tag} x`, `${tag} R0`))).toMatchObject({ created: 2 });
    const [first, second] = await contacts(`${tag} P`, "parent_id");
    expect([first.parent_id[0], second.parent_id[0]]).toEqual([coded, first.id]);

    await odoo.call("res.partner", "write", [[named], { ref: `${tag} X` }]);
    expect(await run("res.partner", csv(`${tag} X`), { key: "ref" })).toMatchObject({ unchanged: 1 });
    expect((await run("res.partner", csv(`${tag} X`))).error.problems[0].problem).toContain("2 records");
  });

  test("a region's code is looked for in the row's country, and tags by their own field", async () => {
    const tag = unique("Region");
    const category = await odoo.call("res.partner.category", "create", [{ name: tag }]);
    const csv = (row) => `name,state_id.code,country_id.code,category_id.name\n${tag},${row},${tag}`;
    expect(await run("res.partner", csv("NSW,FR"), { dry_run: true })).toMatchObject({ bad_rows: 1 });
    await run("res.partner", csv("WA,AU"));
    expect(await contacts(tag, "state_id", "category_id")).toMatchObject([
      { state_id: [expect.anything(), expect.stringContaining("Western Australia")], category_id: [category] },
    ]);
  });
});
