import type { Provider } from "../src/oauth/provider.ts";
import { HOUR_MS } from "../src/odoo/site.ts";
import { releaseAdmins } from "../src/pipeline/tell-admins.ts";
import { DAY_MS } from "../src/store/grants.ts";
import type { Team } from "../src/tenant/team.ts";
import { purge } from "../src/tenant/upkeep.ts";

/** Soon enough that the object is still in memory, late enough to batch a burst of calls. */
const COPY_DELAY_MS = 2000;
const RETRY_MS = 30_000;

type Due = { purge: number; diagnostics: number };

/** The object's one alarm: it copies the audit soon after activity, diagnostics hourly, and purges what has expired. */
export class Alarm {
  readonly #storage: DurableObjectStorage;
  #setFor = Number.POSITIVE_INFINITY;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
  }

  soon(): void {
    this.#by(Date.now() + COPY_DELAY_MS);
  }

  async ring(team: Team, provider: Provider): Promise<void> {
    this.#setFor = Number.POSITIVE_INFINITY;
    const due = this.#storage.kv.get<Due>("due") ?? { purge: Date.now() + DAY_MS, diagnostics: 0 };
    const chores = [
      async () => team.rates.save(),
      async () => provider.sweep(),
      () => team.audit.copy(),
      () => team.held.sweep((id, request) => releaseAdmins(team, id, request)),
      () => team.files.sweep(),
      async () => team.jobs.sweep(),
      async () => {
        if (Date.now() < due.diagnostics || !team.diagnostics.hasWaiting) return;
        await team.diagnostics.flush();
        due.diagnostics = Date.now() + HOUR_MS;
      },
      async () => {
        if (Date.now() < due.purge) return;
        await purge(team);
        due.purge = Date.now() + (team.audit.hasMoreToPurge ? RETRY_MS : DAY_MS);
      },
    ];
    // The platform gives up on an alarm that keeps throwing, and one chore's trouble is not another's.
    let failed = false;
    for (const chore of chores) {
      await chore().catch(() => {
        failed = true;
      });
    }
    this.#storage.kv.put("due", due);
    if (failed) console.warn("Upkeep failed, and will be tried again. Check the D1 and R2 bindings.");
    // While a job runs, the alarm keeps the object in memory, and wakes it after a restart.
    if (team.jobs.running().length > 0) this.soon();
    const times = [
      due.purge,
      team.held.nextExpiry,
      team.files.nextExpiry,
      team.diagnostics.hasWaiting ? due.diagnostics : undefined,
    ];
    this.#by(failed ? Date.now() + RETRY_MS : Math.min(...times.filter((time) => time !== undefined)));
  }

  #by(time: number): void {
    if (time >= this.#setFor) return;
    this.#setFor = time;
    void this.#storage.setAlarm(time);
  }
}
