import { isDeepStrictEqual } from "node:util";

/** Nothing in the run is wrong in itself, so these are the only errors that a fault can excuse. */
const EXCUSED = ["unavailable", "rate_limited", "unknown_outcome"];

/** Compares what the users were told with Odoo's database and the audit. Gives a `{problem, …}` for each discrepancy. */
export async function reconcile(run, books) {
  const effects = Map.groupBy(books.effects(), ({ mark }) => mark);
  const wanted = new Set(run.errands.flatMap(({ marks }) => marks ?? []));
  const found = [
    ...run.errands.flatMap((errand) =>
      problemsOf(errand, effects).map((problem) => ({
        problem,
        user: errand.user.login,
        call: errand.call,
        answers: errand.answers,
      })),
    ),
    ...[...effects.keys()].filter((mark) => !wanted.has(mark)).map((mark) => ({ problem: "written unasked", mark })),
    ...run.strayKeys.map((user) => ({ problem: "key sent to another tenant's Odoo", user })),
  ];
  for (const tenant of run.tenants) found.push(...(await auditProblems(tenant, run)));
  return found;
}

function problemsOf(errand, effects) {
  const { answers, marks } = errand;
  const told = (verdict) => answers.filter((answer) => answer.verdict === verdict).map(({ result }) => result);
  const checks = {
    "never answered": !answers.some(({ verdict }) => verdict !== "lost") || told("waiting").length > 0,
    "unexcused error": answers.some(({ result }) => result?.error && !EXCUSED.includes(result.error.kind)),
    ...(marks ? writeChecks(errand, told, effects) : readChecks(errand, told)),
  };
  return Object.keys(checks).filter((problem) => checks[problem]);
}

function readChecks({ expected, seen }, told) {
  return {
    "wrong answer": told("done").some((result) => !isDeepStrictEqual(seen(result), expected)),
    "read reported as unknown": told("unknown").length > 0,
  };
}

function writeChecks({ kind, marks, user, isInDoubt }, told, effects) {
  const each = marks.map((mark) => effects.get(mark) ?? []);
  const all = each.flat();
  const [isDone, isUnknown] = [told("done").length > 0, told("unknown").length > 0];
  const ids = kind === "note" ? [user.desk] : all.map(({ id }) => id);
  return {
    "written twice": each.some((times) => times.length > 1),
    "success missing": isDone && each.some((times) => times.length === 0),
    "failure written": all.length > 0 && !isDone && !isUnknown,
    "unknown not reported": isInDoubt && (isDone || !isUnknown),
    // A deletion does not say who made it.
    "written as another user": all.some(({ uid }) => uid !== null && uid !== user.uid),
    "wrong ids": all.length === 1 && told("done").some((result) => result.ids && !isDeepStrictEqual(result.ids, ids)),
  };
}

async function auditProblems(tenant, { users, calls }) {
  const entries = [];
  for (let after = 0; after !== undefined; ) {
    const page = await tenant.api("GET", `/audit?limit=1000&after=${after}`);
    entries.push(...page.entries);
    after = page.next_after;
  }
  const found = [];
  const report = (problem, detail) => found.push({ problem, tenant: tenant.slug, detail });
  const verified = await tenant.api("GET", "/audit/verify");
  if (!verified.ok || entries.some(({ seq }, index) => seq !== index + 1)) report("audit chain broken", verified);

  const logins = ["operator", ...users.filter((user) => user.tenant === tenant).map(({ login }) => login)];
  for (const entry of entries) if (entry.user && !logins.includes(entry.user)) report("stranger in the audit", entry);

  // An entry holds no arguments, so calls are matched by who, what, how it ended and which change it was.
  const logged = Map.groupBy(
    entries.filter(({ event }) => event === "call"),
    ({ user, tool, error, change_id }) => [user, tool, error, error ? "" : change_id].join(),
  );
  for (const { user, tool, result } of calls.filter((call) => call.user.tenant === tenant && call.result)) {
    const id = result.error || tool === "odoo_changes" ? "" : (result.change_id ?? result.approval_id ?? result.job_id);
    const key = [user.login, tool, result.error?.kind, id].join();
    if (!logged.get(key)?.pop()) report("call not in the audit", key);
  }
  return found;
}
