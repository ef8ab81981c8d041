import { localTime } from "./format.ts";
import { Link } from "./link.tsx";
import type { Fields } from "./result.ts";

/** Only the gateway's own page can decide. The card stays in the chat afterwards, so it claims nothing about now. */
export function Approval({ held: { summary, why, url, expires } }: { held: Fields }) {
  return (
    <>
      <p class="summary">{String(summary)}</p>
      {Array.isArray(why) && why.map((reason) => <p>{String(reason)}</p>)}
      <p>
        <Link url={url} main>
          Review in your browser
        </Link>
      </p>
      <p class="soft">
        That page shows the whole change, and whether it has been decided.
        {typeof expires === "string" && ` Undecided, it lapses on ${localTime(expires)}.`}
      </p>
    </>
  );
}
