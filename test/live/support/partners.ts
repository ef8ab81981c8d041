export const createPartner = (name, more = {}) => [
  "odoo_create",
  { model: "res.partner", values: [{ name }], ...more },
];

export const SEARCH = ["odoo_search_read", { model: "res.country", fields: ["code"], order: "code", limit: 2 }];

export const countPartners = (odoo, name) => odoo.call("res.partner", "search_count", [[["name", "=", name]]]);

/** Odoo's sample data has fewer than 50, so they are copied in turn. Gives the search for them, and Odoo's own answer. */
export async function addFiftyContacts(odoo) {
  const fields = ["name", "email", "phone", "city", "country_id", "is_company"];
  const sampleIds = odoo
    .sql(
      "SELECT res_id FROM ir_model_data WHERE module = 'base' AND model = 'res.partner' AND name LIKE 'res_partner%'",
    )
    .map(({ res_id }) => res_id);
  const samples = await odoo.call("res.partner", "search_read", [[["id", "in", sampleIds]], fields, 0, 50, "id"]);
  const values = [...samples, ...samples]
    .slice(0, 50)
    .map(({ id: _id, country_id, ...rest }) => ({ ...rest, country_id: country_id[0] ?? false }));
  const ids = await odoo.call("res.partner", "create", [values]);
  const domain = [["id", ">=", ids[0]]];
  const objects = await odoo.call("res.partner", "search_read", [domain, fields, 0, 50, "id"]);
  return { ids, objects, args: { model: "res.partner", domain, fields, order: "id", limit: 50 } };
}
