import type { Child } from "hono/jsx";
import { HOUR_MS, today } from "../../clock.ts";
import { Failure, type FailureBody } from "../../failure.ts";
import { canonicalJson, parseJson } from "../../json.ts";
import type { Fields } from "../../pages/browser.ts";
import { Form, Hidden, Input, Select } from "../../pages/form.tsx";
import { blaming, parseForm } from "../../pages/form-input.ts";
import { Badge, Section, type Tone } from "../../pages/parts.tsx";
import type { Screen } from "../../pages/screen.tsx";
import { checkPolicy, policyQuestion } from "../../policy/check.ts";
import { loadPolicy, type Operation } from "../../policy/document.ts";
import type { Ruling, Verdict } from "../../policy/verdict.ts";
import { digest, randomToken } from "../../secrets.ts";
import { requireRealNames } from "../../tenant/policy-names.ts";
import type { Team } from "../../tenant/team.ts";
import { TOOL_NAMES } from "../../tools/registry.ts";
import type { AdminVisit } from "../visit.tsx";
import { PolicyLabels } from "./policy-labels.ts";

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

/** An unsaved form and its verdict, kept across the redirect. */
type Trial = { id: string; path: string; typed: string; model: string; answer: ReturnType<typeof checkPolicy> };

/** One way of editing the policy. */
export type Editor = {
  path: string;
  intro(visit: AdminVisit): Child;
  /** Nothing if the stored policy cannot be edited this way. */
  fields(visit: AdminVisit, labels: PolicyLabels): Child | Promise<Child>;
  /** The document that the form stands for. */
  read(visit: AdminVisit, field: Fields): unknown;
  /** The field that holds what is wrong with the document. */
  fieldAt(failure: FailureBody, field: Fields): string | undefined;
};

/** The API also takes a policy as a text of JSON. */
export function storedPolicy({ settings: { policy } }: Team): unknown {
  return typeof policy === "string" ? (parseJson(policy) ?? policy) : (policy ?? { version: 1 });
}

export function policyScreen(editor: Editor): Screen<AdminVisit> {
  const load = async (visit: AdminVisit, field: Fields) => {
    const { team } = visit;
    requireUnchanged(team, field);
    const policy = await editor.read(visit, field);
    const place = (failure: FailureBody) => editor.fieldAt(failure, field);
    return blaming(place, async () => {
      const loaded = loadPolicy({ ...team.settings, policy }, TOOL_NAMES);
      await requireRealNames(team, visit.viewer, loaded);
      return { policy, loaded };
    });
  };
  const pathOf = ({ home }: AdminVisit) => `${home}admin${editor.path}`;
  const trialKey = ({ viewer }: AdminVisit) => `console/${viewer.uid}/trial`;
  return {
    path: editor.path,
    title: "Policy",
    async view(visit) {
      const kept = visit.team.lasting.get<Trial>(trialKey(visit));
      const trial = kept?.path === editor.path && kept.id === visit.c.req.query("trial") ? kept : undefined;
      const labels = await PolicyLabels.of(visit);
      const fields = await editor.fields(visit, labels);
      return (
        <>
          {editor.intro(visit)}
          {fields && (
            <Form action="save" draft={trial && { typed: new URLSearchParams(trial.typed) }}>
              <Hidden name="base" value={stampOf(visit.team)} />
              {fields}
              <WhatIf action={`${pathOf(visit)}/try`} trial={trial} labels={labels} />
              <Section title="Save">
                <p>{trial ? "Checking has saved nothing. " : ""}A saved policy applies from the next call.</p>
                <div class="buttons">
                  <button type="submit" class="main">
                    Save policy
                  </button>
                </div>
              </Section>
            </Form>
          )}
        </>
      );
    },
    actions: {
      async save(visit, field) {
        const { team, update } = visit;
        const { policy } = await load(visit, field);
        await update(() => {
          requireUnchanged(team, field);
          return { policy };
        });
        return { say: "The policy is saved." };
      },
      async try(visit, field) {
        const { loaded } = await load(visit, field);
        const model = (await PolicyLabels.of(visit)).model(field("model").trim(), "model");
        const asked = { model, operation: field("operation"), method: field("method").trim() };
        const question = parseForm(policyQuestion, { ...asked, method: asked.method || undefined });
        const answer = checkPolicy(loaded, question, today());
        const trial: Trial = { id: randomToken(6), path: editor.path, typed: field.all.toString(), model, answer };
        visit.team.lasting.set(trialKey(visit), trial, HOUR_MS);
        return { to: `${pathOf(visit)}?trial=${trial.id}#what-if` };
      },
    },
  };
}

function stampOf(team: Team): string {
  return digest(canonicalJson(storedPolicy(team)));
}

function requireUnchanged(team: Team, field: Fields): void {
  if (field("base") === stampOf(team)) return;
  const message = "The policy has been changed since you opened this page, and saving would undo that.";
  throw new Failure("invalid", message, "Open Policy in a new tab, and make your changes there.", { status: 409 });
}

/** Its button is the form's first, so that Enter in any field checks and never saves. */
function WhatIf({ action, trial, labels }: { action: string; trial?: Trial; labels: PolicyLabels }) {
  const answer = trial?.answer;
  return (
    <Section title="What would happen if" id="what-if">
      <p>Try the policy as it stands above, saved or not. Odoo's own rights apply as well, and are not checked here.</p>
      <div class="row">
        <Select name="operation" label="Operation" options={OPERATION_LABELS} value="write" />
        <Input name="model" label="On the model" list="models" placeholder="Invoices" />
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
          <Answer verdict={answer} />
          {answer.if_button && (
            <Answer verdict={answer.if_button} when="If it is a button in the person's own view: " />
          )}
          <p class="soft">For {labels.describeModel(trial.model)}</p>
        </div>
      )}
    </Section>
  );
}

function Answer({ verdict: { verdict, why, rule }, when }: { verdict: Verdict; when?: string }) {
  const [label, tone] = RULINGS[verdict];
  return (
    <p>
      {when}
      <Badge tone={tone}>{label}</Badge> {why} <small>Rule: {rule}</small>
    </p>
  );
}
