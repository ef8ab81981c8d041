import { AccessFields } from "../oauth/access-fields.tsx";
import { issueToken, newToken } from "../oauth/connections.ts";
import { sourceOf } from "../pages/browser.ts";
import { SecretField, signInPlace } from "../pages/credential-fields.tsx";
import { Form, Input, Submit } from "../pages/form.tsx";
import { blaming, parseForm } from "../pages/form-input.ts";
import { Section } from "../pages/parts.tsx";
import { type Screen, Secrets } from "../pages/screen.tsx";
import { signInHelp } from "../tenant/sign-in.ts";
import { GrantsTable, ownGrants, revokeOneOf } from "./grants-table.tsx";
import type { MemberVisit } from "./visit.tsx";

export const tokens: Screen<MemberVisit> = {
  path: "/tokens",
  title: "My tokens",
  view: async (visit, flash) => (
    <>
      <Secrets flash={flash} />
      <p>A token lets n8n or a script act as you, sent as a bearer token to the connector URL.</p>
      <GrantsTable
        grants={ownGrants(visit).filter(({ kind }) => kind === "token")}
        viewer={visit.viewer}
        empty="You have no tokens."
      />
      <Section title="New token">
        <Form action="create">
          <Input
            name="name"
            label="Name"
            hint="What will use it. The audit shows this name."
            required
            maxlength={100}
          />
          <SecretField help={await signInHelp(visit.team)} />
          <AccessFields mayWrite={!visit.team.policyFor().readonlyBy} />
          <Submit>Make token</Submit>
        </Form>
      </Section>
    </>
  ),
  actions: {
    // It takes the key again, or a read-only connection for a day could be traded for a token that writes for a year.
    async create({ c, team, viewer }, field) {
      const typed = { name: field("name"), secret: field("secret"), readonly: field("access") !== "write" };
      const request = parseForm(newToken, { ...typed, login: viewer.login });
      const options = { source: sourceOf(c), duration: field("duration") };
      const { token } = await blaming(signInPlace, () => issueToken(team, request, options));
      return { say: "The token is made. Copy it now: it is not shown again.", secrets: { Token: token } };
    },
    revoke: (visit, field) => revokeOneOf(ownGrants(visit), visit, field),
  },
};
