import { TextArea } from "../../pages/form.tsx";
import { jsonField } from "../../pages/form-input.ts";
import { Problem } from "../../pages/page.tsx";
import { LOCKED } from "../../pipeline/call.ts";
import { policyScreen, storedPolicy } from "./policy-editor.tsx";

export const policyJson = policyScreen({
  path: "/policy/json",
  intro: ({ team, home }) =>
    team.isLocked ? (
      <Problem error={{ message: LOCKED.why, fix: "Correct it below. Save or Check says what is wrong." }} />
    ) : (
      <p>
        The whole document. <a href={`${home}admin/policy`}>The form</a> edits the same one: save before you go there.
      </p>
    ),
  fields({ team }) {
    const policy = storedPolicy(team);
    const text = typeof policy === "string" ? policy : JSON.stringify(policy, null, 2);
    return (
      <div class="wide">
        <TextArea name="policy" label="Policy as JSON" value={text} rows={18} />
      </div>
    );
  },
  read: (_visit, field) => jsonField("policy", field("policy")),
  fieldAt: () => "policy",
});
