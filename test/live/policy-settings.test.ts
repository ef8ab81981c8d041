import { afterAll, expect, onTestFinished, test } from "vitest";
import { ended } from "./support/files.ts";
import { create, execute, outcomeOf, plantRecords, press, search, unlink, write } from "./support/policy.ts";
import { startProxy } from "./support/proxy.ts";
import { onEachOdoo, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

onEachOdoo("profiles and policy documents", async (odoo) => {
  const proxy = await startProxy(odoo);
  const r = await plantRecords(odoo);
  afterAll(async () => {
    proxy.stop();
    await r.remove();
  });

  async function under(settings, grant = {}) {
    const team = await gateway.tenant(proxy, settings);
    const admin = await team.as("admin", grant);
    return { ...admin, team, outcome: async (call) => outcomeOf(await admin.call(...call)) };
  }
  const document = (parts) => ({ policy: { version: 1, ...parts } });
  const parameter = search("ir.config_parameter", { domain: [["id", "=", r.parameter]], fields: ["value"] });

  test.for([
    ["profile", { profile: "readonly" }, {}],
    ["team", { readonly: true, profile: "full" }, {}],
    ["grant", { profile: "full" }, { readonly: true }],
  ])("a read-only %s hides and refuses every write tool, without asking Odoo", async ([, settings, grant]) => {
    const all = await (await under({})).tools();
    const admin = await under(settings, grant);
    expect(await admin.tools()).toEqual(all.filter(({ annotations }) => annotations.readOnlyHint));
    const sent = await proxy.during(async () => {
      for (const { name } of all.filter(({ annotations }) => !annotations.readOnlyHint)) {
        expect((await admin.call(name, { nonsense: 1 })).error).toMatchObject({ rule: "readonly", layer: "A" });
      }
    });
    expect(sent).toEqual([]);
    expect(await admin.outcome(search("res.partner"))).toBe("allowed");
  });

  test("builder reads server code, holds customization and keeps the rest closed", async () => {
    const admin = await under({ profile: "builder" });
    expect(await admin.text(...execute("ir.actions.server", "read", r.serverAction, [["code"]]))).toContain(r.secret);
    expect(await admin.outcome(write("ir.actions.server", r.serverAction, { code: "pass" }))).toBe("held");
    expect(await admin.outcome(write("res.users", r.user, { name: "x" }))).toBe("tier.security");
    expect(await admin.outcome(parameter)).toBe("tier.secrets");
  });

  test("full reads secrets and deletes alone, but never touches a key", async () => {
    const admin = await under({ profile: "full" });
    expect(await admin.text(...parameter)).toContain(r.secret);
    expect(await admin.text(...execute("sale.order", "read", r.draft, [["access_token"]]))).toContain(r.secret);
    const id = await r.make("res.partner");
    await admin.ok(...unlink("res.partner", id));
    expect(odoo.sql(`SELECT 1 FROM res_partner WHERE id = ${id}`)).toEqual([]);
    expect(await admin.outcome(execute("res.users", "write", r.user, [{ api_key_ids: [[2, 0]] }]))).toBe("never");
  });

  test("a closed model is closed along every way into it", async () => {
    const admin = await under(document({ models: { "hr.*": { read: false } } }));
    for (const call of [
      search("hr.employee"),
      search("res.users", { fields: ["employee_ids.name"] }),
      search("res.users", { domain: [["work_phone", "like", "1"]] }),
      search("ir.attachment", { domain: [["res_model", "=", "hr.employee"]] }),
      execute("res.users", "export_data", r.user, [["employee_ids"]]),
      write("hr.employee", r.employee, { name: "x" }),
    ]) {
      expect(await admin.outcome(call), JSON.stringify(call)).toBe("models.hr.*.read");
    }
  });

  test("a field that the document withholds is left out, and cannot be filtered by", async () => {
    await odoo.call("res.partner", "write", [[r.customer], { ref: r.secret }]);
    const admin = await under(document({ fields: { withhold: ["res.partner.ref"] } }));
    for (const call of [
      ["odoo_read", { model: "res.partner", ids: [r.customer] }],
      execute("res.partner", "read", r.customer),
      execute("res.partner", "copy_data", r.customer),
      search("sale.order", { domain: [["id", "=", r.draft]], fields: ["name", "partner_id.ref"] }),
    ]) {
      expect(JSON.stringify(await admin.ok(...call))).not.toContain(r.secret);
    }
    expect(await admin.outcome(search("res.users", { domain: [["ref", "like", "p"]] }))).toBe("withheld_field");
  });

  test("the texts that Odoo makes from a withheld field are withheld, and its records' names are not", async () => {
    const contact = await r.make("res.partner", { phone: "+32 470 73 91 46", email: "hidden7391@example.com" });
    const lead = await r.make("crm.lead", { partner_id: contact });
    const of = (model, id, field) => search(model, { domain: [["id", "=", id]], fields: ["display_name", field] });
    const open = await under({});
    const admin = await under(document({ fields: { withhold: ["res.partner.phone", "res.partner.email"] } }));
    for (const call of [
      ...["phone_sanitized", "email_normalized", "email_formatted"].map((field) => of("res.partner", contact, field)),
      ...["phone", "phone_sanitized", "email_from"].map((field) => of("crm.lead", lead, field)),
    ]) {
      expect(await open.text(...call)).toMatch(/73 ?91/);
      const { rows, policy_withheld_fields } = await admin.ok(...call);
      expect([rows[0].slice(1), policy_withheld_fields]).toEqual([[r.tag], [call[1].fields[1]]]);
    }
    expect(await admin.outcome(write("crm.lead", lead, { phone: "999" }))).toBe("withheld_field");
    expect(await admin.outcome(write("crm.lead", lead, { city: "Ghent" }))).toBe("allowed");
    expect(await admin.outcome(create("crm.lead", { name: r.tag, partner_id: contact }))).toBe("allowed");
    const oracles = ["phone_sanitized", ...(odoo.major >= 16 ? ["phone_mobile_search"] : [])];
    for (const model of ["res.partner", "res.users"])
      for (const field of oracles)
        expect(await admin.outcome(search(model, { domain: [[field, "like", "7391"]] }))).toBe("withheld_field");
  });

  test.for([
    ["product.template", "product.product", "standard_price"],
    ["product.product", "product.template", "standard_price"],
    ["hr.employee", "hr.employee.public", "work_phone"],
  ])("a field withheld on %s is withheld on %s, which shows the same value", async ([listed, twin, field]) => {
    const admin = await under(document({ fields: { withhold: [`${listed}.${field}`] } }));
    const { policy_withheld_fields } = await admin.ok(...search(twin, { fields: ["name", field], limit: 1 }));
    expect(policy_withheld_fields).toEqual([field]);
    expect(await admin.outcome(search(twin, { domain: [[field, "!=", false]] }))).toBe("withheld_field");
  });

  test("the audit names the button that was refused", async () => {
    const admin = await under(document({ models: { "sale.order": { call: false } } }));
    expect(await admin.outcome(press("sale.order", r.draft, "Confirm"))).toBe("models.sale.order.call");
    const { access } = (await admin.team.audit()).find(({ tool }) => tool === "odoo_action");
    expect(access).toContainEqual({ model: "sale.order", operation: "call", method: "action_confirm" });
  });

  test("a withheld field's history is withheld too", async () => {
    await odoo.call("crm.lead", "write", [[r.lead], { expected_revenue: 73914.5 }]);
    const [model, path] = odoo.series >= 19.3 ? ["mail.message", ""] : ["mail.tracking.value", "mail_message_id."];
    const domain = [
      [`${path}model`, "=", "crm.lead"],
      [`${path}res_id`, "=", r.lead],
    ];
    const history = execute(model, "search_read", null, [domain]);
    const amount = /73,?914\.5/;
    expect(await (await under({})).text(...history)).toMatch(amount);
    const admin = await under(document({ fields: { withhold: ["crm.lead.expected_revenue"] } }));
    expect(JSON.stringify(await admin.ok(...history))).not.toMatch(amount);
    const messages = { model: "crm.lead", ids: [r.lead], fields: ["name"], include: ["messages"] };
    expect(JSON.stringify(await admin.ok("odoo_read", messages))).not.toMatch(amount);
  });

  test.runIf(odoo.major >= 19)("a product's withheld cost is withheld on its stock moves too", async () => {
    const costs = search("stock.move", { fields: ["standard_price"], limit: 1 });
    expect((await (await under({})).ok(...costs)).columns).toEqual(["id", "standard_price"]);
    const admin = await under(document({ fields: { withhold: ["product.template.standard_price"] } }));
    expect((await admin.ok(...costs)).columns).toEqual(["id"]);
  });

  test("an employee's withheld field is withheld on the user too", async () => {
    const admin = await under(document({ fields: { withhold: ["hr.employee.km_home_work"] } }));
    expect(await admin.outcome(search("res.users", { domain: [["km_home_work", ">", 0]] }))).toBe("withheld_field");
    expect((await admin.ok(...search("res.users", { fields: ["km_home_work"] }))).columns).toEqual(["id"]);
  });

  test.for([
    ["sale.order.client_order_ref", "fields.withhold"],
    ["sale.order.line.price_unit", "fields.withhold"],
    ["res.partner.vat", "fields.withhold"],
    ["product.template.default_code", "fields.withhold"],
    ["hr.employee.birthday", "allowed"],
  ])("with %s withheld, printing a quotation gives: %s", async ([field, outcome]) => {
    const admin = await under(document({ fields: { withhold: [field] } }));
    const result = await ended(admin, admin.call("odoo_report", { model: "sale.order", ids: [r.draft] }));
    expect(outcomeOf(result)).toBe(outcome);
    if (result.error) expect(result.error.message).toContain(field);
  });

  test("an edit of the policy hides of earlier changes only what it may concern", async () => {
    const admin = await under({});
    const { change_id: id } = await admin.ok(...write("crm.lead", r.lead, { city: "Ghent" }));
    const shownAfter = async (parts) => {
      await admin.team.set(document(parts));
      const { summary, result } = await admin.ok("odoo_changes", { id });
      return { summary: summary.includes(r.tag), result: JSON.stringify(result).includes("Ghent") };
    };
    expect(await shownAfter({ models: { "crm.lead": { unlink: false } } })).toEqual({ summary: true, result: true });
    expect(await shownAfter({ fields: { withhold: ["crm.lead.city"] } })).toEqual({ summary: true, result: false });
    expect(await shownAfter({ models: { "crm.*": { read: false } } })).toEqual({ summary: false, result: false });
  });

  test("an allowance works until it expires, and a disabled tool explains itself", async () => {
    const until = (expires) => ({ "crm.lead": { unlink: true, reason: "Spam", expires } });
    const admin = await under(document({ models: until("2999-01-01"), tools: { disabled: ["odoo_execute"] } }));
    expect(await admin.outcome(unlink("crm.lead", await r.make("crm.lead")))).toBe("allowed");
    expect((await admin.tools()).map(({ name }) => name)).not.toContain("odoo_execute");
    expect(await admin.outcome(execute("crm.lead", "read", r.lead))).toBe("tools.disabled");
    await admin.team.set(document({ models: until("2020-01-01") }));
    expect(await admin.outcome(unlink("crm.lead", r.lead))).toBe("held");
  });

  test("an invalid document is refused, the old one stays, and the checker explains it offline", async () => {
    const { team, outcome } = await under(document({ models: { "crm.lead": { create: false } } }));
    const saved = await gateway.admin("PATCH", `/tenants/${team.slug}`, document({ models: { a: { unlink: true } } }));
    expect(saved).toMatchObject({
      status: 400,
      body: { error: { code: "reason_required", place: "policy.models.a" } },
    });
    const sent = await proxy.during(async () => {
      const verdict = await team.api("POST", "/policy/check", { model: "crm.lead", operation: "create" });
      expect(verdict).toMatchObject({ verdict: "refuse", rule: "models.crm.lead.create" });
      expect(await outcome(create("crm.lead", { name: "x" }))).toBe(verdict.rule);
    });
    expect(sent).toEqual([]);
  });

  test("a button is held where Odoo is set up to mail or merge", async () => {
    const admin = await under({});
    const context = { active_model: "crm.lead", active_id: r.lead, active_ids: [r.lead] };
    const merge = await odoo.call(r.conversion.wizard, "create", [{ name: r.conversion.merge }], { context });
    expect(await admin.outcome(execute(r.conversion.wizard, "action_apply", merge))).toBe("held");

    const [{ id }] = odoo.sql(
      `SELECT p.id FROM stock_picking p JOIN stock_picking_type t ON t.id = picking_type_id
       WHERE t.code = 'outgoing' AND p.company_id = 1 AND p.state = 'assigned' LIMIT 1`,
    );
    const setMail = (on) => odoo.call("res.company", "write", [[1], { stock_move_email_validation: on }]);
    const [{ was }] = odoo.sql("SELECT stock_move_email_validation IS TRUE AS was FROM res_company WHERE id = 1");
    onTestFinished(() => setMail(was));
    await setMail(true);
    expect(await admin.outcome(execute("stock.picking", "button_validate", id))).toBe("held");
    expect(await admin.outcome(press("stock.picking", id, "button_validate"))).toBe("held");
  });

  test("the policy adds no round trip to a warm search", async () => {
    const admin = await under({});
    const call = search("sale.order", { domain: [["partner_id.name", "=", r.tag]], fields: ["name", "amount_tax"] });
    await admin.ok(...call);
    const guarded = await proxy.during(() => admin.ok(...call));
    expect(guarded.map(({ model }) => model)).toEqual(["sale.order"]);
  });
});
