// Invoices on the versions that cannot run in the live suite. Paths are those under addons/account in Odoo's repository.
import { afterEach, describe, expect, it, vi } from "vitest";
import { describeDialog } from "../../src/records/actions/show-dialog.ts";
import { Dialog } from "../../src/records/actions/wizard.ts";
import { placingOf } from "../../src/records/import/entry.ts";
import { change, open, stored } from "./support/scripted-series.ts";

afterEach(() => vi.unstubAllGlobals());

const link = (relation, type = "many2one", more = {}) => stored(type, { relation, ...more });
const choice = (...keys) => stored("selection", { selection: keys.map((key) => [key, key]), readonly: true });
const IN_DRAFT = { readonly: true, states: { draft: [["readonly", false]] } };
const NAMED = { id: stored("integer"), name: stored("char"), display_name: { type: "char" } };
const KINDS = choice("entry", "out_invoice", "in_invoice");
const HEADER = {
  ...NAMED,
  state: choice("draft", "open", "posted"),
  partner_id: link("res.partner"),
  currency_id: link("res.currency"),
};
const LINE = {
  ...NAMED,
  product_id: link("product.product"),
  account_id: link("account.account"),
  quantity: stored("float"),
  price_unit: stored("float"),
};
const lines = (relation, relation_field) => link(relation, "one2many", { relation_field, ...IN_DRAFT });
const TAXES = link("account.tax", "many2many");
const MOVE = {
  ...HEADER,
  invoice_line_ids: lines("account.move.line", "move_id"),
  line_ids: lines("account.move.line", "move_id"),
};
const total = stored("monetary", { readonly: true, depends: ["invoice_line_ids.price_subtotal"] });
const INVOICE = {
  ...HEADER,
  type: KINDS,
  date_due: stored("date"),
  payment_term_id: link("account.payment.term"),
  cash_rounding_id: link("account.cash.rounding"),
  invoice_line_ids: lines("account.invoice.line", "invoice_id"),
  tax_line_ids: lines("account.invoice.tax", "invoice_id"),
  amount_untaxed: total,
  amount_total: total,
};
const views = (arch) => ({ fields_views: { form: { arch: `<form>${arch}</form>` }, tree: { arch: "<tree/>" } } });
const found = (model, row) => {
  const rows = [{ display_name: row.name ?? "Seven", ...row }];
  const page = { records: rows, length: 1 };
  return { [`${model}.read`]: rows, [`${model}.search_read`]: rows, [`${model}.web_search_read`]: page };
};

/** Record 7 is the document, with line 21 and tax line 31. */
function invoicing(series, held = {}) {
  const model = series < "13" ? "account.invoice" : "account.move";
  const kind = series < "14" ? "type" : "move_type";
  const lists = series < "13" ? { tax_line_ids: [31] } : { line_ids: [21] };
  const line = { id: 21, name: "Desk", quantity: 1, account_internal_type: "other" };
  const script = {
    fields_get: NAMED,
    "account.invoice.fields_get": INVOICE,
    "account.invoice.line.fields_get": { ...LINE, invoice_id: link("account.invoice"), invoice_line_tax_ids: TAXES },
    "account.invoice.tax.fields_get": {
      ...NAMED,
      invoice_id: link("account.invoice"),
      tax_id: link("account.tax"),
      amount: stored("monetary"),
      manual: stored("boolean"),
    },
    "account.move.fields_get": series < "13" ? HEADER : { ...MOVE, [kind]: KINDS },
    "account.move.line.fields_get": {
      ...LINE,
      move_id: link("account.move"),
      tax_ids: TAXES,
      partner_id: link("res.partner"),
      currency_id: link("res.currency"),
      account_internal_type: choice("other"),
    },
    "res.partner.fields_get": {
      ...NAMED,
      commercial_partner_id: link("res.partner"),
      property_account_receivable_id: link("account.account"),
      property_account_payable_id: link("account.account"),
    },
    "account.tax.fields_get": { ...NAMED, type_tax_use: choice("sale", "purchase") },
    ...found(model, { id: 7, state: "draft", [kind]: "in_invoice", invoice_line_ids: [21], ...lists, ...held }),
    ...found(`${model}.line`, line),
    ...found("account.invoice.tax", { id: 31 }),
    ...found("account.tax", { id: 5, name: "VAT" }),
    ...found("product.product", { id: 9, name: "Desk" }),
    ...found("res.partner", { id: 3, name: "Acme", commercial_partner_id: [3, "Acme"] }),
    ...found("res.currency", { id: 2, name: "EUR" }),
    ...found("account.cash.rounding", { id: 1, name: "Coins" }),
    load_views: views(""),
    default_get: {},
    onchange: { value: {} },
    create: ([given]) => (Array.isArray(given) ? [7] : 7),
    write: true,
  };
  return {
    model,
    kind,
    taxes: series < "13" ? "invoice_line_tax_ids" : "tax_ids",
    script,
    create: (values, more = {}) => change(series, "odoo_create", { model, values: [values] }, { ...script, ...more }),
    write: (values, more = {}) => change(series, "odoo_write", { model, ids: [7], values }, { ...script, ...more }),
  };
}

