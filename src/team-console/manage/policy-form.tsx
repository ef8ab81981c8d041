import { Choice, Group, Input, Select, TextArea } from "../../pages/form.tsx";
import { Problem } from "../../pages/page.tsx";
import { Section } from "../../pages/parts.tsx";
import { profileLabel } from "../../pages/profiles.tsx";
import { LOCKED } from "../../pipeline/call.ts";
import type { ModelRule } from "../../policy/document.ts";
import { refusal } from "../../policy/verdict.ts";
import { TOOLS } from "../../tools/registry.ts";
import { OPERATION_LABELS, policyScreen, storedPolicy } from "./policy-editor.tsx";
import { applyForm, type Document, FORM_OPERATIONS, fieldAt, KEEP, rowsOf } from "./policy-rules.ts";

export const policyForm = policyScreen({
  path: "/policy",
  intro: ({ team, home }) => (
    <>
      {team.isLocked && <Problem error={{ message: LOCKED.why, fix: "The form cannot show it: correct the JSON." }} />}
      <p>
        Rules that tighten or widen the{" "}
        <a href={`${home}admin/settings`}>{profileLabel(team.settings.profile)} profile</a>. You can also{" "}
        <a href={`${home}admin/policy/json`}>edit them as JSON</a>: save before you go there.
      </p>
    </>
  ),
  fields({ team }) {
    if (team.isLocked) return undefined;
    const { approval, fields, tools } = team.policyFor();
    return (
      <>
        <Section title="Approvals">
          <Choice
            name="second_person"
            label="Nobody approves their own request"
            hint="Another team admin must, and gets an activity in Odoo."
            checked={approval.second_person}
          />
          <Input
            name="bulk_over"
            label="Hold a call that changes more records than"
            type="number"
            min={0}
            value={String(approval.bulk_over)}
          />
        </Section>
        <Section title="Rules for models">
          <p>
            A rule is for one model, or for a pattern such as <code>hr.*</code>. What cannot be read cannot be changed
            either. Allowing anything needs a reason.
          </p>
          {rowsOf(storedPolicy(team) as Document).map(([model, rule], row) => (
            <Rule {...{ model, rule, row }} />
          ))}
        </Section>
        <Section title="Fields and tools">
          <TextArea
            name="withhold"
            label="Withhold these fields"
            hint="One a line, such as res.partner.vat. Passwords, tokens and keys are withheld without being listed."
            value={fields.withhold.join("\n")}
          />
          <Group name="disabled" label="Switch these tools off">
            <div class="columns">
              {TOOLS.map(({ name }) => (
                <Choice name="disabled" value={name} label={name} checked={tools.disabled.includes(name)} />
              ))}
            </div>
          </Group>
        </Section>
      </>
    );
  },
  read(team, field) {
    if (team.isLocked) throw refusal(LOCKED, "A");
    return applyForm(storedPolicy(team) as Document, field);
  },
  fieldAt,
});

function Rule({ model, rule, row }: { model: string; rule: ModelRule; row: number }) {
  return (
    <fieldset class="rule">
      <legend>{model || "New rule"}</legend>
      <div class="row">
        <Input name={`model_${row}`} label="Model or pattern" value={model} list="models" />
        <Input name={`reason_${row}`} label="Reason" value={rule.reason} />
        <Input name={`expires_${row}`} label="Allow until" type="date" value={rule.expires} />
      </div>
      <div class="row">
        {FORM_OPERATIONS.map((operation) => {
          const setting = rule[operation];
          const options = {
            "": "As profile",
            true: "Allow",
            ...(operation !== "read" && { approve: "Ask first" }),
            false: "Refuse",
            ...(Array.isArray(setting) && { [KEEP]: "Only listed" }),
          };
          const value = Array.isArray(setting) ? KEEP : String(setting ?? "");
          return <Select name={`${operation}_${row}`} label={OPERATION_LABELS[operation]} {...{ options, value }} />;
        })}
      </div>
      {Array.isArray(rule.call) && <p class="soft">Methods listed in the JSON: {rule.call.join(", ") || "none"}.</p>}
      {rule.schema !== undefined && (
        <p class="soft">The JSON also sets schema to {String(rule.schema)}, which stays.</p>
      )}
      {model && <Choice name={`remove_${row}`} label="Remove this rule" />}
    </fieldset>
  );
}
