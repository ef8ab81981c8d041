import { today } from "../../clock.ts";
import type { Fields } from "../../pages/browser.ts";
import { Input, Select } from "../../pages/form.tsx";
import { parseForm } from "../../pages/form-input.ts";
import { Badge, Section, type Tone } from "../../pages/parts.tsx";
import { checkPolicy, policyQuestion } from "../../policy/check.ts";
import type { Operation, Policy } from "../../policy/document.ts";
import { type Ruling, strictest, type Verdict } from "../../policy/verdict.ts";
import { isWithheld, withheldByDocument, withheldVerdict } from "../../policy/withheld.ts";
import { bothNames } from "../../tenant/policy-names.ts";
import type { PolicyLabels } from "./policy-labels.ts";

export const OPERATION_LABELS: Record<Operation, string> = {
  read: "Read",
  create: "Create",
  write: "Change",
  unlink: "Delete",
  call: "Call a method",
  schema: "Add a field",
};
const RULINGS: Record<Ruling, [label: string, tone: Tone]> = {
  allow: ["Allowed", "good"],
  approve: ["Needs approval", "waiting"],
  refuse: ["Refused", "bad"],
};
const ON_FIELDS: Operation[] = ["read", "create", "write"];

export type Answer = { verdict: Verdict; ifButton?: Verdict; subject: string; withheld: string[] };

export async function answerWhatIf(policy: Policy, labels: PolicyLabels, form: Fields): Promise<Answer> {
  const { model, field } = await labels.subject(form("model").trim(), "model");
  const asked = { model, operation: form("operation"), method: form("method").trim() || undefined };
  const question = parseForm(policyQuestion, asked);
  const { if_button: ifButton, ...verdict } = checkPolicy(policy, question, today());
  const nameOf = async (own: string) => bothNames(`${model}.${own}`, (await labels.describe(model, own)).label);
  const touchesFields = ON_FIELDS.includes(question.operation);
  if (field && touchesFields) {
    const own = isWithheld(policy, model, field) ? withheldVerdict(model, field) : undefined;
    return { verdict: strictest(verdict, own), subject: await nameOf(field), withheld: [] };
  }
  const listed = touchesFields && verdict.verdict !== "refuse" ? withheldByDocument(policy, model) : [];
  const withheld = [];
  for (const { field: own } of listed) {
    // A pattern also covers models that have no such field.
    if (!(await labels.describe(model, own)).isMissing) withheld.push(await nameOf(own));
  }
  return { verdict, ifButton, subject: labels.describeModel(model), withheld };
}

/** Its button is the form's first, so that Enter in any field checks and never saves. */
export function WhatIf({ action, answer, labels }: { action: string; answer?: Answer; labels: PolicyLabels }) {
  return (
    <Section title="What would happen if" id="what-if">
      <p>
        Try the policy as it stands above, saved or not, on a model or on a field such as Contact: Email. Odoo's own
        rights apply as well, and are not checked here.
      </p>
      <div class="row">
        <Select name="operation" label="Operation" options={OPERATION_LABELS} value="write" />
        <Input name="model" label="On the model or field" list="models" placeholder="Invoices" />
        <Input name="method" label="Method, if any" placeholder="action_confirm" />
      </div>
      <datalist id="models">
        {labels.known.map(([model, ...names]) => (
          <option value={model}>{names.join(", ")}</option>
        ))}
      </datalist>
      <div class="buttons">
        <button type="submit" formaction={action}>
          Check
        </button>
      </div>
      {answer && (
        <div role="status">
          <Ruled verdict={answer.verdict} />
          {answer.ifButton && <Ruled verdict={answer.ifButton} when="If it is a button in the person's own view: " />}
          {answer.withheld.length > 0 && <p>Except for what is withheld: {answer.withheld.join(", ")}.</p>}
          <p class="soft">For {answer.subject}</p>
        </div>
      )}
    </Section>
  );
}

function Ruled({ verdict: { verdict, why, rule }, when }: { verdict: Verdict; when?: string }) {
  const [label, tone] = RULINGS[verdict];
  return (
    <p>
      {when}
      <Badge tone={tone}>{label}</Badge> {why} <small>Rule: {rule}</small>
    </p>
  );
}
