import { everyModelName } from "../odoo/compat/names.ts";
import type { ModelRule, Operation, Policy } from "./document.ts";
import { canBeOrdinaryButton, isOutboundMethod, ORDINARY_METHODS } from "./methods.ts";
import { documentsOf, madeBy, successorOf, type Touched } from "./parts.ts";
import { isClosedTier, matchesPattern, tierOf } from "./tiers.ts";
import { type Ruling, refuse, strictest, type Verdict } from "./verdict.ts";

export type Access = {
  model: string;
  operation: Operation;
  method?: string;
  /** The method is a button in this user's form or list view, pressed without arguments. */
  isButton?: boolean;
  /** What the change sets off, where that is a reason to hold it. */
  effect?: string;
  /** The documents that this line is created with. They are judged as creations, which the line does not change. */
  madeWith?: string[];
};

const ASK_ADMIN = "Do it in Odoo itself, or ask a team admin to allow it in the policy.";
const REMEDIES: Record<Ruling, string> = { allow: "", approve: "A person must approve it.", refuse: ASK_ADMIN };
const VERBS: Record<Operation, string> = {
  read: "Reading",
  create: "Creating",
  write: "Changing",
  unlink: "Deleting",
  call: "Calling a method of",
  schema: "Changing the structure of",
};
const READONLY_REMEDIES = {
  tenant: "A team admin can switch read-only mode off.",
  profile: "The operator can give this team another profile.",
  grant: "Connect again and choose read and write.",
};

/**
 * The order is: never, read-only, exact model, tier, outbound method, longest pattern, profile. The exact rule of a
 * document then tightens its lines, and the methods that make one.
 */
export function decide(policy: Policy, access: Access, today: string): Verdict {
  if (isNever(access)) return refuse("never", `${describe(access)} is never allowed.`, "Do it in Odoo itself.");
  const own = decideOperation(policy, access, today);
  if (access.operation === "read") return own;
  // A change is reported back, so nothing that cannot be read can be changed.
  const reading = decideOperation(policy, { model: access.model, operation: "read" }, today);
  const made = madeBy(access.model, access.method).map((touched) => tightening(policy, access, touched, today));
  return readonlyVerdict(policy) ?? strictest(own, reading, ...made);
}

export function decideTool(policy: Policy, tool: { name: string; writes: boolean }): Verdict | undefined {
  const readonly = tool.writes ? readonlyVerdict(policy) : undefined;
  if (readonly || !policy.tools.disabled.includes(tool.name)) return readonly;
  return refuse("tools.disabled", `This team's policy switches ${tool.name} off.`, ASK_ADMIN);
}

export function decideBulk(policy: Policy, records: number): Verdict | undefined {
  if (records <= policy.approval.bulk_over || policy.profile === "full") return undefined;
  return rule("approve", "bulk", `One call changes more than ${policy.approval.bulk_over} records.`);
}

function isNever({ model, operation, method = "" }: Access): boolean {
  return (
    method.startsWith("_") ||
    model === "res.users.apikeys.description" ||
    (operation !== "read" && (model === "res.users.apikeys" || model === "base.module.uninstall")) ||
    // Writing a module's state marks it for removal.
    (model === "ir.module.module" && (/uninstall/.test(method) || operation === "unlink" || operation === "write"))
  );
}

function readonlyVerdict({ readonlyBy }: Policy): Verdict | undefined {
  if (!readonlyBy) return undefined;
  const subject = readonlyBy === "grant" ? "This connection" : "This team's connector";
  return refuse("readonly", `${subject} is read-only.`, READONLY_REMEDIES[readonlyBy]);
}

function decideOperation(policy: Policy, access: Access, today: string): Verdict {
  const written = rulesOn(policy, access, today);
  const exact = written.find(isExact);
  if (exact) return documentVerdict(exact, access);
  const pattern = written[0] && documentVerdict(written[0], access);
  const owners = documentsOf(access.model, access.operation).filter(({ model }) => !access.madeWith?.includes(model));
  const documents = [successorOf(access), ...owners].map((touched) => tightening(policy, access, touched, today));
  const shipped = policy.profile === "full" ? undefined : (tierVerdict(policy, access) ?? outboundVerdict(access));
  // A pattern can tighten what is shipped, and never open it.
  return strictest(shipped ? strictest(shipped, pattern) : (pattern ?? profileVerdict(policy, access)), ...documents);
}

