import { afterAll, beforeAll, expect, test } from "vitest";
import { openBooks } from "./fault-run/books.ts";
import { reconcile } from "./fault-run/reconcile.ts";
import { runWithFaults, summarize, USERS } from "./fault-run/run.ts";
import { connectOdoo } from "./support/odoo.ts";
import { onEachOdoo, useGateway } from "./support/suite.ts";

const SHORT = 200;
const seed = process.env.FAULTS_SEED ?? "1";
const count = Number(process.env.FAULTS_CALLS ?? SHORT);
if (!Number.isInteger(count) || count < SHORT) throw new Error(`FAULTS_CALLS must be a whole number from ${SHORT}.`);
const allowedMs = Number(process.env.FAULTS_MINUTES ?? 60) * 60_000;

const gateway = await useGateway();

onEachOdoo(`${count} calls under faults, seed ${seed}`, (odoo) => {
  let books: Awaited<ReturnType<typeof openBooks>>;
  let run: Awaited<ReturnType<typeof runWithFaults>>;

  beforeAll(async () => {
    books = await openBooks(odoo, USERS);
    const kills = Math.max(2, Math.round(count / 400));
    const timeout_s = count > SHORT ? 15 : 6;
    run = await runWithFaults({
      gateway,
      odoo,
      books,
      seed,
      count,
      kills,
      timeout_s,
      deadline: Date.now() + allowedMs,
    });
    if (count > SHORT) console.log(JSON.stringify(summarize(run), null, 2));
  }, allowedMs + 600_000);
  afterAll(() => books?.close());

  test("what the users were told is what Odoo and the audit hold", async () => {
    const found = await reconcile(run, books);
    expect(found.slice(0, 20), `${found.length} discrepancies`).toEqual([]);
    expect(run.errands.length, "errands done in the time allowed").toBe(count);
    const { reads, writes, kills, replayed } = summarize(run);
    expect(Math.min(kills, replayed, writes.unknown)).toBeGreaterThan(0);
    expect(reads.done + writes.done).toBeGreaterThan(count / 3);
  });

  test("each kind of discrepancy is found once it is planted", async () => {
    const unused = new Set(run.errands);
    const take = (kind, verdict) => {
      const errand = [...unused].find(
        (own) => own.kind === kind && own.answers.every((one) => one.verdict === verdict),
      );
      unused.delete(errand);
      return errand;
    };
    const asUser = ({ login, secret }) => connectOdoo({ ...odoo, keys: { [login]: secret } }).callAs(login);
    const [stranger] = run.users.filter(({ tenant }) => tenant !== run.tenants[0]);
    const [audited] = run.tenants;
    const tags = "res.partner.category";

    const resend = ({ user, call: [, { ids, values }] }, as = user) =>
      asUser(as)(tags, ids ? "write" : "create", ids ? [ids, values] : [values]);
    await resend(take("create", "done"));
    await resend(take("write", "done"));
    const borrowed = take("write", "done");
    await resend(
      borrowed,
      run.users.find((user) => user !== borrowed.user),
    );
    await asUser(stranger)(tags, "create", [{ name: `${books.tag} made by nobody` }]);
    odoo.psql(`DELETE FROM res_partner_category WHERE id = ${take("create", "done").answers[0].result.ids[0]}`);

    const error = (kind, verdict) => [{ verdict, result: { error: { kind } } }];
    take("create", "done").answers = error("unavailable", "failed");
    take("create", "done").isInDoubt = true;
    take("create", "done").answers[0] = { verdict: "done", result: { ids: [1] } };
    take("search", "done").answers = [{ verdict: "lost" }];
    take("search", "done").answers = error("internal", "failed");
    take("search", "done").answers = error("unknown_outcome", "unknown");
    const misled = take("total", "done");
    misled.answers = [...unused].find(
      ({ kind, user, answers }) => kind === "total" && user !== misled.user && answers[0].verdict === "done",
    ).answers;
    run.strayKeys.push(stranger.login);

    const edit = "UPDATE audit SET entry = json_set(entry, '$.user', ?) WHERE tenant = ? AND entry ->> 'change_id' = ?";
    const { result } = run.calls.find((call) => call.user.tenant === audited && call.result?.ids);
    await gateway.d1(edit, stranger.login, audited.slug, result.change_id);

    const found = Object.groupBy(await reconcile(run, books), ({ problem }) => problem);
    expect(found["written twice"]).toHaveLength(3);
    expect(Object.keys(found).sort()).toEqual([
      "audit chain broken",
      "call not in the audit",
      "failure written",
      "key sent to another tenant's Odoo",
      "never answered",
      "read reported as unknown",
      "stranger in the audit",
      "success missing",
      "unexcused error",
      "unknown not reported",
      "written as another user",
      "written twice",
      "written unasked",
      "wrong answer",
      "wrong ids",
    ]);
  });
});
