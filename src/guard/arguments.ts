import { isIdList } from "../json.ts";
import { parseDomain, toOdooDomain } from "../odoo/domain/tree.ts";
import { type OdooCall, signatureOf } from "../odoo/methods.ts";
import { unverifiable } from "../policy/verdict.ts";
import { ATTACHMENT, confineAttachmentSearch, inspectAttachments } from "./attachments.ts";
import { inspectValues } from "./changes.ts";
import type { Inspection } from "./inspection.ts";
import {
  inspectDomain,
  inspectNamedField,
  inspectPath,
  inspectTerms,
  permittedFields,
  permittedSpecification,
} from "./paths.ts";
import { scan } from "./scan.ts";
import { existing, fresh, UNKNOWN_VALUE } from "./target.ts";

/** Parameters that carry no field name. */
const PLAIN = new Set(
  `offset limit count count_limit load lazy name operator operation raise_exception langs translations data
   group_ext_id module xml_id attributes allfields views options view_id view_type toolbar submenu
   body subject body_is_html message_type subtype_xmlid subtype summary note feedback act_type_xmlid act_type_xmlids
   date_deadline`.split(/\s+/),
);
const TERMS = ["order", "orderby", "groupby", "group_by", "grouping_sets", "aggregates"];
const NAMES_EVERY_FIELD_BY_DEFAULT = ["read", "search_read"];

/** Checks each argument by what its parameter means, and gives the call with only what may be sent. */
export async function inspectArguments(inspection: Inspection, call: OdooCall): Promise<OdooCall> {
  const { model, method } = call;
  const signature = signatureOf(method);
  const names = signature?.parameters ?? [];
  const positional = [...(call.args ?? [])];
  const named = { ...call.kwargs };
  // Before Odoo 13, one positional argument too many is read as a context.
  if (signature && signature.does !== "other" && positional.length > names.length) {
    inspection.stop(unverifiable(`the extra arguments of ${method}`, "Pass them by name, in kwargs."));
  }
  const isGiven = (name: string) => name in named || names.slice(0, positional.length).includes(name);
  if (NAMES_EVERY_FIELD_BY_DEFAULT.includes(method) && !isGiven("fields")) named.fields = [];
  if (method === "web_search_read" && !isGiven("specification") && !isGiven("fields")) named.fields = [];
  if (model === ATTACHMENT && names.includes("domain") && !isGiven("domain") && !isGiven("args")) named.domain = [];

  const aliases = [positional[1], named.fields].flat().map((term) => /^(\w+):\w+\(/.exec(String(term))?.[1]);
  const inspect = (name: string | undefined, value: unknown) =>
    inspectArgument(inspection, call, name, name === "orderby" ? withoutAliases(value, aliases) : value).then(
      (checked) => (name === "orderby" ? value : checked),
    );
  for (const [index, value] of positional.entries()) positional[index] = await inspect(names[index], value);
  for (const [name, value] of Object.entries(named)) named[name] = await inspect(name, value);
  return { ...call, args: positional, kwargs: named };
}

/** `read_group` sorts by the aliases of its aggregates, which have been checked under their own names. */
function withoutAliases(order: unknown, aliases: (string | undefined)[]): unknown {
  if (typeof order !== "string") return order;
  return order.split(",").filter((term) => !aliases.includes(/^\s*(\w+)(\s+(asc|desc))?\s*$/i.exec(term)?.[1] ?? ""));
}

async function inspectArgument(inspection: Inspection, call: OdooCall, name: string | undefined, value: unknown) {
  const { model, method, ids = [] } = call;
  const does = signatureOf(method)?.does ?? "other";
  const target = does === "create" || ids.length === 0 ? fresh(model) : existing(model, ids);

  if (name === "context" || name === "ids" || name === "next_id") {
    inspection.stop(unverifiable(`${name} among the named arguments`));
  }
  if (does === "other" && (name !== "fields_spec" || !signatureOf(method))) {
    if (name === "attachment_ids" && isIdList(value)) await inspectAttachments(inspection, value, "write");
    else if (!(name && PLAIN.has(name) && typeof value !== "object")) await scan(inspection, target, value, !name);
    return value;
  }
  if (name === "domain" || name === "args") {
    const domain = parseDomain(value || []);
    await inspectDomain(inspection, model, domain);
    return toOdooDomain(model === ATTACHMENT ? confineAttachmentSearch(inspection, domain) : domain);
  }
  if (name === "specification" || name === "fields_spec") {
    return Array.isArray(value)
      ? permittedFields(inspection, model, value)
      : permittedSpecification(inspection, model, value);
  }
  if (method === "load" && name === "fields") await inspectImport(inspection, model, value);
  else if (name === "fields_to_export") await inspectColumns(inspection, model, value);
  else if (name === "fields" && /read_group/.test(method)) {
    // An empty list aggregates every stored field.
    if (![value].flat().some(Boolean)) return ["id:count"];
    await inspectTerms(inspection, model, value);
  } else if (name === "fields" || name === "fields_list" || name === "field_names") {
    return permittedFields(inspection, model, value);
  } else if (name && TERMS.includes(name)) await inspectTerms(inspection, model, value);
  else if (name === "having") await inspectTerms(inspection, model, conditionsOf(value));
  else if (name === "field_name" && does === "write")
    await inspectValues(inspection, target, { [String(value)]: UNKNOWN_VALUE });
  else if (name === "field_name") await inspectNamedField(inspection, model, String(value));
  else if (does !== "read" && name && ["vals", "vals_list", "values", "default"].includes(name)) {
    const list = Array.isArray(value) ? value : [value || {}];
    if (target.isNew) inspection.changedRecords += method === "copy" ? 0 : list.length;
    for (const values of list) await inspectValues(inspection, target, values);
  } else if (!(name && PLAIN.has(name))) await scan(inspection, target, value, false, "read");
  return value;
}

function conditionsOf(having: unknown): unknown[] {
  return [having]
    .flat()
    .flatMap((item) => (/^[&|!]$/.test(String(item)) ? [] : [Array.isArray(item) ? item[0] : item]));
}

function columnPath(column: unknown): string[] {
  return String(column)
    .replace(/([^/])\.id$/, "$1/.id")
    .replace(/:id$/, "/id")
    .split("/")
    .map((part) => (part === ".id" ? "id" : part));
}

async function inspectColumns(inspection: Inspection, model: string, columns: unknown): Promise<void> {
  for (const column of [columns].flat()) {
    const field = await inspectPath(inspection, model, columnPath(column));
    if (field.type === "binary") inspection.stop(unverifiable(`the content of ${field.name}`));
  }
}

/** Odoo resolves an import's cells itself, so a check that needs a value or a record must refuse. */
async function inspectImport(inspection: Inspection, model: string, columns: unknown): Promise<void> {
  const paths = [columns].flat().map(columnPath);
  const names = paths.map(([name = ""]) => name).filter((name) => name !== "id");
  if (paths.some((path) => path.length > 2 || (path.length === 2 && path[1] !== "id"))) {
    inspection.stop(unverifiable("an import into related records"));
  }
  const values = Object.fromEntries(names.map((name) => [name, UNKNOWN_VALUE]));
  await inspectValues(inspection, fresh(model), values);
  if (names.length === paths.length) return;
  const ids = () => inspection.stop(unverifiable("which records this import would change"));
  await inspectValues(inspection, { model, isNew: false, ids }, values);
}
