import { Input, Select } from "../../pages/form.tsx";
import { Badge, Section, type Tone } from "../../pages/parts.tsx";
import type { Operation } from "../../policy/document.ts";
import type { Ruling, Verdict } from "../../policy/verdict.ts";
import type { PolicyLabels } from "./policy-labels.ts";
import type { Answer } from "./what-if-answer.ts";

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
          {answer.cases?.map(([when, verdict]) => (
            <Ruled verdict={verdict} when={`${when}: `} />
          ))}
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
