import type { Child } from "hono/jsx/dom";
import { Approval } from "./approval.tsx";
import { areChanges, Changes } from "./changes.tsx";
import { Chart } from "./chart.tsx";
import { Details } from "./details.tsx";
import { Link } from "./link.tsx";
import { Records } from "./record.tsx";
import { type Fields, isFields, isTable, notesOf, without } from "./result.ts";
import { TableView } from "./table.tsx";

/** Keys that only help the model to make its next call. */
const FOR_THE_MODEL = ["link", "next", "next_offset", "approval_id", "change_id", "wizard_id", "job_id", "replayed"];
const PAGES = { url: "Open the page", upload_url: "Upload the file" };

/** `shown` are the result's keys that `body` draws. The card lists the others beneath it. */
type View = { heading?: string; body?: Child; shown: string[] };

export function Card({ result, title, model }: { result: Fields; title: string; model?: string }) {
  const { heading = title, body, shown } = viewOf(result, title);
  const pages = Object.entries(PAGES).filter(([key]) => result[key] && !shown.includes(key));
  const notes = notesOf(result);
  return (
    <>
      <header>
        <h1>{heading}</h1>
        {model && <span class="soft">{model}</span>}
        {typeof result.currency === "string" && <span>Amounts in {result.currency}</span>}
      </header>
      {notes.length > 0 && (
        <ul class="notes" aria-label="Notes">
          {notes.map((note) => (
            <li>{note}</li>
          ))}
        </ul>
      )}
      {body}
      <Details fields={without(result, ...shown, ...FOR_THE_MODEL, ...Object.keys(PAGES), "notes", "currency")} />
      {pages.map(([key, text]) => (
        <p>
          <Link url={result[key]} main>
            {text}
          </Link>
        </p>
      ))}
    </>
  );
}

function viewOf(result: Fields, title: string): View {
  const { error, status, records, changes, link } = result;
  if (isFields(error)) {
    const body = (
      <>
        <div class="problem" role="alert">
          <p class="summary">{String(error.message)}</p>
          <p>{String(error.fix)}</p>
        </div>
        <Details fields={without(error, "kind", "message", "fix")} />
      </>
    );
    const heading = error.kind === "unknown_outcome" ? "The outcome is unknown" : `${title}: stopped`;
    return { heading, body, shown: ["error"] };
  }
  if (status === "pending_approval") {
    const shown = ["status", "summary", "why", "url", "expires"];
    return { heading: "Held for approval", body: <Approval held={result} />, shown };
  }
  if (result.dry_run) {
    const body = areChanges(records) && <Changes changes={records} />;
    return { heading: "Preview: nothing was saved", body, shown: ["dry_run", ...(body ? ["records"] : [])] };
  }
  if (areChanges(changes)) return { body: <Changes changes={changes} />, shown: ["changes"] };
  if (status === "needs_input") {
    const questions = Object.values(isFields(result.fields) ? result.fields : {}).filter(isFields);
    const body = questions.length > 0 && <p>It asks about: {questions.map(({ label }) => label).join(", ")}.</p>;
    const shown = ["status", "wizard", "title", "fields", "fields_for_other_choices", "buttons"];
    return { heading: "Odoo needs an answer to go on", body, shown };
  }
  if (isTable(result)) {
    const body = (
      <>
        <Chart table={result} />
        <TableView table={result} name={title} link={link} />
      </>
    );
    return { body, shown: ["columns", "rows", "total"] };
  }
  if (Array.isArray(records) && records.every(isFields))
    return { body: <Records records={records} link={link} />, shown: ["records"] };
  return { shown: [] };
}
