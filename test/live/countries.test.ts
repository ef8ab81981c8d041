import { expect, test } from "vitest";
import { ended } from "./support/files.ts";
import { onEachOdoo, unique, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

onEachOdoo("a country as people type it", async (odoo) => {
  const admin = await (await gateway.tenant(odoo)).as("admin");
  const countriesOf = async (tag) =>
    (await odoo.call("res.partner", "search_read", [[["name", "like", tag]], ["country_id"], 0, false, "id"])).map(
      ({ country_id }) => country_id[0],
    );

  test("is found by an import", async () => {
    const tag = unique("Abroad");
    const typed = { USA: "us", "u.k.": "uk", DEU: "de", Holland: "nl", UAE: "ae", "Ivory Coast": "ci", France: "fr" };
    const csv = ["Name,Country", ...Object.keys(typed).map((text) => `${tag} ${text},${text}`)].join("\n");
    const run = (rest) => ended(admin, admin.call("odoo_import", { model: "res.partner", csv, ...rest }));
    expect(await run({})).toMatchObject({ created: 7 });
    expect(await countriesOf(tag)).toEqual(Object.values(typed).map((code) => odoo.ref(`base.${code}`)));
    expect(await run({ key: "Name" })).toMatchObject({ unchanged: 7 });
  });

  test("is found by odoo_create and by a filter, and an unknown one is still refused", async () => {
    const name = unique("Abroad");
    const create = (country_id) => admin.call("odoo_create", { model: "res.partner", values: { name, country_id } });
    await create("USA");
    expect((await create("Atlantis")).error.message).toContain('is named "Atlantis"');
    expect(await countriesOf(name)).toEqual([odoo.ref("base.us")]);
    const total = async (...condition) =>
      (await admin.ok("odoo_search_read", { model: "res.partner", domain: [["name", "=", name], condition] })).total;
    expect(await total("country_id", "in", ["UK", "United States of America"])).toBe(1);
    expect(await total("country_id", "=", "UK")).toBe(0);
  });
});
