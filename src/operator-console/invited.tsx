import { saveTenant } from "../admin/create-tenant.ts";
import { Failure, notFound } from "../failure.ts";
import { Form, Submit } from "../pages/form.tsx";
import { Copyable } from "../pages/parts.tsx";
import type { Screen } from "../pages/screen.tsx";
import { claimInvitation, findInvitation, type Invitation, releaseInvitation } from "../store/invitations.ts";
import { requireTeamSettings } from "../tenant/update.ts";
import { tenantUrls } from "../urls.ts";
import { planTeam, TeamFields } from "./team-form.tsx";
import type { GatewayVisit } from "./visit.tsx";

const ASK_AGAIN = "Ask the gateway's operator for a new one.";

export const invited: Screen<GatewayVisit> = {
  path: "/invitations/:code",
  title: "Connect your Odoo",
  async view(visit, flash) {
    const { slug } = await invitationOf(visit);
    if (!slug) {
      return (
        <Form action="accept">
          <p>This gives your team a connector URL for Claude, ChatGPT and n8n. Nothing is installed in Odoo.</p>
          <TeamFields offersFull={false} />
          <Submit>Add team</Submit>
        </Form>
      );
    }
    const { issuer, connector } = tenantUrls(visit.origin, slug);
    return (
      <>
        <p>{flash.say ? "Your" : "This invitation has been used. Its"} team's connector URL is:</p>
        <Copyable text={connector} what="the connector URL" />
        <p>Sign in as an administrator of that Odoo to set the rules, and for the steps for each app.</p>
        <div class="buttons">
          <a class="button main" href={`${issuer}/`}>
            Open the team's console
          </a>
        </div>
      </>
    );
  },
  actions: {
    async accept(visit, field) {
      const { env } = visit;
      const used = new Failure("invalid", "This invitation has been used.", ASK_AGAIN, { status: 409 });
      const { code_hash, slug } = await invitationOf(visit);
      if (slug) throw used;
      const { settings, found } = await planTeam(env, field);
      requireTeamSettings({ profile: settings.profile });
      if (!(await claimInvitation(env.DB, code_hash, settings.slug))) throw used;
      try {
        await saveTenant(env, settings, { user: "operator", client: "Invitation" });
      } catch (error) {
        await releaseInvitation(env.DB, code_hash);
        throw error;
      }
      return { say: found };
    },
  },
};

async function invitationOf({ c, env }: GatewayVisit): Promise<Invitation> {
  const invitation = await findInvitation(env.DB, c.req.param("code") ?? "");
  if (invitation) return invitation;
  throw notFound("This invitation has expired or been withdrawn, or its link is not whole.", ASK_AGAIN);
}
