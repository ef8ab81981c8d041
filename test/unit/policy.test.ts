import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkPolicy } from "../../src/policy/check.ts";
import { decide, decideBulk } from "../../src/policy/decide.ts";
import { loadPolicy, OPERATIONS, PROFILES } from "../../src/policy/document.ts";
import { isWithheld, maskTokens } from "../../src/policy/withheld.ts";

const TODAY = "2027-01-02";
const SEEDED = { seed: 3, numRuns: 500 };
const reason = "Because";
const load = (document = {}, profile = "standard") =>
  loadPolicy({ profile, readonly: false, policy: { version: 1, ...document } }, ["odoo_execute"]);

/** "sale.order call action_confirm" */
function ask(policy, question, today = TODAY) {
  const [model, operation, method] = question.split(" ");
  return decide(policy, { model, operation, method, isButton: /^action_/.test(method) }, today);
}

test.for([
  ["res.users read", "allow allow allow allow"],
  ["sale.order create", "refuse allow allow allow"],
  ["ir.attachment write", "refuse allow allow allow"],
  ["sale.order call action_confirm", "refuse allow allow allow"],
  ["sale.order call action_quotation_send", "refuse allow allow allow"],
  ["sale.order unlink", "refuse approve approve allow"],
  ["sale.order call message_post", "refuse approve approve allow"],
  ["sale.order call action_void", "refuse approve approve allow"],
  ["sale.order call mapped", "refuse approve approve allow"],
  ["calendar.popover.delete.wizard call action_close", "refuse approve approve allow"],
  ["sms.sms create", "refuse approve approve allow"],
  ["payment.transaction write", "refuse approve approve allow"],
  ["sale.order schema", "refuse refuse approve allow"],
  ["ir.ui.view write", "refuse refuse approve allow"],
  ["ir.rule write", "refuse refuse refuse allow"],
  ["hr.employee call action_create_user", "refuse refuse refuse allow"],
  ["payment.token read", "refuse refuse refuse allow"],
  ["res.users.apikeys unlink", "refuse refuse refuse refuse"],
  ["ir.module.module call button_uninstall", "refuse refuse refuse refuse"],
  ["sale.order call _write", "refuse refuse refuse refuse"],
])("%s, in readonly, standard, builder and full: %s", ([question, verdicts]) => {
  expect(PROFILES.map((profile) => ask(load({}, profile), question).verdict).join(" ")).toBe(verdicts);
});

