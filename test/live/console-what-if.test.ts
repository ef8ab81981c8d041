import { beforeAll, expect, test } from "vitest";
import { mistakeAt, signedIn } from "./support/console.ts";
import { execute, outcomeOf, search } from "./support/policy.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();
const BADGES = { Allowed: "allowed", "Needs approval": "held" };

const policyOf = (parts) => ({ policy: { version: 1, ...parts } });
const opened = (rule) => ({ ...rule, reason: "Test" });
const WITHHOLDS = policyOf({
  fields: { withhold: ["res.partner.phone", "res.partner.vat", "product.template.list_price"] },
});

onEachOdoo("what would happen if", (odoo) => {
  const ids = {};
  beforeAll(async () => {
    const make = (model, values) => odoo.call(model, "create", [{ name: unique("What if"), ...values }]);
    const partner_id = await make("res.partner");
    const product_id = await make("product.product", { type: "service" });
    const order_id = await make("sale.order", { partner_id });
    Object.assign(ids, {
      "res.partner": partner_id,
      "product.product": product_id,
      "sale.order": order_id,
      "sale.order.line": await make("sale.order.line", { order_id, product_id }),
      "hr.employee": await make("hr.employee"),
      "project.project": await make("project.project"),
      "res.users": odoo.ref("base.user_demo"),
      "res.company": 1,
    });
  });

  /** The call that a question stands for. `given` is the field's value, or the method. */
  function callFor(operation, model, field, given) {
    const id = ids[model];
    const values = field ? { [field]: given } : {};
    return {
      read: search(model, { domain: field ? [[field, "!=", false]] : [], limit: 0 }),
      create: execute(model, "create", undefined, [{ name: unique("What if"), ...values }]),
      write: execute(model, "write", id, [values]),
      unlink: execute(model, "unlink", id),
      call: execute(model, given, id),
      schema: ["odoo_add_field", { model, label: unique("What if"), type: "char" }],
    }[operation];
  }

  async function team(settings) {
    const tenant = await gateway.tenant(odoo, settings);
    const admin = await signedIn(tenant, "admin", odoo.keys.admin);
    const [, base] = /name="base" value="(\w+)"/.exec((await admin.get("admin/policy/json")).html);
    const policy = JSON.stringify(settings.policy ?? { version: 1 });
    const send = (operation, model, method = "") =>
      admin.post("admin/policy/json/try", { form: "save", base, policy, operation, model, method });
    async function ask(...question) {
      const sent = await send(...question);
      expect(sent.location, mistakeAt(sent, "model")).toBeTruthy();
      const { text } = await admin.get(sent.location);
      const answer = text.slice(text.lastIndexOf("Method, if any")).replace(/^.*?Check(?=Allowed|Needs|Refused)/s, "");
      const [, badge, rule] = /^(Allowed|Needs approval|Refused).*?Rule: ([a-z_.*]+)/s.exec(answer);
      return { outcome: BADGES[badge] ?? rule, answer };
    }
    return { tenant, send, ask };
  }

  test.for([
    [
      "withheld fields and their copies",
      WITHHOLDS,
      [
        ["withheld_field", "read", "res.partner:phone"],
        ["withheld_field", "read", "res.partner:phone_sanitized"],
        ["withheld_field", "read", "res.company:vat"],
        ["withheld_field", "read", "product.product:list_price"],
        ["withheld_field", "read", "sale.order:access_token"],
        ["withheld_field", "write", "res.partner:phone_sanitized", "1"],
        ["withheld_field", "write", "product.product:list_price", 1],
        ["withheld_field", "create", "product.product:list_price", 1],
        ["allowed", "read", "res.partner:city"],
        ["allowed", "write", "res.partner:city", "Ghent"],
      ],
    ],
    [
      "closed models and their parts",
      policyOf({ models: { "sale.order": { read: false }, "product.template": { read: false } } }),
      [
        ["models.sale.order.read", "read", "sale.order.line"],
        ["models.sale.order.read", "read", "sale.report"],
        ["models.sale.order.read", "write", "sale.order.line"],
        ["models.product.template.read", "read", "product.product:list_price"],
        ["models.product.template.read", "write", "product.product"],
        ["models.sale.order.read", "write", "res.partner:sale_order_ids", [[0, 0, {}]]],
        ["allowed", "read", "product.product"],
      ],
    ],
    [
      "tiers, and what a field or a method sets off",
      {},
      [
        ["tier.secrets", "read", "ir.config_parameter"],
        ["tier.security", "write", "res.users"],
        ["tier.security", "write", "res.partner:user_ids", [[0, 0, {}]]],
        ["identity", "write", "hr.employee:user_id", 2],
        ["held", "write", "res.company"],
        ["held", "write", "res.partner:bank_ids", [[0, 0, { sequence: 1 }]]],
        ["held", "write", "project.project:privacy_visibility", "portal"],
        ["held", "unlink", "res.partner"],
        ["held", "call", "res.partner", "message_post"],
        ["held", "call", "res.partner", "address_get"],
        ["never", "call", "res.partner", "_compute_display_name"],
        ["allowed", "call", "sale.order", "action_draft"],
        ["allowed", "call", "res.partner", "get_metadata"],
        ["allowed", "create", "res.partner"],
      ],
    ],
    [
      "a field that a rule allows and the profile does not",
      policyOf({ models: { "res.partner": opened({ schema: true }) } }),
      [["profile.customization", "schema", "res.partner"]],
    ],
    [
      "a field in the builder profile",
      { profile: "builder", ...policyOf({ models: { "ir.model.fields": { create: false } } }) },
      [["models.ir.model.fields.create", "schema", "res.partner"]],
    ],
    [
      "read-only mode",
      { readonly: true, ...WITHHOLDS },
      [
        ["readonly", "write", "res.partner:phone", "1"],
        ["readonly", "call", "sale.order", "action_draft"],
        ["readonly", "schema", "res.partner"],
        ["allowed", "read", "res.partner"],
      ],
    ],
    [
      "every change held",
      policyOf({ approval: { bulk_over: 0 } }),
      [
        ["held", "write", "res.partner"],
        ["held", "call", "sale.order", "action_draft"],
      ],
    ],
    [
      "tools that are switched off",
      policyOf({ tools: { disabled: ["odoo_unlink", "odoo_execute"] } }),
      [["tools.disabled", "unlink", "res.partner"]],
    ],
  ])("agrees with a real call on %s", async ([, settings, rows]) => {
    const { tenant, ask } = await team(settings);
    const assistant = await tenant.as("admin");
    for (const [expected, operation, subject, given] of rows) {
      const [model, field] = subject.split(":");
      const real = outcomeOf(await assistant.call(...callFor(operation, model, field, given)));
      const { outcome } = await ask(operation, subject.replace(":", "."), operation === "call" ? given : "");
      expect.soft({ real, outcome }, `${operation} ${subject} ${given}`).toEqual({ real: expected, outcome: expected });
    }
  });

  test("says where the record, the value, the person or the tool decides", async () => {
    const { tenant, ask } = await team(policyOf({ tools: { disabled: ["odoo_unlink"] } }));
    const answer = async (...question) => (await ask(...question)).answer;
    expect(await answer("write", "res.partner.email")).toMatch(
      /^Allowed.*For some records or values: Refused.*identity/s,
    );
    expect(await answer("write", "crm.lead.email_from")).toMatch(/^Allowed.*For some records or values: Refused/s);
    expect(await answer("write", "project.task.stage_id")).toMatch(/^Allowed.*or values: Needs approval/s);
    expect(await answer("call", "sale.order", "action_confirm")).toMatch(
      /^Allowed.*or values: Needs approval.*mails the customer.*no such button: Needs approval/s,
    );
    expect(await answer("call", "res.partner", "message_post")).toMatch(/As an internal note: Allowed/);
    expect(await answer("unlink", "res.partner")).toMatch(/^Needs approval.*With odoo_unlink: Refused/s);
    expect(await answer("write", "res.partner.city")).not.toContain("For some");
    await tenant.set({ enabled: false });
    expect(await answer("read", "res.partner")).toMatch(/^Refused.*switched off.*Once it is switched on: Allowed/s);
  });

  test("lists the copies among a model's withheld fields", async () => {
    const { ask } = await team(WITHHOLDS);
    expect((await ask("read", "res.partner")).answer).toMatch(/^Allowed.*withheld:.*res\.partner\.phone_sanitized/s);
    expect((await ask("read", "res.company")).answer).toContain("res.company.vat");
  });

  test("gives no verdict on a name that Odoo lacks", async () => {
    const { send } = await team({});
    const refusal = async (typed) => mistakeAt(await send("read", typed), "model");
    expect(await refusal("res.partnr")).toMatch(/no model res.partnr\..*Contact \(res.partner\)/);
    expect(await refusal("res.partner.emial")).toMatch(/no field emial of res.partner\..*Email \(email\)/);
    expect(await refusal("hr.*")).toBe("This is not one model. Give a model or a field, such as Contact: Email.");
    expect(await refusal("")).toBe("This is not one model. Give a model or a field, such as Contact: Email.");
  });
});
