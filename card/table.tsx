import { formatter, label } from "./format.ts";
import { Link } from "./link.tsx";
import { recordUrl, type Table } from "./result.ts";

const SHORT_TEXT = 20;

/** Dates and codes stay on one line. Longer text wraps, to leave room for the numbers beside it. */
function Cell({ text }: { text: string }) {
  return <div class={text.length > SHORT_TEXT ? "long" : "short"}>{text}</div>;
}

/** `link` is the address of a record in Odoo, with a place for its id. */
export function TableView({ table, name, link }: { table: Table; name: string; link?: unknown }) {
  const { rows, total = rows.length } = table;
  const count = formatter("count", []);
  if (rows.length === 0) return <p>{total === 0 ? "None." : `${count(total)} in all.`}</p>;
  const columns = table.columns
    .map((name, index) => {
      const values = rows.map((row) => row[index]);
      const isNumeric = name !== "id" && values.some((value) => typeof value === "number");
      return { name, index, text: formatter(name, values), style: isNumeric ? "number" : undefined };
    })
    // An id that opens nothing tells a person nothing.
    .filter(({ name }) => name !== "id" || link || table.columns.length === 1);
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard */}
      <div class="scroll" tabIndex={0}>
        <table aria-label={name}>
          <thead>
            <tr>
              {columns.map(({ name, style }) => (
                <th scope="col" class={style} title={name}>
                  {label(name)}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr>
                {columns.map(({ name, index, text, style }) => (
                  <td class={style}>
                    {name === "id" ? (
                      <Link url={recordUrl(link, row[index])}>{text(row[index])}</Link>
                    ) : (
                      <Cell text={text(row[index])} />
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length < total && (
        <p class="cut">
          {count(rows.length)} of {count(total)} rows
        </p>
      )}
    </>
  );
}
