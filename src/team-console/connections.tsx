import type { Screen } from "../pages/screen.tsx";
import { GrantsTable, ownGrants, revokeOneOf } from "./grants-table.tsx";
import type { MemberVisit } from "./visit.tsx";

export const connections: Screen<MemberVisit> = {
  path: "/connections",
  title: "My connections",
  view: (visit) => (
    <>
      <p>The apps and browsers that act as you. Revoking one also signs out the browsers that use it.</p>
      <GrantsTable
        grants={ownGrants(visit).filter(({ kind }) => kind !== "token")}
        viewer={visit.viewer}
        empty="You have no connections."
      />
    </>
  ),
  actions: { revoke: (visit, field) => revokeOneOf(ownGrants(visit), visit, field) },
};
