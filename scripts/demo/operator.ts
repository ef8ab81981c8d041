import type { Gateway } from "../gateway/index.ts";
import { Problem } from "../problem.ts";
import type { Source } from "./source.ts";

const slug = "demo";

/** Turns the gateway's `{"error":{"kind","message","fix"}}` into what the user reads. */
export function refusal(body: string): Problem {
  try {
    const { message, fix } = JSON.parse(body).error;
    const hint = /\bdb\b/.test(fix) && "The demo takes db from ODOO_DB.";
    return new Problem([message, fix, hint].filter(Boolean).join("\n"));
  } catch {
    return new Problem(`The gateway answered: ${body}`);
  }
}

function send({ url, adminToken }: Gateway, method: string, path: string, body?: object): Promise<Response> {
  return fetch(`${url}/admin/api/tenants${path}`, {
    method,
    headers: { authorization: `Bearer ${adminToken}`, "content-type": "application/json" },
    body: body && JSON.stringify(body),
  });
}

async function accepted(response: Response): Promise<Response> {
  if (!response.ok) throw refusal(await response.text());
  return response;
}

/** Creates the tenant, or points it at this Odoo: it cannot be made anew, as a deleted slug stays reserved. */
export async function provision(gateway: Gateway, settings: Source["settings"]) {
  let response = await send(gateway, "POST", "", { slug, ...settings });
  if (response.status === 409) response = await send(gateway, "PATCH", `/${slug}`, settings);
  if (response.status === 404) {
    throw new Problem(
      `The tenant "${slug}" was deleted, and its name stays reserved. Set STATE_DIR to a new directory.`,
    );
  }
  return (await accepted(response)).json() as Promise<{ connector_url: string }>;
}

/** Lends a bearer token, and revokes it afterwards. */
export async function withToken<T>(
  gateway: Gateway,
  credentials: Source["credentials"],
  use: (token: string) => Promise<T>,
): Promise<T> {
  const response = await accepted(await send(gateway, "POST", `/${slug}/tokens`, credentials));
  const { token, id } = (await response.json()) as { token: string; id: string };
  try {
    return await use(token);
  } finally {
    await accepted(await send(gateway, "DELETE", `/${slug}/tokens/${encodeURIComponent(id)}`));
  }
}
