import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { unstable_readConfig as readConfig, unstable_splitSqlQuery as splitSql } from "wrangler";
import { connector } from "./mcp.ts";

const BUNDLE = ".cache/worker";
const METER = "test/live/support/meter.js";
const WORKER = "gateway";

export const newKey = (id) => `${id}:${randomBytes(32).toString("base64")}`;

/** Builds the Worker exactly as a deployment would. */
export function buildWorker() {
  rmSync(BUNDLE, { recursive: true, force: true });
  execFileSync("wrangler", ["deploy", "--dry-run", "--outdir", BUNDLE], { stdio: "pipe" });
}

/** The built Worker on workerd, with storage on disk so that it survives a restart. */
export async function startGateway({
  bindings = {},
  outboundService = undefined,
  inspectorPort = undefined,
  metered = false,
} = {}) {
  const config = readConfig({ config: "wrangler.toml" });
  const directory = mkdtempSync(join(tmpdir(), "gateway-"));
  const env = {
    LOCAL: "true",
    ADMIN_TOKEN: randomBytes(24).toString("hex"),
    ENCRYPTION_KEYS: newKey("k1"),
    ...bindings,
  };
  const logs = [];
  let port = 0;
  let miniflare: Miniflare;
  let runtimePids = [];

  async function boot() {
    const before = childRuntimes();
    const files = ["index.js", ...readdirSync(BUNDLE).filter((name) => /\.(sql|html)$/.test(name))];
    const meter = { type: "ESModule", path: join(BUNDLE, "meter.js"), contents: readFileSync(METER, "utf8") };
    const modules = files.map((name) => ({
      type: name === "index.js" ? "ESModule" : "Text",
      path: join(BUNDLE, name),
    }));
    const worker = {
      name: WORKER,
      modulesRoot: BUNDLE,
      modules: metered ? [meter, ...modules] : modules,
      compatibilityDate: config.compatibility_date,
      compatibilityFlags: config.compatibility_flags,
      durableObjects: { TENANTS: { className: "Tenant", useSQLite: true } },
      d1Databases: ["DB"],
      r2Buckets: ["FILES"],
      bindings: env,
      outboundService,
    };
    const shared = {
      host: "127.0.0.1",
      port,
      cf: false,
      inspectorPort,
      resourcePersistencePath: directory,
      unsafeInspectDurableObjects: true,
    };
    const handleStructuredLogs = ({ message }) => logs.push(message);
    miniflare = new Miniflare(convertV4MiniflareOptions({ ...shared, handleStructuredLogs, workers: [worker] }));
    port = Number((await miniflare.ready).port);
    runtimePids = childRuntimes().filter((pid) => !before.includes(pid));
  }

  await boot();
  const db = await miniflare.getD1Database("DB");
  // The list that wrangler keeps, and the doctor reads.
  await db.exec("CREATE TABLE d1_migrations (id INTEGER PRIMARY KEY, name TEXT)");
  for (const name of readdirSync("migrations/d1").sort()) {
    await db.prepare("INSERT INTO d1_migrations (name) VALUES (?)").bind(name).run();
    await db.batch(splitSql(readFileSync(join("migrations/d1", name), "utf8")).map((sql) => db.prepare(sql)));
  }

  const url = `http://127.0.0.1:${port}`;
  const d1 = async (sql, ...values) =>
    (
      await (
        await miniflare.getD1Database("DB")
      )
        .prepare(sql)
        .bind(...values)
        .all()
    ).results;

  async function admin(method, path, body = undefined) {
    const headers = { authorization: `Bearer ${env.ADMIN_TOKEN}` };
    const response = await fetch(`${url}/admin/api${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    return {
      status: response.status,
      body: response.headers.get("content-type")?.includes("json") ? JSON.parse(text) : text,
    };
  }

  async function succeed(method, path, body = undefined) {
    const answer = await admin(method, path, body);
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${answer.status} ${JSON.stringify(answer.body)}`);
    return answer.body;
  }

  async function tenant(odoo, settings = {}) {
    const slug = `t-${randomBytes(4).toString("hex")}`;
    const created = await succeed("POST", "/tenants", {
      slug,
      url: odoo.url,
      db: odoo.db,
      rate_limit: 1e6,
      ...settings,
    });
    const [{ object_id: id }] = await d1("SELECT object_id FROM tenants WHERE slug = ?", slug);
    const api = (method, path = "", body = undefined) => succeed(method, `/tenants/${slug}${path}`, body);
    return {
      slug,
      url: created.connector_url,
      api,
      audit: async (query = {}) => (await api("GET", `/audit?${new URLSearchParams(query)}`)).entries,
      set: (patch) => api("PATCH", "", patch),
      async as(login, options = {}) {
        const issued = await api("POST", "/tokens", { login, secret: odoo.keys[login], ...options });
        return { ...connector(created.connector_url, issued.token), token: issued.token, id: issued.id };
      },
      evict: () => miniflare.unsafeEvictDurableObject(WORKER, "Tenant", { id }),
      sql: async (query, ...values) =>
        (await miniflare.unsafeGetDurableObjectStorage(WORKER, "Tenant", { id })).exec(query, ...values),
    };
  }

  return {
    url,
    env,
    logs,
    directory,
    admin,
    tenant,
    d1,
    /** What `task` used of Cloudflare's limits. The gateway must be `metered`. */
    async usedBy(task) {
      const read = async () => (await fetch(`${url}/meter`)).json();
      await read();
      await task();
      return read();
    },
    pids: () => runtimePids,
    inspector: async () => new URL(`/core:user:${WORKER}`, await miniflare.getInspectorURL()),
    bucket: () => miniflare.getR2Bucket("FILES"),
    /** `crash` gives the runtime no chance to finish anything. */
    async restart({ crash = false, bindings: changed = {} } = {}) {
      if (crash) for (const pid of runtimePids) process.kill(pid, "SIGKILL");
      await miniflare.dispose();
      Object.assign(env, changed);
      await boot();
    },
    async stop() {
      await miniflare.dispose();
      rmSync(directory, { recursive: true, force: true });
    },
  };
}

function childRuntimes() {
  const processes = execFileSync("ps", ["-A", "-o", "pid=,ppid=,comm="], { encoding: "utf8" });
  return [...processes.matchAll(/^\s*(\d+)\s+(\d+)\s.*workerd$/gm)]
    .filter(([, , parent]) => Number(parent) === process.pid)
    .map(([, pid]) => Number(pid));
}
