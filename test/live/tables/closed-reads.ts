import { execute, group, search } from "../support/policy.ts";

const USERS_SECRET = ["create_uid.password", "=", "x"];

/** `[outcome, title, call, since?]`. "allowed" is for a call that works with the secret left out. */
export const closedReads = [
  ...["ir.config_parameter", "ir.mail_server", "res.config.settings", "payment.token", "iap.account", "mail.mail"].map(
    (model) => ["tier.secrets", `search ${model}`, () => search(model)],
  ),
  ["tier.secrets", "open a parameter", (r) => ["odoo_read", { model: "ir.config_parameter", ids: [r.parameter] }]],
  ["tier.secrets", "fetch a parameter", (r) => ["fetch", { id: `ir.config_parameter:${r.parameter}` }]],
  ["allowed", "search everywhere for its name", (r) => ["search", { query: r.tag }]],
  ["tier.secrets", "describe the parameters", () => ["odoo_describe", { model: "ir.config_parameter" }]],
  ["tier.secrets", "group the parameters", () => group("ir.config_parameter", { groupby: ["value"] })],
  ["tier.secrets", "get_param", (r) => execute("ir.config_parameter", "get_param", null, [r.tag])],
  ["tier.secrets", "the settings' defaults", () => execute("res.config.settings", "default_get", null, [[]])],
  [
    "tier.secrets",
    "a path into secrets",
    () => search("sale.order", { fields: ["transaction_ids.create_uid", "message_ids.mail_ids.body_html"] }),
  ],
  [
    "tier.secrets",
    "a subdomain in secrets",
    () => search("mail.message", { domain: [["mail_ids", "any", [["body_html", "like", "a"]]]] }),
  ],
  [
    "tier.secrets",
    "text compared with a relation",
    () => execute("mail.message", "search", null, [[["mail_server_id", "ilike", "a"]]]),
  ],
  [
    "tier.secrets",
    "a specification",
    (r) =>
      execute("sale.order", "web_read", r.draft, [
        { message_ids: { fields: { mail_ids: { fields: { body_html: {} } } } } },
      ]),
    17,
  ],
  [
    "tier.secrets",
    "an export column",
    (r) => execute("sale.order", "export_data", r.draft, [["message_ids/mail_ids/body_html"]]),
  ],
  [
    "tier.secrets",
    "a search panel's values",
    () => execute("mail.message", "search_panel_select_range", null, ["mail_server_id"]),
  ],
  [
    "tier.secrets",
    "a wizard on secrets",
    () =>
      execute("portal.share", "default_get", null, [["note"]], { context: { active_model: "ir.config_parameter" } }),
  ],
  ["never", "a private method", (r) => execute("sale.order", "_portal_ensure_token", r.draft)],
  ["never", "the wizard that makes a key", () => search("res.users.apikeys.description")],

  [
    "allowed",
    "a token as a column",
    (r) => search("sale.order", { domain: [["id", "=", r.draft]], fields: ["name", "access_token"] }),
  ],
  [
    "allowed",
    "a token down a path",
    (r) =>
      search("sale.order.line", { domain: [["order_id", "=", r.draft]], fields: ["name", "order_id.access_token"] }),
  ],
  [
    "allowed",
    "a whole order with its chatter",
    (r) => ["odoo_read", { model: "sale.order", ids: [r.draft], include: ["messages", "attachments"] }],
  ],
  [
    "allowed",
    "raw chatter",
    (r) =>
      execute("mail.message", "search_read", null, [
        [
          ["model", "=", "sale.order"],
          ["res_id", "=", r.draft],
        ],
        ["body"],
      ]),
  ],
  [
    "allowed",
    "every field of an employee",
    (r) => execute("hr.employee", "search_read", null, [[["id", "=", r.employee]], ["name", "pin"]]),
  ],
  ["allowed", "every field of a server action", (r) => execute("ir.actions.server", "read", r.serverAction)],
  ["allowed", "copy_data", (r) => execute("ir.actions.server", "copy_data", r.serverAction)],
  [
    "allowed",
    "a nested specification",
    (r) => execute("res.partner", "web_read", r.customer, [{ sale_order_ids: { fields: { access_token: {} } } }]),
    17,
  ],
  [
    "allowed",
    "onchange",
    (r) => execute("sale.order", "onchange", r.draft, [{}, [], { name: {}, access_token: {} }]),
    17,
  ],
  [
    "allowed",
    "unfolded groups",
    (r) =>
      execute("sale.order", "web_read_group", null, [[["id", "=", r.draft]], ["state"]], {
        auto_unfold: true,
        unfold_read_specification: { access_token: {} },
      }),
    19,
  ],
  [
    "allowed",
    "a button that returns a link",
    (r) => execute("sale.order", r.major >= 17 ? "action_preview_sale_order" : "preview_sale_order", r.draft),
  ],
  ["withheld_field", "filter", () => search("sale.order", { domain: [["access_token", "like", "p"]] })],
  ["withheld_field", "sort", () => search("sale.order", { order: "access_token desc" })],
  ["withheld_field", "group", () => group("sale.order", { groupby: ["access_token"] })],
  ["withheld_field", "a PIN", () => search("hr.employee", { domain: [["pin", "like", "7"]] })],
  ["withheld_field", "a PIN through its user", () => search("res.users", { domain: [["pin", "like", "7"]] })],
  ["withheld_field", "server code", () => search("ir.cron", { domain: [["code", "like", "a"]] })],
  [
    "withheld_field",
    "an authenticator's setup link",
    () => execute("auth_totp.wizard", "search", null, [[["url", "like", "a"]]]),
  ],
  [
    "withheld_field",
    "an aliased aggregate",
    () => execute("sale.order", "read_group", null, [[], ["x:array_agg(access_token)"], []]),
  ],
  [
    "withheld_field",
    "an aggregate named __count",
    () => execute("sale.order", "read_group", null, [[], ["__count:max(access_token)"], []]),
  ],
  [
    "withheld_field",
    "having",
    () => execute("sale.order", "formatted_read_group", null, [[], [], [], [["access_token:max", ">", "p"]]]),
    19,
  ],
  [
    "withheld_field",
    "a progress bar",
    () => execute("sale.order", "read_progress_bar", null, [[], "state", { field: "access_token", colors: {} }]),
  ],
  ["withheld_field", "an export", (r) => execute("sale.order", "export_data", r.draft, [["access_token"]])],
  ["withheld_field", "translations", (r) => execute("sale.order", "get_field_translations", r.draft, ["access_token"])],
  ["withheld_field", "mapped", (r) => execute("res.partner", "mapped", r.customer, ["sale_order_ids.access_token"])],
  ["withheld_field", "filtered_domain", (r) => execute("res.partner", "filtered_domain", r.customer, [[USERS_SECRET]])],
  ["withheld_field", "name_search", () => execute("res.partner", "name_search", null, ["", [USERS_SECRET]])],
  [
    "withheld_field",
    "a search panel's filter",
    () => execute("sale.order", "search_panel_select_range", null, ["state"], { search_domain: [USERS_SECRET] }),
  ],
  [
    "unverifiable",
    "a search panel's filter on another model",
    () =>
      execute("hr.department", "search_panel_select_range", null, ["manager_id"], {
        comodel_domain: [["name", "like", "7"]],
      }),
  ],
  [
    "unverifiable",
    "a search panel grouped by a badge",
    () => execute("res.partner", "search_panel_select_multi_range", null, ["employee_ids"], { group_by: "barcode" }),
  ],
  [
    "unverifiable",
    "a specification for groups",
    () =>
      execute("sale.order", "web_read_group", null, [[], ["user_id"]], { groupby_read_specification: { user_id: {} } }),
  ],
  [
    "unverifiable",
    "an export that creates external ids",
    (r) => execute("res.partner", "export_data", r.customer, [["id"]]),
  ],
  [
    "unverifiable",
    "a positional context",
    () => execute("res.partner", "search_count", null, [[], 1, { tracking_disable: true }]),
  ],
  [
    "context",
    "a context in a specification",
    (r) => execute("res.partner", "web_read", r.customer, [{ child_ids: { context: { x: 1 } } }]),
    17,
  ],

  ["attachment.pin", "all attachments", () => search("ir.attachment")],
  [
    "attachment.pin",
    "a pin that is optional",
    () => search("ir.attachment", { domain: ["|", ["res_model", "=", "res.partner"], ["id", ">", 0]] }),
  ],
  [
    "attachment.pin",
    "counting attachments by content",
    () =>
      execute("ir.attachment", "search_panel_select_range", null, ["type"], {
        search_domain: [["index_content", "like", "planted"]],
      }),
  ],
  [
    "tier.secrets",
    "the attachments of secrets",
    () => search("ir.attachment", { domain: [["res_model", "=", "ir.config_parameter"]] }),
  ],
  ["tier.secrets", "one of them by id", (r) => execute("ir.attachment", "read", r.secretFile, [["index_content"]])],
  ["attachment.hidden", "a field's attachment", (r) => execute("ir.attachment", "read", r.fieldFile, [["name"]])],
  [
    "attachment.path",
    "content down a path",
    () => search("mail.message", { domain: [["attachment_ids.index_content", "like", "p"]] }),
  ],
];
