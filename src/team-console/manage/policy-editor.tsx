import type { Child } from "hono/jsx";
import { HOUR_MS } from "../../clock.ts";
import { Failure, type FailureBody, fromBody } from "../../failure.ts";
import { canonicalJson, parseJson } from "../../json.ts";
import type { Fields } from "../../pages/browser.ts";
import { Form, Hidden } from "../../pages/form.tsx";
import { blaming, kindOf } from "../../pages/form-input.ts";
import { Section } from "../../pages/parts.tsx";
import type { Screen } from "../../pages/screen.tsx";
import { loadPolicy, type Policy } from "../../policy/document.ts";
import { digest, randomToken } from "../../secrets.ts";
import { requireRealNames } from "../../tenant/policy-names.ts";
import type { Team } from "../../tenant/team.ts";
import { TOOL_NAMES } from "../../tools/registry.ts";
import type { AdminVisit } from "../visit.tsx";
import { PolicyLabels } from "./policy-labels.ts";
import { WhatIf } from "./what-if.tsx";
import { type Answer, answerWhatIf } from "./what-if-answer.ts";

/** An unsaved form and its verdict, kept across the redirect. */
type Trial = { id: string; path: string; typed: string; answer: Answer };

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
      const loaded = loadDraft(team, policy);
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
              <WhatIf action={`${pathOf(visit)}/try`} answer={trial?.answer} labels={labels} />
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
        const answer = await answerWhatIf(visit, loaded, field);
        const trial: Trial = { id: randomToken(6), path: editor.path, typed: field.all.toString(), answer };
        visit.team.lasting.set(trialKey(visit), trial, HOUR_MS);
        return { to: `${pathOf(visit)}?trial=${trial.id}#what-if` };
      },
    },
  };
}

/** Where the document's schema has no words of its own, the message has Zod's, which make no sentence. */
function loadDraft({ settings }: Team, policy: unknown): Policy {
  try {
    return loadPolicy({ ...settings, policy }, TOOL_NAMES);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const message = error.message
      .replace(/Invalid input: expected (\w+), received \w+/, (_, expected) => `must be ${kindOf(expected)}`)
      .replace(/Too small: expected \w+ to be >=/, "must be at least ")
      .replace(/Too big: expected \w+ to be <=/, "must be at most ");
    throw fromBody({ ...error.toJSON(), message });
  }
}

function stampOf(team: Team): string {
  return digest(canonicalJson(storedPolicy(team)));
}

function requireUnchanged(team: Team, field: Fields): void {
  if (field("base") === stampOf(team)) return;
  const message = "The policy has been changed since you opened this page, and saving would undo that.";
  throw new Failure("invalid", message, "Open Policy in a new tab, and make your changes there.", { status: 409 });
}
