import { setTimeout as sleep } from "node:timers/promises";
import { openApproval } from "../support/decide.ts";
import { get } from "../support/files.ts";

const MAX_TRIES = 30;
const PASSING = ["unavailable", "rate_limited"];
const WAITING = ["running", "pending_approval"];

/** What an answer tells the person about their errand. */
function verdictOf(result) {
  if (!result) return "lost";
  if (WAITING.includes(result.status)) return "waiting";
  if (!result.error) return "done";
  if (result.error.kind === "unknown_outcome") return "unknown";
  return result.error.committed || result.error.lines_in === "all" ? "done" : "failed";
}

/** Does one errand as an impatient client would, and keeps what it was told in `errand.answers`. */
export async function carryOut(errand, roll, run) {
  const { user } = errand;

  /** Nothing if the connection broke. Any other trouble ends the run. */
  async function reach(request) {
    await run.restarted;
    return request().catch((error) => {
      if (!(error instanceof TypeError && error.cause)) throw error;
    });
  }

  async function call(tool, args) {
    const result = await reach(() => user.client.call(tool, args));
    run.calls.push({ user, tool, result });
    return result;
  }

  async function approve(url) {
    const page = await openApproval(url, { keys: { [user.login]: user.secret } }, user.login).catch(() => {});
    await page?.approve();
  }

  /** Sees a job or an approval through to its end. */
  async function follow({ job_id, approval_id, change_id, url }) {
    for (const deadline = Date.now() + 180_000; Date.now() < deadline; await sleep(200)) {
      const change = await call("odoo_changes", { id: job_id ?? approval_id ?? change_id });
      if (change?.status === "pending_approval") await reach(() => approve(url));
      else if (change && change.status !== "running") return change.result ?? change;
    }
    return { status: "running" };
  }

  async function attempt() {
    let result = await call(...errand.call);
    if (verdictOf(result) === "waiting") result = await follow(result);
    if (errand.kind === "export" && verdictOf(result) === "done") {
      const content = await reach(async () => (await get(user.client, result.url)).text());
      result = content === undefined ? undefined : { ...result, content };
    }
    errand.answers.push({ verdict: verdictOf(result), result });
  }

  const [sendsTwice, asksAgain, insists] = [roll.chance(0.04), roll.chance(errand.marks ? 0.15 : 0), roll.chance(0.5)];
  const isOpen = () => {
    const { verdict, result } = errand.answers.at(-1);
    const wasCutOff = errand.answers.some((answer) => answer.verdict === "lost");
    return verdict === "lost" || (PASSING.includes(result.error?.kind) && (insists || wasCutOff));
  };
  user.errand = errand;
  await Promise.all([attempt(), sendsTwice && attempt()]);
  if (asksAgain) await attempt();
  while (isOpen() && errand.answers.length < MAX_TRIES) await sleep(100).then(attempt);
}
