// A stand-in for the few calls of Cloudflare's API that wrangler makes to deploy, written from wrangler's source. It
// shows what wrangler is made to send, and cannot show what Cloudflare would do.
import { once } from "node:events";
import { createServer } from "node:http";
import { DatabaseSync } from "node:sqlite";
import { buffer } from "node:stream/consumers";

export const refuse = (status, code, message) => ({ status, errors: [{ code, message }] });

export const NO_WORKER = refuse(404, 10007, "This Worker does not exist on your account.");

/** `intercept` gets a request as "GET /d1/database", and may give the answer. */
export async function startCloudflare() {
  const account = { databases: [], buckets: [], worker: undefined, changes: [], intercept: undefined };
  const database = (key) => account.databases.find(({ uuid, name }) => key === uuid || key === name);
  const ofWorker = (answer) => (request) => (account.worker ? answer(request) : NO_WORKER);

  async function upload(request) {
    const form = await request.formData();
    const metadata = JSON.parse(form.get("metadata"));
    const before = account.worker?.bindings ?? [];
    const known = (name) => before.find((binding) => binding.name === name);
    const missing = metadata.bindings.filter(({ type, name }) => type === "inherit" && !known(name));
    if (missing.length > 0) {
      const errors = missing.map(({ name }) => ({ code: 10057, message: `inherit binding '${name}' is invalid` }));
      return { status: 400, errors };
    }
    const given = metadata.bindings.map((binding) => (binding.type === "inherit" ? known(binding.name) : binding));
    const kept = before.filter(
      ({ type, name }) => metadata.keep_bindings?.includes(type) && !given.some((binding) => binding.name === name),
    );
    const tag = metadata.migrations?.new_tag ?? account.worker?.tag;
    account.worker = { bindings: [...given, ...kept], tag, modules: [...form.keys()] };
    const id = crypto.randomUUID();
    return { id, deployment_id: id, resources: { script: { etag: "etag" } } };
  }

  async function query(request, [key]) {
    const { sql } = await request.json();
    const { sqlite } = database(key);
    return [
      {
        success: true,
        meta: {},
        results: /^\s*SELECT/i.test(sql) ? sqlite.prepare(sql).all() : (sqlite.exec(sql) ?? []),
      },
    ];
  }

  const script = () => ({ id: "odoo-edge-mcp", tag: "tag", tags: [], migration_tag: account.worker.tag });
  const routes = {
    "GET /d1/database": () => account.databases,
    "POST /d1/database": async (request) => {
      const { name } = await request.json();
      if (database(name)) return refuse(400, 7502, "A database with that name already exists");
      account.databases.push({ uuid: crypto.randomUUID(), name, sqlite: new DatabaseSync(":memory:") });
      return database(name);
    },
    "GET /d1/database/*": (_request, [key]) => database(key) ?? refuse(404, 7404, "No such database"),
    "POST /d1/database/*/query": query,
    "GET /r2/buckets": () => ({ buckets: account.buckets }),
    "POST /r2/buckets": async (request) => account.buckets.push(await request.json()),
    "GET /r2/buckets/*": (_request, [key]) =>
      account.buckets.find(({ name }) => name === key) ?? refuse(404, 10006, "No such bucket"),
    "GET /workers/subdomain": () => ({ subdomain: "example" }),
    "GET /workers/scripts": () => (account.worker ? [script()] : []),
    "GET /workers/services/*": ofWorker(() => ({ default_environment: { script: script() } })),
    "PUT /workers/scripts/*": upload,
    "POST /workers/scripts/*/versions": ofWorker(upload),
    "GET /workers/scripts/*/settings": ofWorker(() => ({
      bindings: account.worker.bindings.map((binding) => ({ ...binding, id: binding.database_id })),
    })),
    "GET /workers/scripts/*/secrets": ofWorker(() => Object.keys(account.secrets()).map((name) => ({ name }))),
    "GET /workers/scripts/*/deployments": ofWorker(() => ({ deployments: [] })),
    "POST /workers/scripts/*/deployments": () => ({ id: crypto.randomUUID() }),
    "PATCH /workers/scripts/*/script-settings": () => ({}),
    "GET /workers/workers/*": () => ({ subdomain: { enabled: true, previews_enabled: false } }),
    "POST /workers/scripts/*/subdomain": () => ({ enabled: true, previews_enabled: false }),
  };

  async function answer(line, request) {
    for (const [route, respond] of Object.entries(routes)) {
      const found = new RegExp(`^${route.replaceAll("*", "([^/]+)")}$`).exec(line);
      if (found) return respond(request, found.slice(1));
    }
    return refuse(400, 7003, `The stand-in does not know ${line}`);
  }

  const server = createServer(async (incoming, response) => {
    const line = `${incoming.method} ${incoming.url.replace(/^\/accounts\/\w+|\?.*/g, "")}`;
    const request = new Response(await buffer(incoming), { headers: incoming.headers });
    if (incoming.method !== "GET") account.changes.push(line);
    const result = account.intercept?.(line) ?? (await answer(line, request));
    const body = result.errors ? { success: false, errors: result.errors } : { success: true, errors: [], result };
    response.writeHead(result.status ?? 200, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return Object.assign(account, {
    env: {
      CLOUDFLARE_API_BASE_URL: `http://127.0.0.1:${server.address().port}`,
      CLOUDFLARE_API_TOKEN: "stand-in",
      CLOUDFLARE_ACCOUNT_ID: "0".repeat(32),
    },
    secrets: () =>
      Object.fromEntries(
        account.worker.bindings.filter(({ type }) => type === "secret_text").map(({ name, text }) => [name, text]),
      ),
    stop() {
      server.closeAllConnections();
      server.close();
    },
  });
}