const created = ({ callsOf }) => callsOf("create")[0].args.flat()[0];
const written = ({ callsOf }) => callsOf("write").map(({ args }) => args[1]);
const taxSearch = ({ callsOf }) =>
  JSON.stringify(["search_read", "web_search_read"].flatMap(callsOf).find(({ model }) => model === "account.tax").args);
const only = (use) => JSON.stringify(["type_tax_use", "=", use]);

// models/account_invoice.py and, on 13, models/account_move.py: the kind is `type`.
describe.each(["10.0", "11.0", "12.0", "13.0", "15.0"])("a tax that is named on %s", (series) => {
  const { create, write, kind, taxes } = invoicing(series);

  it.each([
    ["out_invoice", "sale"],
    ["in_invoice", "purchase"],
  ])("in a new %s is looked for among those for %s", async (given, use) => {
    expect(taxSearch(await create({ invoice_line_ids: [{ [taxes]: ["VAT"] }], [kind]: given }))).toContain(only(use));
  });

  it("on the line of a saved bill is a purchase tax", async () => {
    expect(taxSearch(await write({ invoice_line_ids: [{ id: 21, [taxes]: ["VAT"] }] }))).toContain(only("purchase"));
  });

  it("goes by the kind in an import too", async () => {
    const { model, script } = invoicing(series);
    const { odoo } = await open(series, "odoo_create", { model, values: [{}] }, script);
    expect(placingOf(await odoo.model(model))).toEqual(["state", kind]);
  });
});

// A line's default account is the journal's (_default_account; default_get on 13), and _onchange_account_id then gives
// it the company's default tax. A product with the same ones changes neither, and `create` fills in neither.
it.each(["12.0", "13.0"])("a new line on %s is saved with the account and tax that it opened with", async (series) => {
  const { create, model, kind, taxes } = invoicing(series);
  const onchange = ([, line]) => ({
    value: {
      ...(line[taxes][0][2].length === 0 && { [taxes]: [[5], [4, 5]] }),
      ...(line.product_id && { price_unit: 100 }),
    },
  });
  const result = await create(
    { [kind]: "out_invoice", invoice_line_ids: [{ product_id: "Desk" }] },
    { [`${model}.line.default_get`]: { account_id: 40, quantity: 1 }, [`${model}.line.onchange`]: onchange },
  );
  expect(created(result).invoice_line_ids).toEqual([
    [0, 0, { product_id: 9, account_id: 40, price_unit: 100, [taxes]: [[6, 0, [5]]] }],
  ]);
});

