import type { Operator } from "../../src/cli/operator.ts";
import { Failure } from "../../src/failure.ts";
import { Problem } from "../problem.ts";
import type { Source } from "./source.ts";

const slug = "demo";

type Tenant = { connector_url: string };

const hasStatus = (error: unknown, status: number) => error instanceof Failure && error.details.status === status;

/** Creates the tenant, or points it at this Odoo: it cannot be made anew, as a deleted slug stays reserved. */
export async function provision(operator: Operator, settings: Source["settings"]): Promise<Tenant> {
  try {
    return await operator<Tenant>("POST", "/tenants", { slug, ...settings }).catch((error) => {
      if (!hasStatus(error, 409)) throw error;
      return operator<Tenant>("PATCH", `/tenants/${slug}`, settings);
    });
  } catch (error) {
    if (hasStatus(error, 404)) {
      throw new Problem(
        `The tenant "${slug}" was deleted, and its name stays reserved. Set STATE_DIR to a new directory.`,
      );
    }
    throw withHint(error);
  }
}

/** Lends a bearer token, and revokes it afterwards. */
export async function withToken<T>(
  operator: Operator,
  credentials: Source["credentials"],
  use: (token: string) => Promise<T>,
): Promise<T> {
  const path = `/tenants/${slug}/tokens`;
  const { token, id } = await operator<{ token: string; id: string }>("POST", path, credentials).catch((error) => {
    throw withHint(error);
  });
  try {
    return await use(token);
  } finally {
    await operator("DELETE", `${path}/${encodeURIComponent(id)}`);
  }
}

function withHint(error: unknown): unknown {
  if (!(error instanceof Failure && /\bdb\b/.test(error.fix))) return error;
  return new Failure(error.kind, error.message, `${error.fix}\nThe demo takes db from ODOO_DB.`);
}
