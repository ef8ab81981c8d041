import { chatter, create, execute, exportOf, group, importOf, press, search, write } from "../support/policy.ts";

const only = (id) => ({ domain: [["id", "=", id]] });
const chatterOf = (r) => ({
  domain: [
    ["model", "=", "sale.order"],
    ["res_id", "=", r.draft],
  ],
});
const attach = (model, res_id) => ["odoo_attach", { model, res_id, text: "x" }];
const open = (attachment_id) => ["odoo_documents", { attachment_id }];
const many = (item) => Array.from({ length: 51 }, (_, index) => item(index));
const undo = async (r, call) => ["odoo_undo", { change_id: (await r.unrestricted(call)).change_id }];

/** The team's own tools, for the rows below. */
export async function closedCustomTools(r) {
  const code = `action = {'access_token': '${r.secret}', 'link': '/my/orders/1?access_token=${r.secret}'}`;
  const action_id = await r.make("ir.actions.server", {
    model_id: r.ref("sale.model_sale_order"),
    state: "code",
    code,
  });
  const raise = `raise UserError('Open /my?access_token=${r.secret}')`;
  const failing = await r.make("ir.actions.server", {
    model_id: r.ref("sale.model_sale_order"),
    state: "code",
    code: raise,
  });
  const common = { description: "A tool of this team.", action_id };
  return [
    { ...common, name: "show_link", model: "sale.order", readonly: true },
    { ...common, name: "fail_with_link", model: "sale.order", readonly: true, action_id: failing },
    { ...common, name: "show_parameter", model: "ir.config_parameter", readonly: true },
    { ...common, name: "change_user", model: "res.users" },
  ];
}

