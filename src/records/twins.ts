import { failedWith } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import type { Row } from "../odoo/session.ts";
import type { Model } from "./model.ts";
import { fold } from "./resolve.ts";

const MAX_COMPARED = 2000;
const MAX_NAMED = 5;

/** Odoo's form warns of a contact that exists already, and its `create` does not. */
export async function noteTwinContacts(model: Model, list: JsonObject[]): Promise<void> {
  const contacts = model.name === "res.partner" ? list.filter(({ name, email }) => name && email) : [];
  if (contacts.length === 0) return;
  const keyOf = ({ name, email }: JsonObject) => JSON.stringify([fold(name), fold(email)]);
  const emails = contacts.flatMap(({ email }) => [email, fold(email)]);
  const domain = [[model.find("email_normalized") ? "email_normalized" : "email", "in", [...new Set(emails)]]];
  const rows = await model
    .read<Row[]>("search_read", { args: [domain, ["name", "email"], 0, MAX_COMPARED, "id"] })
    .catch((error: unknown) => {
      if (failedWith(error, "policy", "access")) return [];
      throw error;
    });
  const keys = new Set(contacts.map(keyOf));
  const twins = rows.filter((row) => keys.has(keyOf(row))).map(({ id, name }) => `${name} (id ${id})`);
  if (twins.length === 0) return;
  const more = twins.length > MAX_NAMED ? ` and ${twins.length - MAX_NAMED} more` : "";
  model.odoo.notes.add(
    `A contact with the same name and email was there already: ${twins.slice(0, MAX_NAMED).join(", ")}${more}.`,
  );
}
