/** Models that keep part of each record in another, and the link to it where that must not be set. */
export const DELEGATIONS: Record<string, { parent: string; link?: string }> = {
  "website.page": { parent: "ir.ui.view", link: "view_id" },
  "website.controller.page": { parent: "ir.ui.view", link: "view_id" },
  "ir.cron": { parent: "ir.actions.server", link: "ir_actions_server_id" },
  "base.automation": { parent: "ir.actions.server", link: "action_server_id" },
  "product.document": { parent: "ir.attachment", link: "ir_attachment_id" },
  "quotation.document": { parent: "ir.attachment", link: "ir_attachment_id" },
  "mrp.document": { parent: "ir.attachment", link: "ir_attachment_id" },
  "documents.document": { parent: "ir.attachment", link: "attachment_id" },
  "product.product": { parent: "product.template" },
};

/** Fields that Odoo copies to another record when they are set, though they are not declared as related. */
export const MIRRORS: Record<string, string[]> = {
  "crm.lead.email_from": ["partner_id", "email"],
  "helpdesk.ticket.partner_email": ["partner_id", "email"],
  "hr.applicant.email_from": ["partner_id", "email"],
  "project.task.email_from": ["partner_id", "email"],
  "project.task.partner_email": ["partner_id", "email"],
  "project.project.partner_email": ["partner_id", "email"],
  "hr.employee.work_email": ["work_contact_id", "email"],
};

/** Links to users that assign work and grant nothing. */
export const ASSIGNMENTS = [
  "project.task.user_ids",
  "crm.team.user_ids",
  "crm.team.member_ids",
  "helpdesk.team.member_ids",
];

/** The lists in which common wizards name the records that they act on. */
export const WIZARD_TARGETS = `crm.lead.lost.lead_ids crm.merge.opportunity.opportunity_ids
  crm.lead2opportunity.partner.mass.lead_tomerge_ids account.move.reversal.move_ids validate.account.move.move_ids
  sale.advance.payment.inv.sale_order_ids sale.mass.cancel.orders.sale_order_ids stock.backorder.confirmation.pick_ids
  stock.immediate.transfer.pick_ids account.payment.register.line_ids`.split(/\s+/);

/** Setting these ties a record to a user, whose details it can then rewrite. */
export const USER_LINKS = ["hr.employee.user_id", "hr.employee.work_contact_id", "resource.resource.user_id"];

/** Removing a named line is an edit, not a deletion, while the document is in one of these states. */
export const DRAFT_LINES: Record<string, string[]> = {
  "sale.order.order_line": ["draft", "sent"],
  "purchase.order.order_line": ["draft", "sent"],
  "account.move.invoice_line_ids": ["draft"],
  "account.move.line_ids": ["draft"],
  "account.invoice.invoice_line_ids": ["draft"],
  "account.invoice.tax_line_ids": ["draft"],
};

/** What an attachment holds, as opposed to what it is called. */
export const ATTACHMENT_CONTENT = ["datas", "raw", "db_datas", "index_content", "url", "store_fname", "checksum"];
