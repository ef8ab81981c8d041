import assert from "node:assert/strict";
import { operatorOf, signedIn } from "../../test/live/support/console.ts";
import { startGateway } from "../../test/live/support/gateway.ts";
import { atOnce, median, ms, sample, spread, time, times } from "../measure.ts";

const PAGES = ["", "activity", "phone", "admin/policy", "admin/members", "admin/audit", "admin/support"];

/** The console with 1,000 audit entries and 5 teams, and again with ten times both. */
export async function consolePages({ odoo }) {
  const gateway = await startGateway();
  return measure(gateway, odoo).finally(() => gateway.stop());
}

async function measure(gateway, odoo) {
  const tenant = await gateway.tenant(odoo);
  const client = await tenant.as("admin");
  const [admin, operator] = [await signedIn(tenant, "admin", odoo.keys.admin), await operatorOf(gateway)];
  const open = (browser, path) => async () => assert.equal((await browser.get(path)).status, 200);
  const tasks = {
    "`/admin`, which asks each team's Odoo": open(operator, "/admin"),
    ...Object.fromEntries(PAGES.map((path) => [`\`/t/<slug>/${path}\``, open(admin, path)])),
    "Verify the audit": () => admin.submit("admin/audit/verify"),
    "Download the audit": open(admin, "admin/audit/audit.csv"),
  };
  async function afterAdding(entries, teams) {
    for (let added = 0; added < entries; added += 20) await atOnce(20, () => client.ok("odoo_changes"));
    await atOnce(teams, () => gateway.tenant(odoo));
    const measured = [];
    for (const task of Object.values(tasks)) {
      measured.push({ cold: await time(task), warm: await sample(() => time(task)) });
    }
    return measured;
  }
  const [small, large] = [await afterAdding(1000, 4), await afterAdding(9000, 45)];
  return Object.keys(tasks).map((Page, index) => ({
    Page,
    First: ms(small[index].cold),
    ...spread(small[index].warm),
    "At ten times the size": times(median(large[index].warm) / median(small[index].warm)),
  }));
}
