import { Badge, Table, Time, type Tone } from "../pages/parts.tsx";
import type { Change, ChangeStatus } from "../store/changes.ts";
import { inWords, type ModelLabels } from "../tenant/model-labels.ts";

const STATUSES: Record<ChangeStatus, [label: string, tone: Tone]> = {
  pending: ["Waiting", "waiting"],
  running: ["Running", "waiting"],
  done: ["Done", "good"],
  partial: ["Partly saved", "bad"],
  unknown: ["Check in Odoo", "bad"],
  failed: ["Failed", "bad"],
  rejected: ["Rejected", "plain"],
  stopped: ["Stopped", "plain"],
  expired: ["Expired", "plain"],
};

type Props = { changes: Change[]; labels: ModelLabels; home: string; empty: string };

export function ChangesTable({ changes, labels, home, empty }: Props) {
  return (
    <Table
      rows={changes}
      empty={empty}
      columns={{
        Change: ({ id, summary, status, decided_by }) => {
          const title = inWords(summary, labels);
          return decided_by || status === "pending" ? <a href={`${home}approvals/${id}`}>{title}</a> : title;
        },
        "Asked by": ({ login, client }) => (
          <>
            {login} <small>through {client}</small>
          </>
        ),
        When: ({ created_at }) => <Time at={created_at} />,
        Status: ({ status, outcome }) => {
          // Odoo accepts a button that does nothing.
          const wasIdle = status === "done" && "error" in JSON.parse(outcome ?? "{}");
          return wasIdle ? (
            <Badge>No change seen</Badge>
          ) : (
            <Badge tone={STATUSES[status][1]}>{STATUSES[status][0]}</Badge>
          );
        },
      }}
    />
  );
}