describe("a policy document", () => {
  test.for([
    [{ "hr.*": { read: false } }, "hr.employee write", "refuse models.hr.*.read"],
    [{ "*": { read: false }, "sale.*": { read: true, reason } }, "sale.order read", "allow models.sale.*.read"],
    [
      { "sale.*": { write: true, reason }, "sale.order": { write: false } },
      "sale.order write",
      "refuse models.sale.order.write",
    ],
    [{ "account.move": { call: "approve" } }, "account.move call action_post", "approve models.account.move.call"],
    // Odoo 10 to 12 keep invoices in models of their own.
    [{ "account.move": { read: false } }, "account.invoice read", "refuse models.account.move.read"],
    [{ "account.move": { create: false } }, "account.invoice create", "refuse models.account.move.create"],
    [{ "account.move": { write: "approve" } }, "account.invoice.line create", "approve models.account.move.write"],
    [{ "account.move": { write: false } }, "account.invoice.tax write", "refuse models.account.move.write"],
    [{ "account.move.line": { read: false } }, "account.invoice.line read", "refuse models.account.move.line.read"],
    [{ "account.invoice": { read: false } }, "account.invoice.report read", "refuse models.account.invoice.read"],
    [{ "account.move": { unlink: true, reason } }, "account.invoice unlink", "approve profile.unlink"],
    [
      { "account.move": { write: false }, "account.invoice": { write: true, reason } },
      "account.invoice.line write",
      "allow profile.standard",
    ],
    [
      { "account.move": { create: false } },
      "account.invoice.refund call invoice_refund",
      "refuse models.account.move.create",
    ],
    [
      { "account.payment": { create: false } },
      "account.register.payments call create_payment",
      "refuse models.account.payment.create",
    ],
    [
      { "account.payment": { create: false } },
      "account.payment.register call create_payments",
      "refuse models.account.payment.create",
    ],
    [{ "crm.lead": { call: ["mapped"], reason } }, "crm.lead call mapped", "allow models.crm.lead.call"],
    [{ "crm.lead": { call: ["mapped"], reason } }, "crm.lead call action_set_won", "refuse models.crm.lead.call"],
    [{ "res.users": { write: true, reason } }, "res.users write", "allow models.res.users.write"],
    [{ "res.*": { write: true, reason } }, "res.users write", "refuse tier.security"],
    [{ "*": { call: true, reason } }, "crm.lead call message_post", "approve method.outbound"],
    [{ "res.users.apikeys": { unlink: true, reason } }, "res.users.apikeys unlink", "refuse never"],
    [{ "discuss.channel": { read: false } }, "mail.channel read", "refuse models.discuss.channel.read"],
  ])("%j decides %s: %s", ([models, question, expected]) => {
    const { verdict, rule } = ask(load({ models }), question);
    expect(`${verdict} ${rule}`).toBe(expected);
  });

  test("expiry ends allowances after their last day, and keeps refusals", () => {
    const policy = load({ models: { "crm.lead": { unlink: true, create: false, reason, expires: TODAY } } });
    const on = (day) => ["unlink", "create"].map((operation) => ask(policy, `crm.lead ${operation}`, day).verdict);
    expect([on(TODAY), on("2027-01-03")]).toEqual([
      ["allow", "refuse"],
      ["approve", "refuse"],
    ]);
  });

  test("holds a call that changes more than bulk_over records", () => {
    expect([50, 51].map((count) => decideBulk(load(), count)?.rule)).toEqual([undefined, "bulk"]);
    expect(decideBulk(load({ approval: { bulk_over: 1 } }), 2)?.rule).toBe("bulk");
  });

  test.for([
    [{ version: 2 }, "bad_version", "policy.version"],
    [{ model: {} }, "unknown_key", "policy.model"],
    [{ models: { "hr*": {} } }, "bad_pattern", 'policy.models["hr*"]'],
    [{ models: { a: { read: "approve" } } }, "bad_value", "policy.models.a.read"],
    [{ models: { a: { expires: "soon" } } }, "bad_value", "policy.models.a.expires"],
    [{ models: { a: { unlink: true } } }, "reason_required", "policy.models.a"],
    [{ models: { a: { call: ["_x"], reason } } }, "bad_method", "policy.models.a.call"],
    [{ models: { "ir.*": { write: true, reason } } }, "pattern_opens_tier", 'policy.models["ir.*"].write'],
    [{ models: { "mail.channel": {}, "discuss.channel": {} } }, "duplicate_model", 'policy.models["mail.channel"]'],
    [{ fields: { withhold: ["vat"] } }, "bad_field", "policy.fields.withhold[0]"],
    [{ tools: { disabled: ["execute"] } }, "unknown_tool", "policy.tools.disabled[0]"],
  ])("%j is refused as %s at %s", ([document, code, place]) => {
    expect(() => load(document)).toThrow(expect.objectContaining({ details: { code, place } }));
  });
});

test("the checker says what only Odoo can settle", () => {
  const check = (method) => checkPolicy(load(), { model: "sale.order", operation: "call", method }, TODAY);
  expect(check("action_confirm")).toMatchObject({ verdict: "approve", if_button: { verdict: "allow" } });
  expect(check("unlink")).toMatchObject({ rule: "profile.unlink", if_button: undefined });
});

test("the checker counts the rule of the model that holds part of the record", () => {
  const policy = load({ models: { "product.template": { write: false } } });
  const check = (operation, method) => checkPolicy(policy, { model: "product.product", operation, method }, TODAY);
  const refused = { verdict: "refuse", rule: "models.product.template.write" };
  expect([check("write"), check("call", "action_archive"), check("read")]).toMatchObject([
    refused,
    refused,
    { verdict: "allow" },
  ]);
});

