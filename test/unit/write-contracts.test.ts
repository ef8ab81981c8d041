// Changes and sign-in on the versions that cannot run in the live suite. Paths are those of Odoo's repository.
import { afterEach, describe, expect, it, vi } from "vitest";
import { identify } from "../../src/odoo/identify.ts";
import { callsOf } from "../../src/records/import/batch.ts";
import { signInHelp } from "../../src/tenant/sign-in.ts";
import { change, FIELDS, open, scriptedSeries, stored } from "./support/scripted-series.ts";

afterEach(() => vi.unstubAllGlobals());

const model = "x.order";
const link = (relation, type = "many2one") => stored(type, { relation });
const RECORD = { id: 7, name: "Seven", display_name: "Seven" };
const FOUND = { search_read: [RECORD], web_search_read: { records: [RECORD], length: 1 }, read: [RECORD] };
const argsOf = (calls) => calls.map(({ args }) => args);

describe("the chatter", () => {
  const fields_get = { ...FIELDS, message_ids: link("mail.message", "one2many") };
  const activities = { "x.order.fields_get": { ...fields_get, activity_ids: link("mail.activity", "one2many") } };
  const use = (series, given, script) =>
    change(series, "odoo_communication", { model, res_id: 7, ...given }, { fields_get, ...FOUND, ...script });
  const todo = { sub_action: "schedule_activity", subject: "Call", due: "2027-03-01" };
  const planned = { summary: "Call", date_deadline: "2027-03-01", note: "", user_id: 2 };

  // addons/mail/models/mail_thread.py: message_post(body, subject, message_type, subtype, ...), by name only on 13.
  it.each(["10.0", "11.0", "12.0", "13.0"])("on %s takes a note's subtype as `subtype`", async (series) => {
    const { callsOf, report, holds } = await use(series, { sub_action: "post_note", body: "Hi" }, { message_post: 5 });
    const [{ args, kwargs }] = callsOf("message_post");
    const note = { body: "<p>Hi</p>", message_type: "comment", subtype: "mail.mt_note", context: expect.anything() };
    expect([args, kwargs, report.message_id, holds]).toEqual([[[7]], note, 5, []]);
  });

  // addons/mail/models/mail_activity.py first appears in 11.
  it("on 10 has no activities, and says what there is instead", async () => {
    await expect(use("10.0", todo)).rejects.toMatchObject({
      message: "x.order has no activities.",
      fix: expect.stringContaining("next_activity_id"),
    });
  });

  // addons/mail/models/mail_activity.py: 11 has no activity_schedule. Its create(values) calls default_get, which
  // finds the required res_model_id from res_model.
  it("on 11 creates the activity itself", async () => {
    const script = {
      ...activities,
      "mail.activity.fields_get": {
        id: stored("integer"),
        res_id: stored("integer"),
        res_model: stored("char", { readonly: true, related: ["res_model_id", "model"] }),
        res_model_id: link("ir.model"),
        activity_type_id: link("mail.activity.type"),
        user_id: link("res.users"),
        summary: stored("char"),
        note: stored("html"),
        date_deadline: stored("date"),
      },
      "ir.model.fields_get": { id: stored("integer"), model: stored("char") },
      read: vi.fn(() => [{ id: 7, activity_ids: [4, 5] }]).mockReturnValueOnce([{ id: 7, activity_ids: [4] }]),
      create: 5,
    };
    const { callsOf, report, holds } = await use("11.0", { ...todo, activity_type: 7 }, script);
    expect(callsOf("create")).toMatchObject([
      {
        model: "mail.activity",
        args: [{ ...planned, activity_type_id: 7, res_id: 7 }],
        kwargs: { context: { default_res_model: model } },
      },
    ]);
    expect([report.activity_id, holds]).toEqual([5, []]);
    await expect(use("11.0", todo, script)).rejects.toThrow("activity_type is missing");
  });

  // The same file: activity_schedule(act_type_xmlid, date_deadline, summary, note, **act_values).
  it.each(["12.0", "13.0"])("on %s schedules an activity", async (series) => {
    const { callsOf } = await use(series, todo, {
      ...activities,
      "mail.activity.fields_get": { id: stored("integer"), user_id: link("res.users") },
      activity_schedule: "mail.activity(5,)",
    });
    expect(callsOf("activity_schedule")).toMatchObject([
      { args: [[7]], kwargs: { ...planned, act_type_xmlid: "mail.mail_activity_data_todo" } },
    ]);
  });
});

