import { setTimeout as sleep } from "node:timers/promises";
import { holdPort } from "../../src/cli/process/ports.ts";
import { lockPort } from "./layout.ts";

/** Lets one caller at a time set up or stop Odoo. The lock is a port, which is freed even when its holder is killed. */
export async function exclusively<T>(work: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    const lock = await holdPort(lockPort());
    if (lock) return work().finally(() => lock.close());
    if (attempt === 25) {
      console.error(
        `Waiting for another Odoo setup, which holds port ${lockPort()}. If none runs, set ODOO_BASE_PORT.`,
      );
    }
    await sleep(200);
  }
}
