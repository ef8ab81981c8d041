import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * Stands between the gateway and a real Odoo, on loopback. It lists what passes, and `intercept` can take a request
 * over: it gets `{path, model, method, body, headers}` and `{response, pass, ask}`, where `ask` sends the request
 * to Odoo and gives the reply without passing it on.
 */
export async function startProxy(odoo, { delayMs = 0 } = {}) {
  const proxy = { ...odoo, seen: [], intercept: undefined };
  const server = createServer(async (incoming, response) => {
    const body = await buffer(incoming);
    const seen = {
      path: incoming.url,
      headers: incoming.headers,
      body: body.toString(),
      ...callIn(incoming.url, body.toString()),
    };
    proxy.seen.push(seen);
    const ask = async () => {
      if (delayMs > 0) await sleep(delayMs);
      const { method, headers } = incoming;
      const [reply] = await once(forward(odoo.url + incoming.url, { method, headers }).end(body), "response");
      return { status: reply.statusCode, type: reply.headers["content-type"], body: await buffer(reply) };
    };
    const pass = async () => {
      const reply = await ask();
      response
        .writeHead(reply.status, { "content-type": reply.type, "content-length": reply.body.length })
        .end(reply.body);
    };
    await (proxy.intercept ? proxy.intercept(seen, { response, pass, ask }) : pass()).catch(() => response.destroy());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(proxy, {
    url: `http://127.0.0.1:${server.address().port}`,
    /** The requests that reached the proxy while `task` ran. */
    async during(task) {
      const from = proxy.seen.length;
      await task();
      return proxy.seen.slice(from);
    },
    stop() {
      server.closeAllConnections();
      server.close();
    },
  });
}

function callIn(path, body) {
  if (path.startsWith("/json/2/")) return { model: path.split("/")[3], method: path.split("/")[4] };
  const strings =
    path === "/xmlrpc/2/object" ? [...body.matchAll(/<string>(.*?)<\/string>/g)].map(([, text]) => text) : [];
  const args = path === "/jsonrpc" ? JSON.parse(body).params.args.slice(1) : strings;
  return { model: args[2], method: args[3] };
}

/** An `intercept` that hands the first `times` matching requests to `fault`, and passes all others on. */
export function failing(matches, fault, times = Number.POSITIVE_INFINITY) {
  let left = times;
  return async (seen, controls) => (matches(seen) && left-- > 0 ? fault(controls, seen) : controls.pass());
}

/** A proxy's own page in place of Odoo's answer. */
export const answering =
  (status, headers = {}) =>
  ({ response }) =>
    response.writeHead(status, { "content-type": "text/html", ...headers }).end("<html><body>Proxy page</body></html>");

/** What can happen to a reply once Odoo has given it. */
export const LOSSES = {
  "is cut": ({ response }, { type, body }) => {
    response.writeHead(200, { "content-type": type, "content-length": body.length });
    response.write(body.subarray(0, -2), () => response.destroy());
  },
  "is garbled": ({ response }, { type, body }) =>
    response.writeHead(200, { "content-type": type }).end(body.subarray(0, body.length / 2)),
  "becomes a 502": answering(502),
  "is dropped": ({ response }) => response.destroy(),
};
export const losing = (lose) => async (controls) => lose(controls, await controls.ask());

export function transportOf({ path }) {
  return path.startsWith("/json/2/") ? "json2" : path.split("/")[1];
}

export function transportsOf(odoo) {
  return [...(odoo.major >= 19 ? ["json2"] : []), "jsonrpc", "xmlrpc"];
}
