import { convertV4MiniflareOptions, Miniflare } from "miniflare";

const script = `export default {
  fetch: (request, env) => fetch(env.ODOO + new URL(request.url).pathname, request),
}`;

/** Runs `task` beside a Worker that only passes requests on to Odoo: the least that any gateway on Workers can add. */
export async function withForwarder(odoo, task) {
  const worker = { modules: true, script, compatibilityDate: "2026-12-01", bindings: { ODOO: odoo.url } };
  const miniflare = new Miniflare(convertV4MiniflareOptions({ host: "127.0.0.1", cf: false, ...worker }));
  try {
    return await task({ ...odoo, url: (await miniflare.ready).origin });
  } finally {
    await miniflare.dispose();
  }
}
