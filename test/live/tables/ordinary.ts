import { chatter, create, execute, group, press, search, write } from "../support/policy.ts";

const EVERYONE = ["admin", "demo", "sales"];
const STAFF = ["admin", "demo"];
const mine = (r, model, values) => r.asUser(model, "create", [values]);
const myLead = (r) => mine(r, "crm.lead", { name: r.name, type: "opportunity" });
const myOrder = (r) =>
  mine(r, "sale.order", {
    partner_id: r.customer,
    origin: r.name,
    order_line: [1, 2].map(() => [0, 0, { product_id: r.product }]),
  });
const named =
  (table, more = "true") =>
  (r) =>
    `${table} WHERE name::text LIKE '%${r.name}%' AND ${more}`;
const order = (more) => (r) => `sale_order o WHERE origin = '${r.name}' AND ${more}`;
const paid = (r) =>
  `account_move WHERE ref = '${r.name}' AND move_type = 'out_invoice' AND payment_state IN ('paid', 'in_payment')`;
const lines = (count) => `(SELECT count(*) FROM sale_order_line WHERE order_id = o.id) = ${count}`;

/**
 * `[users, title, call, proof?]`. `proof` is the rest of a SELECT that finds exactly one row once the call has worked.
 * `r.name` is new for each run of a row.
 */
