import { expect, test } from "vitest";
import { press, signIn, useBrowser } from "./support/browser.ts";
import { homeOf, mistakeAt, signedIn } from "./support/console.ts";
import { odoos, useGateway } from "./support/suite.ts";

const [odoo] = odoos;
const gateway = await useGateway();
const { open } = await useBrowser();

async function team(settings = {}) {
  const tenant = await gateway.tenant(odoo, settings);
  return { tenant, admin: await signedIn(tenant, "admin", odoo.keys.admin) };
}

const baseOf = ({ html }) => /name="base" value="(\w+)"/.exec(html)[1];

test("the policy form keeps what it cannot show, and checks a draft without saving it", async () => {
  const lead = { call: ["action_set_won"], schema: false, reason: "Sales asked", expires: "2099-01-31" };
  const policy = {
    version: 1,
    models: { "crm.lead": lead, "hr.*": { read: false } },
    fields: { withhold: ["res.partner.vat"] },
  };
  const tenant = await gateway.tenant(odoo, { policy: JSON.stringify(policy) });
  const page = await open(`${homeOf(tenant)}admin/policy`);
  await signIn(page, "admin", odoo.keys.admin);
  const rule = (name) => page.getByRole("group", { name });
  await rule("crm.lead").getByLabel("Create").selectOption("Ask first");
  await rule("hr.*").getByLabel("Remove this rule").check();
  await rule("New rule").getByLabel("Model or pattern").fill("sale.order");
  await rule("New rule").getByLabel("Delete").selectOption("Allow");
  await page.getByLabel("odoo_execute").check();
  await press(page, "Save policy");
  expect(await rule("New rule").getByLabel("Reason").getAttribute("aria-invalid")).toBe("true");

  await rule("New rule").getByLabel("Reason").fill("Drafts");
  await page.getByLabel("Operation").selectOption("Delete");
  await page.getByLabel("On the model").fill("sale.order");
  await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
  expect(await page.getByRole("status").innerText()).toMatch(/^Allowed.*models\.sale\.order\.unlink/s);
  expect((await tenant.api("GET")).policy).toBe(JSON.stringify(policy));

  await press(page, "Save policy");
  const saved = {
    ...policy,
    models: { "crm.lead": { ...lead, create: "approve" }, "sale.order": { unlink: true, reason: "Drafts" } },
    tools: { disabled: ["odoo_execute"] },
    approval: { bulk_over: 50, second_person: false },
  };
  expect((await tenant.api("GET")).policy).toEqual(saved);
  await press(page, "edit them as JSON", "link");
  expect(JSON.parse(await page.getByLabel("Policy as JSON").inputValue())).toEqual(saved);
});

test("a policy that is invalid, or was typed over an older one, is refused and stays in the form", async () => {
  const { tenant, admin } = await team();
  const base = baseOf(await admin.get("admin/policy/json"));
  for (const [policy, message] of [
    ['{"version": 1,', "not valid JSON"],
    ['{"version": 1, "model": {}}', "policy.model is not known"],
  ]) {
    const answer = await admin.post("admin/policy/json/save", { base, policy });
    expect(mistakeAt(answer, "policy")).toContain(message);
    expect(answer.text).toContain(policy);
  }
  const newer = { version: 1, models: { "hr.*": { read: false } } };
  await tenant.set({ policy: newer });
  expect((await admin.post("admin/policy/json/save", { base, policy: '{"version": 1}' })).status).toBe(409);
  expect((await admin.post("admin/policy/save", { base, bulk_over: "5" })).status).toBe(409);
  expect((await tenant.api("GET")).policy).toEqual(newer);
});

test("a new rule for a model that Odoo lacks is refused, and one in force stays", async () => {
  const { tenant, admin } = await team({ policy: { version: 1, models: { "gone.app": { read: false } } } });
  const base = baseOf(await admin.get("admin/policy"));
  const form = { base, bulk_over: "50", model_0: "gone.app", read_0: "false", write_1: "false" };
  const typo = await admin.post("admin/policy/save", { ...form, model_1: "product.templat" });
  expect(mistakeAt(typo, "model_1")).toContain("no model product.templat.");
  expect(typo.text).toContain("Did you mean Product");
  const opened = await admin.post("admin/policy/save", { ...form, model_1: "res.partner", write_1: "true" });
  expect(mistakeAt(opened, "reason_1")).toContain('This opens write, and so needs a "reason".');
  await admin.submit("admin/policy/save", { ...form, model_1: "account.payment.register" });
  expect(Object.keys((await tenant.api("GET")).policy.models)).toEqual(["gone.app", "account.payment.register"]);
});

