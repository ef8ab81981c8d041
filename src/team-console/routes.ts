import { Hono } from "hono";
import { clearSessionCookie, readOwnForm, sessionCookie } from "../pages/browser.ts";
import { answerFailure } from "../pages/errors.tsx";
import { serve } from "../pages/screen.tsx";
import { activity } from "./activity.tsx";
import { connect } from "./connect.tsx";
import { connections } from "./connections.tsx";
import { handoff } from "./handoff.tsx";
import { key } from "./key.tsx";
import { approvals } from "./manage/approvals.tsx";
import { audit } from "./manage/audit.tsx";
import { clients } from "./manage/clients.tsx";
import { members } from "./manage/members.tsx";
import { policyForm } from "./manage/policy-form.tsx";
import { policyJson } from "./manage/policy-json.tsx";
import { settings } from "./manage/settings.tsx";
import { support } from "./manage/support.tsx";
import { tools } from "./manage/tools.tsx";
import { phone } from "./phone.tsx";
import { tokens } from "./tokens.tsx";
import { asAdmin, asGuest, asKeyHolder, asMember, type TeamBindings } from "./visit.tsx";

/** Runs inside the tenant's object. */
export const teamConsole = new Hono<{ Bindings: TeamBindings }>()
  .post("/t/:slug/sign-out", async (c) => {
    await readOwnForm(c);
    const {
      grants,
      settings: { slug },
    } = c.env.team;
    grants.endSession(sessionCookie(c, slug) ?? "");
    clearSessionCookie(c, slug);
    return c.redirect(`/t/${slug}/sign-in`, 303);
  })
  .onError(answerFailure);

serve(teamConsole, "/t/:slug", asGuest, [handoff]);
serve(teamConsole, "/t/:slug", asKeyHolder, [key]);
serve(teamConsole, "/t/:slug", asMember, [connect, activity, connections, tokens, phone]);
serve(teamConsole, "/t/:slug/admin", asAdmin, [
  settings,
  policyForm,
  policyJson,
  approvals,
  members,
  clients,
  tools,
  audit,
  support,
]);
