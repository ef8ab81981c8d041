import { randomBytes } from "node:crypto";
import { newUser } from "../support/users.ts";

export const LEADS_EACH = 6;
const WATCHED = ["res_partner_category", "purchase_order"];

/**
 * The run's users and records in Odoo. An update leaves no row of its own, so a trigger notes each transaction that
 * touches one of the run's records.
 */
export async function openBooks(odoo, userCount) {
  const tag = `run${randomBytes(4).toString("hex")}`;
  const groups = ["base.group_partner_manager", "purchase.group_purchase_user"].map((group) => [4, odoo.ref(group)]);
  const people = [];
  while (people.length < userCount) people.push(await newUser(odoo, "sales_team.group_sale_salesman"));
  const rows = odoo.sql(`SELECT id AS uid, login, partner_id FROM res_users WHERE login LIKE 'user-%'`);
  const users = people.map((person) => ({ ...person, ...rows.find(({ login }) => login === person.login) }));
  const uids = users.map(({ uid }) => uid);
  await odoo.call("res.users", "write", [
    uids,
    { [odoo.major >= 19 ? "group_ids" : "groups_id"]: groups, email: "run@example.com" },
  ]);

  const desks = await odoo.call("res.partner", "create", [users.map(({ login }) => ({ name: `${tag} ${login}` }))]);
  const originals = {
    crm_lead: await odoo.call("crm.lead", "create", [{ name: tag }]),
    res_partner_category: await odoo.call("res.partner.category", "create", [{ name: tag, color: 0 }]),
    purchase_order: await odoo.call("purchase.order", "create", [{ name: tag, partner_id: desks[0], state: "cancel" }]),
  };

  /** Copies by SQL, as thousands of them through Odoo would take longer than the run. `changes` is SQL of `n`. */
  const copies = (table, count, changes) =>
    odoo
      .psql(
        `INSERT INTO ${table}
         SELECT copy.* FROM ${table} original, (SELECT n, nextval('${table}_id_seq') AS id FROM generate_series(0, ${count - 1}) n) fresh,
           jsonb_populate_record(original, jsonb_build_object('id', fresh.id, ${changes})) copy
         WHERE original.id = ${originals[table]} RETURNING id`,
      )
      .split("\n")
      .filter(Boolean)
      .map(Number);

  const owner = `(ARRAY[${uids}])[n / ${LEADS_EACH} + 1]`;
  copies(
    "crm_lead",
    userCount * LEADS_EACH,
    `'name', '${tag} lead ' || n, 'user_id', ${owner}, 'expected_revenue', ${owner} * 100 + n`,
  );
  const leads = odoo.sql(
    `SELECT id, name, expected_revenue, user_id FROM crm_lead WHERE name LIKE '${tag} lead %' ORDER BY id`,
  );
  for (const [index, user] of users.entries())
    Object.assign(user, { desk: desks[index], leads: leads.filter(({ user_id }) => user_id === user.uid) });

  const tagName = odoo.major >= 16 ? "name ->> 'en_US'" : "name";
  const translated = (sql) => (odoo.major >= 16 ? `jsonb_build_object('en_US', ${sql})` : sql);
  odoo.psql(
    `CREATE TABLE ${tag} (model text, id int, uid int, transaction bigint, UNIQUE (model, id, transaction));
     CREATE FUNCTION ${tag}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
       INSERT INTO ${tag} VALUES (TG_TABLE_NAME, OLD.id, NEW.write_uid, txid_current()) ON CONFLICT DO NOTHING;
       RETURN NULL;
     END $$;
     ${WATCHED.map(
       (table) => `CREATE TRIGGER ${tag} AFTER UPDATE OR DELETE ON ${table} FOR EACH ROW
         WHEN (OLD.name::text LIKE '%${tag} target %') EXECUTE FUNCTION ${tag}()`,
     ).join(";")}`,
  );

  return {
    tag,
    users,
    /** Records that one call each will change. */
    targets: {
      res_partner_category: (count) =>
        copies(
          "res_partner_category",
          count,
          `'name', ${translated(`'${tag} target ' || n`)}, 'parent_path', fresh.id || '/'`,
        ),
      purchase_order: (count) => copies("purchase_order", count, `'name', '${tag} target ' || n`),
    },
    /** All that the run has left in Odoo: one row for each time that something was done. */
    effects: () =>
      odoo.sql(
        `SELECT create_uid || ' ' || (${tagName}) AS mark, id, create_uid AS uid FROM res_partner_category
           WHERE ${tagName} LIKE '${tag} made %'
         UNION ALL SELECT create_uid || ' ' || substring(body from '${tag} note \\d+'), res_id, create_uid FROM mail_message
           WHERE body LIKE '%${tag} note %'
         UNION ALL SELECT model || ' ' || id, id, uid FROM ${tag}`,
      ),
    async close() {
      odoo.psql(
        `SET client_min_messages = warning; DROP FUNCTION ${tag} CASCADE; DROP TABLE ${tag};
         DELETE FROM mail_message WHERE create_uid IN (${uids});
         DELETE FROM res_partner_category WHERE ${tagName} LIKE '${tag}%';
         DELETE FROM purchase_order WHERE name LIKE '${tag}%';
         DELETE FROM crm_lead WHERE name LIKE '${tag}%'`,
      );
      await odoo.call("res.users", "write", [uids, { active: false }]);
    },
  };
}
