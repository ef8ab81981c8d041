import { unique } from "./suite.ts";

/** Rows for the policy's tables: each gives `[tool, arguments]`. */
export const search = (model, rest = {}) => ["odoo_search_read", { model, ...rest }];
export const group = (model, rest) => ["odoo_read_group", { model, ...rest }];
export const create = (model, values) => ["odoo_create", { model, values: [values].flat() }];
export const write = (model, id, values) => ["odoo_write", { model, ids: [id].flat(), values }];
export const unlink = (model, id) => ["odoo_unlink", { model, ids: [id].flat() }];
export const exportOf = (model, rest = {}) => ["odoo_export", { model, ...rest }];
export const importOf = (model, ...rows) => [
  "odoo_import",
  { model, csv: [Object.keys(rows[0]), ...rows.map(Object.values)].join("\n"), key: rows[0].id && "id" },
];
export const press = (model, id, action, rest = {}) => ["odoo_action", { model, ids: [id].flat(), action, ...rest }];
export const chatter = (model, res_id, sub_action, rest = {}) => [
  "odoo_communication",
  { model, res_id, sub_action, ...rest },
];
export const execute = (model, method, id, args = [], kwargs = {}) => [
  "odoo_execute",
  { model, method, ids: id ? [id].flat() : undefined, args, kwargs },
];

/** The tools that no row has called. A full team is offered every tool there is. */
export async function toolsWithoutRow(gateway, odoo, called) {
  const tools = await (await (await gateway.tenant(odoo, { profile: "full" })).as("admin")).tools();
  return tools.map(({ name }) => name).filter((name) => !called.has(name));
}

/** What a result amounts to: "allowed", "held", the rule that refused it, or the error. */
export function outcomeOf({ error, approval_id }) {
  if (error) return error.kind === "policy" ? error.rule : `${error.kind}: ${error.message}`;
  return approval_id ? "held" : "allowed";
}

/** Records for the policy's tests, all named after `tag`. `secret` is planted wherever Odoo keeps one. */
export async function plantRecords(odoo) {
  const tag = unique("Policy");
  const secret = `planted${crypto.randomUUID().replaceAll("-", "")}`;
  const make = (model, values = {}, context = {}) =>
    odoo.call(model, "create", [{ name: tag, ...values }], { context });
  const idOf = (query) => odoo.sql(query)[0].id;
  const address = (name) => `${name}.${tag.slice(-8)}@example.com`;

  const customer = await make("res.partner", { email: address("customer") });
  const product = await make("product.product", { type: "service", list_price: 10 });
  const order = () =>
    odoo.call("sale.order", "create", [
      { partner_id: customer, origin: tag, order_line: [1, 2].map(() => [0, 0, { product_id: product }]) },
    ]);
  const [draft, confirmed] = [await order(), await order()];
  await odoo.call("sale.order", "action_confirm", [[confirmed]]);
  await odoo.call("sale.order", "write", [[draft], { access_token: secret }]);
  const links = [`/rate/${secret}/5`, `/chat/1/${secret}`, `/calendar/join_videocall/${secret}`, `/a?hash=${secret}`];
  const note = {
    body: `<p><a href="https://odoo.example/my/orders/1?access_token=${secret}">${links.join(" ")}</a></p>`,
  };
  await odoo.call("sale.order", "message_post", [[draft]], { ...note, subtype_xmlid: "mail.mt_note" });

  const parameter = await odoo.call("ir.config_parameter", "create", [{ key: tag, value: secret }]);
  const file = (values) => make("ir.attachment", { ...odoo.content(secret), mimetype: "text/plain", ...values });
  const project = await make("project.project");
  const template = odoo.ref("project.mail_template_data_project_task");
  const billable = (allow_billable) => (odoo.major >= 17 ? { allow_billable } : {});
  const billableProject = await make("project.project", { partner_id: customer, ...billable(true) });
  const internalProject = await make("project.project", { partner_id: customer, ...billable(false) });
  const stage = (values) =>
    make("project.task.type", { project_ids: [[6, 0, [project, billableProject, internalProject]]], ...values });
  const mailingStage = await stage({ sequence: 1, mail_template_id: template });
  const quietStage = await stage({ sequence: 2 });
  const rating_template_id = odoo.ref("project.rating_project_request_email_template");
  const ratingStage = await stage({ sequence: 3, rating_template_id });
  const text = () => make("sms.template", { model_id: odoo.ref("project.model_project_task"), body: "Hello" });
  const textingStage = odoo.major >= 16 && (await stage({ sequence: 4, sms_template_id: await text() }));
  const card = await odoo.call("payment.token", "create", [
    { partner_id: customer, ...(await cardValues(odoo, secret)) },
  ]);
  const userContact = idOf("SELECT partner_id AS id FROM res_users WHERE login = 'demo'");
  const lineOf = (id) => idOf(`SELECT id FROM sale_order_line WHERE order_id = ${id}`);

  return {
    major: odoo.major,
    series: odoo.series,
    /** The wizard that converts a lead, and its choice that merges. Where one lead needs none, that for several. */
    conversion: odoo.ref("crm.model_crm_lead2opportunity_partner")
      ? { wizard: "crm.lead2opportunity.partner", merge: "merge" }
      : { wizard: "crm.lead2opportunity.partner.mass", merge: "convert_and_merge" },
    tag,
    secret,
    make,
    order,
    lineOf,
    customer,
    product,
    draft,
    confirmed,
    parameter,
    project,
    mailingStage,
    quietStage,
    ratingStage,
    textingStage,
    billableProject,
    internalProject,
    template,
    card,
    call: odoo.call,
    ref: odoo.ref,
    channels: odoo.major >= 17 ? "discuss.channel" : "mail.channel",
    async invoice() {
      const values = { move_type: "out_invoice", partner_id: customer };
      const invoice_line_ids = [[0, 0, { name: "Work", quantity: 1, price_unit: 10 }]];
      const id = await odoo.call("account.move", "create", [{ ...values, invoice_line_ids }]);
      await odoo.call("account.move", "action_post", [[id]]);
      return id;
    },
    async mailingOrder() {
      const mail_template_id = odoo.ref("sale.mail_template_sale_confirmation");
      const [id, sale_order_template_id] = [await order(), await make("sale.order.template", { mail_template_id })];
      await odoo.call("sale.order", "write", [[id], { sale_order_template_id }]);
      return id;
    },
    /** A wizard may offer to merge only a lead that has a duplicate. */
    async duplicateLead(name = tag) {
      const values = { type: "lead", email_from: `${crypto.randomUUID()}@example.com` };
      await make("crm.lead", values);
      return make("crm.lead", { ...values, name });
    },
    cardPayment: () =>
      odoo.call("account.payment", "create", [{ partner_id: customer, amount: 1, payment_token_id: card }]),
    async portalContact() {
      const login = `${crypto.randomUUID()}@example.com`;
      const groups = { [odoo.major >= 19 ? "group_ids" : "groups_id"]: [[6, 0, [odoo.ref("base.group_portal")]]] };
      const id = await make("res.users", { login, email: login, ...groups }, { no_reset_password: true });
      return idOf(`SELECT partner_id AS id FROM res_users WHERE id = ${id}`);
    },
    userContact,
    user: idOf("SELECT id FROM res_users WHERE login = 'demo'"),
    usersEmployee: idOf("SELECT e.id FROM hr_employee e JOIN res_users u ON u.id = e.user_id WHERE login = 'demo'"),
    adminGroup: odoo.ref("base.group_system"),
    bankJournal: idOf("SELECT id FROM account_journal WHERE type = 'bank' AND company_id = 1"),
    employee: await make("hr.employee", { pin: "73914682" }),
    lead: await make("crm.lead", { type: "opportunity" }),
    linkLead: await make("crm.lead", { name: `${tag} /rate/${secret}/5` }),
    linkFile: await file({ res_model: "res.partner", res_id: customer, ...odoo.content(`/my?access_token=${secret}`) }),
    task: await make("project.task", { project_id: project, stage_id: quietStage, partner_id: customer }),
    secretFile: await file({ res_model: "ir.config_parameter", res_id: parameter }),
    plainFile: await file({ res_model: "res.partner", res_id: customer, ...odoo.content("plain") }),
    fieldFile: idOf("SELECT id FROM ir_attachment WHERE res_field IS NOT NULL LIMIT 1"),
    serverAction: await make("ir.actions.server", {
      model_id: odoo.ref("base.model_res_partner"),
      state: "code",
      code: `# ${secret}`,
    }),
    /** Mail and text messages for the customer, waiting or sent. */
    sent: () =>
      odoo.sql(
        `SELECT mail_mail_id AS id FROM mail_mail_res_partner_rel WHERE res_partner_id = ${customer}
         UNION SELECT id FROM mail_mail WHERE email_to LIKE '%${address("")}%'
         UNION SELECT id FROM sms_sms WHERE partner_id = ${customer} ORDER BY 1`,
      ),
    remove: () => odoo.call("ir.config_parameter", "unlink", [[parameter]]),
  };
}

