import { DAY_MS, HOUR_MS } from "../src/clock.ts";
import type { Provider } from "../src/oauth/provider.ts";
import { releaseAdmins } from "../src/pipeline/tell-admins.ts";
import { Queue } from "../src/queue.ts";
import type { Team } from "../src/tenant/team.ts";
import { purge } from "../src/tenant/upkeep.ts";

/** Soon enough that the object is still in memory, late enough to batch a burst of calls. */
const COPY_DELAY_MS = 2000;
const RETRY_MS = 30_000;

type Due = { purge: number; diagnostics: number };

/** The object's one alarm: it copies the audit soon after activity, diagnostics hourly, and purges what has expired. */
export class Alarm {
  readonly #storage: DurableObjectStorage;
  readonly #turns = new Queue();
  #setFor = Number.POSITIVE_INFINITY;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
  }

  soon(): void {
    this.#by(Date.now() + COPY_DELAY_MS);
  }

  /** `open` gives nothing for a tenant that has been erased. */
  async ring(open: () => { team: Team; provider: Provider } | undefined): Promise<void> {
    this.#setFor = Number.POSITIVE_INFINITY;
    try {
      await this.between(async () => {
        const parts = open();
        if (parts) await this.#doChores(parts.team, parts.provider);
      });
    } catch {
      // The platform gives up after six tries within minutes, and a key or a release takes longer to put back.
      console.warn("A tenant does not open for upkeep, which will be tried again. The operator's console says why.");
      this.#by(Date.now() + HOUR_MS);
    }
  }

  /** Runs while no chore does, as one could write again what an erasure has just removed. */
  between<T>(task: () => Promise<T>): Promise<T> {
    return this.#turns.alone(task);
  }

  async #doChores(team: Team, provider: Provider): Promise<void> {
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
    // One chore's trouble is not another's.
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
    // A time of 0 is refused.
    void this.#storage.setAlarm(Math.max(time, Date.now()));
  }
}
