import type { Day } from "../../audit/daily.ts";
import { count, counted, Table } from "../../pages/parts.tsx";

const HEIGHT = 100;

/** The bars stretch to any width, so every word is outside the picture. */
export function Plot({ days }: { days: Day[] }) {
  const total = (key: "calls" | "failed") => days.reduce((sum, day) => sum + day[key], 0);
  const most = Math.max(...days.map(({ calls }) => calls));
  if (most === 0) return <p class="soft">No tool was called in the last {days.length} days.</p>;
  const summary = `${counted(total("calls"), "tool call")} in the last ${days.length} days, at most ${count(most)} a day. ${count(total("failed"))} failed or were refused`;
  const bar = (index: number, calls: number) => {
    const height = (calls / most) * HEIGHT;
    return { x: index + 0.1, width: 0.8, y: HEIGHT - height, height };
  };
  return (
    <>
      <p>{summary}, shown in red at the foot of each bar.</p>
      <figure>
        <svg
          class="plot"
          viewBox={`0 0 ${days.length} ${HEIGHT}`}
          preserveAspectRatio="none"
          role="img"
          aria-label={summary}
        >
          {days.map(({ calls, failed }, index) => (
            <>
              <rect {...bar(index, calls)} />
              <rect {...bar(index, failed)} class="failed" />
            </>
          ))}
        </svg>
        <figcaption>
          <span>{days[0]?.day}</span> <span>{days.at(-1)?.day}</span>
        </figcaption>
      </figure>
      <details>
        <summary>The plot as a table</summary>
        <Table
          rows={days.filter(({ calls }) => calls > 0)}
          empty=""
          columns={{ Day: ({ day }) => day, Calls: ({ calls }) => count(calls), Failed: ({ failed }) => count(failed) }}
        />
      </details>
    </>
  );
}
