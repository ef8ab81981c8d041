import { startProxy } from "../test/live/support/proxy.ts";

export async function withProxy(odoo, task, options = {}) {
  const proxy = await startProxy(odoo, options);
  try {
    return await task(proxy);
  } finally {
    proxy.stop();
  }
}
