import type * as z from "zod";
import { type Env, isLocal } from "../env.ts";
import { Failure, unwrap } from "../failure.ts";
import { stubOf } from "../find-tenant.ts";
import { loadPolicy } from "../policy/document.ts";
import { Keyring, randomToken } from "../secrets.ts";
import { isRegistered, register, unregister } from "../store/registry.ts";
import { uncheckedNames } from "../tenant/policy-names.ts";
import { applyPatch } from "../tenant/provision.ts";
import { DEFAULTS, type newTenant, type Settings } from "../tenant/settings.ts";
import { type Actor, OPERATOR } from "../tenant/update.ts";
import { TOOL_NAMES } from "../tools/registry.ts";

export type NewTenant = z.infer<typeof newTenant>;

export async function createTenant(env: Env, request: NewTenant) {
  const { settings, probe } = await planTenant(env, request);
  const policy_warning = uncheckedNames(loadPolicy(settings, TOOL_NAMES));
  return { ...(await saveTenant(env, settings, OPERATOR)), odoo: probe, policy_warning };
}

/** Checks the request and looks at its Odoo. Stores nothing. */
export async function planTenant(env: Env, { slug, jurisdiction = null, ...patch }: NewTenant) {
  if (await isRegistered(env.DB, slug)) throw taken(slug);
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
  return applyPatch(blank, patch, { keyring, allowLoopback: isLocal(env) });
}

export async function saveTenant(env: Env, settings: Settings, by: Actor) {
  const { slug, jurisdiction } = settings;
  const objectId = (jurisdiction ? env.TENANTS.jurisdiction(jurisdiction) : env.TENANTS).newUniqueId().toString();
  if (!(await register(env.DB, slug, objectId))) throw taken(slug);
  try {
    return unwrap(await stubOf(env, objectId).provision(settings, by));
  } catch (error) {
    await unregister(env.DB, slug);
    throw error;
  }
}

function taken(slug: string): Failure {
  const message = `The slug ${slug} is in use, or was by a deleted tenant.`;
  return new Failure("invalid", message, "Choose another.", { status: 409, place: "slug" });
}
