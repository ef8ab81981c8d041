import type { Model } from "./model.ts";

/** Odoo's own record rules hide records from the members of `group` (or everyone), unless they are in one of `unless`. */
type Narrowing = { models: string[]; group?: string; unless: string[]; sees: string };

const ACCOUNTANTS = ["account.group_account_invoice", "account.group_account_readonly"];
const SALESPERSON = "sales_team.group_sale_salesman";
const ALL_SALES = "sales_team.group_sale_salesman_all_leads";
const OWN_DOCUMENTS = "has the Sales right Own Documents Only, which hides those of colleagues";

/** The first that applies is said. */
const NARROWINGS: Narrowing[] = [
  {
    models: [
      "sale.order",
      "sale.order.line",
      "sale.report",
      "crm.lead",
      "crm.activity.report",
      "account.invoice.report",
    ],
    group: SALESPERSON,
    unless: [ALL_SALES],
    sees: OWN_DOCUMENTS,
  },
  {
    models: ["account.move", "account.move.line"],
    group: SALESPERSON,
    unless: [...ACCOUNTANTS, ALL_SALES],
    sees: OWN_DOCUMENTS,
  },
  {
    models: ["account.move", "account.move.line"],
    unless: ACCOUNTANTS,
    sees: "has no accounting rights, which hides all but the invoices or bills of their own app",
  },
  {
    models: ["hr.leave"],
    unless: ["hr_holidays.group_hr_holidays_user"],
    sees: "is no Time Off officer, which hides all but their own and their team's",
  },
  {
    models: ["hr.expense"],
    unless: ["hr_expense.group_hr_expense_user", "account.group_account_user"],
    sees: "does not approve all expenses, which hides all but their own and their team's",
  },
  {
    models: ["account.analytic.line"],
    group: "hr_timesheet.group_hr_timesheet_user",
    unless: [...ACCOUNTANTS, "hr_timesheet.group_hr_timesheet_approver", "project.group_project_manager"],
    sees: "has the right to their own timesheets only, which hides those of colleagues",
  },
];

/** Odoo leaves such records out without a word, so "our top products" would be one salesperson's. */
export async function noteNarrowRights({ name, odoo }: Model): Promise<void> {
  async function isInAny(groups: string[]): Promise<boolean> {
    for (const group of groups) if (await odoo.facts.isIn(group)) return true;
    return false;
  }
  for (const { models, group, unless, sees } of NARROWINGS) {
    if (!models.includes(name) || (await isInAny(unless)) || (group && !(await isInAny([group])))) continue;
    odoo.notes.add(`This user ${sees}. Do not give this as the whole company's.`);
    return;
  }
}
