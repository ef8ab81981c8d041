import { execFile } from "node:child_process";
import { once } from "node:events";
import { globSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const SUITE = createRequire(import.meta.url).resolve("@modelcontextprotocol/conformance/dist/index.js");

/** Runs the official suite, and gives every check as `{ scenario, id, status, errorMessage }`. */
export async function runSuite(args, onLine = async (_line) => {}) {
  const results = mkdtempSync(join(tmpdir(), "conformance-"));
  // No environment, so that no proxy setting sends its requests elsewhere.
  const child = execFile(process.execPath, [SUITE, ...args, "--output-dir", results], { env: {}, maxBuffer: 2 ** 26 });
  const closed = once(child, "close");
  onTestFinished(() => {
    child.kill();
    rmSync(results, { recursive: true });
  });
  for await (const line of createInterface(child.stdout)) await onLine(line);
  await closed;
  return globSync(join(results, "**/checks.json")).flatMap((file) => {
    const scenario = basename(dirname(file)).replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, "");
    return JSON.parse(readFileSync(file, "utf8")).map((check) => ({ scenario, ...check }));
  });
}

/**
 * The suite cannot send a token, and asks for its own sample tools by name. This relay on loopback adds the token and
 * puts the names in `standIns` in their place. Answers pass unchanged.
 */
export async function startRelay(url, token, standIns) {
  const rename = (sent) => Object.entries(standIns).reduce((all, [from, to]) => all.replaceAll(from, to), sent);
  const server = createServer(async (incoming, outgoing) => {
    const body = rename(await text(incoming));
    const { "transfer-encoding": _chunked, "mcp-name": name, ...given } = incoming.headers;
    const headers = {
      ...given,
      ...(name && { "mcp-name": rename(name) }),
      authorization: `Bearer ${token}`,
      "content-length": Buffer.byteLength(body),
    };
    request(url, { method: incoming.method, headers, agent: false }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    )
      .on("error", () => outgoing.destroy())
      .end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}${new URL(url).pathname}`;
}
