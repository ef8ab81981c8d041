import type { Env } from "../env.ts";
import { unwrap } from "../failure.ts";
import { findTenant } from "../find-tenant.ts";
import { retire } from "../store/registry.ts";

export async function deleteTenant(env: Env, slug: string): Promise<void> {
  const erased = await (await findTenant(env, slug)).erase();
  // An object that is already empty was erased by a request that got no further.
  if ("value" in erased || erased.error.status === 404) await retire(env.DB, slug);
  unwrap(erased);
}