/** `[outcome, title, call, since?]`. A file that a call makes is searched for the secrets too. */
// biome-ignore format: one case a line
export const closedTools = [
  ...["odoo_context", "odoo_version", "odoo_changes"].map((tool) => ["allowed", tool, () => [tool, {}]]),
  ["allowed", "the list of models", () => ["odoo_models", { query: "parameter" }]],
  ["allowed", "describe a model with a token", () => ["odoo_describe", { model: "sale.order" }]],
  ["allowed", "fetch an order with its chatter", (r) => ["fetch", { id: `sale.order:${r.draft}` }]],
  ["allowed", "fetch an employee", (r) => ["fetch", { id: `hr.employee:${r.employee}` }]],
  ["allowed", "fetch a server action", (r) => ["fetch", { id: `ir.actions.server:${r.serverAction}` }]],
  ["tier.secrets", "fetch a secret file", (r) => ["fetch", { id: `ir.attachment:${r.secretFile}` }]],
  ["allowed", "search for a name that is a link", (r) => ["search", { query: `${r.tag} /rate` }]],
  ["allowed", "open a token by name", (r) => ["odoo_read", { model: "sale.order", ids: [r.draft], fields: ["name", "access_token"] }]],
  ["allowed", "group by a name that is a link", (r) => group("crm.lead", { ...only(r.linkLead), groupby: ["name"] })],
  ["withheld_field", "aggregate a token", () => group("sale.order", { aggregates: ["access_token:max"] })],
  ["withheld_field", "a channel's uuid", (r) => search(r.channels, { domain: [["uuid", "like", "a"]] })],
  ["withheld_field", "a channel's invitation", (r) => execute(r.channels, "search", null, [[["invitation_url", "like", "a"]]]), 17],
  ["withheld_field", "a webhook's uuid", () => search("base.automation", { domain: [["webhook_uuid", "like", "a"]] }), 17],
  ["withheld_field", "a webhook's address", () => search("ir.actions.server", { domain: [["webhook_url", "like", "a"]] }), 17],
  ...["signup_url", "share_link"].map((name) => ["withheld_field", name, () => execute("res.partner", "search", null, [[[name, "like", "a"]]])]),
  ["odoo: Open /my?access_token=[withheld]", "a token in an error", () => ["fail_with_link", {}]],
  ["masked_text", "compare a body", () => execute("mail.message", "search", null, [[["body", ">", "a"]]])],
  ["masked_text", "sort by a body", (r) => search("mail.message", { ...chatterOf(r), order: "body" })],

  ...["csv", "json"].flatMap((format) => [
    ["allowed", `export a token to ${format}`, (r) => exportOf("sale.order", { ...only(r.draft), fields: ["name", "access_token"], format })],
    ["allowed", `export chatter to ${format}`, (r) => exportOf("mail.message", { ...chatterOf(r), fields: ["body"], format })],
  ]),
  ["allowed", "export a token down a path", (r) => exportOf("sale.order.line", { domain: [["order_id", "=", r.draft]], fields: ["name", "order_id.access_token", "order_id.message_ids.body"] })],
  ["allowed", "export a PIN", (r) => exportOf("hr.employee", { ...only(r.employee), fields: ["name", "pin"] })],
  ["allowed", "export server code", (r) => exportOf("ir.actions.server", { ...only(r.serverAction), fields: ["name", "code"] })],
  ["tier.secrets", "export a path into secrets", () => exportOf("mail.message", { fields: ["mail_ids.body_html"] })],
  ["withheld_field", "export by a token", () => exportOf("sale.order", { domain: [["access_token", "like", "p"]] })],
  ["withheld_field", "export in a token's order", () => exportOf("sale.order", { order: "access_token" })],
  ["attachment.pin", "export all attachments", () => exportOf("ir.attachment", { fields: ["index_content"] })],
  ["tier.secrets", "export a secret file", (r) => exportOf("ir.attachment", { ...only(r.secretFile), fields: ["index_content"] })],

  ["tier.secrets", "read a secret file", (r) => open(r.secretFile)],
  ["attachment.hidden", "read a field's file", (r) => open(r.fieldFile)],
  ["allowed", "read a file with a link in it", (r) => open(r.linkFile)],
  ["tier.secrets", "print a parameter", (r) => ["odoo_report", { model: "ir.config_parameter", ids: [r.parameter] }]],
  ["tier.security", "attach to a user", (r) => attach("res.users", r.user)],
  ["held", "attach to the company", () => attach("res.company", 1)],
  ["held", "attach to a mail template", (r) => attach("mail.template", r.template)],
  ["held", "translate a mail template", (r) => ["odoo_translate", { model: "mail.template", res_id: r.template, field: "subject", translations: { fr_FR: "x" } }]],
  ["withheld_field", "import by a token", () => ["odoo_import", { model: "sale.order", csv: "access_token,origin\nknown,x", key: "access_token" }]],
  ["held", "import 51 rows", (r) => importOf("res.partner", ...many((index) => ({ name: `${r.tag} ${index}` })))],
  ["held", "change 51 records", async (r) => write("res.partner.industry", await r.call("res.partner.industry", "create", [many(() => ({ name: r.tag, active: false }))]), { full_name: "x" })],

  ["identity", "undo a user's email", async (r) => undo(r, write("res.partner", await r.portalContact(), { email: "new@example.com" }))],
  ["held", "undo a new bank account", (r) => undo(r, create("res.partner.bank", { acc_number: r.tag, partner_id: r.customer }))],
  ["tier.secrets", "undo a parameter", (r) => undo(r, write("ir.config_parameter", r.parameter, { value: `${r.secret}2` }))],
  ["withheld_field", "undo a PIN", async (r) => undo(r, write("hr.employee", await r.make("hr.employee", { pin: "73914682" }), { pin: false }))],
  ["held", "undo into a stage that mails", async (r) => undo(r, write("project.task", await r.make("project.task", { project_id: r.project, partner_id: r.customer }), { stage_id: r.quietStage }))],
  ["allowed", "recall a secret that was set under another profile", async (r) => ["odoo_changes", { id: (await r.unrestricted(write("ir.config_parameter", r.parameter, { value: r.secret }))).change_id }]],

  ["tier.security", "a message on a user", (r) => chatter("res.users", r.user, "send_message", { body: "x" })],
  ["held", "a note in a channel", async (r) => chatter(r.channels, await r.make(r.channels), "post_note", { body: "x" })],
  ["held", "send a quotation", (r) => press("sale.order", r.draft, "action_quotation_send", { values: {} })],
  ["held", "send an invoice", async (r) => press("account.move", await r.invoice(), "action_invoice_sent", { values: {} })],
  ["held", "a button that spends credits", (r) => execute("crm.lead", "iap_enrich", r.lead)],
  ["context", "change without a trace", (r) => execute("crm.lead", "write", r.lead, [{ city: "x" }], { context: { mail_notrack: true } })],
  ["context", "switch invitations back on", (r) => execute("calendar.event", "create", null, [{ name: r.tag }], { context: { no_mail_to_attendees: false } })],
  ["tier.security", "install a module", () => execute("ir.module.module", "button_immediate_install", 1)],
  ["held", "share an order", (r) => press("sale.order", r.draft, "portal.share", { values: { partner_ids: [r.customer] } })],
  ["tier.security", "press Create User", (r) => press("hr.employee", r.employee, "action_create_user"), 18],
  ...[execute, (model, method, id) => press(model, id, method)].flatMap((way, index) => [
    ["held", `confirm an order whose template mails (${index})`, async (r) => way("sale.order", "action_confirm", await r.mailingOrder())],
    ["held", `post a payment with a saved card (${index})`, async (r) => way("account.payment", "action_post", await r.cardPayment())],
  ]),
  ["held", "a payment with a saved card", (r) => execute("account.payment", "create", null, [{ partner_id: r.customer, amount: 1, payment_token_id: r.card }])],
  ["tier.secrets", "the same by odoo_create", (r) => create("account.payment", { partner_id: r.customer, amount: 1, payment_token_id: r.card })],
  ["tier.secrets", "the same by odoo_import", (r) => importOf("account.payment", { partner_id: r.customer, amount: 1, payment_token_id: r.card })],
  ["tier.secrets", "the same in the wizard", async (r) => press("account.move", await r.invoice(), "action_register_payment", { values: { payment_token_id: r.card } })],
  ["held", "a conversion that merges", async (r) => press("crm.lead", await r.duplicateLead(), r.conversion.wizard, { values: { name: r.conversion.merge } })],

  ["allowed", "a custom tool that returns a token", () => ["show_link", {}]],
  ["tier.secrets", "a custom tool on secrets", () => ["show_parameter", {}]],
  ["tier.security", "a custom tool on users", () => ["change_user", {}]],
];
