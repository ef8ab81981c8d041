import { useState } from "hono/jsx/dom";
import { formatter, label } from "./format.ts";
import type { Table } from "./result.ts";
import { groupColumns, type Panel, seriesOf } from "./series.ts";

const MAX_BARS = 12;

export function Chart({ table }: { table: Table }) {
  const [chosen, choose] = useState(0);
  const all = seriesOf(table);
  const series = all[chosen];
  if (!series) return null;
  return (
    <section class="chart" aria-label="Chart">
      <div class="measures">
        {all.length === 1 ? (
          <h2>{label(series.name)}</h2>
        ) : (
          all.map(({ name }, index) => (
            <button type="button" aria-pressed={index === chosen ? "true" : "false"} onClick={() => choose(index)}>
              {label(name)}
            </button>
          ))
        )}
      </div>
      {series.panels.map((panel) => (
        <Bars table={table} panel={panel} column={series.column} />
      ))}
      {series.panels.length > 1 && <p class="soft">Each currency has its own scale.</p>}
    </section>
  );
}

function Bars({ table, panel: { by, rows }, column }: { table: Table; panel: Panel; column: number }) {
  const shown = rows.slice(0, MAX_BARS);
  const texts = table.columns.map((name, index) =>
    formatter(
      name,
      table.rows.map((row) => row[index]),
    ),
  );
  const cell = (row: unknown[] | undefined, index: number) => texts[index]?.(row?.[index]);
  const groups = groupColumns(table);
  const named = groups.length > by.length ? groups.filter((index) => !by.includes(index)) : groups;
  const amount = (row: unknown[]) => Number(row[column] ?? 0);
  const low = Math.min(0, ...shown.map(amount));
  const span = Math.max(0, ...shown.map(amount)) - low || 1;
  const share = (length: number) => `${(100 * length) / span}%`;
  return (
    <figure>
      {by.length > 0 && (
        <figcaption>
          {by.map((index) => `${label(table.columns[index] ?? "")}: ${cell(rows[0], index)}`).join(", ")}
        </figcaption>
      )}
      <ul>
        {shown.map((row) => (
          <li>
            <span>{named.map((index) => cell(row, index)).join(" · ")}</span>
            <span class="track">
              <span
                class={amount(row) < 0 ? "bar negative" : "bar"}
                style={{ marginLeft: share(Math.min(0, amount(row)) - low), width: share(Math.abs(amount(row))) }}
              />
            </span>
            <span class="number short">{cell(row, column)}</span>
          </li>
        ))}
      </ul>
      {shown.length < rows.length && (
        <p class="cut">
          The chart shows the first {shown.length} of these {rows.length} rows.
        </p>
      )}
    </figure>
  );
}
