import { describe, expect, test } from "vitest";
import { GuardedSession } from "../../src/guard/guard.ts";
import { Facts } from "../../src/odoo/facts.ts";
import { toSchema } from "../../src/odoo/schema.ts";
import { loadPolicy } from "../../src/policy/document.ts";
import { Odoo } from "../../src/records/odoo.ts";

const SOURCES = import.meta.glob("/src/**/*.{ts,tsx}", { query: "?raw", import: "default", eager: true });
const TOOL_CODE = Object.keys(SOURCES).filter((path) => /^\/src\/(tools|records)\//.test(path));

/** The modules that a file loads, directly or not. Types load nothing. */
function loadedBy(path, found = new Set()) {
  for (const [, imported, loadedLater] of (SOURCES[path] ?? "").matchAll(
    /^(?:import|export)(?! type )[^;]*?from "([^"]+)"|import\("([^"]+)"/gm,
  )) {
    const target = imported ?? loadedLater;
    const next = target.startsWith(".") ? new URL(target, `file://${path}`).pathname : target;
    if (!found.has(next)) loadedBy(next, found.add(next));
  }
  return found;
}

describe("a tool's code", () => {
  const WAYS_OUT =
    /^\/src\/(odoo\/(session|site|transport\/(channel|exchange))\.ts|(tenant|pipeline)\/)|^cloudflare:|^node:(net|tls|http)/;
  const waysOut = (path) => [...loadedBy(path)].filter((module) => WAYS_OUT.test(module));

  test("loads no session, transport or tenant", () => {
    expect(waysOut("/src/tenant/team.ts")).toContain("/src/odoo/transport/channel.ts");
    expect(TOOL_CODE).toContain("/src/tools/execute.ts");
    expect(TOOL_CODE.flatMap((path) => waysOut(path).map((module) => `${path} loads ${module}`))).toEqual([]);
  });

  test("neither fetches nor applies a change itself", () => {
    const DIRECT = /(?<![\w.])(fetch\(|import\((?!"))|globalThis|WebSocket|guard\.(apply|clear)\(|as GuardedSession/;
    expect(TOOL_CODE.filter((path) => DIRECT.test(SOURCES[path]))).toEqual([]);
  });
});

test("no model's name is exported as a constant by two files", () => {
  const names = Object.values(SOURCES).flatMap((source) =>
    [...source.matchAll(/^export const [A-Z_]+ = "([a-z_]+(?:\.[a-z_]+)+)";$/gm)].map(([, model]) => model),
  );
  expect(names).toContain("ir.attachment");
  expect(names).toEqual([...new Set(names)]);
});

const relation = (model) => ({ type: "many2one", relation: model });
const FIELDS = {
  "sale.order": { id: { type: "integer" }, name: { type: "char" }, partner_id: relation("res.partner") },
  "account.payment.register": { payment_token_id: relation("payment.token") },
};

/** A guard whose session notes what it is asked to send. */
function guarded(declaration) {
  const sent = [];
  const buttons = [{ name: "action_create_payments", type: "object" }];
  const session = {
    call: async (call) => void sent.push(call),
    schema: async (model) => toSchema(model, FIELDS[model] ?? {}),
    views: async () => ({ form: { buttons }, list: { buttons: [] } }),
    user() {},
    isIn() {},
    version() {},
    transport() {},
  };
  const policy = loadPolicy({ profile: "standard", readonly: false, policy: null }, []);
  return {
    sent,
    session,
    guard: new GuardedSession({ policy, session, lang: "en_US", today: "2027-01-02" }, declaration),
  };
}

const refusedBy = (rule) => expect.objectContaining({ details: { rule, layer: "B" } });
const searchOf = (model) => ({ model, method: "search", args: [[]] });

test("nothing that a tool is handed leads to the session", () => {
  const { guard, session } = guarded({ access: [] });
  const reachable = new Set([new Odoo(guard, new Facts(session), { context: {} })]);
  for (const value of reachable) {
    if (typeof value === "function") continue;
    const getters = Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(value) ?? {}));
    const names = [...Object.keys(value), ...getters.flatMap(([name, { get }]) => (get && name !== "now" ? name : []))];
    for (const name of names)
      if (Object(value[name]) === value[name] && name !== "__proto__") reachable.add(value[name]);
  }
  expect(reachable).toContain(guard.policy);
  expect([...reachable].filter((value) => value === session || value === session.call)).toEqual([]);
});

describe("a tool that declared a write to orders", () => {
  const access = [{ model: "sale.order", operation: "write" }];
  const write = { model: "sale.order", method: "write", ids: [1], args: [{ name: "x" }] };

  test.for([
    ["read another model", (guard) => guard.read(searchOf("hr.employee"))],
    ["describe it", (guard) => guard.schema("hr.employee")],
    ["preview it", (guard) => guard.preview({ model: "hr.employee", method: "onchange", ids: [] })],
    ["follow to it", (guard) => guard.follow("hr.employee")],
    ["write as if reading", (guard) => guard.read(write)],
    ["write as if previewing", (guard) => guard.preview(write)],
    ["plan a write elsewhere", (guard) => guard.clear([write, { ...write, model: "res.partner" }])],
    ["plan a delete", (guard) => guard.clear([{ model: "sale.order", method: "unlink", ids: [1] }])],
    ["plan a button", (guard) => guard.clear([{ model: "sale.order", method: "action_confirm", ids: [1] }])],
  ])("cannot %s", async ([, attempt]) => {
    const { guard, sent } = guarded({ access, plumbing: ({ model }) => model === "mail.compose.message" });
    await expect(async () => attempt(guard)).rejects.toThrow(refusedBy("undeclared"));
    expect(sent).toEqual([]);
  });

  test("can plan that write, quietly, and read along the orders' relations", async () => {
    const { guard, sent } = guarded({ access });
    const context = { no_mail_to_attendees: true, skip_sms: true, discard_logo_check: true };
    expect(await guard.clear([write])).toMatchObject({ calls: [{ ...write, context }], holds: [] });
    await guard.schema("sale.order");
    await guard.read(searchOf("res.partner"));
    expect(sent).toMatchObject([searchOf("res.partner")]);
  });

  test("cannot even open the form of a wizard in a closed tier", async () => {
    const { guard, sent } = guarded({ access, follows: true });
    guard.follow("portal.wizard");
    const opening = guard.preview({ model: "portal.wizard", method: "onchange", ids: [] });
    await expect(opening).rejects.toThrow(refusedBy("tier.security"));
    expect(sent).toEqual([]);
  });

  test("is still judged on a model that it follows", async () => {
    const { guard } = guarded({ access, follows: true });
    guard.follow("ir.config_parameter");
    await expect(guard.read(searchOf("ir.config_parameter"))).rejects.toThrow(refusedBy("tier.secrets"));
  });
});

test.for([
  [{ payment_token_id: false }, []],
  [{}, ["effect"]],
])("a button on a wizard that the plan creates with %j is held by %j", async ([values, rules]) => {
  const model = "account.payment.register";
  const { guard } = guarded({ access: [], follows: true });
  guard.follow(model);
  const { holds } = await guard.clear([
    { model, method: "create", args: [values] },
    { model, method: "action_create_payments", ids: [], onCreated: true },
  ]);
  expect(holds.map(({ rule }) => rule)).toEqual(rules);
});
