import { downloadHeaders } from "../../files/transfer.ts";
import type { Screen } from "../../pages/screen.tsx";
import { supportReport } from "../../tenant/report.ts";
import type { AdminVisit } from "../visit.tsx";

const FILE = "report.json";

const report = async ({ team }: AdminVisit) => JSON.stringify(await supportReport(team), null, 2);

export const support: Screen<AdminVisit> = {
  path: "/support",
  title: "Support report",
  view: async (visit) => (
    <>
      <p>Send this to whoever helps you. It names no address, database, person or record, and holds no key.</p>
      <div class="buttons">
        <a class="button main" href={`${visit.home}admin/support/${FILE}`}>
          Download
        </a>
      </div>
      <pre>{await report(visit)}</pre>
    </>
  ),
  downloads: {
    [FILE]: async (visit) => new Response(await report(visit), { headers: downloadHeaders(`support-${FILE}`) }),
  },
};
