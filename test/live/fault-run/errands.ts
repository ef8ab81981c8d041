import { LEADS_EACH } from "./books.ts";

const TAGS = "res.partner.category";
const FIELDS = ["name", "expected_revenue"];
const ownLeads = (tag) => ({ model: "crm.lead", domain: [["name", "=like", `${tag} lead %`]] });
const rowOf = ({ id, name, expected_revenue }) => [id, name, expected_revenue];

/**
 * What a user may want. A read has `expected`, which is compared with what `seen` takes from the answer. A write has
 * `marks`, one for each effect that it leaves in Odoo. Users send the very same arguments wherever they can, and
 * Odoo's record rules show each only their own leads, so an answer meant for someone else is a wrong one.
 */
export const ERRANDS = {
  search: {
    weight: 38,
    plan({ tag, user, roll }) {
      const [offset, limit] = [roll.below(LEADS_EACH), 1 + roll.below(LEADS_EACH)];
      return {
        call: ["odoo_search_read", { ...ownLeads(tag), fields: FIELDS, order: "id", offset, limit }],
        expected: [user.leads.slice(offset, offset + limit).map(rowOf), LEADS_EACH],
        seen: ({ rows, total }) => [rows, total],
      };
    },
  },
  total: {
    weight: 10,
    plan: ({ tag, user }) => ({
      call: ["odoo_read_group", { ...ownLeads(tag), groupby: [], aggregates: ["expected_revenue:sum"] }],
      expected: user.leads.reduce((sum, lead) => sum + lead.expected_revenue, 0),
      seen: ({ columns, rows }) => rows[0][columns.indexOf("expected_revenue:sum")],
    }),
  },
  context: {
    weight: 8,
    plan: ({ user }) => ({ call: ["odoo_context", {}], expected: user.login, seen: (answer) => answer.user.login }),
  },
  export: {
    weight: 2,
    plan: ({ tag, user }) => ({
      call: ["odoo_export", { ...ownLeads(tag), fields: ["id", ...FIELDS], order: "id", format: "json" }],
      expected: user.leads.map(rowOf),
      seen: ({ content }) => JSON.parse(content).map(Object.values),
    }),
  },
  create: {
    weight: 16,
    plan: ({ tag, user, number }) => ({
      call: ["odoo_create", { model: TAGS, values: [{ name: `${tag} made ${number}` }] }],
      marks: [`${user.uid} ${tag} made ${number}`],
    }),
  },
  import: {
    weight: 2,
    plan({ tag, user, number }) {
      const names = ["a", "b", "c"].map((row) => `${tag} made ${number}${row}`);
      return {
        call: ["odoo_import", { model: TAGS, csv: ["name", ...names].join("\n") }],
        marks: names.map((name) => `${user.uid} ${name}`),
      };
    },
  },
  note: {
    weight: 6,
    plan: ({ tag, user, number }) => ({
      call: [
        "odoo_communication",
        { model: "res.partner", res_id: user.desk, sub_action: "post_note", body: `${tag} note ${number}` },
      ],
      marks: [`${user.uid} ${tag} note ${number}`],
    }),
  },
  write: {
    weight: 13,
    table: "res_partner_category",
    plan: ({ target }) => ({ call: ["odoo_write", { model: TAGS, ids: [target], values: { color: 5 } }] }),
  },
  // Odoo writes the state whatever it was, so a second press would show.
  button: {
    weight: 3,
    table: "purchase_order",
    plan: ({ target }) => ({
      call: ["odoo_action", { model: "purchase.order", ids: [target], action: "button_draft" }],
    }),
  },
  delete: {
    weight: 2,
    table: "res_partner_category",
    plan: ({ target }) => ({ call: ["odoo_unlink", { model: TAGS, ids: [target] }] }),
  },
};

/** Deals `count` errands out to the users. The first ones are one of each kind. */
export function dealErrands({ tag, users, targets }, count, roll) {
  const kinds = Array.from({ length: count }, (_, index) => Object.keys(ERRANDS)[index] ?? roll.pick(ERRANDS));
  const spare = Object.fromEntries(
    Object.entries(targets).map(([table, make]) => [
      table,
      make(kinds.filter((kind) => ERRANDS[kind].table === table).length),
    ]),
  );
  return kinds.map((kind, index) => {
    const { table, plan } = ERRANDS[kind];
    const [user, number, target] = [users[index % users.length], Math.floor(index / users.length), spare[table]?.pop()];
    const marks = table && [`${table} ${target}`];
    return { kind, user, number, marks, answers: [], ...plan({ tag, user, number, target, roll }) };
  });
}
