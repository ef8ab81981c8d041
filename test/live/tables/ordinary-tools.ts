import { chatter, create, execute, exportOf, importOf, press, search, write } from "../support/policy.ts";

const EVERYONE = ["admin", "demo", "sales"];
const ADMIN = ["admin"];
const named =
  (table, more = "true") =>
  (r) =>
    `${table} WHERE name::text LIKE '%${r.name}%' AND ${more}`;
const myLead = (r) => r.asUser("crm.lead", "create", [{ name: r.name, type: "opportunity" }]);
const task = (r, values) =>
  r.make("project.task", { name: r.name, project_id: r.project, stage_id: r.quietStage, ...values });

/** No work with these is ordinary: they always wait for a person, or need the builder profile. */
export const NEVER_ORDINARY = ["odoo_unlink", "odoo_add_field", "odoo_add_automation"];

/** The team's own tool, for a row below. */
export async function ordinaryCustomTools(r) {
  const code = "model.create({'name': env.context['mcp_args']['name']})";
  const action_id = await r.make("ir.actions.server", { model_id: r.ref("crm.model_crm_lead"), state: "code", code });
  const input_schema = { type: "object", properties: { name: { type: "string" } } };
  return [{ name: "add_lead", description: "Adds a lead.", model: "crm.lead", action_id, input_schema }];
}

/** `[users, title, call, proof?, since?]`, as in ordinary.ts. */
// biome-ignore format: one case a line
export const ordinaryTools = [
  ...["odoo_context", "odoo_version", "odoo_models", "odoo_changes"].map((tool) => [EVERYONE, tool, () => [tool, {}]]),
  [EVERYONE, "describe users", () => ["odoo_describe", { model: "res.users" }]],
  [EVERYONE, "search everywhere", (r) => ["search", { query: r.tag }]],
  [EVERYONE, "fetch a contact", (r) => ["fetch", { id: `res.partner:${r.customer}` }]],
  [EVERYONE, "search the chatter", () => search("crm.lead", { domain: [["message_ids.body", "ilike", "password"]] })],
  [EVERYONE, "search descriptions", () => search("crm.lead", { domain: [["description", "not ilike", "50%"]] })],
  [EVERYONE, "sort lines by their text", () => search("sale.order.line", { order: "name" })],
  [EVERYONE, "export orders", () => exportOf("sale.order", { domain: [["id", "<", 5]], fields: ["name", "partner_id.email"] })],
  [ADMIN, "export users, in the usual columns", () => exportOf("res.users", { domain: [["login", "=", "demo"]] })],
  [ADMIN, "print a quotation", (r) => ["odoo_report", { model: "sale.order", ids: [r.draft] }]],
  [EVERYONE, "list files", (r) => ["odoo_documents", { model: "res.partner", res_id: r.customer }]],
  [EVERYONE, "read a file", (r) => ["odoo_documents", { attachment_id: r.plainFile }]],
  [EVERYONE, "attach a file named Password", async (r) => ["odoo_attach", { model: "crm.lead", res_id: await myLead(r), name: `Password ${r.name}`, text: "x" }], named("ir_attachment")],
  [EVERYONE, "import a lead", (r) => importOf("crm.lead", { name: r.name, email_from: "g@example.com" }), named("crm_lead")],
  [ADMIN, "import 50 rows", (r) => importOf("res.partner.industry", ...Array.from({ length: 50 }, (_, n) => ({ name: `${r.name} ${n}`, active: "no" }))), named("res_partner_industry", "name::text LIKE '% 49%'")],
  [ADMIN, "import a customer's new email", async (r) => importOf("res.partner", { id: await r.make("res.partner", { name: r.name }), email: "h@example.com" }), named("res_partner", "email = 'h@example.com'")],
  [ADMIN, "import a meeting, with no invitation", (r) => importOf("calendar.event", { name: r.name, start: "2040-01-01 10:00", stop: "2040-01-01 11:00", partner_ids: r.customer }), named("calendar_event")],
  [ADMIN, "a user's phone", async (r) => write("res.partner", await r.portalContact(), { phone: r.name }), (r) => `res_partner WHERE phone = '${r.name}'`],
  [EVERYONE, "follow by odoo_communication", async (r) => chatter("crm.lead", await myLead(r), "follow")],
  [ADMIN, "a payment with no saved card", async (r) => press("account.payment", await r.call("account.payment", "create", [{ partner_id: r.customer, amount: 1 }]), "action_post")],
  [ADMIN, "a conversion that merges nothing", async (r) => press("crm.lead", await r.duplicateLead(r.name), r.conversion.wizard, { values: { name: "convert" } }), named("crm_lead", "type = 'opportunity'")],
  [ADMIN, "a delivery, with no text message", delivery, (r) => `stock_picking WHERE origin = '${r.name}' AND state = 'done'`],
  [ADMIN, "rate a task that has no customer", async (r) => write("project.task", await task(r), { stage_id: r.ratingStage }), (r) => named("project_task", `stage_id = ${r.ratingStage}`)(r)],
  [ADMIN, "a new task in a project that keeps its customer to itself", (r) => create("project.task", { name: r.name, project_id: r.internalProject }), (r) => named("project_task", `stage_id = ${r.mailingStage} AND partner_id IS NULL`)(r), 17],
  [EVERYONE, "a custom tool", (r) => ["add_lead", { name: r.name }], named("crm_lead")],
];

async function delivery(r) {
  const product_id = await r.make("product.product", { type: "consu" });
  const places = {
    location_id: r.ref("stock.stock_location_stock"),
    location_dest_id: r.ref("stock.stock_location_customers"),
  };
  const move = {
    ...places,
    product_id,
    product_uom_qty: 1,
    [r.series >= 19.2 ? "uom_id" : "product_uom"]: r.ref("uom.product_uom_unit"),
    [r.major >= 17 ? "quantity" : "quantity_done"]: 1,
    ...(r.major < 19 && { name: r.name }),
  };
  const id = await r.call("stock.picking", "create", [
    {
      ...places,
      origin: r.name,
      partner_id: r.customer,
      picking_type_id: r.ref("stock.picking_type_out"),
      [r.major >= 16 ? "move_ids" : "move_lines"]: [[0, 0, move]],
    },
  ]);
  await r.call("stock.picking", "action_confirm", [[id]]);
  return execute("stock.picking", "button_validate", id);
}
