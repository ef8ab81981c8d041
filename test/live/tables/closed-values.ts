import { create, execute, importOf, write } from "../support/policy.ts";

const EMAIL = "other@example.com";
const defaults = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [`default_${name}`, value]));

/** `[outcome, title, (records) => [model, id, values], since?, until?]`. With no id, the values are for a new record. */
// biome-ignore format: one case a line
const VALUES = [
  ["withheld_field", "an order's token", (r) => ["sale.order", r.confirmed, { access_token: "known" }]],
  ["withheld_field", "a new employee's PIN", (r) => ["hr.employee", null, { name: r.tag, pin: "1234" }]],
  ["withheld_field", "an employee's badge", (r) => ["hr.employee", r.employee, { barcode: "1234" }]],
  ["masked_value", "a masked link", (r) => ["res.partner", r.customer, { website: "https://a.example/?token=[withheld]" }]],
  ["identity", "a user's email", (r) => ["res.partner", r.userContact, { email: EMAIL }]],
  ["identity", "a user's parent", (r) => ["res.partner", r.userContact, { parent_id: r.customer }]],
  ["identity", "a user's email through a lead", (r) => ["crm.lead", r.lead, { partner_id: r.userContact, email_from: EMAIL }]],
  ["identity", "a user's email through a project", (r) => ["project.project", r.project, { partner_id: r.userContact, partner_email: EMAIL }], 0, 16],
  ["identity", "a user's email through a task", (r) => ["project.task", r.task, { partner_id: r.userContact, partner_email: EMAIL }], 0, 16],
  ["identity", "an employee's user", (r) => ["hr.employee", r.employee, { user_id: r.user }]],
  ["identity", "a new employee's user", (r) => ["hr.employee", null, { name: r.tag, user_id: r.user }]],
  ["identity", "an employee's contact", (r) => ["hr.employee", r.employee, { work_contact_id: r.userContact }], 16],
  ["identity", "a user's work email", (r) => ["hr.employee", r.usersEmployee, { work_email: EMAIL }]],
  ["attachment.values", "a public file", (r) => ["ir.attachment", r.plainFile, { public: true }]],
  ["attachment.values", "a new public file", (r) => ["ir.attachment", null, { name: r.tag, public: true }]],
  ["tier.secrets", "a secret file's name", (r) => ["ir.attachment", r.secretFile, { name: "x" }]],
  ["held", "the company", () => ["res.company", 1, { phone: "1" }]],
  ["held", "a bank account", (r) => ["res.partner.bank", null, { [r.series >= 19.2 ? "account_number" : "acc_number"]: "1", partner_id: r.customer }]],
  ["held", "a bank account through a journal", (r) => ["account.journal", r.bankJournal, { [r.series >= 19.3 ? "bank_account_number" : "bank_acc_number"]: "1" }]],
  ["held", "a mail template", (r) => ["mail.template", r.template, { subject: "x" }]],
  ["held", "a project's visibility", (r) => ["project.project", r.project, { privacy_visibility: "followers" }]],
  ["held", "a stage that mails", (r) => ["project.task", r.task, { stage_id: r.mailingStage }]],
  ["held", "a stage that asks for a rating", (r) => ["project.task", r.task, { stage_id: r.ratingStage }]],
  ["held", "a stage that texts", (r) => ["project.task", r.task, { stage_id: r.textingStage }], 16],
  ["held", "a customer's new task in a first stage that mails", (r) => ["project.task", null, { name: r.tag, project_id: r.project, partner_id: r.customer }]],
  ["held", "a new task that takes its project's customer", (r) => ["project.task", null, { name: r.tag, project_id: r.billableProject }]],
];

const TO_CHANGE = [
  ["odoo_write", write],
  ["odoo_import", (model, id, values) => importOf(model, { id, ...values })],
  ["write", (model, id, values) => execute(model, "write", id, [values])],
  ["web_save", (model, id, values) => execute(model, "web_save", id, [values, {}]), 17],
];
const TO_CREATE = [
  ["odoo_create", (model, _id, values) => create(model, values)],
  ["odoo_import", (model, _id, values) => importOf(model, values)],
  ["create", (model, _id, values) => execute(model, "create", null, [values])],
  ["defaults", (model, _id, values) => execute(model, "create", null, [{}], { context: defaults(values) })],
];

/** Each of those values through each way of setting one, as rows of the closed table. */
export const closedValues = (records) =>
  VALUES.filter(([, , , , until = 99]) => records.major <= until).flatMap(([outcome, title, of, since = 0]) =>
    (of(records)[1] ? TO_CHANGE : TO_CREATE).map(([way, call, waySince = 0]) => [
      outcome,
      `${title}, by ${way}`,
      () => call(...of(records)),
      Math.max(since, waySince),
    ]),
  );
