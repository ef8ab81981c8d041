import { failedWith } from "../failure.ts";
import { isObject } from "../json.ts";
import { supports } from "../odoo/compat/features.ts";
import { parseDomain } from "../odoo/domain/tree.ts";
import { fieldOf } from "../odoo/schema.ts";
import { isWithheld, withheldVerdict } from "../policy/withheld.ts";
import { inspectValues } from "./changes.ts";
import { inspectContext } from "./context.ts";
import type { Inspection } from "./inspection.ts";
import { inspectDomain, inspectNamedField } from "./paths.ts";
import type { Target } from "./target.ts";

/** Searches an argument of unknown meaning for field names, domains, values and contexts. */
export async function scan(inspection: Inspection, target: Target, value: unknown, positional: boolean): Promise<void> {
  const { model } = target;
  const schema = await inspection.schema(model);
  const startsWithField = (path: string) => Boolean(fieldOf(schema, path.split(/[./:\s]/)[0] ?? ""));
  if (typeof value === "string") {
    const [, path] = /^\s*([\w./]+)(:[\w()]+)?(\s+(asc|desc))?\s*$/i.exec(value) ?? [];
    if (path && startsWithField(path)) await inspectNamedField(inspection, model, path.replaceAll("/", "."));
    else if (path && /_/.test(path) && isWithheld(inspection.policy, model, path))
      inspection.stop(withheldVerdict(model, path));
  } else if (Array.isArray(value)) {
    const domain = tryDomain(value);
    if (domain) await inspectDomain(inspection, model, domain);
    else for (const item of value) await scan(inspection, target, item, false);
  } else if (isObject(value)) {
    const { context, ...rest } = value;
    if (context !== undefined) inspectContext(inspection, context);
    const entries = Object.entries(rest);
    const fields = entries.filter(([key]) => fieldOf(schema, key) && key !== "id");
    const others = entries.filter(([key]) => !fieldOf(schema, key));
    if (positional && others.length > 0 && !supports(await inspection.session.version(), "namedContextOnly")) {
      inspectContext(inspection, Object.fromEntries(others));
    }
    if (fields.length > 0) await inspectValues(inspection, target, Object.fromEntries(fields));
    for (const item of others.flat()) await scan(inspection, target, item, false);
  }
}

function tryDomain(value: unknown[]) {
  try {
    return value.length > 0 ? parseDomain(value) : undefined;
  } catch (error) {
    if (failedWith(error, "invalid")) return undefined;
    throw error;
  }
}
