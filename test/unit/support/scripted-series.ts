import { vi } from "vitest";
import { GuardedSession } from "../../../src/guard/guard.ts";
import { Facts } from "../../../src/odoo/facts.ts";
import { OdooSession } from "../../../src/odoo/session.ts";
import { OdooSite } from "../../../src/odoo/site.ts";
import { loadPolicy } from "../../../src/policy/document.ts";
import { Odoo } from "../../../src/records/odoo.ts";
import { resolveScope } from "../../../src/records/scope.ts";
import { parseArguments } from "../../../src/tools/arguments.ts";
import { findTool, TOOL_NAMES } from "../../../src/tools/registry.ts";

export const stored = (type, more = {}) => ({ type, store: true, searchable: true, sortable: true, ...more });
export const FIELDS = {
  id: stored("integer"),
  name: stored("char", { required: true }),
  display_name: { type: "char" },
  date_order: stored("datetime"),
  quantity: stored("float", { group_operator: "sum" }),
  partner_id: stored("many2one", { relation: "res.partner" }),
};
const USER = { id: 2, login: "ann", name: "Ann", tz: "America/Los_Angeles", lang: "en_US", partner_id: [3, "Ann"] };
export const REFUSAL = { name: "odoo.exceptions.AccessError", message: "You are not allowed", arguments: [] };
export const UNBOUND = { name: "builtins.TypeError", message: "takes 2 positional arguments", arguments: [] };

/** An Odoo that gives each method the reply in `script`. `sent` has each method's last arguments, `calls` every call. */
export function scriptedSeries(series, script) {
  const sent = {};
  const calls = [];
  const replies = {
    fields_get: FIELDS,
    has_group: true,
    "res.users.read": [{ ...USER, company_id: [1, "One"], company_ids: [1, 2] }],
    "res.company.search_read": [1, 2].map((id) => ({ id, name: `No ${id}`, currency_id: [1, "USD"] })),
    ...script,
  };
  vi.stubGlobal("fetch", async (url, { body }) => {
    const [major, minor] = series.split(".");
    const info = { server_version_info: [major.startsWith("saas") ? major : +major, +minor, 0, "final", 0, "e"] };
    if (url.endsWith("version_info")) return Response.json({ jsonrpc: "2.0", result: info });
    const { params } = JSON.parse(body);
    const [model, method, args, kwargs] =
      params.service === "common" ? ["common", params.method, params.args] : params.args.slice(3);
    sent[method] = args;
    calls.push({ model, method, args, kwargs });
    const reply = replies[`${model}.${method}`] ?? replies[method];
    const result = typeof reply === "function" ? reply(args) : reply;
    if (result !== undefined && result !== REFUSAL && result !== UNBOUND)
      return Response.json({ jsonrpc: "2.0", result });
    const unknown = {
      name: "AttributeError",
      message: `The method '${model}.${method}' does not exist`,
      arguments: [],
    };
    return Response.json({ jsonrpc: "2.0", error: { data: result ?? unknown } });
  });

  const kept = new Map();
  const memory = { get: (key) => kept.get(key), set: (key, value) => void kept.set(key, value), forget() {} };
  const site = new OdooSite({
    url: "https://odoo.example",
    headers: {},
    db: "db",
    transport: "jsonrpc",
    memory,
    onEvent() {},
  });
  // Odoo Online's pace is not under test.
  vi.spyOn(site, "knownVersion", "get").mockImplementation(
    () => kept.get("version") && { ...kept.get("version"), deployment: "self-hosted" },
  );
  return { site, sent, calls };
}

/** Opens such an Odoo to one call of a tool. */
export async function open(series, name, given, script, profile = "standard", policy = undefined) {
  const { site, sent, calls } = scriptedSeries(series, script);
  const session = new OdooSession({
    site,
    credential: { login: "ann", secret: "x", uid: 2 },
    deadline: Date.now() + 20_000,
  });
  const tool = findTool(name);
  const args = parseArguments(tool, given);
  const facts = new Facts(session);
  const scope = await resolveScope(facts, args);
  const look = {
    policy: loadPolicy({ profile, readonly: false, policy }, TOOL_NAMES),
    session,
    lang: "en_US",
    today: "2027-01-01",
  };
  const optional = (tool.alsoReads ?? []).map((model) => ({ model, operation: "read" }));
  const guard = new GuardedSession(look, { ...tool, access: [...tool.access(args), ...optional] });
  return { tool, args, odoo: new Odoo(guard, facts, scope), session, sent, calls };
}

export async function run(...call) {
  const { tool, args, odoo, session, sent } = await open(...call);
  return { ...(await tool.run(args, { odoo })), notes: [...odoo.notes], sent, session };
}

/** Plans a change, and sends it through the guard without waiting for an approval. */
export async function change(...call) {
  const { tool, args, odoo, sent, calls } = await open(...call);
  const context = { odoo, journal: { keep() {} } };
  const plan = await tool.plan(args, context);
  const cleared = await odoo.guard.clear(plan.calls);
  const results = [];
  for (const planned of cleared.calls) results.push(await odoo.guard.apply(planned));
  const callsOf = (wanted) => calls.filter(({ method }) => method === wanted);
  return { report: await tool.report(args, { plan, results }, context), holds: cleared.holds, sent, callsOf };
}
