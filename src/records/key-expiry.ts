import type { OdooCall } from "../odoo/methods.ts";
import type { Row, User } from "../odoo/session.ts";
import { fromOdooDatetime } from "./time.ts";

/** Odoo does not say which of a user's keys is in use, so this is the earliest expiry that could be its own. */
export async function earliestKeyExpiry(read: (call: OdooCall) => Promise<Row[]>, user: Pick<User, "id" | "zone">) {
  const args = [[["user_id", "=", user.id]], ["expiration_date"]];
  const keys = await read({ model: "res.users.apikeys", method: "search_read", args });
  const [moment] = keys
    .flatMap(({ expiration_date }) => (expiration_date ? fromOdooDatetime(String(expiration_date), user.zone) : []))
    .filter(({ epochMilliseconds }) => epochMilliseconds > Date.now())
    .sort(Temporal.ZonedDateTime.compare);
  return moment && { moment, isOneOfSeveral: keys.length > 1 };
}
