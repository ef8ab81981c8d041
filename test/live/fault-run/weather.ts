import { setTimeout as sleep } from "node:timers/promises";
import { answering, LOSSES, losing } from "../support/proxy.ts";

const WRITES = ["create", "write", "unlink", "message_post", "button_draft"];
/** Writes are few among Odoo's requests, and are what matters most. */
const FAULTY = { read: 0.05, write: 0.25 };

const replacing = (text) =>
  losing(({ response }, { type }) => response.writeHead(200, { "content-type": type }).end(text));

/** After a fault that is not `harmless`, the gateway cannot know whether Odoo ran the request. */
export const FAULTS = {
  "429": { weight: 10, harmless: true, strike: answering(429, { "retry-after": "0" }) },
  delayed: { weight: 20, harmless: true, strike: ({ pass }, roll) => sleep(roll.below(400)).then(pass) },
  "502 before the commit": { weight: 10, strike: answering(502) },
  "502 after the commit": { weight: 10, strike: losing(LOSSES["becomes a 502"]) },
  "dropped before the commit": { weight: 10, strike: ({ response }) => response.destroy() },
  "dropped after the commit": { weight: 10, strike: losing(LOSSES["is dropped"]) },
  "dropped, and run later": {
    weight: 5,
    async strike({ response, ask }, roll) {
      response.destroy();
      await sleep(roll.below(1000));
      await ask();
    },
  },
  "reply cut": { weight: 10, strike: losing(LOSSES["is cut"]) },
  "reply halved": { weight: 5, strike: losing(LOSSES["is garbled"]) },
  "reply emptied": { weight: 3, strike: replacing("") },
  "reply turned to noise": { weight: 3, strike: replacing(Buffer.from([0x1f, 0x8b, 0xff, 0x00, 0x7b])) },
  "reply never sent": { weight: 0.5, strike: ({ ask }) => ask() },
};

/** Makes a tenant's proxy unreliable. `run.killAtNextWrite`, if set, is called once Odoo has committed a write. */
export function unsettle(proxy, users, roll, run) {
  const handle = async (seen, controls) => {
    const isWrite = WRITES.includes(seen.method);
    const user = run.users.find(({ secret }) => `${seen.headers.authorization}${seen.body}`.includes(secret));
    if (user && !users.includes(user)) run.strayKeys.push(user.login);
    const doubt = () => isWrite && Object.assign(user.errand, { isInDoubt: true });
    run.requests++;
    const kill = isWrite && run.killAtNextWrite;
    if (kill) {
      run.killAtNextWrite = undefined;
      doubt();
      return controls.ask().finally(kill);
    }
    if (!roll.chance(isWrite ? FAULTY.write : FAULTY.read)) return controls.pass();
    const name = roll.pick(FAULTS);
    run.faults.push(name);
    if (!FAULTS[name].harmless) doubt();
    return FAULTS[name].strike(controls, roll);
  };
  proxy.intercept = (seen, controls) => {
    const handled = handle(seen, controls).finally(() => run.inFlight.delete(handled));
    run.inFlight.add(handled);
    return handled;
  };
}
