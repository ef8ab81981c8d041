import { DAY_MS } from "../clock.ts";
import { Failure } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import type { Verdict } from "../policy/verdict.ts";

/** Less than a row holds, to leave room for the job's state and outcome. */
const MAX_REQUEST_CHARACTERS = 500_000;
const MAX_RUNNING = 10;
const LISTED = 20;

export type Progress = { doing: string; done: number; total: number };

export type JobRequest = {
  tool: string;
  args: JsonObject;
  origin: string;
  grant: { id: string; login: string; client: string };
  /** What a person has approved: the change, the reasons to hold it, and a digest of what it would do. */
  approval?: { id: string; holds: string[]; essence: string };
};

export type JobState = {
  memo?: unknown;
  progress?: Progress;
  /** What its steps have had to say about the result, such as notes. */
  remarks: JsonObject;
  holds: Verdict[];
  /** Once it may write: what an error must say if the job stops now. */
  standing?: JsonObject;
  hasWritten?: boolean;
  /** The durable intent: a write is on its way. */
  isSending?: boolean;
};

export type Job = {
  id: string;
  uid: number;
  fingerprint: string | null;
  created_at: number;
  request: JobRequest;
  state: JobState;
  outcome?: JsonObject;
};

type Row = Pick<Job, "id" | "uid" | "fingerprint" | "created_at"> & {
  request: string;
  state: string;
  outcome: string | null;
};

/** Work that goes on step by step, with all that it takes to go on after a restart. */
export class Jobs {
  readonly #sql: SqlStorage;
  readonly #onAdded: () => void;

  constructor(sql: SqlStorage, onAdded: () => void) {
    this.#sql = sql;
    this.#onAdded = onAdded;
  }

  add({ id, uid, fingerprint, created_at, request, state }: Job): void {
    const text = JSON.stringify(request);
    if (text.length > MAX_REQUEST_CHARACTERS) {
      const message = "The arguments are over the limit of 500,000 characters.";
      throw new Failure("too_large", message, "Upload a large table as a file, or shorten the filter.");
    }
    if (this.running().filter((job) => job.uid === uid).length >= MAX_RUNNING) {
      const message = `This user already has ${MAX_RUNNING} exports, imports or reports running, which is the limit.`;
      throw new Failure("too_large", message, "Wait for one to end: odoo_changes lists them.");
    }
    const values = [id, uid, fingerprint, created_at, text, JSON.stringify(state)];
    this.#sql.exec("INSERT INTO jobs VALUES (?, ?, ?, ?, ?, ?, NULL)", ...values);
    this.#onAdded();
  }

  /** False when the job has been erased with the rest of the team's data. */
  save({ id, state }: Job): boolean {
    return this.#sql.exec("UPDATE jobs SET state = ? WHERE id = ?", JSON.stringify(state), id).rowsWritten > 0;
  }

  end(id: string, outcome: JsonObject): void {
    const query = "UPDATE jobs SET outcome = ?, state = '{}', request = json_remove(request, '$.args') WHERE id = ?";
    this.#sql.exec(query, JSON.stringify(outcome), id);
  }

  remove(id: string): void {
    this.#sql.exec("DELETE FROM jobs WHERE id = ?", id);
  }

  get(id: string): Job | undefined {
    return this.#select("id = ?", id)[0];
  }

  running(): Job[] {
    return this.#select("outcome IS NULL");
  }

  of(uid: number): Job[] {
    return this.#select(`uid = ? ORDER BY created_at DESC LIMIT ${LISTED}`, uid);
  }

  /** The records that a job has changed, as far as its journal knows them. */
  changedIds(id: string): number[] {
    const query = "SELECT reversal ->> 'id' AS id FROM journal WHERE change_id = ? ORDER BY position";
    return Array.from(this.#sql.exec<{ id: number }>(query, id), (row) => row.id);
  }

  sweep(): void {
    this.#sql.exec("DELETE FROM jobs WHERE outcome IS NOT NULL AND created_at <= ?", Date.now() - DAY_MS);
  }

  #select(where: string, ...bindings: (string | number)[]): Job[] {
    const query = `SELECT * FROM jobs WHERE (outcome IS NULL OR created_at > ?) AND ${where}`;
    return Array.from(this.#sql.exec<Row>(query, Date.now() - DAY_MS, ...bindings), (row) => ({
      ...row,
      request: JSON.parse(row.request),
      state: JSON.parse(row.state),
      outcome: row.outcome ? JSON.parse(row.outcome) : undefined,
    }));
  }
}