export const ordinaryWork = [
  [EVERYONE, "read users", () => search("res.users", { fields: ["name", "login"] })],
  [EVERYONE, "read a path", () => search("sale.order", { fields: ["partner_id.country_id.code", "company_id.name"] })],
  [EVERYONE, "search for the word password", () => search("res.partner", { domain: [["name", "ilike", "password"]] })],
  [EVERYONE, "group by month and stage", () => group("crm.lead", { groupby: ["create_date:month", "stage_id"] })],
  [
    EVERYONE,
    "list a record's files",
    (r) =>
      search("ir.attachment", {
        domain: [
          ["res_model", "=", "res.partner"],
          ["res_id", "=", r.customer],
        ],
      }),
  ],
  [["admin"], "open a file by id", (r) => ["odoo_read", { model: "ir.attachment", ids: [r.plainFile] }]],
  [
    ["admin"],
    "rename a file",
    (r) => write("ir.attachment", `${r.plainFile}`, { name: r.name }),
    named("ir_attachment"),
  ],
  [EVERYONE, "a raw read", (r) => execute("res.partner", "read", r.customer, [["name", "parent_id"]])],
  [
    EVERYONE,
    "sort by an alias",
    // Aliases went with read_group: there, the aggregate is its own name.
    (r) =>
      r.series >= 19.1
        ? execute("sale.order", "formatted_read_group", null, [[], ["state"], ["amount_total:sum"]], {
            order: "amount_total:sum desc",
          })
        : execute("sale.order", "read_group", null, [[], ["sum:sum(amount_total)"], ["state"]], {
            orderby: "sum desc",
          }),
  ],
  [
    EVERYONE,
    "a search panel",
    () =>
      execute("sale.order", "search_panel_select_range", null, ["state"], { enable_counters: true, search_domain: [] }),
  ],
  [
    EVERYONE,
    "a progress bar",
    () =>
      execute("crm.lead", "read_progress_bar", null, [[], "stage_id", { field: "priority", colors: { 1: "success" } }]),
  ],
  [
    ["admin"],
    "export columns",
    (r) => execute("res.partner", "export_data", r.customer, [[".id", "name", "country_id/code"]]),
  ],
  [["admin"], "read the payment method's name", () => search("account.payment", { fields: ["payment_token_id"] })],

  [
    STAFF,
    "a contact with a child",
    (r) => create("res.partner", { name: r.name, email: "a@example.com", child_ids: [{ name: "Child" }] }),
    named("res_partner"),
  ],
  [
    STAFF,
    "a customer's email",
    async (r) => write("res.partner", await r.make("res.partner", { name: r.name }), { email: "b@example.com" }),
    named("res_partner", "email = 'b@example.com'"),
  ],
  [
    ["admin"],
    "copy a user's contact",
    (r) => execute("res.partner", "copy", r.userContact, [{ name: r.name, email: "c@example.com" }]),
    named("res_partner"),
  ],
  [
    STAFF,
    "archive",
    async (r) => execute("res.partner", "action_archive", await r.make("res.partner", { name: r.name })),
    named("res_partner", "NOT active"),
  ],
  [
    ["admin"],
    "a product",
    (r) => create("product.product", { name: r.name, list_price: 5 }),
    named("product_template"),
  ],
  [
    ["admin"],
    "an employee",
    (r) => create("hr.employee", { name: r.name, work_email: "d@example.com" }),
    named("hr_employee"),
  ],
  [
    ["admin"],
    "a small import",
    (r) =>
      execute("res.partner", "load", null, [["name", "email", "country_id"], [[r.name, "e@example.com", "France"]]]),
    named("res_partner"),
  ],
  [
    EVERYONE,
    "a lead with an email",
    (r) => create("crm.lead", { name: r.name, email_from: "f@example.com" }),
    named("crm_lead"),
  ],
  [
    EVERYONE,
    "win a lead",
    async (r) => execute("crm.lead", "action_set_won", await myLead(r)),
    named("crm_lead", "probability = 100"),
  ],
  [
    EVERYONE,
    "lose a lead",
    async (r) =>
      execute("crm.lead", "action_set_lost", await myLead(r), [], {
        [r.major >= 16 ? "lost_reason_id" : "lost_reason"]: 1,
      }),
    named("crm_lead", "NOT active"),
  ],
  [
    EVERYONE,
    "an order of 60 lines",
    (r) =>
      create("sale.order", {
        partner_id: r.customer,
        origin: r.name,
        order_line: Array(60).fill({ product_id: r.product }),
      }),
    order(lines(60)),
  ],
  [
    EVERYONE,
    "remove a draft's line",
    async (r) => {
      const id = await myOrder(r);
      return write("sale.order", id, { order_line: { remove: [r.lineOf(id)] } });
    },
    order(lines(1)),
  ],
  [
    EVERYONE,
    "confirm an order",
    async (r) => execute("sale.order", "action_confirm", await myOrder(r)),
    order("state = 'sale'"),
  ],
  [
    EVERYONE,
    "cancel an order",
    async (r) => execute("sale.order", "action_cancel", await myOrder(r)),
    order("state = 'cancel'"),
  ],
  [
    ["admin"],
    "post an invoice",
    async (r) => execute("account.move", "action_post", await invoice(r)),
    (r) => `account_move WHERE ref = '${r.name}' AND state = 'posted'`,
  ],
  [
    ["admin"],
    "register a payment",
    async (r) => {
      const id = await invoice(r);
      await r.asUser("account.move", "action_post", [[id]]);
      const context = { active_model: "account.move", active_ids: [id] };
      const { ids } = await r.ok(...execute("account.payment.register", "create", null, [{}], { context }));
      return execute("account.payment.register", "action_create_payments", ids, [], { context });
    },
    paid,
  ],

  [
    EVERYONE,
    "a note named Password",
    async (r) =>
      execute("crm.lead", "message_post", await myLead(r), [], {
        subject: "Password",
        body: r.name,
        subtype_xmlid: "mail.mt_note",
      }),
    (r) => `mail_message WHERE subject = 'Password' AND body LIKE '%${r.name}%'`,
  ],
  [
    EVERYONE,
    "a file named Password",
    async (r) =>
      execute("ir.attachment", "create", null, [
        { name: "Password", description: r.name, res_model: "crm.lead", res_id: await myLead(r) },
      ]),
    (r) => `ir_attachment WHERE description = '${r.name}'`,
  ],
  [
    EVERYONE,
    "follow a record",
    async (r) => execute("crm.lead", "message_subscribe", await myLead(r), [[r.me.partner_id]]),
  ],
  [
    EVERYONE,
    "schedule an activity",
    async (r) =>
      execute("crm.lead", "activity_schedule", await myLead(r), ["mail.mail_activity_data_todo"], {
        summary: r.name,
        user_id: r.me.id,
      }),
    (r) => `mail_activity WHERE summary = '${r.name}'`,
  ],
  [
    EVERYONE,
    "complete an activity",
    async (r) => {
      const lead = await myLead(r);
      await r.asUser("crm.lead", "activity_schedule", [[lead], "mail.mail_activity_data_todo"], { user_id: r.me.id });
      const ids = await r.asUser("mail.activity", "search", [
        [
          ["res_model", "=", "crm.lead"],
          ["res_id", "=", lead],
        ],
      ]);
      return execute("mail.activity", "action_feedback", ids, [r.name]);
    },
    (r) => `mail_message WHERE body LIKE '%${r.name}%' AND mail_activity_type_id IS NOT NULL`,
  ],
  [
    ["admin"],
    "a meeting, with no invitation",
    (r) =>
      create("calendar.event", {
        name: r.name,
        start: "2040-01-01 10:00",
        stop: "2040-01-01 11:00",
        partner_ids: [r.customer],
      }),
    named("calendar_event"),
  ],
  [
    ["admin"],
    "assign a task",
    async (r) =>
      write(
        "project.task",
        await r.make("project.task", { name: r.name }),
        r.major >= 15 ? { user_ids: [r.user] } : { user_id: r.user },
      ),
    named("project_task"),
  ],
  [
    ["admin"],
    "a task with no customer, in a stage with a template",
    (r) => create("project.task", { name: r.name, project_id: r.project }),
    (r) => named("project_task", `stage_id = ${r.mailingStage}`)(r),
  ],
  [
    ["admin"],
    "a customer's task, in a stage with none",
    (r) =>
      create("project.task", { name: r.name, project_id: r.project, stage_id: r.quietStage, partner_id: r.customer }),
    named("project_task"),
  ],

  [
    EVERYONE,
    "press Confirm",
    async (r) => press("sale.order", await myOrder(r), "action_confirm"),
    order("state = 'sale'"),
  ],
  [
    ["admin"],
    "pay through the wizard",
    async (r) => {
      const id = await invoice(r);
      await r.asUser("account.move", "action_post", [[id]]);
      return press("account.move", id, "action_register_payment", { values: {} });
    },
    paid,
  ],
  [
    EVERYONE,
    "post_note",
    async (r) => chatter("crm.lead", await myLead(r), "post_note", { body: `Password ${r.name}` }),
    (r) => `mail_message WHERE body LIKE '%Password ${r.name}%'`,
  ],
  [
    EVERYONE,
    "schedule_activity",
    async (r) => chatter("crm.lead", await myLead(r), "schedule_activity", { subject: r.name }),
    (r) => `mail_activity WHERE summary = '${r.name}'`,
  ],
  [
    ["admin"],
    "translate a product",
    (r) => [
      "odoo_translate",
      { model: "product.product", res_id: r.product, field: "name", translations: { fr_FR: r.name } },
    ],
  ],
  [
    EVERYONE,
    "undo a write",
    async (r) => {
      const { change_id } = await r.ok(...write("crm.lead", await myLead(r), { name: "Renamed" }));
      return ["odoo_undo", { change_id }];
    },
    named("crm_lead"),
  ],
];

function invoice(r) {
  const invoice_line_ids = [[0, 0, { name: "Work", quantity: 1, price_unit: 10 }]];
  return mine(r, "account.move", { move_type: "out_invoice", ref: r.name, partner_id: r.customer, invoice_line_ids });
}
