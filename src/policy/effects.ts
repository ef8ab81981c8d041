/** A condition on a record: a dotted path, an operator and a value. */
export type Test = [path: string, operator: "=" | "!=", value: unknown];

/** One alternative is enough. One whose fields this Odoo lacks cannot hold. */
export type Alternatives = Test[][];

type FieldEffect = { models?: string[]; field: string; why: string; whenTarget?: Alternatives };
type MethodEffect = { models: string[]; methods: RegExp; why: string; when: Alternatives };

const isSet = (path: string): Test => [path, "!=", false];
const deliveryMails = (prefix: string): Alternatives => [
  [
    [`${prefix}company_id.stock_move_email_validation`, "=", true],
    [`${prefix}picking_type_id.code`, "=", "outgoing"],
  ],
];
const hasTemplate = (prefix: string): Alternatives =>
  ["mail", "sms", "rating"].map((kind) => [isSet(`${prefix}${kind}_template_id`)]);
const CHARGES = "A payment with a saved payment method charges the customer.";
const MAILS_DELIVERY = "Validating this delivery mails the customer.";

/** Setting these fields is held. `whenTarget` tests the record that the field is set to. */
export const FIELD_EFFECTS: FieldEffect[] = [
  { field: "message_partner_ids", why: "Followers receive the record's messages." },
  { field: "privacy_visibility", why: "Visibility decides who outside the team sees the project." },
  { models: ["account.payment", "account.payment.register"], field: "payment_token_id", why: CHARGES },
  {
    models: ["project.project"],
    field: "stage_id",
    why: "A project that enters this stage sends a message to the customer.",
    whenTarget: hasTemplate(""),
  },
];

const RECIPIENT_FIELDS = ["partner_id", "email_from", "email_cc"];

/** A task that enters a stage is held when the stage has a template and there is someone to send it to. */
export const TASK_STAGE = {
  why: "A task that enters this stage sends a message to the customer.",
  hasTemplate: hasTemplate(""),
  namesOwnRecipients: [[["mail_template_id.use_default_to", "=", false], isSet("mail_template_id")]] as Alternatives,
  recipientFields: RECIPIENT_FIELDS,
  taskHasCustomer: RECIPIENT_FIELDS.map((path) => [isSet(path)]),
  projectHasCustomer: (prefix: string, billableOnly: boolean): Alternatives => [
    [isSet(`${prefix}partner_id`), ...(billableOnly ? [isSet(`${prefix}allow_billable`)] : [])],
  ],
};

/** Calling these methods is held when one of the records passes `when`. */
export const METHOD_EFFECTS: MethodEffect[] = [
  {
    models: ["account.payment", "account.payment.register"],
    methods: /^(action_post|post|action_create_payments|action_validate|action_validate_invoice_payment)$/,
    why: CHARGES,
    when: [[isSet("payment_token_id")]],
  },
  {
    models: ["crm.lead2opportunity.partner", "crm.lead2opportunity.partner.mass"],
    methods: /^(action_apply|action_mass_convert|mass_convert)$/,
    why: "This conversion merges leads, which deletes some of them.",
    when: [[["name", "=", "merge"]], [["name", "=", "convert_and_merge"]], [["deduplicate", "=", true]]],
  },
  {
    models: ["sale.order"],
    methods: /^action_confirm$/,
    why: "Confirming this order mails the customer, as its template says.",
    when: [[isSet("sale_order_template_id.mail_template_id")]],
  },
  {
    models: ["project.task"],
    methods: /^copy$/,
    why: TASK_STAGE.why,
    when: [
      ...hasTemplate("stage_id.").map((tests) => [...tests, isSet("partner_id")]),
      [isSet("project_id.type_ids.mail_template_id"), isSet("partner_id")],
    ],
  },
  { models: ["stock.picking"], methods: /^button_validate$/, why: MAILS_DELIVERY, when: deliveryMails("") },
  {
    models: ["stock.backorder.confirmation", "stock.immediate.transfer"],
    methods: /^process/,
    why: MAILS_DELIVERY,
    when: deliveryMails("pick_ids."),
  },
];