test("a withheld field that Odoo lacks is refused, beside the list", async () => {
  const { tenant, admin } = await team();
  const form = { base: baseOf(await admin.get("admin/policy")), bulk_over: "50" };
  const refusal = async (withhold) =>
    mistakeAt(await admin.post("admin/policy/save", { ...form, withhold }), "withhold");
  expect(await refusal("res.partner.vat\nres.partner.emial")).toContain("no field emial of res.partner");
  expect(await refusal("res.partners.vat")).toContain("no model res.partners");
  const withhold = ["res.partner.vat", "sale.order.line.tax_ids", "*.x_salary"];
  await admin.submit("admin/policy/save", { ...form, withhold: withhold.join("\n") });
  expect((await tenant.api("GET")).policy.fields).toEqual({ withhold });
});

test("models and fields are given by the names that Odoo shows, and shown back under both", async () => {
  const { tenant, admin } = await team();
  const blank = await admin.get("admin/policy");
  expect(blank.html).toMatch(/<option value="account.move">Journal Entry, Invoices/);
  const form = { base: baseOf(blank), bulk_over: "50", model_0: "invoices", write_0: "false" };
  const refusal = async (place, typed) =>
    mistakeAt(await admin.post("admin/policy/save", { ...form, [place]: typed }), place);
  expect(await refusal("model_0", "Invoces")).toContain("Did you mean Journal Entry (account.move)");
  expect(await refusal("model_0", "Products")).toMatch(/can be (?=.*product\.template).*product\.product/);
  expect(await refusal("withhold", "Contact: Emial")).toContain("Email (email)");
  expect(await refusal("withhold", "Email")).toContain("not a model and a field");

  const tried = await admin.submit("admin/policy/try", { ...form, model: "Bills", operation: "write" });
  expect(tried.text).toMatch(/Refused.*For Journal Entry \(account.move\)/s);
  const saved = await admin.submit("admin/policy/save", { ...form, withhold: "Contacts: job position" });
  expect((await tenant.api("GET")).policy).toMatchObject({
    models: { "account.move": { write: false } },
    fields: { withhold: ["res.partner.function"] },
  });
  expect(saved.text).toContain("Journal Entry (account.move): Invoices, Bills");
  expect(saved.text).toContain("Contact: Job Position (res.partner.function)");
});

test("the operator's policy is checked through a member's connection, or said to be unchecked", async () => {
  const policy = (model, ...withhold) => ({ version: 1, models: { [model]: { read: false } }, fields: { withhold } });
  const tenant = await gateway.tenant(odoo);
  const warning = async (...names) => (await tenant.set({ policy: policy(...names) })).policy_warning;
  expect(await warning("hr.*")).toBeUndefined();
  expect(await warning("crm.leed")).toMatch(/not checked, as no member.*: crm.leed\./);

  await tenant.as("demo");
  await expect(warning("sale.ordr")).rejects.toThrow(/no model sale.ordr.*Sales Order \(sale.order\)/);
  expect((await tenant.api("GET")).policy).toEqual(policy("crm.leed"));
  expect(await warning("crm.leed", "res.partner.vat", "res.partner.emial")).toMatch(/to demo: res.partner.emial\./);

  const admin = await signedIn(tenant, "admin", odoo.keys.admin);
  expect((await admin.get("admin/policy")).text).toMatch(/crm.leed Not found.*res.partner.emial Not found/s);
  await expect(warning("crm.lead", "res.partner.fone")).rejects.toThrow(/no field fone/);
  expect(await warning("crm.lead", "res.partner.phone")).toBeUndefined();
});

test("a model is made read only in one step, and a field can be tried", async () => {
  const { tenant, admin } = await team();
  const base = baseOf(await admin.get("admin/policy"));
  const withhold = "Contact: Job Position\nEmployee: Passport No\nProducts: Cost";
  const form = { base, bulk_over: "50", model_0: "Invoices", readonly_0: "on", withhold };
  const verdict = async (model) =>
    (await admin.submit("admin/policy/try", { ...form, model, operation: "read" })).text.split("Method, if any")[1];
  for (const name of ["Contact: Job Position", "res.partner.function"]) {
    expect(await verdict(name)).toMatch(/Refused The policy withholds function.*For Contact: Job Position/s);
  }
  expect(await verdict("Contact: Website Link")).toMatch(/Allowed.*res.partner.website/s);
  expect(await verdict("Contact")).toMatch(/Allowed.*withheld: .*Contact: Job Position/s);

  expect((await admin.submit("admin/policy/save", form)).text).toContain("Read only: all but reading is refused");
  const { models, fields } = (await tenant.api("GET")).policy;
  expect(models).toEqual({ "account.move": { create: false, write: false, unlink: false, call: false } });
  expect(fields.withhold.toSorted()).toEqual([
    "hr.employee.passport_id",
    "product.product.standard_price",
    "product.template.standard_price",
    "res.partner.function",
  ]);
});
