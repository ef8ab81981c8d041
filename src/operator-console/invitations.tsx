import * as z from "zod";
import { notFound } from "../failure.ts";
import { Action, Form, Input, Submit } from "../pages/form.tsx";
import { parseForm } from "../pages/form-input.ts";
import { Badge, Section, Table, Time } from "../pages/parts.tsx";
import { type Screen, Secrets } from "../pages/screen.tsx";
import { addInvitation, INVITATION_DAYS, listInvitations, withdrawInvitation } from "../store/invitations.ts";
import type { GatewayVisit } from "./visit.tsx";

const newInvitation = z.object({ note: z.string().trim().min(1).max(100) });

export const invitations: Screen<GatewayVisit> = {
  path: "/invitations",
  title: "Invitations",
  view: async ({ env }, flash) => (
    <>
      <Secrets flash={flash} />
      <p>
        An invitation lets whoever has its link add one team, within {INVITATION_DAYS} days, with any profile but Full.
      </p>
      <Table
        rows={await listInvitations(env.DB)}
        empty="There are no invitations."
        columns={{
          For: ({ note }) => note,
          Status: ({ slug }) =>
            slug ? <a href={`/admin/teams/${slug}`}>Used for {slug}</a> : <Badge tone="waiting">Unused</Badge>,
          Expires: ({ expires_at, slug }) => !slug && <Time at={expires_at} />,
        }}
        action={({ code_hash, note, slug }) =>
          !slug && (
            <Action action="withdraw" values={{ id: code_hash }} about={note} look="danger">
              Withdraw
            </Action>
          )
        }
      />
      <Section title="New invitation">
        <Form action="create">
          <Input name="note" label="Who it is for" hint="A note for yourself." required maxlength={100} />
          <Submit>Make link</Submit>
        </Form>
      </Section>
    </>
  ),
  actions: {
    async create({ env, origin }, field) {
      const code = await addInvitation(env.DB, parseForm(newInvitation, { note: field("note") }).note);
      const secrets = { "Invitation link": `${origin}/invitations/${code}` };
      return { say: "The invitation is made. Copy its link now: it is not shown again.", secrets };
    },
    async withdraw({ env }, field) {
      if (await withdrawInvitation(env.DB, field("id"))) return { say: "The invitation is withdrawn." };
      throw notFound("That invitation has been used or withdrawn already.", "See the list below.");
    },
  },
};
