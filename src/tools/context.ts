import type { Row } from "../odoo/session.ts";
import type { Policy } from "../policy/document.ts";
import { formatMoment } from "../records/time.ts";
import { defineTool } from "./tool.ts";

const PROFILES = {
  readonly: "Reading only.",
  standard:
    "Read, create, change and press ordinary buttons. Deleting, messages to people, sensitive and bulk changes and " +
    "other methods wait for a person's approval. Secrets, users, rights and customization are closed.",
  builder: "As standard, and customization (fields, views, automations) with a person's approval.",
  full: "Everything that this Odoo user may do, with no approvals.",
};

export const context = defineTool({
  name: "odoo_context",
  title: "Who and where",
  description: "Start here: the Odoo user, their time zone, today's date, companies, apps, and what the policy allows.",
  input: {},
  access: () => [],
  plumbing: ({ model, method }) => model === "ir.ui.menu" && ["get_user_roots", "search_read"].includes(method),
  async run(_args, { odoo }) {
    const user = await odoo.facts.user({ fresh: true });
    const now = odoo.now.withTimeZone(user.zone);
    const companies = await odoo.facts.companies({ fresh: true });
    // From Odoo 19 a search also finds the menus that are hidden from the user.
    const roots = await odoo.guard.read<number[]>({ model: "ir.ui.menu", method: "get_user_roots" });
    const menus = await odoo.guard.read<Row[]>({
      model: "ir.ui.menu",
      method: "search_read",
      args: [[["id", "in", roots]], ["name"]],
      context: { lang: user.lang },
    });
    return {
      user: { id: user.id, login: user.login, name: user.name, partner_id: user.partnerId },
      timezone: user.zone,
      today: now.toPlainDate().toString(),
      now: formatMoment(now),
      lang: user.lang,
      company: user.company,
      companies,
      apps: menus.map(({ name }) => name),
      odoo: odoo.version.name,
      policy: summarize(odoo.guard.policy),
    };
  },
});

function summarize({ profile, readonlyBy, models, fields, approval }: Policy) {
  const rules = Object.entries(models).map(([key, { reason: _reason, ...rule }]) => [key, rule]);
  return {
    profile,
    readonly: Boolean(readonlyBy),
    allows: PROFILES[readonlyBy ? "readonly" : profile],
    bulk_over: readonlyBy ? undefined : approval.bulk_over,
    rules: rules.length > 0 ? Object.fromEntries(rules.slice(0, 100)) : undefined,
    withheld_fields: fields.withhold.length > 0 ? fields.withhold.slice(0, 100) : undefined,
  };
}
