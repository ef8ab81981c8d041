import assert from "node:assert/strict";
import { GuardedSession } from "../src/guard/guard.ts";
import { toSchema } from "../src/odoo/schema.ts";
import { decide, decideTool } from "../src/policy/decide.ts";
import { loadPolicy } from "../src/policy/document.ts";
import { maskTokens } from "../src/policy/withheld.ts";
import { postJson2 } from "./search.ts";

/** All that the policy does for one recorded search: both layers, the withheld columns and the masking. */
export async function policyAlone(odoo, { model, method, body }, resultText) {
  const schema = toSchema(model, await postJson2(odoo, `/json/2/${model}/fields_get`, "{}"));
  const { domain, specification, offset, limit, order, context } = JSON.parse(body);
  const call = { model, method, args: [domain, specification, offset, limit, order], context };
  const policy = loadPolicy({ profile: "standard", readonly: false, policy: null }, []);
  const access = { model, operation: "read" };
  const today = new Date().toISOString().slice(0, 10);
  // The session gives the call back instead of sending it.
  const session = { schema: async () => schema, call: async (permitted) => permitted };
  return async () => {
    assert.equal(decideTool(policy, { name: "odoo_search_read", writes: false }), undefined);
    assert.equal(decide(policy, access, today).verdict, "allow");
    const guard = new GuardedSession({ policy, session, lang: context.lang, today }, { access: [access] });
    const { fields } = await guard.schema(model);
    for (const name of Object.keys(specification))
      assert.equal(await guard.withholds(model, fields[name], false), false);
    assert.equal((await guard.read(call)).method, method);
    maskTokens(policy, resultText);
  };
}
