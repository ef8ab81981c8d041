import { pbkdf2Sync, randomBytes } from "node:crypto";

const KEY_ROUNDS = 6000;

/** Shaped like an API key, and nobody's. */
export const randomKey = () => randomBytes(20).toString("hex");

/** A new user of one group, with an API key. Odoo makes keys only in a browser, so this one goes into its table. */
export async function newUser(odoo, group = "base.group_user") {
  const login = `user-${randomBytes(4).toString("hex")}`;
  const values = { name: login, login, [odoo.major >= 19 ? "group_ids" : "groups_id"]: [[6, 0, [odoo.ref(group)]]] };
  const id = await odoo.call("res.users", "create", [values], { context: { no_reset_password: true } });
  const secret = randomKey();
  const salt = randomBytes(16);
  const encode = (bytes) => bytes.toString("base64").replaceAll("+", ".").replaceAll("=", "");
  const hash = `$pbkdf2-sha512$${KEY_ROUNDS}$${encode(salt)}$${encode(pbkdf2Sync(secret, salt, KEY_ROUNDS, 64, "sha512"))}`;
  odoo.psql(
    `INSERT INTO res_users_apikeys (name, scope, user_id, index, key) VALUES ('test', 'rpc', ${id}, '${secret.slice(0, 8)}', '${hash}')`,
  );
  return {
    login,
    secret,
    async deleteKey() {
      odoo.psql(`DELETE FROM res_users_apikeys WHERE user_id = ${id}`);
      // Odoo remembers a checked key until something clears its caches.
      await odoo.call("res.users", "write", [[id], { tz: "UTC" }]);
    },
    archive: () => odoo.call("res.users", "write", [[id], { active: false }]),
  };
}
