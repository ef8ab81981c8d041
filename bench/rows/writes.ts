import { ms, time } from "../measure.ts";
import { withProxy } from "../proxied.ts";

/** Each write tool once, on leads of its own. The full profile lets a bulk change through without a person. */
async function everyWrite(client, proxy, count) {
  const rows = [];
  const model = "crm.lead";
  async function measure(tool, args, records = count) {
    const from = proxy.seen.length;
    const outcome = {};
    const took = await time(async () => Object.assign(outcome, await client.ok(tool, args)));
    rows.push({
      work: `${tool}, ${records} record${records > 1 ? "s" : ""}`,
      ours: ms(took),
      baseline: `${proxy.seen.length - from} trips`,
    });
    return outcome;
  }

  const stem = crypto.randomUUID();
  const values = Array.from({ length: count }, (_, index) => ({
    name: `${stem} ${index}`,
    type: "opportunity",
    city: `City ${index}`,
    country_id: "Belgium",
  }));
  const { ids } = await measure("odoo_create", { model, values });
  const { change_id } = await measure("odoo_write", { model, ids, values: { city: "Wrong" } });
  await measure("odoo_undo", { change_id });
  await measure("odoo_execute", { model, ids, method: "write", args: [{ priority: "2" }] });
  await measure("odoo_action", { model, ids, action: "crm.lead.lost", values: { lost_reason_id: "Too expensive" } });
  if (count === 1) {
    await measure("odoo_communication", { model, res_id: ids[0], sub_action: "post_note", body: stem });
    await measure("odoo_translate", {
      model: "crm.lost.reason",
      res_id: 3,
      field: "name",
      translations: { fr_FR: stem },
    });
  }
  await measure("odoo_unlink", { model, ids });
  return rows;
}

export function writes({ gateway, odoo }) {
  return withProxy(odoo, async (proxy) => {
    const client = await (await gateway.tenant(proxy, { profile: "full", timeout_s: 240 })).as("admin");
    // The first pass loads the schemas.
    await everyWrite(client, proxy, 1);
    return [...(await everyWrite(client, proxy, 1)), ...(await everyWrite(client, proxy, 500))];
  });
}
