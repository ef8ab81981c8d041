import * as z from "zod";
import { Failure, failedWith } from "../failure.ts";
import { everyFieldName, everyModelName } from "../odoo/compat/names.ts";
import { Facts } from "../odoo/facts.ts";
import type { Field } from "../odoo/schema.ts";
import type { OdooSession } from "../odoo/session.ts";
import { loadPolicy, type Policy } from "../policy/document.ts";
import { fieldIn, modelIn } from "../policy/withheld.ts";
import { didYouMean, nearest } from "../records/nearest.ts";
import type { Grant } from "../store/grants.ts";
import { TOOL_NAMES } from "../tools/registry.ts";
import type { SettingsPatch } from "./settings.ts";
import type { Team } from "./team.ts";

/** Each may hold a key that Odoo now refuses, and a few of those in a row lock the gateway's address out. */
const MAX_USERS_TRIED = 3;

/** A model that a rule names, or a withheld field with its model. */
type Name = { model: string; field?: string; place: string };

/** Patterns are left out. So are names in force, as their app may have been uninstalled. */
function newNames(policy: Policy, inForce?: Policy): Name[] {
  const at = (...path: PropertyKey[]) => z.core.toDotPath(["policy", ...path]);
  const models = Object.keys(policy.models)
    .filter((model) => !Object.hasOwn(inForce?.models ?? {}, model))
    .map((model) => ({ model, place: at("models", model) }));
  const fields = policy.fields.withhold.flatMap((entry, index) =>
    inForce?.fields.withhold.includes(entry)
      ? []
      : { model: modelIn(entry), field: fieldIn(entry), place: at("fields", "withhold", index) },
  );
  return [...models, ...fields].filter(({ model }) => !model.endsWith("*"));
}

/** A misspelt name would protect nothing. Gives the names that this user cannot vouch for. */
export async function requireRealNames(team: Team, user: Grant, policy: Policy, isAdmin = true): Promise<Name[]> {
  const session = team.session(user, Date.now() + team.timeoutMs);
  const unseen: Name[] = [];
  for (const name of newNames(policy, team.policyFor())) {
    const { model, field, place } = name;
    const fields = await requireModel(session, model, place);
    if (!field || fields?.some((own) => everyFieldName(model, field).includes(own.name))) continue;
    // Odoo hides many fields from an ordinary user.
    if (fields && isAdmin) throw noSuchField(model, field, fields, place);
    unseen.push(name);
  }
  return unseen;
}

/**
 * The same for the operator, who has no Odoo user: it borrows a member's connection, and reads only names through it.
 * Gives a warning if some could not be checked.
 */
export async function checkOperatorsNames(team: Team, patch: SettingsPatch): Promise<string | undefined> {
  if (patch.policy === undefined) return undefined;
  const { url, db, profile, readonly } = team.settings;
  const policy = loadPolicy({ profile, readonly, policy: patch.policy }, TOOL_NAMES);
  if ((patch.url ?? url) !== url || (patch.db ?? db) !== db) return uncheckedNames(policy);
  const names = newNames(policy, team.policyFor());
  if (names.length === 0) return undefined;
  try {
    const lender = await findLender(team);
    if (!lender) return warning(names, NOBODY);
    const unseen = await requireRealNames(team, lender.grant, policy, lender.isAdmin);
    return warning(unseen, `Odoo does not show them to ${lender.grant.login}`);
  } catch (error) {
    // A policy must be able to tighten while Odoo is down.
    if (!(error instanceof Failure) || error.details.place) throw error;
    return warning(names, "Odoo could not be asked");
  }
}

const NOBODY = "no member is connected to this Odoo yet";

/** The warning for a policy that is saved before anyone has signed in. */
export function uncheckedNames(policy: Policy): string | undefined {
  return warning(newNames(policy), NOBODY);
}

function warning(names: Name[], why: string): string | undefined {
  if (names.length === 0) return undefined;
  const list = names.map(({ model, field }) => (field ? `${model}.${field}` : model)).join(", ");
  return `These names were not checked, as ${why}: ${list}. A misspelt one protects nothing. The team's Policy page marks any that Odoo lacks.`;
}

/** A team admin if one is found. The oldest users are tried first, as Odoo's administrator is among them. */
async function findLender(team: Team): Promise<{ grant: Grant; isAdmin: boolean } | undefined> {
  const usable = team.grants.list().filter(({ sealed_secret }) => sealed_secret);
  const newestOfEach = [...new Map(usable.map((grant) => [grant.uid, grant])).values()];
  let member: Grant | undefined;
  for (const grant of newestOfEach.sort((a, b) => a.uid - b.uid).slice(0, MAX_USERS_TRIED)) {
    try {
      if (await team.isAdmin(grant)) return { grant, isAdmin: true };
      member ??= grant;
    } catch (error) {
      if (!failedWith(error, "auth")) throw error;
    }
  }
  return member && { grant: member, isAdmin: false };
}

/**
 * A model's fields in the user's language: "hidden" if they may not see it, and "missing" if Odoo lacks it. Odoo's list
 * of models leaves out wizards and what the user cannot read, so the model itself is asked.
 */
export async function fieldsOf(session: OdooSession, name: string, options?: { fresh: boolean }) {
  const { lang } = await session.user();
  for (const model of everyModelName(name)) {
    try {
      return Object.values((await session.schema(model, lang, options)).fields);
    } catch (error) {
      if (failedWith(error, "access")) return "hidden";
      if (!failedWith(error, "invalid") || error.details.missing !== "model") throw error;
    }
  }
  return "missing";
}

async function requireModel(session: OdooSession, name: string, place: string): Promise<Field[] | undefined> {
  const fields = await fieldsOf(session, name, { fresh: true });
  if (fields !== "missing") return fields === "hidden" ? undefined : fields;
  const models = (await new Facts(session).models()) ?? [];
  throw noSuchModel(
    name,
    models.map(({ model, label }) => [model, label]),
    place,
  );
}

export type Known = [name: string, label: string, ...others: string[]];

export const bothNames = (name: string, label?: string) => (label ? `${label} (${name})` : name);

export function noSuchModel(typed: string, models: Known[], place: string): Failure {
  const fix = "Correct the name. A rule for an app that is not installed yet takes a pattern such as hr.*";
  return misspelt(`This Odoo has no model ${typed}.`, typed, models, fix, place);
}

export function noSuchField(model: string, typed: string, fields: Field[], place: string): Failure {
  const message = `Odoo shows no field ${typed} of ${model}.`;
  const fix =
    "Correct the name. To withhold a field that is hidden or yet to be added, write *. and its technical name.";
  const known = fields.map(({ name, label }): Known => [name, label]);
  return misspelt(message, typed, known, fix, place);
}

function misspelt(message: string, typed: string, known: Known[], fix: string, place: string): Failure {
  const near = nearest(typed, known).map((name) => bothNames(name, known.find(([own]) => own === name)?.[1]));
  // In the message, as that is what a form shows beside the field.
  return new Failure("invalid", `${message} ${didYouMean(near, "")}`.trim(), fix, { place });
}
