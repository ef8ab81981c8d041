export type Tier = "secrets" | "security" | "sensitive" | "outbound" | "customization" | "business";

/** The first tier that matches wins. */
const TIERS: [Tier, string][] = [
  [
    "secrets",
    `ir.config_parameter res.config res.config.* ir.mail_server fetchmail.server payment.provider payment.acquirer
     payment.token iap.account res.users.apikeys.show res.company.ldap auth_totp.device certificate.*
     l10n_mx_edi.certificate account.online.* mail.mail payment.link.wizard spreadsheet.dashboard.share
     payment.acquirer.onboarding.wizard sale.payment.acquirer.onboarding.wizard calendar.provider.config
     mail.push mail.push.* mail.ice.server bus.bus ir.profile payment.data`,
  ],
  [
    "security",
    `res.users res.users.* res.groups res.groups.* ir.model.access ir.rule ir.access ir.module.module base.module.*
     change.password.* portal.wizard portal.wizard.* auth_totp.wizard auth.oauth.provider auth.passkey.* res.device
     res.device.* res.session privacy.* project.collaborator project.share.* task.share.wizard
     base.partner.merge.automatic.wizard mail.message mail.tracking.value ir.sequence ir.sequence.*
     base.partner.merge.line base.import.module auth.totp.*`,
  ],
  [
    "sensitive",
    `res.company res.partner.bank account.journal account.setup.bank.manual.config account.lock_exception
     account.secure.entries.wizard account.resequence.wizard hr.departure.wizard hr.employee.departure
     mail.alias mail.alias.* payment.*
     base.document.layout account.financial.year.op hr.bank.account.* website`,
  ],
  [
    "outbound",
    `mail.compose.message mail.followers mail.followers.* mail.wizard.invite mail.scheduled.message
     mail.message.schedule mail.template sms.* confirm.stock.sms digest.digest digest.test crm.iap.* portal.share mailing.*
     snailmail.letter account.move.send account.move.send.* account.invoice.send
     mail.template.* mail.resend.* snailmail.letter.* account.tour.upload.*`,
  ],
  ["business", "ir.attachment"],
  [
    "customization",
    `ir.* base.automation base.action.rule studio.* base_import.import base.language.* server.action.history.wizard
     wizard.ir.model.menu.create reset.view.arch.wizard base.update.translations base.enable.profiling.wizard
     mail.message.subtype`,
  ],
];

const PATTERNS = TIERS.map(([tier, patterns]) => ({ tier, patterns: patterns.split(/\s+/) }));

/** `x.*` is everything under `x`, and `*` is everything. */
export function matchesPattern(pattern: string, model: string): boolean {
  return pattern.endsWith("*") ? model.startsWith(pattern.slice(0, -1)) : model === pattern;
}

export function tierOf(model: string): Tier {
  return (
    PATTERNS.find(({ patterns }) => patterns.some((pattern) => matchesPattern(pattern, model)))?.tier ?? "business"
  );
}

/** The tiers that the standard profile does not let the assistant change at all. */
export function isClosedTier(model: string): boolean {
  return ["secrets", "security", "customization"].includes(tierOf(model));
}
