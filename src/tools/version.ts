import { GATEWAY_VERSION } from "../gateway-version.ts";
import { supports } from "../odoo/compat/features.ts";
import type { Row } from "../odoo/session.ts";
import { deprecationNotice } from "../odoo/transport/order.ts";
import type { Odoo } from "../records/odoo.ts";
import { formatMoment, fromOdooDatetime } from "../records/time.ts";
import { defineTool } from "./tool.ts";

export const version = defineTool({
  name: "odoo_version",
  title: "Versions and connection",
  description: "Odoo's version and edition, the transport in use and when the API key expires. For troubleshooting.",
  input: {},
  access: () => [],
  plumbing: ({ model, method }) => model === "res.users.apikeys" && method === "search_read",
  async run(_args, { odoo }) {
    const current = await odoo.facts.version({ fresh: true });
    // Even where keys do not expire, this proves that the key still works.
    await odoo.facts.user({ fresh: true });
    const expiry = supports(current, "keyExpiry") ? await keyExpiry(odoo) : null;
    const transport = await odoo.facts.transport();
    return {
      version: current.name,
      edition: current.edition,
      deployment: current.deployment,
      transport,
      notice: transport && deprecationNotice(current, transport),
      key_expires: expiry,
      policy_digest: odoo.guard.policy.digest,
      gateway_version: GATEWAY_VERSION,
    };
  },
});

/** Odoo does not say which of a user's keys is in use, so this is the earliest that could be. */
async function keyExpiry({ guard, user, notes }: Odoo): Promise<string | null> {
  const args = [[["user_id", "=", user.id]], ["expiration_date"]];
  const keys = await guard.read<Row[]>({ model: "res.users.apikeys", method: "search_read", args });
  const upcoming = keys
    .flatMap(({ expiration_date }) => (expiration_date ? fromOdooDatetime(String(expiration_date), user.zone) : []))
    .filter((moment) => moment.epochMilliseconds > Date.now())
    .sort(Temporal.ZonedDateTime.compare);
  if (keys.length > 1 && upcoming[0])
    notes.add("This user has several keys: key_expires is the earliest expiry among them.");
  return upcoming[0] ? formatMoment(upcoming[0]) : null;
}