test("withholds fields by the segments of their names", () => {
  const withheld = (names) => names.filter((name) => isWithheld(load(), "x.model", name));
  const secret = ["smtp_pass", "new_password", "x_api_key", "access_token", "client_secret", "signup_url"];
  expect(withheld(secret)).toEqual(secret);
  expect(withheld(["payment_token_id", "payment_token_count", "delay_pass", "passport_id", "barcode"])).toEqual([]);
});

test("masks tokens in links, and leaves other links alone", () => {
  const links = [
    "/a?access_token=",
    "/a?b=1&amp;hash=",
    "/a%3Ftoken%3D",
    "/rate/",
    "/chat/4/",
    "/calendar/join_videocall/",
  ];
  for (const link of links) expect(maskTokens(load(), `"${link}Ab3-45678f"`)).toBe(`"${link}[withheld]"`);
  const harmless = "https://a.example/chat/sales /rating/static/a.png ?tokens=3";
  expect(maskTokens(load(), harmless)).toBe(harmless);
});

describe("for any document", () => {
  const model = fc.constantFrom("sale.order", "res.users", "res.company", "ir.cron", "mail.mail", "sms.sms");
  const pattern = fc.constantFrom("*", "res.*", "sale.*", "mail.*");
  const setting = fc.constantFrom(true, false, "approve");
  const rule = fc.record(
    { read: fc.boolean(), write: setting, unlink: setting, call: setting, reason: fc.constant(reason) },
    { requiredKeys: ["reason"] },
  );
  const access = fc.record({
    model,
    operation: fc.constantFrom(...OPERATIONS),
    method: fc.constantFrom("action_confirm", "message_post", "mapped"),
    isButton: fc.boolean(),
  });
  const anyRules = fc.dictionary(fc.oneof(model, pattern), rule);
  const severity = (policy, asked) => ["allow", "approve", "refuse"].indexOf(decide(policy, asked, TODAY).verdict);

  test("a pattern never opens a tier or an outbound method", () =>
    fc.assert(
      fc.property(fc.dictionary(pattern, rule), access, (models, asked) => {
        fc.pre(!decide(load(), asked, TODAY).rule.startsWith("profile."));
        expect(severity(load({ models }), asked)).toBeGreaterThanOrEqual(severity(load(), asked));
      }),
      SEEDED,
    ));

  test("read-only refuses every change, and nothing unreadable can be changed", () =>
    fc.assert(
      fc.property(anyRules, fc.constantFrom(...PROFILES), access, (models, profile, asked) => {
        fc.pre(asked.operation !== "read");
        const policy = load({ models }, profile);
        expect(severity({ ...policy, readonlyBy: "grant" }, asked)).toBe(2);
        expect(severity(policy, asked)).toBeGreaterThanOrEqual(severity(policy, { ...asked, operation: "read" }));
      }),
      SEEDED,
    ));

  test("an order's rule never opens its lines, and what it refuses is refused on them", () =>
    fc.assert(
      fc.property(rule, access, (own, asked) => {
        fc.pre(["read", "write", "call"].includes(asked.operation));
        const policy = load({ models: { "sale.order": own } });
        const [order, line] = ["sale.order", "sale.order.line"].map((name) => ({ ...asked, model: name }));
        expect(severity(policy, line)).toBeGreaterThanOrEqual(
          Math.max(severity(load(), line), severity(policy, order)),
        );
      }),
      SEEDED,
    ));

  test("an expired document allows nothing that the profile does not", () =>
    fc.assert(
      fc.property(anyRules, access, (rules, asked) => {
        const expired = Object.entries(rules).map(([key, each]) => [key, { ...each, expires: "2020-01-01" }]);
        const policy = load({ models: Object.fromEntries(expired) });
        expect(severity(policy, asked)).toBeGreaterThanOrEqual(severity(load(), asked));
      }),
      SEEDED,
    ));
});