async function cardValues(odoo, secret) {
  const provider = odoo.ref(`payment.payment_${odoo.major >= 16 ? "provider" : "acquirer"}_stripe`);
  if (odoo.major < 16) return { name: "4242", acquirer_id: provider, acquirer_ref: secret };
  // Where each provider has its own methods, they come with its module.
  const card = () =>
    odoo.ref("payment.payment_method_card") ??
    odoo.call("payment.method", "create", [{ name: "Card", code: unique("card"), provider_id: provider }]);
  const method = odoo.major >= 17 ? { payment_method_id: await card() } : {};
  return { payment_details: "4242", provider_id: provider, provider_ref: secret, ...method };
}

/** A digest of each table that a closed row aims at, as Odoo's database holds it. */
export function snapshot(odoo, { tag, customer, userContact, user, template }) {
  const named = `name::text LIKE '%${tag}%'`;
  const tables = {
    ir_config_parameter: `key = '${tag}'`,
    res_users: `id = ${user}`,
    res_users_apikeys: "true",
    res_groups_users_rel: `uid = ${user}`,
    res_partner_bank: `partner_id IN (1, ${customer})`,
    ir_module_module: "state <> 'uninstalled'",
    ir_act_server: named,
    ir_attachment: named,
    res_partner: `${named} OR id = ${userContact}`,
    hr_employee: `${named} OR user_id IS NOT NULL`,
    crm_lead: named,
    project_project: named,
    project_task: named,
    sale_order: `partner_id = ${customer}`,
    sale_order_line: `order_partner_id = ${customer}`,
    account_payment: `partner_id = ${customer}`,
    account_move: `partner_id = ${customer}`,
    payment_transaction: `partner_id = ${customer}`,
    res_partner_industry: named,
    mail_template: `id = ${template}`,
    mail_followers: `partner_id = ${customer}`,
    mail_message: `model = 'res.partner' AND res_id = ${customer}`,
  };
  const digests = Object.entries(tables).map(
    ([table, where]) =>
      `(SELECT md5(string_agg(t::text, '' ORDER BY t::text)) FROM ${table} t WHERE ${where}) AS ${table}`,
  );
  const company = "(SELECT concat(phone, report_footer) FROM res_company WHERE id = 1) AS company";
  return odoo.sql(`SELECT ${digests.join(", ")}, ${company}`)[0];
}
