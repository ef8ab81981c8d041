export const createPartner = (name, more = {}) => [
  "odoo_create",
  { model: "res.partner", values: [{ name }], ...more },
];

export const SEARCH = ["odoo_search_read", { model: "res.country", fields: ["code"], order: "code", limit: 2 }];

export const countPartners = (odoo, name) => odoo.call("res.partner", "search_count", [[["name", "=", name]]]);