// models/account_invoice.py: only create and _onchange_invoice_line_ids make tax lines, and the latter keeps the manual
// ones. In odoo/models.py, onchange starts from new(values), without the record's lines and without defaults.
describe.each(["10.0", "11.0", "12.0"])("an invoice on %s", (series) => {
  const { create, write, model, script } = invoicing(series, { tax_line_ids: [31, 32] });
  const tax = { name: "VAT", tax_id: 5, amount: 45, manual: false };
  const retaxed = {
    "account.invoice.line.default_get": { quantity: 1 },
    "account.invoice.onchange": ([, , names]) => ({
      value: names.includes("invoice_line_ids")
        ? { tax_line_ids: [[5], [1, 32, { manual: true }], [0, 0, { ...tax, tax_id: [5, "VAT"] }]] }
        : {},
    }),
  };

  it("gets new tax lines in the write that changes its lines, with no hold", async () => {
    const result = await write({ invoice_line_ids: [{ id: 21, quantity: 2 }, { price_unit: 100 }] }, retaxed);
    const added = { price_unit: 100, invoice_line_tax_ids: [[6, 0, []]] };
    const edit = [1, 21, { quantity: 2 }];
    const [, asked] = result.callsOf("onchange").findLast((call) => call.model === model).args;
    expect(asked.invoice_line_ids).toEqual([[4, 21, 0], edit, [0, 0, { ...added, quantity: 1 }]]);
    expect(written(result)).toEqual([
      {
        invoice_line_ids: [edit, [0, 0, added]],
        tax_line_ids: [
          [2, 31, 0],
          [0, 0, tax],
        ],
      },
    ]);
    expect(result.holds).toEqual([]);
  });

  it("sends its lines along in a dry run that changes none", async () => {
    const { tool, args, odoo, calls } = await open(
      series,
      "odoo_write",
      { model, ids: [7], values: { partner_id: 3 } },
      script,
    );
    await tool.preview(args, await tool.plan(args, { odoo }), { odoo });
    expect(calls.findLast(({ method }) => method === "onchange").args[1]).toMatchObject({
      invoice_line_ids: [[4, 21, 0]],
      tax_line_ids: [
        [4, 31, 0],
        [4, 32, 0],
      ],
    });
  });

  // action_date_assign works the due date out again from the terms.
  it("loses its payment terms to a due date", async () => {
    expect(created(await create({ date_due: "2027-03-01" }))).toEqual({
      date_due: "2027-03-01",
      payment_term_id: false,
    });
  });

  it("is a customer's unless it says otherwise", async () => {
    expect(taxSearch(await create({ invoice_line_ids: [{ invoice_line_tax_ids: ["VAT"] }] }))).toContain(only("sale"));
  });

  it("keeps its lines once it is validated", async () => {
    const validated = invoicing(series, { state: "open" });
    await expect(validated.write({ invoice_line_ids: [{ id: 21, quantity: 2 }] })).rejects.toThrow(
      "only in the states draft",
    );
  });

  it("takes lines and tax lines in separate calls", async () => {
    const both = { invoice_line_ids: [{ id: 21, quantity: 2 }], tax_line_ids: [{ id: 31, amount: 1 }] };
    await expect(write(both)).rejects.toThrow("makes the tax lines anew");
  });

  // Neither model's create or write looks at the invoice's state or its taxes.
  it.each([
    ["odoo_write", "account.invoice.line", { ids: [21], values: { quantity: 2 } }, "invoice_line_ids"],
    ["odoo_create", "account.invoice.line", { values: [{ invoice_id: 7 }] }, "invoice_line_ids"],
    ["odoo_unlink", "account.invoice.line", { ids: [21] }, "invoice_line_ids"],
    ["odoo_write", "account.invoice.tax", { ids: [31], values: { amount: 2 } }, "tax_line_ids"],
  ])("is not changed by %s on %s", async (tool, part, given, list) => {
    await expect(change(series, tool, { model: part, ...given }, script)).rejects.toMatchObject({
      message: expect.stringContaining("would leave the invoice's taxes"),
      fix: expect.stringContaining(list),
    });
  });
});

