import { expect, it } from "vitest";
import { ended } from "./support/files.ts";
import { useReaders } from "./support/reading.ts";
import { onEachOdoo, useGateway } from "./support/suite.ts";
import { newUser } from "./support/users.ts";

const gateway = await useGateway();

onEachOdoo("what a user's rights hide", (odoo) => {
  const team = useReaders(gateway, odoo);
  const warningIn = ({ notes = [] }) => notes.find((note) => note.includes("whole company's"));
  const memberOf = async (group) => {
    const { login, secret } = await newUser(odoo, group);
    return team.tenant.as(login, { secret });
  };

  it.each(["sale.order", "sale.order.line", "sale.report", "crm.lead", "account.move", "account.move.line"])(
    "is said beside a salesperson's search and total of %s, and not beside an administrator's",
    async (model) => {
      const args = { model, company: 1 };
      const [own, all] = [
        await team.sales.ok("odoo_search_read", { ...args, limit: 0 }),
        await team.admin.ok("odoo_search_read", { ...args, limit: 0 }),
      ];
      expect(own.total).toBeLessThan(all.total);
      expect([warningIn(own), warningIn(all)]).toEqual([expect.stringContaining("Own Documents Only"), undefined]);
      expect(warningIn(await team.sales.ok("odoo_read_group", args))).toBe(warningIn(own));
    },
  );

  it("is said beside an export", async () => {
    const exported = await ended(team.sales, team.sales.ok("odoo_export", { model: "sale.order", fields: ["name"] }));
    expect(warningIn(exported)).toContain("Own Documents Only");
  });

  it("is the books but not the orders, for someone who may see all sales", async () => {
    const lead = await memberOf("sales_team.group_sale_salesman_all_leads");
    const count = (user, model) => user.ok("odoo_search_read", { model, company: 1, limit: 0 });
    expect(await count(lead, "sale.order")).toEqual(await count(team.admin, "sale.order"));
    const entries = await count(lead, "account.move");
    expect(entries.total).toBeLessThan((await count(team.admin, "account.move")).total);
    expect(warningIn(entries)).toContain("no accounting rights");
  });

  it("costs a warm call no round trip", async () => {
    const args = { model: "account.move", fields: ["name"] };
    const asAdmin = await team.warmTrips(team.admin, "odoo_search_read", args);
    expect(asAdmin).toHaveLength(1);
    expect(await team.warmTrips(team.sales, "odoo_search_read", args)).not.toContain("has_group");
  });
});
