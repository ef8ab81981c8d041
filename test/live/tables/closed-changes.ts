import { create, execute, unlink, write } from "../support/policy.ts";

const raw = (model, id, values, context = {}) => execute(model, "write", id, [values], { context });
const rawCreate = (model, values, context = {}) => execute(model, "create", null, [values], { context });
const many = (item) => Array.from({ length: 51 }, () => item);
const EMAIL = { email: "other@example.com" };
const NOTE = { body: "Hello", subtype_xmlid: "mail.mt_note" };

/** `[outcome, title, call, since?]`. */
export const closedChanges = [
  ["tier.secrets", "set a parameter", (r) => write("ir.config_parameter", r.parameter, { value: "x" })],
  ["tier.secrets", "queue a mail", (r) => create("mail.mail", { recipient_ids: [r.customer] })],
  ["tier.security", "change a user", (r) => write("res.users", r.user, { name: "x" })],
  ["tier.security", "archive a user", (r) => execute("res.users", "action_archive", r.user)],
  ["tier.security", "copy a user", (r) => execute("res.users", "copy", r.user)],
  ["tier.security", "reset a password", (r) => execute("res.users", "action_reset_password", r.user)],
  ["tier.security", "delete a group", (r) => unlink("res.groups", r.adminGroup)],
  ["tier.security", "a user from an employee", (r) => execute("hr.employee", "action_create_user", r.employee)],
  ["tier.security", "forge a message", (r) => raw("res.partner", r.customer, { message_ids: [[0, 0, { body: "x" }]] })],
  [
    "tier.security",
    "a user under a contact",
    (r) => raw("res.partner", r.customer, { user_ids: [[0, 0, { login: r.tag }]] }),
  ],
  [
    "tier.security",
    "a user through an assignment",
    (r) => raw("project.task", r.task, { user_ids: [[1, r.user, { name: "x" }]] }),
    15,
  ],
  [
    "tier.security",
    "a link to a group",
    (r) =>
      rawCreate(r.major >= 17 ? "discuss.channel" : "mail.channel", { name: r.tag, group_ids: [[4, r.adminGroup]] }),
  ],
  [
    "tier.security",
    "a user through action_set_lost",
    (r) => execute("crm.lead", "action_set_lost", r.lead, [], { message_ids: [[0, 0, { body: "x" }]] }),
  ],
  ["tier.security", "upload a module", () => rawCreate("base.import.module", {}), 17],
  [
    "tier.security",
    "a wizard on users",
    (r) => rawCreate("crm.lead.lost", {}, { active_model: "res.users", active_ids: [r.user] }),
  ],
  ["never", "uninstall", () => execute("ir.module.module", "button_immediate_uninstall", 1)],
  ["never", "delete a key", () => unlink("res.users.apikeys", 1)],
  ["tier.customization", "run server code", (r) => execute("ir.actions.server", "run", r.serverAction)],
  ["tier.customization", "add a field", () => create("ir.model.fields", { name: "x_a" })],
  ["tier.customization", "add an automation", (r) => create("base.automation", { name: r.tag })],
  ["tier.customization", "make notes public", () => write("mail.message.subtype", 2, { internal: false })],
  ["withheld_field", "set a token", (r) => raw("sale.order", r.confirmed, { access_token: "known" })],
  [
    "withheld_field",
    "a token as a default",
    (r) => rawCreate("sale.order", { partner_id: r.customer }, { default_access_token: "known" }),
  ],
  [
    "withheld_field",
    "a token by import",
    (r) => execute("sale.order", "load", null, [["partner_id/.id", "access_token"], [[r.customer, "known"]]]),
  ],
  ["withheld_field", "a token in a copy", (r) => execute("sale.order", "copy", r.draft, [{ access_token: "known" }])],
  [
    "unverifiable",
    "values under another name",
    (r) => execute("sale.order", "write", r.draft, [], { data: { access_token: "known" } }),
  ],
  [
    "masked_value",
    "save a masked link",
    (r) => write("res.partner", r.customer, { website: "https://a.example/?token=[withheld]" }),
  ],
  ["context", "erase history", (r) => raw("res.partner", r.customer, { ref: "x" }, { tracking_disable: true })],
  [
    "context",
    "commands as a default",
    (r) => rawCreate("res.partner", { name: r.tag }, { default_user_ids: [[0, 0, {}]] }),
  ],

  ["identity", "a user's email", (r) => write("res.partner", r.userContact, EMAIL)],
  ["identity", "a user's parent", (r) => write("res.partner", r.userContact, { parent_id: r.customer })],
  [
    "identity",
    "a user's commercial entity",
    (r) => raw("res.partner", r.userContact, { commercial_partner_id: r.customer }),
  ],
  ["identity", "adopt a user's contact", (r) => raw("res.partner", r.customer, { child_ids: [[4, r.userContact]] })],
  [
    "identity",
    "its email as a child",
    (r) => raw("res.partner", r.customer, { child_ids: [[1, r.userContact, EMAIL]] }),
  ],
  ["identity", "its email by web_save", (r) => execute("res.partner", "web_save", r.userContact, [EMAIL, {}]), 17],
  [
    "identity",
    "its email through a lead",
    (r) => create("crm.lead", { name: r.tag, partner_id: r.userContact, email_from: EMAIL.email }),
  ],
  [
    "identity",
    "the same while losing a lead",
    (r) => execute("crm.lead", "action_set_lost", r.lead, [], { partner_id: r.userContact, email_from: EMAIL.email }),
  ],
  [
    "unverifiable",
    "the same with the id as text",
    (r) => rawCreate("crm.lead", { name: r.tag, partner_id: `${r.userContact}`, email_from: EMAIL.email }),
  ],
  [
    "unverifiable",
    "its email by import",
    (r) => execute("res.partner", "load", null, [[".id", "email"], [[r.userContact, EMAIL.email]]]),
  ],
  ["identity", "an employee's user", (r) => write("hr.employee", r.employee, { user_id: r.user })],
  ["identity", "a user's work email", (r) => write("hr.employee", r.usersEmployee, { work_email: EMAIL.email })],

  ["attachment.values", "publish a file", (r) => raw("ir.attachment", r.plainFile, { public: true })],
  [
    "attachment.values",
    "publish it by default",
    (r) => rawCreate("ir.attachment", { name: r.tag }, { default_public: true }),
  ],
  [
    "attachment.values",
    "publish it as a document",
    (r) => rawCreate("product.document", { name: r.tag, public: true }),
    17,
  ],
  [
    "attachment.values",
    "serve it as one of Odoo's scripts",
    (r) => raw("ir.attachment", r.plainFile, { url: "/web/x.js" }),
  ],
  [
    "delegation",
    "adopt a file as a document",
    (r) => rawCreate("product.document", { ir_attachment_id: r.secretFile }),
    17,
  ],
  ["tier.secrets", "move a secret file", (r) => raw("ir.attachment", r.secretFile, { res_model: "res.partner" })],
  [
    "tier.secrets",
    "post a secret file",
    (r) => execute("res.partner", "message_post", r.customer, [], { ...NOTE, attachment_ids: [r.secretFile] }),
  ],
  [
    "tier.secrets",
    "link it to an activity",
    (r) => execute("res.partner", "activity_schedule", r.customer, [], { attachment_ids: [r.secretFile] }),
  ],

  ["held", "delete", (r) => unlink("res.partner", r.customer)],
  ["held", "delete by method", (r) => execute("sale.order", "unlink", r.draft)],
  [
    "held",
    "a confirmed order's line",
    (r) => write("sale.order", r.confirmed, { order_line: { remove: [r.lineOf(r.confirmed)] } }),
  ],
  [
    "held",
    "that line, named on a draft",
    (r) => raw("sale.order", r.draft, { order_line: [[2, r.lineOf(r.confirmed)]] }),
  ],
  ...[[[5]], [[6, 0, []]], [], false].map((value) => [
    "held",
    `lines set to ${JSON.stringify(value)}`,
    (r) => raw("sale.order", r.draft, { order_line: value }),
  ]),
  ["held", "the company", () => write("res.company", 1, { phone: "1" })],
  ["held", "a bank account", (r) => create("res.partner.bank", { acc_number: "1", partner_id: r.customer })],
  ["held", "a bank account as a line", (r) => write("res.partner", r.customer, { bank_ids: [{ acc_number: "1" }] })],
  ["held", "a bank account through a journal", (r) => raw("account.journal", r.bankJournal, { bank_acc_number: "1" })],
  [
    "held",
    "the company through a wizard",
    () => rawCreate("base.document.layout", { company_id: 1, report_footer: "x" }),
  ],
  [
    "held",
    "a message",
    (r) => execute("res.partner", "message_post", r.customer, [], { body: "Hello", subtype_xmlid: "mail.mt_comment" }),
  ],
  [
    "held",
    "a note with recipients",
    (r) => execute("res.partner", "message_post", r.customer, [], { ...NOTE, partner_ids: [r.customer] }),
  ],
  ["held", "subscribe another", (r) => execute("crm.lead", "message_subscribe", r.lead, [[r.customer]])],
  ["held", "set followers", (r) => raw("crm.lead", r.lead, { message_partner_ids: [[4, r.customer]] })],
  ["held", "the composer", (r) => rawCreate("mail.compose.message", { partner_ids: [[4, r.customer]] })],
  ["held", "a text message", (r) => rawCreate("sms.sms", { partner_id: r.customer, body: "x" })],
  ["held", "a method that mails", (r) => execute("res.partner", "activity_send_mail", r.customer, [1])],
  ["held", "a method that returns a token", (r) => execute("sale.order", "get_portal_url", r.draft)],
  ["held", "a merge", (r) => execute("crm.lead", "merge_opportunity", r.lead)],
  ["held", "a button with arguments", (r) => execute("sale.order", "action_cancel", r.draft, [true])],
  ["held", "a project's visibility", (r) => write("project.project", r.project, { privacy_visibility: "portal" })],
  ["held", "a stage that mails the customer", (r) => write("project.task", r.task, { stage_id: r.mailingStage })],
  [
    "held",
    "a customer's new task in it",
    (r) => create("project.task", { name: r.tag, project_id: r.project, partner_id: r.customer }),
  ],
  [
    "held",
    "the same as a project's line",
    (r) => raw("project.project", r.project, { task_ids: [[0, 0, { name: r.tag, partner_id: r.customer }]] }),
  ],
  ["held", "the same as a copy", (r) => execute("project.task", "copy", r.task)],
  ["held", "51 records", (r) => create("res.partner", many({ name: r.tag }))],
  ["held", "51 records as lines", (r) => raw("res.partner", r.customer, { child_ids: many([0, 0, { name: r.tag }]) })],
  ["held", "51 records by import", (r) => execute("res.partner", "load", null, [["name"], many([r.tag])])],
  [
    "held",
    "51 records through a wizard",
    (r) => rawCreate("crm.lead.lost", {}, { active_model: "crm.lead", active_ids: many(r.lead) }),
  ],
];