// odoo/models.py: create(vals) gives one id on 10 and 11; create(vals_list) gives a list from 12.
describe.each([
  ["10.0", [[{ name: "A" }], [{ name: "B" }]], [7, 8]],
  ["11.0", [[{ name: "A" }], [{ name: "B" }]], [7, 8]],
  ["12.0", [[[{ name: "A" }, { name: "B" }]]], [[7, 8]]],
])("two new records on %s", (series, expected, replies) => {
  const values = [{ name: "A" }, { name: "B" }];

  it("are created, and both read back", async () => {
    const ids = replies.values();
    const rows = values.map(({ name }, index) => ({ id: 7 + index, name, display_name: name }));
    const script = { create: () => ids.next().value, read: rows, search_read: rows };
    const { callsOf, report } = await change(series, "odoo_create", { model, values }, script);
    expect(argsOf(callsOf("create"))).toEqual(expected);
    expect(report.rows.map(([id]) => id)).toEqual([7, 8]);
  });

  it("are imported, each with the call that saves it", async () => {
    const { odoo } = await open(series, "odoo_create", { model, values }, {});
    const entries = values.map((own) => ({ values: own }));
    const pieces = callsOf(await odoo.model(model), entries);
    expect(pieces.map(({ call }) => call.args)).toEqual(expected);
    expect(pieces.flatMap((piece) => piece.entries)).toEqual(entries);
  });
});

// odoo/models.py: onchange(values, field_name, field_onchange) applies no defaults before 14, so the web client asks
// default_get(fields_list) first.
it.each(["10.0", "11.0", "12.0", "13.0"])("a new form on %s starts from default_get", async (series) => {
  const { callsOf } = await change(
    series,
    "odoo_create",
    { model: "crm.lead", values: [{ name: "A", quantity: 2, company_id: 1 }] },
    {
      "crm.lead.fields_get": { ...FIELDS, company_id: link("res.company") },
      ...FOUND,
      web_search_read: { records: [{ id: 1, display_name: "No 1" }], length: 1 },
      default_get: { partner_id: 3 },
      onchange: ([, { quantity }]) => ({ value: quantity ? { date_order: "2027-01-01 08:00:00" } : {} }),
      create: ([given]) => (Array.isArray(given) ? [7] : 7),
    },
  );
  const names = ["company_id", "partner_id", "name", "date_order", "quantity"];
  expect(callsOf("default_get")).toMatchObject([{ args: [names], kwargs: { context: { default_company_id: 1 } } }]);
  const each = (value) => Object.fromEntries(names.map((name) => [name, value]));
  expect(callsOf("onchange")[0].args).toEqual([[], { ...each(false), partner_id: 3 }, names, each("1")]);
  expect(callsOf("create")[0].args.flat()).toEqual([
    { name: "A", quantity: 2, company_id: 1, date_order: "2027-01-01 08:00:00" },
  ]);
});

// _default_journal in addons/account/models/account_invoice.py goes by `type` in the context, and takes a sales journal
// without it. On 13, _get_default_journal in account_move.py goes by `default_type`.
it.each([
  ["10.0", "account.invoice", "type", "type"],
  ["12.0", "account.invoice", "type", "type"],
  ["13.0", "account.move", "move_type", "default_type"],
])("a vendor bill on %s is saved with the journal for its kind", async (series, invoices, field, key) => {
  const { callsOf } = await change(
    series,
    "odoo_create",
    { model: invoices, values: [{ [field]: "in_invoice" }] },
    {
      [`${invoices}.fields_get`]: {
        ...FIELDS,
        type: stored("selection", { selection: [["in_invoice", "Vendor Bill"]] }),
        journal_id: link("account.journal"),
      },
      ...FOUND,
      default_get: { journal_id: 4 },
      onchange: { value: {} },
      create: ([given]) => (Array.isArray(given) ? [7] : 7),
    },
  );
  expect(callsOf("default_get")[0].kwargs.context[key]).toBe("in_invoice");
  expect(callsOf("create")[0].args.flat()).toEqual([{ type: "in_invoice", journal_id: 4 }]);
});

