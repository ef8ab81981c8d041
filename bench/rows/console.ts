import assert from "node:assert/strict";
import { operatorOf, signedIn } from "../../test/live/support/console.ts";
import { startGateway } from "../../test/live/support/gateway.ts";
import { atOnce, byTransport, median, ms, sample, TRANSPORTS, time, times } from "../measure.ts";
import { addContacts } from "../population.ts";

const PAGES = [
  ...["", "connections", "tokens", "key", "activity", "phone"],
  ...["settings", "policy", "members", "clients", "tools", "approvals", "audit", "support"].map(
    (own) => `admin/${own}`,
  ),
];

/** The console with 1,000 audit entries and 5 teams on each transport, and with ten times both on the first. */
export async function consolePages({ odoo }) {
  addContacts(odoo);
  const runs = [];
  for (const transport of TRANSPORTS) {
    const gateway = await startGateway();
    const growths = [{ entries: 1000, teams: 4 }, ...(runs.length === 0 ? [{ entries: 9000, teams: 45 }] : [])];
    runs.push(await measure(gateway, odoo, transport, growths).finally(() => gateway.stop()));
  }
  const [small, large] = runs[0];
  return Object.keys(small).map((Page) => ({
    Page,
    First: ms(small[Page].cold),
    ...byTransport(runs.map(([own]) => own[Page].warm)),
    "At ten times the size": times(median(large[Page].warm) / median(small[Page].warm)),
  }));
}

/** Times every page after each of `growths`. */
async function measure(gateway, odoo, transport, growths) {
  const tenant = await gateway.tenant(odoo, { transport });
  const client = await tenant.as("admin");
  const [admin, operator] = [await signedIn(tenant, "admin", odoo.keys.admin), await operatorOf(gateway)];
  const open = (browser, path) => async () => assert.equal((await browser.get(path)).status, 200, path);
  const tasks = {
    "`/admin`, which asks each team's Odoo": open(operator, "/admin"),
    ...Object.fromEntries(PAGES.map((path) => [`\`/t/<slug>/${path}\``, open(admin, path)])),
    "Verify the audit": () => admin.submit("admin/audit/verify"),
    "Download the audit": open(admin, "admin/audit/audit.csv"),
  };
  const results = [];
  for (const { entries, teams } of growths) {
    for (let added = 0; added < entries; added += 20) await atOnce(20, () => client.ok("odoo_changes"));
    await atOnce(teams, () => gateway.tenant(odoo, { transport }));
    const measured = {};
    for (const [page, task] of Object.entries(tasks)) {
      measured[page] = { cold: await time(task), warm: await sample(() => time(task)) };
    }
    results.push(measured);
  }
  return results;
}
