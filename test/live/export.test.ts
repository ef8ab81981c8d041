import { expect, onTestFinished, test } from "vitest";
import { bulkRows, download, ended, get, metered, upload, upTo } from "./support/files.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

onEachOdoo("export", async (odoo) => {
  const team = await gateway.tenant(odoo);
  const admin = await team.as("admin");
  const tag = unique("Exported");
  const tags = await odoo.call("res.partner.category", "create", [[{ name: `${tag} a` }, { name: `${tag}, b` }]]);
  const comment = "<p>See <b>https://odoo.example/x?token=0123456789</b></p>";
  const first = {
    name: `${tag} Zoë`,
    zip: "00123",
    phone: "+33 1 23",
    function: "=1+1",
    partner_latitude: -1.234,
    comment,
  };
  const parent_id = await odoo.call("res.partner", "create", [
    { ...first, employee: true, country_id: odoo.ref("base.fr"), category_id: [[6, 0, tags]] },
  ]);
  await odoo.call("res.partner", "create", [{ name: `${tag} "B";\nC`, parent_id, type: "other", city: " padded " }]);
  const contacts = { model: "res.partner", domain: [["name", "like", tag]], order: "id" };
  const json = async (args, user = admin) =>
    JSON.parse(await download(user, (await ended(user, user.ok("odoo_export", { ...args, format: "json" }))).url));

  test("a file is named by its model's label", async () => {
    const { url } = await admin.ok("odoo_export", { model: "account.move", domain: [["id", "=", 0]], format: "xlsx" });
    const response = await get(admin, url);
    await response.arrayBuffer();
    expect(response.headers.get("content-disposition")).toMatch(/filename="Journal Entry \d{4}-\d\d-\d\d\.xlsx"/);
  });

  test("a CSV keeps accents, zeros and signs, and no cell runs as a formula", async () => {
    const fields = [
      "name",
      "zip",
      "phone",
      "function",
      "partner_latitude",
      "employee",
      "country_id",
      "country_id.code",
    ];
    const { url, total } = await admin.ok("odoo_export", { ...contacts, fields });
    expect(total).toBe(2);
    expect(String(await download(admin, url))).toBe(
      `\ufeff${fields}\r\n${tag} Zoë,"=""00123""",+33 1 23,"\u00a0=1+1",-1.2340,TRUE,France,FR\r\n"${tag} ""B"";\nC",,,,0,FALSE,,\r\n`,
    );
  });

  test("tokens are masked, withheld fields are left out, and a closed model is refused", async () => {
    const guarded = await (
      await gateway.tenant(odoo, { policy: { version: 1, fields: { withhold: ["res.partner.zip"] } } })
    ).as("admin");
    const args = { ...contacts, fields: ["zip", "parent_id.zip", "comment"] };
    expect(await guarded.ok("odoo_export", args)).toMatchObject({
      columns: ["comment"],
      policy_withheld_fields: ["zip", "parent_id.zip"],
    });
    expect((await json(args, guarded))[0]).toEqual({ comment: expect.stringContaining("token=[withheld]") });
    expect((await admin.call("odoo_export", { model: "ir.config_parameter" })).error.kind).toBe("policy");
  });

  test("journal items take one call and 300 tokens", async () => {
    const meter = metered(admin);
    const { total } = await meter.call("odoo_export", { model: "account.move.line", format: "xlsx" });
    expect(total).toBeGreaterThan(20);
    expect(meter.tokens).toBeLessThanOrEqual(300);
  });

  test("many pages come out whole and in order, and no match gives only the headings", async () => {
    const bulk = bulkRows(odoo, unique("Paged"));
    onTestFinished(bulk.remove);
    bulk.insert(3000);
    const rows = await json({ ...bulk.search, fields: ["name"], order: "create_date desc" });
    expect(rows.map(({ name }) => Number(name.split(" ")[2]))).toEqual(upTo(3000).reverse());
    const { url, total } = await admin.ok("odoo_export", { ...bulk.search, archived: false, fields: ["name"] });
    expect([total, String(await download(admin, url))]).toEqual([0, "\ufeffname\r\n"]);
  });

  test("both times of the hour that is repeated in autumn come back from a workbook", async () => {
    const [{ tz }] = await odoo.call("res.users", "read", [[odoo.ref("base.user_admin")], ["tz"]]);
    const setZone = (zone) => odoo.call("res.users", "write", [[odoo.ref("base.user_admin")], { tz: zone }]);
    await setZone("Europe/Brussels");
    onTestFinished(() => setZone(tz));
    const user = await (await gateway.tenant(odoo)).as("admin");
    const [model, client_order_ref] = ["sale.order", unique("Autumn")];
    const times = ["00:30", "01:30", "02:30"].map((time) => `2026-10-25 ${time}:00`);
    await odoo.call(model, "create", [
      times.map((date_order) => ({ partner_id: parent_id, client_order_ref, date_order })),
    ]);
    const domain = [["client_order_ref", "=", client_order_ref]];
    const fields = ["partner_id.id", "client_order_ref", "date_order"];
    const { url } = await user.ok("odoo_export", { model, domain, fields, order: "id", format: "xlsx" });
    expect(await user.ok("odoo_import", { model, file: url })).toMatchObject({ created: 3 });
    const orders = await odoo.call(model, "search_read", [domain, ["date_order"], 0, false, "id"]);
    expect(orders.map(({ date_order }) => date_order)).toEqual([...times, ...times]);
  });

  const ROUND_TRIPS = {
    "res.partner":
      "name zip city phone function partner_latitude is_company type comment country_id country_id.code state_id parent_id category_id child_ids create_date",
    "product.template": "name default_code list_price standard_price categ_id taxes_id sale_ok uom_id description_sale",
    "sale.order": "name partner_id date_order validity_date state amount_total tag_ids user_id note",
  };
  test.for(Object.keys(ROUND_TRIPS).flatMap((model) => ["csv", "xlsx"].map((format) => [model, format])))(
    "exporting %s as %s, then importing it, changes nothing",
    async ([model, format]) => {
      const domain = model === "res.partner" ? ["|", ["id", "<", 40], ...contacts.domain] : [["id", "<", 20]];
      const { url, total } = await admin.ok("odoo_export", {
        model,
        domain,
        format,
        fields: ["id", ...ROUND_TRIPS[model].split(" ")],
      });
      const file = await upload(admin, await download(admin, url));
      expect(await admin.ok("odoo_import", { model, file, key: "id" })).toMatchObject({
        created: 0,
        updated: 0,
        unchanged: total,
      });
    },
  );
});
