import type { Named, Row } from "../odoo/session.ts";
import type { Odoo } from "./odoo.ts";

export type Delivery = [recipient: string, status: string];

export const NOTIFICATIONS = "mail.notification";

/** What became of these messages for each recipient. Odoo reports success whatever its mail server said. */
export async function deliveryOf(odoo: Odoo, messageIds: unknown[]): Promise<Delivery[] | undefined> {
  const notifications = await odoo.find(NOTIFICATIONS);
  const status = notifications?.find("notification_status");
  if (!notifications || !status) return undefined;
  const args = [[["mail_message_id", "in", messageIds]], ["res_partner_id", status.name]];
  const rows = await notifications.read<Row[]>("search_read", { args });
  const delivery = rows.map(
    (row): Delivery => [
      row.res_partner_id ? (row.res_partner_id as Named)[1] : "an address without a contact",
      String(row[status.name]),
    ],
  );
  const failed = unreached(delivery);
  if (failed.length > 0) {
    const names = `${failed.slice(0, NAMES_IN_NOTE).join("; ")}${failed.length > NAMES_IN_NOTE ? " and others" : ""}`;
    odoo.notes.add(
      `The message is in the chatter, but Odoo could not mail it to ${names}. Do not send it again; retry it in Odoo.`,
    );
  }
  return delivery;
}

const NAMES_IN_NOTE = 5;

/** Those whom Odoo could not mail. */
export function unreached(delivery: Delivery[] = []): string[] {
  const failed = delivery.filter(([, status]) => ["exception", "bounce", "canceled"].includes(status));
  return [...new Set(failed.map(([name]) => name))];
}
