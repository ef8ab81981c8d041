import { once } from "node:events";
import { request } from "node:http";
import { expect, test } from "vitest";
import { commandLine, freePort, useFolder } from "./support/cli.ts";

const PUBLIC_URL = "https://gateway.example";
const ADMIN_TOKEN = "the-operator-token";
const folder = useFolder();

test("behind a tunnel, dev takes a form from its public HTTPS address", async () => {
  const cli = commandLine(folder, { PUBLIC_URL, ADMIN_TOKEN, PORT: String(await freePort()) });
  await cli.whileServing(async (url) => {
    // A tunnel ends TLS, and passes the request on over plain HTTP.
    const headers = { host: new URL(PUBLIC_URL).host, "x-forwarded-proto": "https", origin: PUBLIC_URL };
    const sent = request(`${url}/admin/sign-in/start`, { method: "POST", headers }).end(`secret=${ADMIN_TOKEN}`);
    const [response] = await once(sent, "response");
    response.resume();
    expect([response.statusCode, response.headers.location]).toEqual([303, "/admin"]);
  });
}, 120_000);