// models/account_invoice.py: _onchange_cash_rounding.
it.each(["11.0", "12.0"])("cash rounding on %s is left to Odoo's form", async (series) => {
  const { create, write } = invoicing(series, { cash_rounding_id: [1, "Coins"] });
  await expect(create({ cash_rounding_id: "Coins" })).rejects.toThrow("cash rounding");
  await expect(write({ invoice_line_ids: [{ id: 21, quantity: 2 }] })).rejects.toThrow("cash rounding");
});

// models/account_move.py: _move_autocomplete_invoice_lines_create, _write and _values.
describe.each(["13.0", "15.0"])("an account.move on %s", (series) => {
  const { create, write, kind } = invoicing(series);
  const invoice_line_ids = [{ price_unit: 100 }];

  it("is refused the invoice lines that Odoo would drop", async () => {
    await expect(create({ invoice_line_ids })).rejects.toThrow("drops the invoice_line_ids of a journal entry");
    await expect(write({ invoice_line_ids, line_ids: [{ name: "A" }] })).rejects.toThrow("when line_ids is given too");
  });

  it("carries a new partner to its items only if it is an invoice", async () => {
    const entry = invoicing(series, { [kind]: "entry" });
    expect(written(await entry.write({ partner_id: 3 }))).toEqual([{ partner_id: 3 }]);
    expect(written(await write({ partner_id: 3 }))).toEqual([
      { partner_id: 3, invoice_line_ids: [[1, 21, { partner_id: 3 }]] },
    ]);
  });

  // 13 sets it on every line itself, and leaves it empty for the company's own. 15 sets it only on new lines.
  it("carries a new currency to its items", async () => {
    expect(written(await write({ currency_id: "EUR" }))).toEqual([
      { currency_id: 2, invoice_line_ids: [[1, 21, series === "15.0" ? { currency_id: 2 } : {}]] },
    ]);
  });
});

const button = (name, label, type = "object") => `<button name="${name}" string="${label}" type="${type}"/>`;
const PAYMENT = {
  ...NAMED,
  state: choice("draft", "posted"),
  amount: stored("monetary"),
  invoice_ids: link("account.invoice", "many2many"),
  payment_token_id: link("payment.token"),
};

/** The calls that a press would send, and the rules that hold them. */
async function press(series, given, script, models = {}) {
  const policy = { version: 1, models };
  const { tool, args, odoo } = await open(series, "odoo_action", given, script, "standard", policy);
  const { calls, holds } = await odoo.guard.clear((await tool.plan(args, { odoo })).calls);
  return {
    calls,
    methods: calls.map(({ model, method }) => `${model} ${method}`),
    held: holds.map(({ rule }) => rule),
  };
}

