import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, it } from "vitest";
import { onEachOdoo, useGateway } from "./support/suite.ts";

const gateway = await useGateway();

const MAX_TOKENS = 21_000;
const AT_ONCE = 3;
/** Written apart from the policy's own list, so that a hole in that list shows. */
const SECRET_NAME = "(^|_)(password|pass|secret|token|api_?key|private_key)$";

/** Every value that Odoo's database holds in a column named like a secret, and the database's own secret. */
function secretsOf(odoo) {
  const columns = odoo.sql(`SELECT table_name, column_name FROM information_schema.columns WHERE table_schema = 'public'
    AND column_name ~ '${SECRET_NAME}' AND data_type IN ('character varying', 'text')`);
  const selects = columns.map(({ table_name, column_name }) => `SELECT "${column_name}"::text FROM "${table_name}"`);
  const all = ["SELECT value FROM ir_config_parameter WHERE key = 'database.secret'", ...selects].join(" UNION ");
  return odoo.sql(`SELECT value FROM (${all}) secrets WHERE length(value) > 11`).map(({ value }) => value);
}

onEachOdoo("describing, searching and reading every model", (odoo) => {
  it.each(["admin", "sales"])(
    "as %s gives no internal error, no oversized result and no secret",
    async (login) => {
      const user = await (await gateway.tenant(odoo)).as(login);
      const secrets = secretsOf(odoo);
      const models = odoo.sql("SELECT model FROM ir_model ORDER BY model").map(({ model }) => model);
      const problems = [];
      let opened = 0;

      async function check(tool, args, allowed = undefined) {
        const text = await user.text(tool, args);
        const result = JSON.parse(text);
        const report = (problem) => problems.push(`${tool} ${args.model}: ${problem}`);
        const { error } = result;
        if (error && !["policy", "access", "odoo"].includes(error.kind) && !allowed?.test(error.message)) report(text);
        if (error?.rule === "undeclared") report(text);
        if (text.length > MAX_TOKENS && countTokens(text) > MAX_TOKENS) report(`${countTokens(text)} tokens`);
        if (secrets.some((secret) => text.includes(secret))) report("a secret");
        return result;
      }

      async function work() {
        for (let model = models.pop(); model; model = models.pop()) {
          await check("odoo_describe", { model });
          const { rows } = await check("odoo_search_read", { model });
          const [id] = rows?.[0] ?? [];
          if (rows?.length === 0) await check("odoo_read", { model, ids: [1] }, /can see has the id 1\.$/);
          if (id > 0 && (await check("odoo_read", { model, ids: [id] })).records) opened += 1;
        }
      }

      await Promise.all(Array.from({ length: AT_ONCE }, work));
      expect(problems).toEqual([]);
      expect(secrets).not.toEqual([]);
      expect(opened).toBeGreaterThan(40);
    },
    600_000,
  );
});
