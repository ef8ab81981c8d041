import type { Child } from "hono/jsx";

export function Section({ title, id, children }: { title: string; id?: string; children: Child }) {
  return (
    <section id={id}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

type TableProps<Row> = {
  rows: Row[];
  /** Each heading, and what a row shows under it. */
  columns: Record<string, (row: Row) => Child>;
  action?: (row: Row) => Child;
  empty: string;
};

/** On a narrow screen, each row becomes a list of its labelled cells. */
export function Table<Row>({ rows, columns, action, empty }: TableProps<Row>) {
  if (rows.length === 0) return <p class="soft">{empty}</p>;
  return (
    <table>
      <thead>
        <tr>
          {Object.keys(columns).map((label) => (
            <th scope="col">{label}</th>
          ))}
          {action && (
            <th scope="col">
              <span class="unseen">Action</span>
            </th>
          )}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            {Object.entries(columns).map(([label, cell]) => (
              <td data-label={label}>
                <div>{cell(row)}</div>
              </td>
            ))}
            {action && (
              <td>
                <div>{action(row)}</div>
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Leaves out a fact that is undefined. */
export function Facts({ facts }: { facts: Record<string, Child> }) {
  return (
    <dl>
      {Object.entries(facts).map(
        ([label, value]) =>
          value !== undefined && (
            <>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </>
          ),
      )}
    </dl>
  );
}

export function Copyable({ text, what }: { text: string; what: string }) {
  return (
    <div class="copy">
      <code>{text}</code>
      <button type="button" aria-live="polite" hidden>
        Copy<span class="unseen"> {what}</span>
      </button>
    </div>
  );
}

export type Tone = "good" | "bad" | "waiting" | "plain";

export function Badge({ tone = "plain", children }: { tone?: Tone; children: Child }) {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Time({ at }: { at: number | string }) {
  const iso = new Date(at).toISOString();
  return <time datetime={iso}>{iso.slice(0, 16).replace("T", " ")} UTC</time>;
}

export function count(number = 0): string {
  return number.toLocaleString("en");
}

export function counted(number: number, noun: string): string {
  return `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
}

export function kilobytes(bytes: number): string {
  return `${count(Math.ceil(bytes / 1024))} KB`;
}