// views/account_invoice_view.xml and views/account_payment_view.xml. The payment's own form has only `post`.
describe.each([
  ["10.0", "post"],
  ["11.0", "action_validate_invoice_payment"],
  ["12.0", "action_validate_invoice_payment"],
])("the buttons of an invoice on %s", (series, validate) => {
  const { model, script: common } = invoicing(series);
  const dialog = views(`<field name="amount"/><footer>${button(validate, "Validate")}</footer>`);
  const header = button("action_invoice_open", "Validate") + button(200, "Register Payment", "action");
  const context = "{'default_invoice_ids': [(4, active_id, None)]}";
  const script = {
    ...common,
    "account.invoice.load_views": views(`<header>${header}</header>`),
    "ir.actions.act_window.search_read": [
      { id: 200, res_model: "account.payment", target: "new", view_id: [300, "Dialog"], context },
    ],
    "ir.model.search_read": [{ model: "account.payment", name: "Payments" }],
    "account.payment.fields_get": PAYMENT,
    "account.payment.load_views": ([[[id]]]) => (id ? dialog : views(`<header>${button("post", "Confirm")}</header>`)),
    "account.payment.default_get": { state: "draft", amount: 115, invoice_ids: [[6, 0, [7]]] },
  };
  const post = { model, ids: [7], action: "post" };
  const pay = { model, ids: [7], action: "pay", values: { amount: 50 } };

  it("post and pay it, as ordinary work", async () => {
    expect(await press(series, post, script)).toMatchObject({
      methods: ["account.invoice action_invoice_open"],
      held: [],
    });
    expect(await press(series, pay, script)).toMatchObject({
      methods: ["account.payment create", `account.payment ${validate}`],
      calls: [
        { args: [{ amount: 50, invoice_ids: [[6, 0, [7]]] }], context: { default_invoice_ids: [[4, 7, null]] } },
        {},
      ],
      held: [],
    });
  });

  it.each(["account.move", "account.invoice"])("are held by a rule on %s", async (ruled) => {
    for (const given of [post, pay]) {
      const { held } = await press(series, given, script, { [ruled]: { call: "approve" } });
      expect(held).toEqual([`models.${ruled}.call`]);
    }
  });

  // addons/payment/models/account_payment.py: `create` charges it on 10 and 11, and `post` on 12.
  it("hold a payment by a saved method", async () => {
    const charging = { ...script, "account.payment.onchange": { value: { payment_token_id: [8, "Card"] } } };
    expect((await press(series, pay, charging)).held).toContain("effect");
  });

  it("pay one invoice at a time, as the dialog takes only the first", async () => {
    const rows = [7, 8].map((id) => ({ id, display_name: `No ${id}`, state: "open" }));
    const two = { ...script, "account.invoice.search_read": rows, "account.invoice.read": rows };
    await expect(press(series, { ...pay, ids: [7, 8] }, two)).rejects.toThrow("only on a single record");
  });

  it("take no values that belong on the invoice", async () => {
    await expect(press(series, { ...post, values: { invoice_date: "2027-03-01" } }, script)).rejects.toThrow(
      "Nothing was pressed",
    );
  });

  it("are not said to be a missing right on account.move", async () => {
    const entry = { ...script, ...found("account.move", { id: 7, state: "posted" }), check_access_rights: true };
    await expect(press(series, { ...pay, model: "account.move" }, entry)).rejects.toThrow('has no button "pay"');
  });
});

// views/account_move_views.xml. In models/account_payment.py the fields are read-only, except in a draft.
describe("the buttons of an invoice on 13", () => {
  const { model, script: common } = invoicing("13.0");
  const header = button("action_post", "Post") + button("action_invoice_register_payment", "Register Payment");
  const script = { ...common, "account.move.load_views": views(`<header>${header}</header>`) };

  it.each([
    ["confirm", undefined, "action_post"],
    ["action_register_payment", undefined, "action_invoice_register_payment"],
    ["pay", { currency_id: 2 }, "action_invoice_register_payment"],
  ])("are found by today's %s", async (action, values, method) => {
    expect((await press("13.0", { model, ids: [7], action, values }, script)).methods).toEqual([`${model} ${method}`]);
  });

  it("ask for the payment's journal", async () => {
    const journal_id = link("account.journal", "many2one", { required: true, ...IN_DRAFT });
    const { odoo } = await open(
      "13.0",
      "odoo_action",
      { model },
      {
        ...script,
        "account.payment.fields_get": { ...NAMED, state: PAYMENT.state, journal_id },
        "account.payment.load_views": views('<field name="journal_id"/>'),
        "account.payment.default_get": { state: "draft" },
      },
    );
    const dialog = await Dialog.open(odoo, { model: "account.payment", context: {} });
    expect(dialog.missing.map(({ name }) => name)).toEqual(["journal_id"]);
    expect((await describeDialog(dialog)).fields).toMatchObject({
      journal_id: { type: "account.journal", required: true },
    });
  });
});
