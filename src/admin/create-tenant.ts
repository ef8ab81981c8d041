import type * as z from "zod";
import { type Env, isLocal } from "../env.ts";
import { Failure, unwrap } from "../failure.ts";
import { Keyring, randomToken } from "../secrets.ts";
import { isRegistered, register, unregister } from "../store/registry.ts";
import { applyPatch } from "../tenant/provision.ts";
import { DEFAULTS, type newTenant } from "../tenant/settings.ts";
import { stubOf } from "../tenants.ts";

export async function createTenant(env: Env, { slug, jurisdiction = null, ...patch }: z.infer<typeof newTenant>) {
  const taken = new Failure("invalid", `The slug ${slug} is in use, or was by a deleted tenant.`, "Choose another.", {
    status: 409,
  });
  if (await isRegistered(env.DB, slug)) throw taken;
  if (jurisdiction && isLocal(env)) {
    throw new Failure("invalid", "A jurisdiction exists only on Cloudflare, not in a local run.", "Leave it out.");
  }
  const keyring = new Keyring(env.ENCRYPTION_KEYS ?? "");
  const blank = {
    ...DEFAULTS,
    slug,
    jurisdiction,
    url: "",
    db: "",
    sealed_audit_key: keyring.seal(randomToken(), `${slug}/audit`),
  };
  const { settings, probe } = await applyPatch(blank, patch, { keyring, allowLoopback: isLocal(env) });

  const objectId = (jurisdiction ? env.TENANTS.jurisdiction(jurisdiction) : env.TENANTS).newUniqueId().toString();
  if (!(await register(env.DB, slug, objectId))) throw taken;
  try {
    return { ...unwrap(await stubOf(env, objectId).provision(settings)), odoo: probe };
  } catch (error) {
    await unregister(env.DB, slug);
    throw error;
  }
}
