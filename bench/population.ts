const CONTACTS = 100_000;

/** Copies the first row that matches `count` times, with `changes` (SQL that may use `n`). Gives the new ids. */
export function cloneRows(odoo, table, count, changes, where = "true") {
  const pairs = Object.entries({ id: "fresh.id", ...changes }).map(([column, sql]) => `'${column}', ${sql}`);
  const ids = odoo.psql(`
    WITH original AS (SELECT own FROM ${table} own WHERE ${where} ORDER BY id LIMIT 1),
      fresh AS (SELECT n, nextval('${table}_id_seq') AS id FROM generate_series(1, ${count}) n)
    INSERT INTO ${table}
    SELECT copy.* FROM original, fresh, jsonb_populate_record(own, jsonb_build_object(${pairs})) copy
    RETURNING id`);
  return ids.trim().split("\n").map(Number);
}

/** Adds, once, 100,000 contacts in 5,000 towns and 200 countries. Gives their ids. */
export function addContacts(odoo) {
  const added = odoo.sql("SELECT id FROM res_partner WHERE ref = 'bench' ORDER BY id").map(({ id }) => id);
  if (added.length > 0) return added;
  const name = "'Contact ' || md5(n::text)";
  const email = "'c' || n || '@example.com'";
  const changes = {
    name,
    complete_name: name,
    email,
    email_normalized: email,
    ref: "'bench'",
    city: "'Town ' || n % 5000",
    country_id: "1 + n % 200",
    state_id: "null",
    commercial_partner_id: "fresh.id",
  };
  const ids = cloneRows(odoo, "res_partner", CONTACTS, changes, "name = 'Gemini Furniture'");
  odoo.psql("VACUUM ANALYZE res_partner");
  return ids;
}
