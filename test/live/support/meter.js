// Wraps the built Worker, and counts what Cloudflare limits and local workerd does not. `/meter` gives the counts
// since it was last asked. They cover every invocation in that time, so no one invocation used more.
import { Buffer } from "node:buffer";
import worker, { Tenant as Unmetered } from "./index.js";

const ZERO = { subrequests: 0, d1Queries: 0, rpcBytes: 0, rowBytes: 0 };
let used = { ...ZERO };

const send = globalThis.fetch;
globalThis.fetch = (...args) => {
  used.subrequests++;
  return send(...args);
};

/** `target`, with `after` given the name, arguments and result of each method that is called. */
const watch = (target, after) =>
  new Proxy(target, {
    get: (_, name) =>
      typeof target[name] === "function" ? (...args) => after(name, args, target[name](...args)) : target[name],
  });

function counted(result, queries = 0) {
  used.subrequests++;
  used.d1Queries += queries;
  return result;
}

/** All the values of one statement, or a key and its value. */
function weigh(values) {
  const sizeOf = (value) => Buffer.byteLength(typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
  used.rowBytes = Math.max(
    used.rowBytes,
    values.reduce((sum, value) => sum + sizeOf(value), 0),
  );
}

function weighing(owner, method) {
  const own = owner[method].bind(owner);
  owner[method] = (...args) => {
    weigh(args);
    return own(...args);
  };
}

const statement = (own) =>
  watch(own, (name, args, result) => {
    weigh(args);
    return name === "bind" ? statement(result) : counted(result, 1);
  });

const stub = (own) =>
  watch(own, async (_name, args, pending) => {
    const result = await counted(pending);
    // V8 sends a text that is not Latin-1 at two bytes a character.
    for (const message of [args, result]) used.rpcBytes = Math.max(used.rpcBytes, 2 * JSON.stringify(message).length);
    return result;
  });

const metered = (env) => ({
  ...env,
  DB: watch(env.DB, (name, _args, result) => (name === "prepare" ? statement(result) : counted(result, 1))),
  FILES: watch(env.FILES, (_name, _args, result) => counted(result)),
  TENANTS: watch(env.TENANTS, (name, _args, result) => (name === "get" ? stub(result) : result)),
});

export class Tenant extends Unmetered {
  constructor(ctx, env) {
    weighing(ctx.storage.sql, "exec");
    weighing(ctx.storage.kv, "put");
    super(ctx, metered(env));
  }
}

export default {
  fetch(request, env, ctx) {
    if (new URL(request.url).pathname !== "/meter") return worker.fetch(request, metered(env), ctx);
    const answer = Response.json(used);
    used = { ...ZERO };
    return answer;
  },
};
