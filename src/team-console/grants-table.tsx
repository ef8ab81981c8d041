import { notFound } from "../failure.ts";
import type { Fields } from "../pages/browser.ts";
import { Action } from "../pages/form.tsx";
import { Badge, Table, Time } from "../pages/parts.tsx";
import type { Outcome } from "../pages/screen.tsx";
import type { Grant } from "../store/grants.ts";
import type { MemberVisit } from "./visit.tsx";

const KINDS = { oauth: "App", token: "Token", browser: "Sign-in to these pages" };

/** Its page must have an action named `revoke`. */
export function GrantsTable({ grants, viewer, empty }: { grants: Grant[]; viewer: Grant; empty: string }) {
  return (
    <Table
      rows={grants}
      empty={empty}
      columns={{
        Name: ({ id, client, kind }) => (
          <>
            {client}
            <small>
              {KINDS[kind]}
              {id === viewer.id && ", used by this browser"}
            </small>
          </>
        ),
        Access: ({ kind, readonly, sealed_secret }) => {
          if (!sealed_secret) return <Badge tone="bad">Key refused</Badge>;
          return <Badge>{kind === "browser" ? "Console" : readonly ? "Read only" : "Read and write"}</Badge>;
        },
        Since: ({ created_at }) => <Time at={created_at} />,
        Until: ({ kind, expires_at }) => {
          if (expires_at) return <Time at={expires_at} />;
          return kind === "browser" ? "Ends after 30 days unused" : "No end";
        },
      }}
      action={({ id, client, login }) => (
        <Action action="revoke" values={{ id }} about={`${client} of ${login}`} look="danger">
          Revoke
        </Action>
      )}
    />
  );
}

export function ownGrants({ team, viewer }: MemberVisit): Grant[] {
  return team.grants.list().filter(({ uid }) => uid === viewer.uid);
}

/** Revokes the one of `grants` that the form names. */
export function revokeOneOf(grants: Grant[], visit: MemberVisit, field: Fields): Outcome {
  const grant = grants.find(({ id }) => id === field("id"));
  if (!grant) throw notFound("There is no such connection here.", "It may have been revoked already.");
  visit.team.revoke(grant.id, visit.viewer.login);
  return afterRevoking(visit, `${grant.client} is revoked. Its next request will be refused.`);
}

/** If this browser's own connection has gone too, the confirmation is for the sign-in page. */
export function afterRevoking({ team, viewer, home }: MemberVisit, say: string): Outcome {
  if (team.grants.get(viewer.id)) return { say };
  return { say: `${say} This browser is now signed out.`, to: `${home}sign-in` };
}
