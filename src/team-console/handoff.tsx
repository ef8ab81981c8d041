import { notFound } from "../failure.ts";
import { setSessionCookie } from "../pages/browser.ts";
import { Form, Submit } from "../pages/form.tsx";
import type { Screen } from "../pages/screen.tsx";
import type { Grant } from "../store/grants.ts";
import { HANDOFF_MINUTES } from "../store/handoffs.ts";
import type { GuestVisit } from "./visit.tsx";

/** Opening it uses nothing up, as a camera app may fetch a link to show a preview. */
export const handoff: Screen<GuestVisit> = {
  path: "/handoff/:code",
  title: "Sign this device in",
  view: (visit) => (
    <Form action="accept">
      <p>
        This signs you in as <strong>{grantOf(visit, "peek").login}</strong> for{" "}
        <strong>{new URL(visit.team.settings.url).host}</strong>. Go on only if you have just scanned your own code.
      </p>
      <Submit>Sign in</Submit>
    </Form>
  ),
  actions: {
    accept(visit) {
      const { c, team, home } = visit;
      const grant = grantOf(visit, "take");
      setSessionCookie(c, team.settings.slug, team.grants.startSession(grant));
      team.log({ event: "sign_in", status: "ok", user: grant.login, client: "QR code" });
      return { say: "This device is signed in.", to: `${home}activity` };
    },
  },
};

function grantOf({ c, team }: GuestVisit, how: "peek" | "take"): Grant {
  team.requireEnabled();
  const grant = team.grants.get(team.handoffs[how](c.req.param("code") ?? "") ?? "");
  if (grant?.sealed_secret) return grant;
  throw notFound(`This code has been used, or is over ${HANDOFF_MINUTES} minutes old.`, "Show a new one, and scan it.");
}
