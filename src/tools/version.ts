import { GATEWAY_VERSION } from "../gateway-version.ts";
import { supports } from "../odoo/compat/features.ts";
import type { Row } from "../odoo/session.ts";
import { deprecationNotice } from "../odoo/transport/order.ts";
import { earliestKeyExpiry } from "../records/key-expiry.ts";
import type { Odoo } from "../records/odoo.ts";
import { formatMoment } from "../records/time.ts";
import { defineTool } from "./tool.ts";

export const version = defineTool({
  name: "odoo_version",
  title: "Versions and connection",
  description: "Odoo's version and edition, the transport in use and when the API key expires. For troubleshooting.",
  input: {},
  worksWhileLocked: true,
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

async function keyExpiry({ guard, user, notes }: Odoo): Promise<string | null> {
  const expiry = await earliestKeyExpiry((call) => guard.read<Row[]>(call), user);
  if (expiry?.isOneOfSeveral) notes.add("This user has several keys: key_expires is the earliest expiry among them.");
  return expiry ? formatMoment(expiry.moment) : null;
}
