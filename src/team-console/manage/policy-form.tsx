import { useContext } from "hono/jsx";
import { Choice, FormState, Group, Input, Select, TextArea } from "../../pages/form.tsx";
import { Problem } from "../../pages/page.tsx";
import { Badge, Section } from "../../pages/parts.tsx";
import { profileLabel } from "../../pages/profiles.tsx";
import { LOCKED } from "../../pipeline/call.ts";
import type { ModelRule } from "../../policy/document.ts";
import { refusal } from "../../policy/verdict.ts";
import { bothNames } from "../../tenant/policy-names.ts";
import { TOOLS } from "../../tools/registry.ts";
import { policyScreen, storedPolicy } from "./policy-editor.tsx";
import { PolicyLabels } from "./policy-labels.ts";
import { applyForm, CHANGES, type Document, FORM_OPERATIONS, fieldAt, KEEP, rowsOf } from "./policy-rules.ts";
import { OPERATION_LABELS } from "./what-if.tsx";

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
  async fields({ team }, labels) {
    if (team.isLocked) return undefined;
    const { approval, fields, tools } = team.policyFor();
    const rules = [];
    for (const [row, [model, rule]] of rowsOf(storedPolicy(team) as Document).entries()) {
      const isMissing = Boolean(model) && (await labels.describe(model)).isMissing;
      rules.push(<Rule {...{ model, rule, row, labels, isMissing }} />);
    }
    const withheld = [];
    for (const entry of fields.withhold) {
      const { label, isMissing } = await labels.describeWithheld(entry);
      withheld.push(
        <li>
          {bothNames(entry, label)} {isMissing && <Missing />}
        </li>,
      );
    }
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
            A rule is for one model, which is a kind of record. Type the name that Odoo shows, such as Invoices, a
            technical name, or a pattern such as <code>hr.*</code>. What cannot be read cannot be changed either.
            Allowing anything needs a reason.
          </p>
          <p>
            A rule for a document also covers its lines, and known buttons that make one, such as Create Invoice on an
            order.
          </p>
          {rules}
        </Section>
        <Section title="Fields and tools">
          <TextArea
            name="withhold"
            label="Withhold these fields"
            hint="One a line, such as Employee: Passport No, or hr.employee.passport_id. A PDF that could print one is then refused, so a field of Contact stops quotations and invoices. Passwords, tokens and keys are withheld without being listed."
            value={fields.withhold.join("\n")}
          />
          {withheld.length > 0 && (
            <ul class="soft" aria-label="Withheld now">
              {withheld}
            </ul>
          )}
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
  async read(visit, field) {
    const { team } = visit;
    if (team.isLocked) throw refusal(LOCKED, "A");
    await (await PolicyLabels.of(visit)).resolve(field);
    return applyForm(storedPolicy(team) as Document, field);
  },
  fieldAt,
});

function Missing() {
  return <Badge tone="bad">Not found in this Odoo</Badge>;
}

type RuleProps = { model: string; rule: ModelRule; row: number; labels: PolicyLabels; isMissing?: boolean };

function Rule({ model, rule, row, labels, isMissing }: RuleProps) {
  const typed = useContext(FormState)?.typed.get(`model_${row}`) ?? model;
  const isReadOnly = rule.read !== false && CHANGES.every((operation) => rule[operation] === false);
  const title = [!model && "New rule", labels.describeModel(typed)].filter(Boolean).join(" for ");
  return (
    <fieldset class="rule">
      <legend>
        {title} {isMissing && typed === model && <Missing />}
      </legend>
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
      {isReadOnly ? (
        <p class="soft">Read only: all but reading is refused.</p>
      ) : (
        <Choice name={`readonly_${row}`} label="Read only" hint="Refuses everything but reading." />
      )}
      {model && <Choice name={`remove_${row}`} label="Remove this rule" />}
    </fieldset>
  );
}
