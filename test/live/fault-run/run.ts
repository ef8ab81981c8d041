import { startProxy, transportsOf } from "../support/proxy.ts";
import { carryOut } from "./client.ts";
import { dice } from "./dice.ts";
import { dealErrands } from "./errands.ts";
import { unsettle } from "./weather.ts";

export const [TENANTS, USERS] = [5, 20];

/** Does `count` errands under faults. No errand starts after `deadline`. */
export async function runWithFaults({ gateway, odoo, books, seed, count, kills, timeout_s, deadline }) {
  const { users } = books;
  const errands = dealErrands(books, count, dice(seed, "errands"));
  const run = { users, errands, tenants: [], calls: [], faults: [], strayKeys: [], inFlight: new Set() };
  Object.assign(run, { requests: 0, kills: 0 });

  const kill = () => {
    run.restarted = Promise.resolve(run.restarted).then(async () => {
      await gateway.restart({ crash: true });
      run.kills++;
    });
    return run.restarted;
  };
  const killAt = Array.from({ length: kills }, (_, index) =>
    Math.floor(((index + 0.5) * count + dice(seed, "kill", index).below(count / 4)) / (kills + 0.5)),
  );
  let started = 0;

  async function work(user) {
    for (const errand of errands.filter((own) => own.user === user)) {
      if (Date.now() > deadline || run.error) return;
      const turn = killAt.indexOf(started++);
      // Every other kill waits for the worst moment.
      if (turn >= 0 && turn % 2 === 0) run.killAtNextWrite = kill;
      else if (turn >= 0) await kill();
      await carryOut(errand, dice(seed, "client", users.indexOf(user), errand.number), run);
    }
  }

  const proxies = [];
  try {
    const keys = Object.fromEntries(users.map(({ login, secret }) => [login, secret]));
    const transports = ["auto", ...transportsOf(odoo)];
    for (let index = 0; index < TENANTS; index++) {
      const proxy = await startProxy({ ...odoo, keys });
      proxies.push(proxy);
      const tenant = await gateway.tenant(proxy, { transport: transports[index % transports.length], timeout_s });
      const own = users.filter((_, position) => position % TENANTS === index);
      for (const user of own) Object.assign(user, { tenant, client: await tenant.as(user.login) });
      run.tenants.push(tenant);
      unsettle(proxy, own, dice(seed, "faults", index), run);
    }
    await Promise.all(users.map((user) => work(user).catch((error) => Object.assign(run, { error }))));
    await run.restarted;
    await Promise.allSettled(run.inFlight);
  } finally {
    for (const proxy of proxies) proxy.stop();
  }
  if (run.error) throw run.error;
  return { ...run, errands: errands.filter(({ answers }) => answers.length > 0) };
}

const tally = (names) =>
  Object.fromEntries(Array.from(Map.groupBy(names.toSorted(), String), ([name, all]) => [name, all.length]));

export function summarize({ errands, calls, requests, faults, kills }) {
  const lastWord = ({ answers }) =>
    ["done", "unknown", "failed"].find((verdict) => answers.some((answer) => answer.verdict === verdict)) ?? "lost";
  return {
    errands: tally(errands.map(({ kind }) => kind)),
    calls: calls.length,
    cut_off: calls.filter(({ result }) => !result).length,
    replayed: calls.filter(({ result }) => result?.replayed).length,
    errors: tally(calls.flatMap(({ result }) => result?.error?.kind ?? [])),
    odoo_requests: requests,
    faults: { all: faults.length, ...tally(faults) },
    kills,
    reads: tally(errands.filter(({ marks }) => !marks).map(lastWord)),
    writes: tally(errands.filter(({ marks }) => marks).map(lastWord)),
  };
}
