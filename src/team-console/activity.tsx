import { kilobytes, Section, Table, Time } from "../pages/parts.tsx";
import type { Screen } from "../pages/screen.tsx";
import { modelLabels } from "../tenant/model-labels.ts";
import { ChangesTable } from "./changes-table.tsx";
import type { MemberVisit } from "./visit.tsx";

export const activity: Screen<MemberVisit> = {
  path: "/activity",
  title: "My activity",
  async view({ team, viewer, home }) {
    const labels = await modelLabels(team, viewer);
    return (
      <>
        <Section title="Waiting for approval">
          <ChangesTable
            changes={team.changes.open("pending").filter(({ uid }) => uid === viewer.uid)}
            labels={labels}
            home={home}
            empty="Nothing that you asked for is waiting."
          />
        </Section>
        <Section title="Latest changes">
          <ChangesTable
            changes={team.changes.recent(viewer.uid).filter(({ status }) => status !== "pending")}
            labels={labels}
            home={home}
            empty="No assistant has changed anything for you in the last 30 days."
          />
        </Section>
        <Section title="Files">
          <Table
            rows={team.files.of(viewer.uid)}
            empty="You have no files. Exports, PDFs and uploads are kept for a day."
            columns={{
              File: ({ id, name }) => <a href={`${home}files/${id}`}>{name}</a>,
              Size: ({ size }) => kilobytes(size),
              "Kept until": ({ expires_at }) => <Time at={expires_at} />,
            }}
          />
        </Section>
      </>
    );
  },
};