describe("an automation", () => {
  const given = { model, name: "Rule", trigger: "on_write", code: "log('x')" };
  const action = { name: "Rule", model_id: 9, state: "code", code: "log('x')" };
  const common = { id: stored("integer"), name: stored("char"), model_id: link("ir.model") };
  const ACTION = { ...common, state: stored("selection"), code: stored("text") };
  const RULE = { ...common, filter_domain: stored("char") };
  const add = (series, more = {}, watched = {}) => {
    const script = {
      "ir.actions.server.fields_get": ACTION,
      "base.action.rule.fields_get": {
        ...RULE,
        kind: stored("selection"),
        server_action_ids: link("ir.actions.server", "many2many"),
      },
      "base.automation.fields_get": { ...RULE, ...ACTION, trigger: stored("selection"), ...watched },
      "ir.model.fields_get": { ...common, model: stored("char") },
      "ir.model.fields.fields_get": { ...common, model: stored("char") },
      "ir.model.search": [9],
      "ir.model.fields.search": [11],
      create: 7,
    };
    return change(series, "odoo_add_automation", { ...given, ...more }, script, "builder");
  };

  // addons/base_action_rule/models/base_action_rule.py: the trigger is `kind`, and the code is in server_action_ids.
  it("on 10 is a base.action.rule", async () => {
    const [call] = (await add("10.0")).callsOf("create");
    expect([call.model, call.args]).toEqual([
      "base.action.rule",
      [{ name: "Rule", model_id: 9, filter_domain: false, kind: "on_write", server_action_ids: [[0, 0, action]] }],
    ]);
  });

  // addons/base_automation/models/base_automation.py: the rule delegates to its action, and has trigger_field_ids from 13.
  it.each(["11.0", "12.0"])("on %s holds its own code", async (series) => {
    const [call] = (await add(series)).callsOf("create");
    expect([call.model, call.args]).toEqual([
      "base.automation",
      [{ ...action, filter_domain: false, trigger: "on_write" }],
    ]);
  });

  it.each(["10.0", "11.0", "12.0"])("on %s cannot watch fields", async (series) => {
    await expect(add(series, { fields: ["name"] })).rejects.toThrow("cannot watch fields");
  });

  it("on 13 can", async () => {
    const { sent } = await add(
      "13.0",
      { fields: ["name"] },
      { trigger_field_ids: link("ir.model.fields", "many2many") },
    );
    expect(sent.create[0].trigger_field_ids).toEqual([[6, 0, [11]]]);
  });
});

// odoo/service/common.py: exp_authenticate(db, login, password, user_agent_env). res.users.apikeys came with 14.
describe("a password, where the team allows none", () => {
  const signIn = ({ site }) =>
    identify(site, { login: "ann", secret: " pass " }, { allowPasswords: false, deadline: Date.now() + 20_000 });
  const asked = async ({ site }) => (await signInHelp({ site, settings: { allow_passwords: false } })).takes;

  it.each(["10.0", "13.0"])("is asked for on %s, and sent as typed", async (series) => {
    const odoo = scriptedSeries(series, { authenticate: 2 });
    expect([await asked(odoo), (await signIn(odoo)).user.id]).toEqual(["password", 2]);
    expect(odoo.sent.authenticate).toEqual(["db", "ann", " pass ", {}]);
  });

  it("is never sent to 14", async () => {
    const odoo = scriptedSeries("14.0", { authenticate: 2 });
    await expect(signIn(odoo)).rejects.toThrow("not an Odoo API key");
    expect([await asked(odoo), odoo.calls]).toEqual(["key", []]);
  });
});

// odoo/api.py: before 13, split_context takes the argument after a method's last parameter for the context.
describe("an object among a method's positional arguments", () => {
  const call = (series, argument) =>
    change(series, "odoo_execute", { model, method: "x_go", ids: [7], args: [argument] }, { ...FOUND, x_go: true });

  it.each(["10.0", "11.0", "12.0"])("on %s is judged as a context", async (series) => {
    await expect(call(series, { tracking_disable: true })).rejects.toThrow("tracking_disable is not on the allowlist");
    expect((await call(series, { lang: "fr_FR" })).sent.x_go).toEqual([[7], { lang: "fr_FR" }]);
  });

  it("on 13 is only an argument", async () => {
    expect((await call("13.0", { tracking_disable: true })).sent.x_go).toEqual([[7], { tracking_disable: true }]);
  });
});
