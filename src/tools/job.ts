import type { Failure } from "../failure.ts";
import type { PlannedCall } from "../guard/guard.ts";
import type { JsonObject } from "../json.ts";
import type { Plan } from "../records/plan.ts";
import type { Progress } from "../store/jobs.ts";
import type { Lasting } from "../store/lasting.ts";
import type { PlanContext } from "./tool.ts";

/** A step should take about this long, as a team's other calls may have to wait for it. */
const STEP_MS = 2000;

/** `memo` is what the previous step passed on. */
export type JobContext = PlanContext & {
  /** Also the id of the file that the job makes, so that one link shows the progress and then gives the file. */
  jobId: string;
  /** Loads something once for all steps, and again after a restart. */
  once: <T>(load: () => Promise<T>) => Promise<T>;
  /** What the team keeps from one job to the next. */
  lasting: Lasting;
  /** Sends one of the tool's declared plumbing calls. */
  scratch: <T>(call: PlannedCall) => Promise<T>;
};

export type Ended = { result: JsonObject };

/** `standing` is what an error must say if the job stops here, having written. */
export type Going = { memo: unknown; progress: Progress; standing?: JsonObject };

/** A job that writes first goes through all of its work without sending any, for the guard to inspect. */
export type Surveying = Going & { inspect: PlannedCall[] };

/** The survey is over, and the whole is previewed, held or begun. `essence` differs if anything it would do differs. */
export type Surveyed = Going & { whole: Plan; count: number; essence: string; facts: JsonObject };

/** Each call's `standing` is for when its outcome is unknown. */
export type Sending = {
  send: { call: PlannedCall; standing: JsonObject }[];
  /** Gets the results of the calls that were saved, and why the next one certainly was not. `error` ends the job. */
  after: (results: unknown[], failure?: Failure) => Promise<Going & { error?: Failure }>;
};

export type Step = Ended | Going | Surveying | Surveyed | Sending;

/** How many rows the next step should take, from the time that this one took for `rows`. */
export function pace(rows: number, startedAt: number, most: number): number {
  const fitting = Math.floor((rows * STEP_MS) / Math.max(1, Date.now() - startedAt));
  return Math.max(1, Math.min(most, rows * 4, fitting));
}
