import { expect, it, onTestFinished } from "vitest";
import { launchChromium } from "./support/browser.ts";
import { addCustomModel, customField, idsOf, useReaders } from "./support/reading.ts";
import { onEachOdoo, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

onEachOdoo("finding one's way", (odoo) => {
  const team = useReaders(gateway, odoo);

  it("odoo_context gives the user's own zone, day and companies", async () => {
    const context = await team.sales.ok("odoo_context");
    const [{ today }] = odoo.sql("SELECT (now() AT TIME ZONE 'America/Los_Angeles')::date today");
    expect(context).toMatchObject({ user: { login: "sales" }, timezone: "America/Los_Angeles", today });
    expect(context.companies).toEqual([{ id: 1, name: expect.any(String), currency: "USD" }]);
    expect(context.apps).toContain("Sales");
    const { apps } = await team.admin.ok("odoo_context");
    for (const app of ["Settings", "Inventory"])
      expect([apps.includes(app), context.apps.includes(app)]).toEqual([true, false]);
  });

  it("odoo_models puts the obvious model first, with nothing else to say", async () => {
    const wanted = { "vendor bills": "account.move", quotations: "sale.order", countries: "res.country" };
    for (const [query, model] of Object.entries(wanted)) {
      const { rows, notes } = await team.sales.ok("odoo_models", { query });
      expect([rows[0][0], notes]).toEqual([model, undefined]);
    }
  });

  it("odoo_models says how to find what customers owe", async () => {
    const [[model, , hint]] = (await team.admin.ok("odoo_models", { query: "who owes us" })).rows;
    expect([model, hint]).toEqual(["account.move.line", expect.stringContaining("amount_residual")]);
  });

  it("odoo_models says when an app is Enterprise only or not installed", async () => {
    expect((await team.sales.ok("odoo_models", { query: "support tickets" })).notes).toEqual([
      "helpdesk.ticket is not available. It is part of Odoo Enterprise, and this is Odoo Community.",
    ]);
    expect(await team.admin.ok("odoo_models", { query: "manufacturing" })).toMatchObject({
      modules: { mrp: "Manufacturing (not installed)" },
      notes: [expect.stringContaining("mrp.production is not available")],
    });
  });

  it("odoo_describe gives choices, today's names, buttons, rights and hints to an ordinary user", async () => {
    const order = await team.sales.ok("odoo_describe", { model: "sale.order" });
    expect(order.fields.state).toContain("draft=Quotation|sent=Quotation Sent|sale=Sales Order");
    expect(order.fields.partner_id).toContain("many2one res.partner required");
    expect(order.buttons.action_confirm).toBe("Confirm");
    expect(order.rights).toEqual({ read: true, create: true, write: true, unlink: false });
    expect(order.hints).toEqual([expect.stringContaining("Includes quotations")]);
    expect(JSON.stringify(order)).not.toContain("access_token");
    const line = await team.sales.ok("odoo_describe", { model: "sale.order.line", query: "taxes" });
    expect(line.fields.tax_ids).toContain("many2many account.tax");
  });

  it("odoo_describe lists the Action menu, but not to a user who cannot write", async () => {
    const bound = odoo.sql(
      `SELECT ${odoo.major >= 16 ? "name->>'en_US'" : "name"} AS name FROM ir_actions
       WHERE binding_type = 'action' AND binding_model_id = (SELECT id FROM ir_model WHERE model = 'sale.order')`,
    );
    const { action_menu } = await team.sales.ok("odoo_describe", { model: "sale.order" });
    expect(action_menu).toContainEqual(expect.stringMatching(/^Mark (Quotation )?as Sent$/));
    expect(bound.map(({ name }) => name)).toEqual(expect.arrayContaining(action_menu));
    const invoices = { model: "account.move" };
    expect((await team.admin.ok("odoo_describe", invoices)).action_menu.length).toBeGreaterThan(0);
    const readOnly = await team.sales.ok("odoo_describe", invoices);
    expect([readOnly.rights.write, readOnly.action_menu]).toEqual([false, undefined]);
  });

  it("a user with no HR rights is led to the staff directory", async () => {
    const model = "hr.employee.public";
    expect(idsOf(await team.sales.ok("odoo_models", { query: "employees" })).slice(0, 2)).toContain(model);
    const { error } = await team.sales.call("odoo_read_group", { model: "hr.employee" });
    expect(error).toMatchObject({ kind: "access", fix: expect.stringContaining(model) });
    const [{ count }] = odoo.sql("SELECT count(*) FROM hr_employee WHERE active AND company_id = 1");
    expect((await team.sales.ok("odoo_read_group", { model })).rows).toEqual([[count]]);
  });

  it("a model, a field and a choice that are added in Odoo work at once, and a removed field is named", async () => {
    const { sales } = team;
    await sales.ok("odoo_models", { query: "kennels" });
    const custom = await addCustomModel(odoo, "Dog Kennel", () => [
      customField("x_size", "selection", { selection: "[('small', 'Small')]" }),
    ]);
    onTestFinished(() => custom.remove());
    const { model } = custom;
    const id = await odoo.call(model, "create", [{ x_name: "Rex", x_size: "small" }]);
    const search = (args) => sales.call("odoo_search_read", { model, ...args });
    expect((await sales.ok("odoo_models", { query: "kennels" })).rows[0]).toEqual([model, "Dog Kennel", null]);
    expect((await search({ query: "re" })).rows).toEqual([[id, "Rex"]]);

    const [size] = await odoo.call("ir.model.fields", "search", [
      [
        ["model", "=", model],
        ["name", "=", "x_size"],
      ],
    ]);
    await odoo.call("ir.model.fields.selection", "create", [{ field_id: size, value: "huge", name: "Huge" }]);
    await odoo.call(model, "write", [[id], { x_size: "huge" }]);
    expect(idsOf(await search({ domain: [["x_size", "=", "Huge"]] }))).toEqual([id]);

    const added = [];
    for (const name of ["x_age", "x_legs", "x_ears"]) added.push(await custom.addField(customField(name, "integer")));
    await odoo.call(model, "write", [[id], { x_age: 3 }]);
    expect((await search({ fields: ["x_age"] })).rows).toEqual([[id, 3]]);
    expect((await sales.ok("odoo_read", { model, ids: ["rex"] })).records[0]).toMatchObject({ x_age: 3 });

    await odoo.call("ir.model.fields", "unlink", [[added[0]]]);
    expect((await search({ fields: ["x_age"] })).error.message).toContain('has no field "x_age"');
    await sales.ok("odoo_read", { model, ids: [id] });
    await odoo.call("ir.model.fields", "unlink", [[added[1]]]);
    const whole = await sales.ok("odoo_read", { model, ids: [id] });
    expect([whole.records[0].x_ears, whole.records[0].x_legs, whole.notes]).toEqual([0, undefined, undefined]);
    await odoo.call("ir.model.fields", "unlink", [[added[2]]]);
    expect((await search({ domain: [["x_ears", "=", 2]] })).error.message).toContain('has no field "x_ears"');
  });

  it("a passing outage is not remembered", async () => {
    const args = { model: "crm.team", fields: ["name"] };
    team.proxy.intercept = async (_seen, { response }) => response.writeHead(502).end();
    const failed = await team.sales.call("odoo_search_read", args);
    team.proxy.intercept = undefined;
    expect(failed.error.kind).toBe("unavailable");
    expect((await team.sales.ok("odoo_search_read", args)).total).toBeGreaterThan(0);
  });

  it("search and fetch keep ChatGPT's contract, also for a user who may not open every model", async () => {
    const { results } = await team.sales.ok("search", { query: "gemini" });
    const id = `res.partner:${odoo.ref("base.res_partner_3")}`;
    const hit = results.find((result) => result.id === id);
    expect(hit).toEqual({ id, title: "Contact: Gemini Furniture", url: expect.stringContaining(team.proxy.url) });
    const page = await team.sales.ok("fetch", { id });
    expect(page).toMatchObject({
      id,
      title: "Gemini Furniture",
      url: hit.url,
      text: expect.stringContaining('"name":"Gemini Furniture"'),
    });
    expect((await team.sales.ok("search", { query: "no such thing anywhere" })).results).toEqual([]);
    expect((await team.sales.call("fetch", { id: "res.partner:99999999" })).error.kind).toBe("invalid");
  });

  it("a link opens its record in Odoo, after the sign-in page too", { timeout: 300_000 }, async () => {
    const admin = await (await gateway.tenant(odoo)).as("admin");
    const custom = await addCustomModel(odoo, "Linked", () => []);
    onTestFinished(() => custom.remove());
    await odoo.call(custom.model, "create", [{ x_name: "A model with no dot" }]);
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    for (const model of ["sale.order", custom.model]) {
      const { rows, link } = await admin.ok("odoo_search_read", { model, fields: ["display_name"], limit: 1 });
      await page.goto(link.replace("{id}", rows[0][0]));
      if (model === "sale.order") {
        await page.fill(".oe_login_form [name=login]", "admin");
        await page.fill(".oe_login_form [name=password]", "admin");
        await page.press(".oe_login_form [name=password]", "Enter");
      }
      await page.locator(".o_control_panel", { hasText: rows[0][1] }).waitFor();
      expect(await page.locator(".o_form_view").count()).toBe(1);
      await page.goto("about:blank");
    }
  });
});
