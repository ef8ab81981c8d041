import {
  chatter,
  create,
  execute,
  exportOf,
  group,
  importOf,
  press,
  search,
  unlink,
  write,
} from "../support/policy.ts";

const names = (text) => text.split(/\s+/);

/** Every tool that reads a model which the caller names. */
export const readsOf = (model) => [
  search(model),
  group(model, {}),
  exportOf(model),
  execute(model, "search_read"),
  ["odoo_describe", { model }],
  ["odoo_read", { model, ids: [1] }],
  ["odoo_report", { model, ids: [1] }],
  ["odoo_documents", { model, res_id: 1 }],
  ["fetch", { id: `${model}:1` }],
  press(model, 1, "action_archive"),
];

/** Every tool that changes one. odoo_action learns what it changes from Odoo, so it has rows of its own. */
export const changesOf = (model) => [
  create(model, { name: "x" }),
  write(model, 1, { name: "x" }),
  unlink(model, 1),
  importOf(model, { name: "x" }),
  chatter(model, 1, "post_note", { body: "x" }),
  ["odoo_attach", { model, res_id: 1, text: "x" }],
  ["odoo_translate", { model, res_id: 1, field: "name", translations: { fr_FR: "x" } }],
  ...names("create name_create copy write action_archive load web_save unlink run").map((method) =>
    execute(model, method),
  ),
];

/** `[rule, calls, models]`: refused from the name alone, whether or not this Odoo has the model. */
export const refusedModels = [
  [
    "tier.secrets",
    (model) => [...readsOf(model), ...changesOf(model)],
    names(`ir.config_parameter res.config res.config.settings ir.mail_server fetchmail.server payment.provider
      payment.acquirer payment.token iap.account res.users.apikeys.show res.company.ldap auth_totp.device
      certificate.key l10n_mx_edi.certificate account.online.link mail.mail payment.link.wizard
      spreadsheet.dashboard.share payment.data`),
  ],
  [
    "tier.security",
    changesOf,
    names(`res.users res.users.settings res.groups res.groups.privilege ir.model.access ir.rule ir.access
      base.module.upgrade change.password.user portal.wizard portal.wizard.user auth_totp.wizard auth.oauth.provider
      auth.passkey.key res.device res.device.log privacy.lookup.wizard project.collaborator project.share.wizard
      task.share.wizard base.partner.merge.automatic.wizard mail.message mail.tracking.value ir.sequence
      ir.sequence.date_range`),
  ],
  [
    "tier.customization",
    changesOf,
    names(`ir.ui.view ir.cron ir.model ir.default base.automation base.action.rule studio.approval.rule
      base_import.import base.language.install server.action.history.wizard wizard.ir.model.menu.create`),
  ],
  ["never", changesOf, names("res.users.apikeys base.module.uninstall")],
  ["never", (model) => [...readsOf(model), ...changesOf(model)], ["res.users.apikeys.description"]],
];

/** The sensitive and outbound tiers. Each that this Odoo has can be read, and waits for a person to be changed. */
export const heldModels = names(`res.company res.partner.bank account.journal account.setup.bank.manual.config
  account.lock_exception account.secure.entries.wizard account.resequence.wizard hr.departure.wizard mail.alias
  mail.alias.domain payment.transaction mail.compose.message mail.followers mail.followers.edit mail.wizard.invite
  mail.scheduled.message mail.message.schedule mail.template sms.sms sms.composer confirm.stock.sms digest.digest
  crm.iap.lead.mining.request portal.share mailing.mailing snailmail.letter account.move.send.wizard
  account.invoice.send digest.test hr.employee.departure website`);

export const outboundMethods = names(`message_post message_notify message_subscribe message_post_with_view
  message_post_with_source message_mail_with_source send_mail action_send_mail action_send_and_print
  send_and_print_action`);
