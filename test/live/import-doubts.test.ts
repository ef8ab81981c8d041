import { expect, onTestFinished, test } from "vitest";
import { ended, upload, upTo } from "./support/files.ts";
import { startProxy } from "./support/proxy.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

onEachOdoo("what an import points out", async (odoo) => {
  const admin = await (await gateway.tenant(odoo)).as("admin");
  const run = (model, csv, rest = {}, user = admin) => ended(user, user.call("odoo_import", { model, csv, ...rest }));
  const contact = async () => {
    const name = unique("Zoë Müller");
    const email = `${name.slice(-8)}@mueller.example`;
    return { name, email, id: await odoo.call("res.partner", "create", [{ name, email: email.toUpperCase() }]) };
  };

  test("a contact that exists and an email that is none, in a dry run and a real one", async () => {
    const { name, email, id } = await contact();
    const csv = [
      "Name,Email",
      `${name} Jr,${email}`,
      `${name} Berg,anna at berg.example`,
      `${name},`,
      `${name} Two,"a.${email}, b.${email}"`,
      `${name} Named,"Berg, Anna <c.${email}>"`,
    ].join("\n");
    const notes = [
      `2 rows match existing records: line 2 (id ${id}), 4. To update, not duplicate, pass key: "Email" (odoo_undo first, if imported).`,
      '1 email is no address: line 3 ("anna at berg.example").',
    ];
    expect(await run("res.partner", csv, { dry_run: true })).toMatchObject({ to_create: 5, notes });
    const keyed = await run("res.partner", `Name,Email\n${name} Jr,${email}`, { key: "Email", dry_run: true });
    expect([keyed.to_update, keyed.notes]).toEqual([1, undefined]);
    expect(await run("res.partner", csv)).toMatchObject({ created: 5, notes });
  });

  test.for(["product.template", "product.product"])("a %s with the same code or name", async (model) => {
    const name = unique("Twice");
    const id = await odoo.call(model, "create", [{ name, default_code: `${name} 1` }]);
    const csv = `name,default_code\n${name} B,${name} 1\n${name},${name} 2\n${name} C,${name} 3`;
    expect((await run(model, csv, { dry_run: true })).notes).toEqual([
      expect.stringContaining(`line 2 (id ${id}), 3. To update, not duplicate, pass key: "default_code"`),
    ]);
  });

  test("it takes one search for each page, and counts across them", async () => {
    const proxy = await startProxy(odoo);
    onTestFinished(() => proxy.stop());
    const user = await (await gateway.tenant(proxy)).as("admin");
    const { name, email } = await contact();
    const csv = `name,email\n${upTo(201)
      .map((number) => `${name} ${number},${email}`)
      .join("\n")}`;
    const dry = () => run("res.partner", csv, { dry_run: true }, user);
    expect((await dry()).notes).toEqual([expect.stringMatching(/^201 rows match .*, 3, 4, …\./)]);
    expect((await proxy.during(dry)).filter(({ method }) => method === "search_read")).toHaveLength(2);
  });

  test("a withheld field is not searched, and the email is then compared exactly", async () => {
    const team = await gateway.tenant(odoo, {
      policy: { version: 1, fields: { withhold: ["res.partner.email_normalized"] } },
    });
    const user = await team.as("admin");
    const { name, email } = await contact();
    const csv = `name,email\n${name} A,${email}\n${name} B,${email.toUpperCase()}`;
    expect((await run("res.partner", csv, { dry_run: true }, user)).notes).toEqual([
      expect.stringContaining("1 row matches an existing record: line 3"),
    ]);
  });

  test("a table in a code fence is the same file, as text or uploaded", async () => {
    const table = "Name,City\r\nA,Lyon\r\nB,Köln";
    const fenced = `\`\`\` csv\r\n${table}\r\n\`\`\`\r\n`;
    const { sample } = await run("res.partner", table, { dry_run: true });
    expect(sample).toHaveLength(2);
    for (const given of [{ csv: fenced }, { file: await upload(admin, fenced) }])
      expect(await run("res.partner", undefined, { ...given, dry_run: true })).toMatchObject({ to_create: 2, sample });
  });
});