type Written = { key: string; operation: Operation; ruling: Ruling };

const isExact = ({ key }: Written) => !key.endsWith("*");

/** What the policy's rules say of an access, the longest first. */
function rulesOn(policy: Policy, access: Access, today: string): Written[] {
  const names = everyModelName(access.model);
  return Object.entries(policy.models)
    .filter(([key]) => names.some((name) => matchesPattern(key, name)))
    .flatMap(([key, modelRule]) => {
      const ruling = readRule(modelRule, access, today);
      return ruling ? [{ key, operation: access.operation, ruling }] : [];
    })
    .sort((a, b) => b.key.length - a.key.length);
}

function tightening(policy: Policy, access: Access, touched: Touched | undefined, today: string): Verdict | undefined {
  if (!touched) return undefined;
  const exact = rulesOn(policy, { ...access, ...touched }, today).find(isExact);
  if (!exact) return tightening(policy, access, successorOf(touched), today);
  if (exact.ruling === "allow") return undefined;
  return documentVerdict(exact, access, ` on ${touched.model}, ${touched.because}`);
}

/** Expiry ends a rule's allowances and keeps what it refuses or holds. */
function readRule(modelRule: ModelRule, { model, operation, method = "" }: Access, today: string): Ruling | undefined {
  const setting = modelRule[operation];
  const value = Array.isArray(setting) ? setting.includes(method) : setting;
  if (value === undefined) return undefined;
  if (value === false) return "refuse";
  const expired = modelRule.expires !== undefined && today > modelRule.expires;
  if (value === true) return expired ? undefined : "allow";
  return expired && isClosedTier(model) ? undefined : "approve";
}

function documentVerdict({ key, operation, ruling }: Written, access: Access, source = ""): Verdict {
  const outcome = { allow: "allowed", approve: "held for approval", refuse: "refused" }[ruling];
  return rule(
    ruling,
    `models.${key}.${operation}`,
    `${describe(access)} is ${outcome} by this team's policy${source}.`,
  );
}

function tierVerdict({ profile }: Policy, access: Access): Verdict | undefined {
  const { model, operation, method } = access;
  const makesUser = model === "hr.employee" && /^action_create_user/.test(method ?? "");
  const tier = makesUser ? "security" : tierOf(model);
  const by = (ruling: Ruling, why: string, name = tier) => rule(ruling, `tier.${name}`, `${describe(access)} ${why}.`);
  if (tier === "secrets") return by("refuse", "is refused: it holds secrets");
  if (operation === "read") return undefined;
  if (tier === "security") return by("refuse", "is refused: it decides who may do what, or records what was done");
  if (tier === "customization" || operation === "schema") {
    return by(profile === "builder" ? "approve" : "refuse", "customizes Odoo itself", "customization");
  }
  if (tier === "sensitive") return by("approve", "is a sensitive change");
  return tier === "outbound" ? by("approve", "can send messages to people") : undefined;
}

function outboundVerdict(access: Access): Verdict | undefined {
  if (access.effect) return rule("approve", "effect", access.effect);
  if (access.operation !== "call" || !isOutboundMethod(access.method ?? "")) return undefined;
  return rule("approve", "method.outbound", `${describe(access)} can send messages to people.`);
}

function profileVerdict({ profile }: Policy, access: Access): Verdict {
  const { model, operation, method = "", isButton } = access;
  if (profile !== "full" && operation === "unlink") {
    return rule("approve", "profile.unlink", `${describe(access)} cannot be taken back.`);
  }
  const ordinary = ORDINARY_METHODS.includes(method) || (isButton && canBeOrdinaryButton(model, method));
  if (profile !== "full" && operation === "call" && !ordinary) {
    return rule("approve", "profile.call", `${describe(access)} is not an ordinary button.`);
  }
  return rule("allow", `profile.${profile}`, `${describe(access)} is allowed in the ${profile} profile.`);
}

function describe({ model, operation, method }: Access): string {
  if (/^server_action_\d+$/.test(method ?? "")) return `Running a server action (${method}) on ${model}`;
  return operation === "call" && method ? `Calling ${method} on ${model}` : `${VERBS[operation]} ${model}`;
}

function rule(verdict: Ruling, name: string, why: string): Verdict {
  return { verdict, rule: name, why, remedy: REMEDIES[verdict] };
}
