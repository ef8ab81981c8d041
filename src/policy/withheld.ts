import { everyFieldName, everyModelName } from "../odoo/compat/names.ts";
import type { Policy } from "./document.ts";
import { matchesPattern } from "./tiers.ts";
import { refuse, type Verdict } from "./verdict.ts";

const SECRET_SEGMENT = /(^|_)(password|passwd|pass|pwd|secret|token|apikey|api_key|private_key|credentials?)(_|$)/i;
const HARMLESS = /(^|_)token_(id|ids|count)$|^delay_pass$/;
const SECRET_NAMES = ["signup_url", "share_link", "invitation_url", "webhook_uuid"];
const SECRET_FIELDS = [
  "discuss.channel.uuid",
  "hr.employee.pin",
  "hr.employee.barcode",
  "res.users.pin",
  "res.users.barcode",
  "auth_totp.wizard.url",
  "sms.sms.uuid",
  "sms.tracker.sms_uuid",
];
const BUILDER_FIELDS = ["ir.actions.server", "ir.cron", "base.automation"]
  .flatMap((model) => [`${model}.code`, `${model}.webhook_url`])
  .concat(
    "base.automation.url",
    "ir.actions.server.history.code",
    "server.action.history.wizard.current_code",
    "server.action.history.wizard.code_diff",
  );

/** Two models that show the same records, and the same values under the same field names, without saying so. */
const TWINS = [
  ["product.template", "product.product"],
  ["hr.employee", "hr.employee.public"],
];

/** Each list by field name, as every column of every search is looked up in them. */
const INDEXES = new WeakMap<string[], Map<string, string[]>>();

export const MASK = "[withheld]";
/** A URL parameter, plain or encoded inside another URL. */
const TOKEN_IN_QUERY = /((?:[?&;#]|%3F|%26)(?:[\w-]{0,40}token|hash)(?:=|%3D))[\w.~%+=-]+/gi;
/** Odoo's shortest token has 10 characters. */
const TOKEN_IN_PATH = /(\/(?:rate|rating|chat(?:\/\d+)?|meet(?:\/\d+)?|calendar\/join_videocall)\/)[\w-]{10,}/gi;

/** One of these is in every text that has something to mask. */
export const TOKEN_SIGNS = [
  ...["token=", "hash=", "token\\%3D", "hash\\%3D"],
  ...["/rate/", "/rating/", "/chat/", "/meet/", "/join_videocall/"],
];

export function isWithheld(policy: Policy, model: string, field: string): boolean {
  if (isListed(policy.fields.withhold, model, field)) return true;
  // The history of every tracked field is in these columns, a withheld one's too.
  if (model === "mail.tracking.value" && /^(old|new)_value/.test(field)) return policy.fields.withhold.length > 0;
  if (policy.profile === "full") return false;
  return (
    (SECRET_SEGMENT.test(field) && !HARMLESS.test(field)) ||
    SECRET_NAMES.includes(field) ||
    isListed(SECRET_FIELDS, model, field) ||
    (policy.profile !== "builder" && isListed(BUILDER_FIELDS, model, field))
  );
}

/** The entries of `fields.withhold` that are about this model. */
export function withheldByDocument(policy: Policy, model: string): { entry: string; field: string }[] {
  return policy.fields.withhold
    .filter((entry) => isAbout(entry, model))
    .map((entry) => ({ entry, field: fieldIn(entry) }));
}

export function modelIn(entry: string): string {
  return entry.slice(0, entry.lastIndexOf("."));
}

export function fieldIn(entry: string): string {
  return entry.slice(entry.lastIndexOf(".") + 1);
}

function isAbout(entry: string, model: string): boolean {
  const names = TWINS.find((twins) => twins.includes(model)) ?? everyModelName(model);
  return names.some((name) => matchesPattern(modelIn(entry), name));
}

function isListed(entries: string[], model: string, field: string): boolean {
  let index = INDEXES.get(entries);
  if (!index) {
    index = Map.groupBy(entries, fieldIn);
    INDEXES.set(entries, index);
  }
  const covers = (entry: string) => isAbout(entry, model);
  return index.size > 0 && everyFieldName(model, field).some((name) => index.get(name)?.some(covers));
}

export function withheldVerdict(model: string, field: string): Verdict {
  const why = `The policy withholds ${field} of ${model}: it cannot be read, set, filtered, sorted or grouped by.`;
  return refuse("withheld_field", why, "Leave the field out, or use it in Odoo itself.");
}

/** Chatter and returned actions hold links that grant access to whoever has them. */
export function maskTokens(policy: Policy, text: string): string {
  if (policy.profile === "full") return text;
  return text.replace(TOKEN_IN_QUERY, `$1${MASK}`).replace(TOKEN_IN_PATH, `$1${MASK}`);
}
