import { expect, onTestFinished, test } from "vitest";
import { approved } from "./support/decide.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";
import { rowOf } from "./support/trade.ts";

const gateway = await useGateway();
const namesOf = async (client) => (await client.tools()).map(({ name }) => name);

onEachOdoo("customizing", (odoo) => {
  const builder = async () => (await gateway.tenant(odoo, { profile: "builder" })).as("admin");
  const model = "res.partner.category";

  test("the standard profile neither lists nor runs the customizing tools", async () => {
    const admin = await (await gateway.tenant(odoo)).as("admin");
    expect(await namesOf(admin)).not.toContain("odoo_add_field");
    expect((await admin.call("odoo_add_field", { model, label: "Size", type: "char" })).error).toMatchObject({
      kind: "policy",
      message: expect.stringContaining("builder"),
    });
  });

  test("a new field is approved, described and used", async () => {
    const admin = await builder();
    expect(await namesOf(admin)).toEqual(expect.arrayContaining(["odoo_add_field", "odoo_add_automation"]));
    const held = await admin.call("odoo_add_field", {
      model,
      label: unique("Größe"),
      type: "selection",
      choices: ["Très petit", "Large"],
    });
    // The field stays: Odoo 14 can corrupt its registry when one is deleted while it serves requests.
    const { field } = (await approved(admin, odoo, held)).result;

    const created = await admin.ok("odoo_create", { model, values: { name: unique("Sized"), [field]: "très petit" } });
    expect(rowOf(odoo, "res_partner_category", created.ids[0])[field]).toBe("tres_petit");
    expect((await admin.ok("odoo_describe", { model })).fields[field]).toContain("Très petit");
    expect(
      (await admin.call("odoo_add_field", { model, label: "Again", name: field, type: "char" })).error.message,
    ).toContain("already has");
  });

  test("an automation runs once approved, and bad code leaves nothing behind", async () => {
    const admin = await builder();
    const name = unique("Rule");
    const add = (code) =>
      admin.call("odoo_add_automation", {
        model,
        name,
        trigger: "on_create",
        domain: [
          ["name", "ilike", name],
          ["active", "=", true],
        ],
        code,
      });
    const actions = () => odoo.sql(`SELECT id FROM ir_act_server WHERE name::text LIKE '%${name}%'`);
    expect((await add("x = 1\nimport os")).error.message).toContain("Line 2");
    expect((await approved(admin, odoo, await add("for for"))).status).toBe("failed");
    expect(actions()).toEqual([]);

    const { ids } = (await approved(admin, odoo, await add("records.write({'color': 11})"))).result;
    onTestFinished(() => odoo.call("base.automation", "unlink", [ids]));
    const [hit, miss] = await odoo.call(model, "create", [
      [
        { name, color: 1 },
        { name: unique("Other"), color: 1 },
      ],
    ]);
    expect([hit, miss].map((id) => rowOf(odoo, "res_partner_category", id).color)).toEqual([11, 1]);
  });

  test("a team's own tool is listed, validated and run for its groups alone", async () => {
    const serverAction = (code) =>
      odoo.call("ir.actions.server", "create", [
        { name: unique("Tool"), model_id: odoo.ref("base.model_res_partner"), state: "code", code },
      ]);
    const input_schema = {
      type: "object",
      properties: { name: { type: "string", minLength: 3 }, score: { type: "number" } },
      required: ["name"],
    };
    const common = { model: "res.partner", description: "A tool of this team.", input_schema };
    const custom_tools = [
      {
        ...common,
        name: "add_prospect",
        groups: ["stock.group_stock_user"],
        action_id: await serverAction(
          "args = env.context['mcp_args']\naction = {'id': model.create({'name': args['name']}).id, 'by': env.uid, 'score': args.get('score')}",
        ),
      },
      {
        ...common,
        name: "count_named",
        readonly: true,
        action_id: await serverAction(
          "action = {'count': model.search_count([('name', '=', env.context['mcp_args']['name'])])}",
        ),
      },
    ];
    const tenant = await gateway.tenant(odoo, { custom_tools });
    const [demo, sales, reader] = [
      await tenant.as("demo"),
      await tenant.as("sales"),
      await tenant.as("demo", { readonly: true }),
    ];
    const name = unique("Prospect");

    expect((await demo.tools()).find((tool) => tool.name === "add_prospect").inputSchema).toMatchObject(input_schema);
    expect((await demo.call("add_prospect", { name: "x" })).error.kind).toBe("invalid");
    for (const outsider of [sales, reader]) {
      expect(await namesOf(outsider)).not.toContain("add_prospect");
      expect((await outsider.call("add_prospect", { name })).error.kind).toBe("policy");
    }
    expect((await reader.ok("count_named", { name })).result).toEqual({ count: 0 });

    const { result } = await demo.ok("add_prospect", { name, score: "1.5" });
    expect(result).toMatchObject({ by: odoo.ref("base.user_demo"), score: 1.5 });
    expect((await demo.ok("add_prospect", { name, score: 1.5 })).replayed).toBe(true);
    expect((await reader.ok("count_named", { name })).result).toEqual({ count: 1 });
    const { entries } = await tenant.api("GET", "/audit?tool=add_prospect&status=ok");
    const access = [
      { model: "res.partner", operation: "call" },
      { model: "ir.actions.server", method: "run" },
    ];
    expect(entries).toMatchObject([{ user: "demo", access }]);

    await tenant.set({ policy: { version: 1, models: { "res.partner": { call: "approve" } } } });
    expect((await demo.call("add_prospect", { name: unique("Held") })).status).toBe("pending_approval");
  });
});
