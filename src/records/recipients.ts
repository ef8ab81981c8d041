import { Failure } from "../failure.ts";
import type { Row } from "../odoo/session.ts";
import type { Model } from "./model.ts";

/** Each contact as `Name <address>`. Odoo takes a message to a contact with no address for sent. */
export async function describeRecipients(partners: Model, ids: number[], { mustReach = true } = {}): Promise<string[]> {
  const rows = ids.length > 0 ? await partners.read<Row[]>("read", { ids, args: [["display_name", "email"]] }) : [];
  const unreachable = rows.filter(({ email }) => !String(email).includes("@")).map(({ display_name }) => display_name);
  if (mustReach && unreachable.length > 0) {
    throw new Failure(
      "invalid",
      `${unreachable.join(", ")} has no email address, so the message would not arrive.`,
      "Set the contact's email first.",
    );
  }
  return rows.map(({ display_name, email }) => (email ? `${display_name} <${email}>` : String(display_name)));
}
