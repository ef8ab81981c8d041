import type { Screen } from "../../pages/screen.tsx";
import { modelLabels } from "../../tenant/model-labels.ts";
import { ChangesTable } from "../changes-table.tsx";
import type { AdminVisit } from "../visit.tsx";

export const approvals: Screen<AdminVisit> = {
  path: "/approvals",
  title: "Approvals",
  async view({ team, viewer, home }) {
    const labels = await modelLabels(team, viewer);
    return (
      <>
        <p>
          Changes that wait for a person, for 24 hours at most. Open one to see it and decide. Earlier decisions are in{" "}
          <a href={`${home}admin/audit?event=approval`}>the audit</a>.
        </p>
        <ChangesTable changes={team.changes.open("pending")} labels={labels} home={home} empty="Nothing is waiting." />
      </>
    );
  },
};
