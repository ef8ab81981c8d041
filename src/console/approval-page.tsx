import type { FailureBody } from "../failure.ts";
import { isObject } from "../json.ts";
import { Problem } from "../pages/page.tsx";
import type { ApprovalView } from "../pipeline/approvals.ts";
import type { ShownRecord } from "../records/plan.ts";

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

export function ApprovalPage({ view, error }: { view: ApprovalView; error?: FailureBody }) {
  const { status } = view;
  return (
    <>
      {status !== "pending" && (
        <p class={status === "done" ? "notice done" : "notice"} role="status">
          {OUTCOMES[status]} {view.decidedBy && <span class="soft">Decided by {view.decidedBy}.</span>}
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
            <dt>The assistant's reason</dt>
            <dd>{view.reason}</dd>
          </>
        )}
        {view.holds.length > 0 && (
          <>
            <dt>Held because</dt>
            <dd>{view.holds.join("\n")}</dd>
          </>
        )}
      </dl>
      {view.records.map((record) => (
        <Record record={record} />
      ))}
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
              {Math.max(1, Math.round((view.expiresAt - Date.now()) / 3_600_000))} h.
            </small>
          </p>
        </form>
      )}
    </>
  );
}

function Record({ record: { id, name, link, values } }: { record: ShownRecord }) {
  return (
    <section>
      <h2>
        {link ? (
          <a href={link} rel="noreferrer">
            {name}
          </a>
        ) : (
          name
        )}{" "}
        {id && <small>#{id}</small>}
      </h2>
      {values.length > 0 && (
        <dl>
          {values.map((value) => (
            <>
              <dt>{value.label}</dt>
              <dd>
                {"old" in value && "new" in value ? (
                  <>
                    <del>{readable(value.old)}</del>
                    <ins>{readable(value.new)}</ins>
                  </>
                ) : (
                  readable(value.new ?? value.old)
                )}
              </dd>
            </>
          ))}
        </dl>
      )}
    </section>
  );
}

/** Shows all of a value: a person must not approve what the page left out. */
function readable(value: unknown, nested = false): string {
  if (value === null || value === undefined || (Array.isArray(value) && value.length === 0)) return "(empty)";
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (isObject(value)) {
    const text = Object.entries(value)
      .map(([key, item]) => `${key}: ${readable(item, true)}`)
      .join(", ");
    return nested ? `{${text}}` : text;
  }
  if (!Array.isArray(value)) return String(value);
  if (value.length === 2 && typeof value[0] === "number" && typeof value[1] === "string")
    return `${value[1]} (#${value[0]})`;
  return nested
    ? `[${value.map((item) => readable(item, true)).join(", ")}]`
    : value.map((item) => readable(item, Array.isArray(item))).join("\n");
}
