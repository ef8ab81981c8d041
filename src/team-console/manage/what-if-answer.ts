import { today } from "../../clock.ts";
import { GuardedSession } from "../../guard/guard.ts";
import type { Look } from "../../guard/inspection.ts";
import { Facts } from "../../odoo/facts.ts";
import type { Fields } from "../../pages/browser.ts";
import { parseForm } from "../../pages/form-input.ts";
import { toolVerdict } from "../../pipeline/call.ts";
import { checkPolicy, type PolicyQuestion, policyQuestion } from "../../policy/check.ts";
import { decide } from "../../policy/decide.ts";
import type { Operation, Policy } from "../../policy/document.ts";
import { operationsOf } from "../../policy/methods.ts";
import { strictest, type Verdict } from "../../policy/verdict.ts";
import type { Model } from "../../records/model.ts";
import { Odoo } from "../../records/odoo.ts";
import { resolveScope } from "../../records/scope.ts";
import { bothNames, noSuchField } from "../../tenant/policy-names.ts";
import type { Team } from "../../tenant/team.ts";
import { addField } from "../../tools/add-field.ts";
import { TOOLS } from "../../tools/registry.ts";
import type { AdminVisit } from "../visit.tsx";
import { PolicyLabels } from "./policy-labels.ts";
import { guardVerdict, refusalBy, type SupposedCall } from "./supposed-call.ts";

const ON_FIELDS: Operation[] = ["read", "create", "write"];
/** The tools that can do an operation on any model. */
const TOOLS_FOR: Record<Operation, string[]> = {
  read: ["odoo_search_read", "odoo_read", "odoo_read_group", "odoo_export", "odoo_execute"],
  create: ["odoo_create", "odoo_import", "odoo_execute"],
  write: ["odoo_write", "odoo_import", "odoo_execute"],
  unlink: ["odoo_unlink", "odoo_execute"],
  call: ["odoo_action", "odoo_execute"],
  schema: [addField.name],
};
const ADVICE = {
  model: "is not one model. Give a model or a field, such as Contact: Email.",
  method: "is not a method's name. Give the technical one, such as action_confirm.",
};

/** Another verdict, and when it holds. */
type Case = [when: string, verdict: Verdict];
type Judged = { verdict: Verdict; cases: Case[] };
export type Answer = { verdict: Verdict; cases?: Case[]; subject: string; withheld: string[] };

/** What the admin's own call would meet under `policy`. Odoo is asked for fields and views, and for no record. */
export async function answerWhatIf(visit: AdminVisit, policy: Policy, form: Fields): Promise<Answer> {
  const { team, viewer } = visit;
  const labels = await PolicyLabels.of(visit);
  const subject = await labels.subject(form("model").trim(), "model");
  const operation = form("operation");
  const method = (operation === "call" && form("method").trim()) || undefined;
  const question = parseForm(policyQuestion, { model: subject.model, operation, method }, ADVICE);
  await labels.requireModel(question.model, "model");

  const session = team.session(viewer, Date.now() + team.timeoutMs);
  const facts = new Facts(session);
  const scope = await resolveScope(facts, {});
  const look = { policy, session, lang: scope.lang, today: today() };
  const operations = method ? operationsOf(method) : [question.operation];
  const touchesFields = operations.some((own) => ON_FIELDS.includes(own));
  const name = touchesFields ? subject.field : undefined;
  const nameOf = async (own: string) =>
    bothNames(`${question.model}.${own}`, (await labels.describe(question.model, own)).label);

  let judged: Judged = { verdict: beforeOdoo(look, question), cases: [] };
  const withheld: string[] = [];
  if (judged.verdict.verdict !== "refuse") {
    const guard = new GuardedSession(look, { access: [{ model: question.model, operation: "read" }] });
    const model = await new Odoo(guard, facts, scope).model(question.model);
    const field = name ? fieldNamed(model, name) : undefined;
    judged = await byGuard(look, question, { model: model.odooName, operations, field, method }, judged.verdict);
    for (const own of touchesFields && !field && judged.verdict.verdict !== "refuse" ? model.fields : []) {
      if (await model.withholds(own)) withheld.push(await nameOf(own.name));
    }
  }
  return {
    ...(await bySwitch(team, byTools(visit, policy, question, judged))),
    subject: name ? await nameOf(name) : labels.describeModel(question.model),
    withheld,
  };
}

function fieldNamed(model: Model, name: string) {
  const field = model.find(name);
  if (field) return field;
  throw noSuchField(model.name, name, model.fields, "model");
}

/** Layer A, which takes any method for a button until the guard has seen the view. */
function beforeOdoo({ policy, today }: Look, question: PolicyQuestion): Verdict {
  const { if_button, ...verdict } = checkPolicy(policy, question, today);
  if (question.operation !== "schema") return (question.method && if_button) || verdict;
  const access = addField.access({ model: question.model, label: "Any", type: "char" });
  return strictest(verdict, ...access.map((own) => decide(policy, own, today)));
}

async function byGuard(look: Look, question: PolicyQuestion, call: SupposedCall, first: Verdict): Promise<Judged> {
  const judge = async (changed: Partial<SupposedCall> = {}) =>
    strictest(first, await guardVerdict(look, { ...call, ...changed }));
  const verdict = await judge();
  const cases: Case[] = [["For some records or values", await judge({ atWorst: true })]];
  const { if_button, ...asMethod } = checkPolicy(look.policy, question, look.today);
  if (if_button && verdict.rule === asMethod.rule)
    cases.push(["If it is a button in the person's own view", if_button]);
  else if (if_button) cases.push(["If the person's own view has no such button", strictest(verdict, asMethod)]);
  if (call.method === "message_post" && verdict.verdict !== "refuse") {
    const asWrite = checkPolicy(look.policy, { model: call.model, operation: "write" }, look.today);
    const note = await guardVerdict(look, { ...call, kwargs: { subtype_xmlid: "mail.mt_note" } });
    cases.push(["As an internal note", note ?? asWrite]);
  }
  return { verdict, cases: cases.filter(([, own]) => own.verdict !== verdict.verdict) };
}

/** An operation is refused once every tool that can do it is. */
function byTools({ viewer }: AdminVisit, policy: Policy, { operation }: PolicyQuestion, judged: Judged): Judged {
  // The team as it would be with this policy saved.
  const team = { isLocked: false, policyFor: () => policy };
  const tools = TOOLS.filter(({ name }) => TOOLS_FOR[operation].includes(name));
  const refusals = tools.flatMap((tool): Case[] => {
    const verdict = toolVerdict(team, viewer, tool);
    return verdict ? [[`With ${tool.name}`, verdict]] : [];
  });
  const [first] = refusals;
  if (first && refusals.length === tools.length) return { verdict: first[1], cases: [] };
  if (judged.verdict.verdict === "refuse") return judged;
  return { ...judged, cases: [...judged.cases, ...refusals.filter(([, { rule }]) => rule !== "readonly")] };
}

async function bySwitch(team: Team, judged: Judged): Promise<Judged> {
  const verdict = await refusalBy(() => team.requireEnabled());
  return verdict ? { verdict, cases: [["Once it is switched on", judged.verdict], ...judged.cases] } : judged;
}
