import { type GetPromptResult, type Prompt, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/server";
import type { JsonObject } from "../json.ts";

const MAX_ARGUMENT_LENGTH = 200;

/** Each step is a call to make as it stands, because a model left to itself picks a plausible wrong source. */
type Step = [purpose: string, tool: string, args: JsonObject];

type Job = Prompt & {
  write: (args: Record<string, string | undefined>) => { goal: string; steps: Step[]; answer: string };
};

const [SEARCH, READ, GROUP] = ["odoo_search_read", "odoo_read", "odoo_read_group"];

/** Invoices alone leave out payments on account, and count credit notes as debts. */
const OWED = [
  ["parent_state", "=", "posted"],
  ["account_type", "=", "asset_receivable"],
  ["reconciled", "=", false],
];
/** An item with no due date is due on its own date. */
const OVERDUE = [
  ...OWED,
  "|",
  ["date_maturity", "<", "today"],
  "&",
  ["date_maturity", "=", false],
  ["date", "<", "today"],
];
const OPEN_ITEMS = {
  model: "account.move.line",
  fields: ["move_id", "partner_id", "date_maturity", "amount_residual", "company_currency_id"],
  order: "date_maturity",
};
const BALANCE = { model: "account.move.line", aggregates: ["amount_residual:sum"] };

const OPPORTUNITY = ["type", "=", "opportunity"];
const WON = ["stage_id.is_won", "=", true];
const OPEN_DEALS = [OPPORTUNITY, "!", WON];
const CLOSED_LATELY = ["date_closed", ">=", "today-30d"];
/** Odoo 14 clears the closing date when it marks a deal lost, which leaves only the date of its last change. */
const LOST_LATELY = ["|", CLOSED_LATELY, "&", ["date_closed", "=", false], ["write_date", ">=", "today-30d"]];
const DEALS = {
  model: "crm.lead",
  fields: ["name", "partner_id", "user_id", "stage_id", "expected_revenue", "company_currency", "date_deadline"],
  order: "expected_revenue desc",
  limit: 10,
};
const DEAL_TOTALS = { model: "crm.lead", aggregates: ["expected_revenue:sum", "__count"] };

const overdueInvoices: Job = {
  name: "overdue_invoices",
  title: "Overdue invoices",
  description: "Who is late in paying, by how much and since when.",
  write: () => ({
    goal: "Tell me which customers are late in paying.",
    steps: [
      ["Overdue in all", GROUP, { ...BALANCE, domain: OVERDUE }],
      [
        "Overdue by customer",
        GROUP,
        { ...BALANCE, domain: OVERDUE, groupby: ["partner_id"], order: "amount_residual:sum desc" },
      ],
      ["The oldest unpaid items", SEARCH, { ...OPEN_ITEMS, domain: [...OVERDUE, ["amount_residual", ">", 0]] }],
    ],
    answer:
      "Give the total, then the customers, largest first, then the oldest items. The totals are net of credit notes " +
      "and payments that are not yet matched, so a customer at or below zero needs no reminder.",
  }),
};

const pipelineReview: Job = {
  name: "pipeline_review",
  title: "Pipeline review",
  description: "Open opportunities by stage, those that need attention, and what was won and lost in 30 days.",
  arguments: [{ name: "salesperson", description: "A full name or a login. Default: everyone" }],
  write({ salesperson }) {
    const theirs = salesperson ? [["user_id", "=", salesperson]] : [];
    const open = [...theirs, ...OPEN_DEALS];
    const won = [...theirs, OPPORTUNITY, CLOSED_LATELY, WON, ["probability", ">", 0]];
    const lost = [...theirs, OPPORTUNITY, ["active", "=", false], ["probability", "=", 0], ...LOST_LATELY];
    const aggregates = [...DEAL_TOTALS.aggregates, "prorated_revenue:sum"];
    return {
      goal: "Review the sales pipeline.",
      steps: [
        ["Open, by stage", GROUP, { ...DEAL_TOTALS, domain: open, groupby: ["stage_id"], aggregates }],
        ["Past their closing date", SEARCH, { ...DEALS, domain: [...open, ["date_deadline", "<", "today"]] }],
        ["With nothing planned", SEARCH, { ...DEALS, domain: [...open, ["activity_ids", "=", false]] }],
        ["Won in 30 days", GROUP, { ...DEAL_TOTALS, domain: won, archived: true }],
        [
          "Lost in 30 days, going by the last change where Odoo kept no closing date",
          GROUP,
          { ...DEAL_TOTALS, domain: lost, groupby: ["lost_reason_id"] },
        ],
      ],
      answer:
        "Give the stages, where prorated_revenue is the revenue weighted by probability, then won against lost, " +
        "then the deals that most need attention, each with a next step.",
    };
  },
};

const customerCall: Job = {
  name: "prepare_customer_call",
  title: "Prepare for a customer call",
  description: "One page on a customer: recent messages, orders, open opportunities and what they owe.",
  arguments: [{ name: "customer", description: "Part of the name of a company or a person", required: true }],
  write({ customer }) {
    // Documents name any of a company's contacts and addresses.
    const theirs = ["partner_id.commercial_partner_id", "=", "<id>"];
    const orders = ["name", "date_order", "state", "amount_total", "currency_id", "invoice_status"];
    return {
      goal: "Prepare me for a call with a customer.",
      steps: [
        [
          "Find them. Below, <id> is the id in their commercial_partner_id, as a number. If there are several, ask me which",
          SEARCH,
          { model: "res.partner", query: customer, fields: ["name", "email", "phone", "commercial_partner_id"] },
        ],
        ["Their record", READ, { model: "res.partner", ids: ["<id>"], include: ["messages", "activities"] }],
        [
          "Latest orders, of which those in state draft or sent are only quotations",
          SEARCH,
          {
            model: "sale.order",
            domain: [theirs, ["state", "!=", "cancel"]],
            fields: orders,
            order: "date_order desc",
            limit: 10,
          },
        ],
        ["Open opportunities", SEARCH, { ...DEALS, domain: [theirs, ...OPEN_DEALS] }],
        ["What they owe", GROUP, { ...BALANCE, domain: [theirs, ...OWED] }],
        ["Of which overdue", GROUP, { ...BALANCE, domain: [theirs, ...OVERDUE] }],
      ],
      answer: "Give one page: who they are, what happened lately, what is open, and three things to raise.",
    };
  },
};

const JOBS = [overdueInvoices, pipelineReview, customerCall];

const RULES =
  "Change nothing and send nothing. Never add or rank amounts in different currencies. Say when a list is only " +
  "part of its total, and that the figures cover what I may see in Odoo. If a step fails because an app is not " +
  "installed or I may not read it, say so: do not report it as zero.";

export const PROMPTS: Prompt[] = JOBS.map(({ write: _write, ...listed }) => listed);

export function getPrompt(name: string, given: Record<string, string> = {}): GetPromptResult {
  const job = JOBS.find((job) => job.name === name);
  if (!job) throw invalid("There is no such prompt. prompts/list gives their names.");
  const { goal, steps, answer } = job.write(checkArguments(job, given));
  const calls = steps.map(
    ([purpose, tool, args], index) => `${index + 1}. ${purpose}:\n${tool} ${JSON.stringify(args)}`,
  );
  const text = [`${goal} Make these calls.`, ...calls, answer, RULES].join("\n\n");
  return { description: job.description, messages: [{ role: "user", content: { type: "text", text } }] };
}

/** Clients send a box that was left empty as "". */
function checkArguments({ name, arguments: known = [] }: Job, given: Record<string, string>): Record<string, string> {
  const names = known.map(({ name }) => name);
  const args = Object.fromEntries(Object.entries(given).map(([key, value]) => [key, value.trim()]));
  for (const [key, value] of Object.entries(args)) {
    if (!names.includes(key)) throw invalid(`${name} takes ${names.length > 0 ? `only ${names}` : "no arguments"}.`);
    if (value.length > MAX_ARGUMENT_LENGTH)
      throw invalid(`${key} is over the limit of ${MAX_ARGUMENT_LENGTH} characters. Give only the name.`);
  }
  const missing = known.find(({ name, required }) => required && !args[name]);
  if (missing) throw invalid(`${name} needs ${missing.name}. ${missing.description}.`);
  return args;
}

function invalid(message: string): ProtocolError {
  return new ProtocolError(ProtocolErrorCode.InvalidParams, message);
}
