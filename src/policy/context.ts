const ALLOWED_KEYS = new Set([
  ...["lang", "tz", "active_test", "allowed_company_ids", "bin_size", "attachments_mime_plainxml"],
  ...["active_model", "active_id", "active_ids"],
  ...["warehouse", "warehouse_id", "location", "date", "from_date", "to_date", "inventory_mode"],
  ...["button_validate_picking_ids", "skip_backorder", "skip_immediate", "picking_ids_not_to_backorder"],
]);

/**
 * Added to every change. Keys that would erase history, such as `mail_notrack`, never are. Without
 * `discard_logo_check`, Send first takes an administrator through the company's document layout.
 */
export const QUIET_CONTEXT = { no_mail_to_attendees: true, skip_sms: true, discard_logo_check: true };

/** By model, or by model and method. */
export const QUIET_NOTES: Record<string, string> = {
  "calendar.event": "Attendees were not mailed: the gateway switches invitations off.",
  "stock.picking button_validate": "The gateway switches Odoo's delivery text messages off.",
};

export function isAllowedContextKey(key: string): boolean {
  return ALLOWED_KEYS.has(key);
}
