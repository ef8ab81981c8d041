import { HOUR_MS } from "../clock.ts";
import type { FailureBody } from "../failure.ts";
import { Problem } from "../pages/page.tsx";
import type { ApprovalView } from "../pipeline/approvals.ts";
import type { Verdict } from "../policy/verdict.ts";
import { RecordCard } from "./approval-record.tsx";

const OUTCOMES: Record<Exclude<ApprovalView["status"], "pending">, string> = {
  running: "Approved, and being sent to Odoo. Reload this page in a moment.",
  done: "Approved and done.",
  partial: "Approved, but only part of it was saved.",
  unknown: "Approved and sent, but Odoo's answer was lost. Check in Odoo whether it was saved.",
  failed: "Approved, but Odoo refused it. Nothing was changed.",
  rejected: "Rejected. Nothing was changed.",
  stopped: "Stopped. Nothing was changed.",
  expired: "Expired: nobody decided within 24 hours. Nothing was changed.",
};

/** A verdict's own sentence names models and methods, for an assistant or an admin. */
const REASONS: [rule: RegExp, reason: string][] = [
  [/^profile\.unlink$/, "Deleting cannot be taken back."],
  [/^profile\.call$/, "It is not one of Odoo's ordinary buttons."],
  [/\.outbound$/, "It can send messages to people."],
  [/^tier\.sensitive$/, "It changes sensitive records."],
  [/^tier\.customization$/, "It customizes Odoo itself."],
  [/^models\./, "This team's policy asks for approval."],
];

function plainReason({ rule, why }: Verdict): string {
  return REASONS.find(([pattern]) => pattern.test(rule))?.[1] ?? why;
}

export function ApprovalPage({ view, error }: { view: ApprovalView; error?: FailureBody }) {
  const { status } = view;
  return (
    <>
      {status !== "pending" && (
        <p class={status === "done" ? "notice done" : "notice"} role="status">
          {OUTCOMES[status]} {view.decidedBy && <span class="soft">Decided by {view.decidedBy}.</span>}
        </p>
      )}
      {view.unreached.length > 0 && (
        <p class="notice" role="alert">
          The message is on the record, but Odoo could not mail it to {view.unreached.join(", ")}. Retry it in Odoo.
        </p>
      )}
      <Problem error={error ?? view.error} />
      <dl>
        <dt>Asked by</dt>
        <dd>
          {view.requester}, through {view.client}
        </dd>
        <dt>Odoo</dt>
        <dd>{view.odooHost}</dd>
        {view.reason && (
          <>
            <dt>Reason given</dt>
            <dd>{view.reason}</dd>
          </>
        )}
        {view.holds.length > 0 && (
          <>
            <dt>Held because</dt>
            <dd>{[...new Set(view.holds.map(plainReason))].join("\n")}</dd>
          </>
        )}
      </dl>
      {view.records.map((record) => (
        <RecordCard record={record} legend={view.legend} />
      ))}
      <details>
        <summary>Technical details</summary>
        <pre>{technicalDetails(view)}</pre>
      </details>
      {status === "pending" && (
        <form method="post">
          {!view.mayApprove && (
            <p class="notice">A team admin other than you must approve this. Send them this page's address.</p>
          )}
          <div class="buttons">
            {view.mayApprove && (
              <button type="submit" class="main" name="decision" value="approve">
                Approve
              </button>
            )}
            <button type="submit" name="decision" value="reject">
              Reject
            </button>
          </div>
          <p>
            <small>
              You are signed in as {view.viewer} (<a href="?sign-in">change</a>). This request expires in{" "}
              {Math.max(1, Math.round((view.expiresAt - Date.now()) / HOUR_MS))} h.
            </small>
          </p>
        </form>
      )}
      <p>
        <small>
          <a href="../activity">Open the console</a>
        </small>
      </p>
    </>
  );
}

function technicalDetails({ summary, holds, legend }: ApprovalView): string {
  const fields = legend
    .flatMap((term) => [term, ...(term.lines ?? [])])
    .map(({ label, field }) => `${label}: ${field}`);
  return [...new Set([summary, ...holds.map(({ why }) => why), ...fields])].join("\n");
}
