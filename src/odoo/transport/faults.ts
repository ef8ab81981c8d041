import { Failure } from "../../failure.ts";
import { isObject } from "../../json.ts";

/** An exception that Odoo raised. `name` is its Python class, without the module. */
export type Fault = { name: string; message: string; traceback: string };

const BUSINESS_ERRORS = ["UserError", "ValidationError", "RedirectWarning", "MissingError", "Warning", "except_orm"];

/** Reads the error object that JSON-2 and JSON-RPC share. */
export function faultFromJson(data: unknown): Fault | undefined {
  if (!isObject(data) || typeof data.name !== "string" || typeof data.message !== "string") return undefined;
  if (!("debug" in data || "arguments" in data)) return undefined;
  // RedirectWarning, and every error before Odoo 14, prints as a tuple whose first item is the sentence.
  const first = Array.isArray(data.arguments) ? data.arguments[0] : undefined;
  return {
    name: data.name.split(".").at(-1) ?? data.name,
    message: typeof first === "string" && first ? first : data.message,
    traceback: String(data.debug ?? ""),
  };
}

export function faultFromXml({ code, text }: { code: number | string; text: string }): Fault {
  const name = { 2: "UserError", 3: "AccessDenied", 4: "AccessError" }[code];
  if (name) return { name, message: text, traceback: "" };
  // The exception follows the last frame, on the first line that is not indented.
  const tail = text.slice(text.lastIndexOf('\n  File "') + 1);
  const [, exception = "Error", message = ""] = /^(?:\w+\.)*(\w+)(?:: ([\s\S]*)|$)/m.exec(tail) ?? [];
  return { name: exception, message: message.trim(), traceback: text };
}

/** Odoo commits before it runs its post-commit hooks, tells its other workers and writes the reply. */
export function raisedAfterCommit({ traceback }: Fault): boolean {
  return /postcommit\.run|, in (signal_changes|_response)\b|xmlrpc(\/client|lib)\.py", line \d+, in dumps/.test(
    traceback,
  );
}

/** The method ran and was saved, but XML-RPC has no form for what it returned: None, or records. */
export function isUnsendableResult(fault: Fault): boolean {
  return raisedAfterCommit(fault) && fault.message.startsWith("cannot marshal ");
}

export function isRefusedCredential(fault: Fault): boolean {
  return ["AccessDenied", "Unauthorized"].includes(fault.name) && !isCooldown(fault);
}

export function isMissingModel(fault: Fault): boolean {
  return /^(the model '[^']*' does not|Object \S+ doesn't) exist/.test(fault.message);
}

/** Whether the call may have been built from a schema that Odoo no longer has. */
export function suggestsStaleSchema(fault: Fault): boolean {
  return /^Invalid field|enough rights to access the field/.test(fault.message) || isMissingModel(fault);
}

export function explainFault(fault: Fault, db: string): Failure {
  if (isCooldown(fault)) {
    return new Failure("rate_limited", "Odoo has paused sign-ins after too many failures.", "Wait a minute.");
  }
  if (fault.name === "NoDatabase" || /database "[^"]*" does not exist/.test(fault.message)) {
    const fix = "The operator must correct the tenant's db setting.";
    return new Failure("unavailable", `Odoo has no database named "${db}".`, fix);
  }
  if (["OperationalError", "PoolError"].includes(fault.name)) {
    return new Failure("unavailable", "Odoo cannot use its database right now.", "Try again in a moment.");
  }
  const sentence = (fault.message.split(/Traceback \(most recent|\n[ \t]+File "/)[0] ?? "").trim().slice(0, 1500);
  if (["AccessError", "AccessDenied", "Forbidden"].includes(fault.name)) {
    return new Failure("access", sentence, "This Odoo user lacks the right. An Odoo administrator can grant it.");
  }
  if (isMissingModel(fault)) {
    return new Failure("invalid", sentence, "Find the model's name with odoo_models.", { missing: "model" });
  }
  if (BUSINESS_ERRORS.includes(fault.name)) {
    return new Failure("odoo", sentence, "Odoo refused, and saved nothing. Correct what it names and try again.");
  }
  const cause = templateCause(fault);
  if (cause) {
    const message = `A template in Odoo failed. ${cause}`;
    return new Failure("odoo", message, "Nothing was saved. If it fails in Odoo too, tell an Odoo administrator.");
  }
  // A database error goes on to quote the statement and the whole failing row.
  const headline = sentence.split(/\n(?:DETAIL|LINE \d|CONTEXT|HINT)/)[0] || fault.name;
  const fix = "Odoo could not run this, and saved nothing. Check it with odoo_describe.";
  const isMissingMethod = /^The method '[^']*' does not exist/.test(fault.message);
  return new Failure("odoo", headline, fix, isMissingMethod ? { missing: "method" } : undefined);
}

/** A template's error has the same message whatever went wrong. Its traceback gives the cause above the template's name. */
function templateCause({ name, traceback }: Fault): string | undefined {
  const end = name.startsWith("QWeb") ? traceback.lastIndexOf("Template: ") : -1;
  const start = [...traceback.slice(0, Math.max(end, 0)).matchAll(/^ *\w+(Error|Exception): /gm)].at(-1)?.index;
  return start === undefined ? undefined : traceback.slice(start, end).trim().slice(0, 500);
}

function isCooldown(fault: Fault): boolean {
  return fault.name === "AccessDenied" && fault.message.includes("Too many login failures");
}
