import { isIdList, isObject, type JsonObject } from "../json.ts";
import { parseDomain, toOdooDomain } from "../odoo/domain/tree.ts";
import { type OdooCall, signatureOf } from "../odoo/methods.ts";
import { KEYWORDS_ARE_VALUES } from "../policy/methods.ts";
import { unverifiable } from "../policy/verdict.ts";
import { ATTACHMENT, confineAttachmentSearch, inspectAttachments } from "./attachments.ts";
import { inspectValues } from "./changes.ts";
import { inspectExport, inspectImport } from "./columns.ts";
import type { Inspection } from "./inspection.ts";
import { onMaskedText } from "./masked-text.ts";
import { inspectDomain, inspectNamedField, inspectTerms, permittedFields, permittedSpecification } from "./paths.ts";
import { scan } from "./scan.ts";
import { copyOf, existing, fresh, type Target, UNKNOWN_VALUE } from "./target.ts";

type Argument = { inspection: Inspection; call: OdooCall; target: Target; value: unknown };

/** Checks one argument. If it gives a value, that is sent in the argument's place. */
type Check = (argument: Argument) => Promise<unknown>;

/** What each parameter of Odoo's read and write methods means. One that is not here is refused. */
const PARAMETERS = new Map<string, Check>(
  (
    [
      ["domain args search_domain category_domain filter_domain", domain],
      ["fields fields_list field_names", fields],
      ["specification fields_spec unfold_read_specification", specification],
      ["order groupby group_by grouping_sets aggregates", terms],
      ["orderby", groupOrder],
      ["having", having],
      ["progress_bar", progressBar],
      ["field_name", oneField],
      ["fields_to_export", ({ inspection, call, value }) => inspectExport(inspection, call.model, value)],
      ["vals vals_list values default", values],
      ["data", importRows],
      ["langs translations attributes allfields views options", async () => {}],
      [
        `offset limit count count_limit load lazy name operator operation raise_exception group_ext_id module xml_id
         view_id view_type toolbar submenu auto_unfold unfold_read_default_limit enable_counters expand hierarchize`,
        scalar,
      ],
    ] satisfies [string, Check][]
  ).flatMap(([names, check]) => names.split(/\s+/).map((name): [string, Check] => [name, check])),
);

/** Parameters of other methods that take prose or an external id, which may well look like a field's name. */
const PROSE = new Set(
  `body subject body_is_html message_type subtype_xmlid subtype summary note feedback act_type_xmlid date_deadline
   name`.split(/\s+/),
);

/** Checks each argument by what its parameter means, and gives the call with only what may be sent. */
export async function inspectArguments(inspection: Inspection, call: OdooCall): Promise<OdooCall> {
  const { model, method, ids = [] } = call;
  const { does = "other", parameters = [] } = signatureOf(method) ?? {};
  const args = [...(call.args ?? [])];
  const kwargs: JsonObject = { ...impliedArguments(call, parameters), ...call.kwargs };
  const target = does === "create" || ids.length === 0 ? fresh(model) : existing(model, ids);

  const inspect = async (name: string | undefined, value: unknown) => {
    const argument = { inspection, call, target, value };
    if (name === "context" || name === "ids") inspection.stop(unverifiable(`${name} among the named arguments`));
    if (does === "other") return (await otherArgument(argument, name)) ?? value;
    // Before Odoo 13, one positional argument too many is read as a context.
    if (!name) inspection.stop(unverifiable(`the extra arguments of ${method}`, "Pass them by name, in kwargs."));
    const check = PARAMETERS.get(name) ?? refuseArgument;
    return (await check(argument)) ?? value;
  };
  for (const [index, value] of args.entries()) args[index] = await inspect(parameters[index], value);
  for (const [name, value] of Object.entries(kwargs)) kwargs[name] = await inspect(name, value);

  const valuesModel = KEYWORDS_ARE_VALUES.get(method)?.(model);
  if (valuesModel) {
    const extra = Object.fromEntries(Object.entries(kwargs).filter(([name]) => !parameters.includes(name)));
    await inspectValues(inspection, valuesModel === model ? target : fresh(valuesModel), extra);
  }
  return { ...call, args, kwargs };
}

/** Leaving these out asks for every field or every attachment, so they are spelled out to be checked. */
function impliedArguments({ model, method, args = [], kwargs = {} }: OdooCall, parameters: string[]) {
  const given = [...parameters.slice(0, args.length), ...Object.keys(kwargs)];
  const lacks = (...names: string[]) => !names.some((name) => given.includes(name));
  const readsFields = ["read", "search_read", "web_search_read"].includes(method);
  return {
    ...(readsFields && lacks("fields", "specification") && { fields: [] }),
    ...(model === ATTACHMENT && parameters.includes("domain") && lacks("domain", "args") && { domain: [] }),
    ...(model === ATTACHMENT && method.startsWith("search_panel") && { search_domain: [] }),
  };
}

async function otherArgument(argument: Argument, name: string | undefined) {
  const { inspection, call, target, value } = argument;
  if (call.method === "onchange" && name === "fields_spec") return specification(argument);
  if (name && PROSE.has(name) && typeof value !== "object") return;
  if (name === "attachment_ids" && value) {
    if (!isIdList(value)) return inspection.stop(unverifiable("attachment_ids that are not a list of ids"));
    return inspectAttachments(inspection, value, "write");
  }
  if (name && KEYWORDS_ARE_VALUES.has(call.method)) return;
  return scan(inspection, target, value, !name);
}

async function refuseArgument({ inspection, call }: Argument) {
  inspection.stop(unverifiable(`one of the arguments of ${call.method}`, "Leave out the unusual ones."));
}

async function scalar(argument: Argument) {
  if (typeof argument.value === "object" && argument.value !== null) await refuseArgument(argument);
}

async function domain({ inspection, call: { model }, value }: Argument) {
  const parsed = parseDomain(value || []);
  await inspectDomain(inspection, model, parsed);
  const confined = model === ATTACHMENT ? await confineAttachmentSearch(inspection, parsed) : parsed;
  return toOdooDomain(await onMaskedText(inspection, model, confined));
}

async function fields(argument: Argument) {
  const { inspection, call, value } = argument;
  if (call.method === "load") return inspectImport(inspection, call.model, value);
  if (!call.method.includes("read_group")) return permittedFields(inspection, call.model, value);
  // An empty list aggregates every stored field.
  return [value].flat().some(Boolean) ? terms(argument) : ["id:count"];
}

/** Before Odoo 17 a list of fields stands in its place. */
function specification({ inspection, call: { model }, value }: Argument) {
  return (Array.isArray(value) ? permittedFields : permittedSpecification)(inspection, model, value);
}

async function terms(argument: Argument) {
  const { inspection, call, value } = argument;
  // A search panel groups the records of another model.
  if (call.method.startsWith("search_panel")) return refuseArgument(argument);
  await inspectTerms(inspection, call.model, value);
}

/** `read_group` sorts by the aliases of its aggregates, which are checked under their own names. */
function groupOrder(argument: Argument) {
  const { call, value } = argument;
  if (typeof value !== "string") return terms(argument);
  const aliases = [call.args?.[1] ?? call.kwargs?.fields].flat().map((term) => /^(\w+):\w+\(/.exec(String(term))?.[1]);
  const isAlias = (term: string) => aliases.includes(/^\s*(\w+)(\s+(asc|desc))?\s*$/i.exec(term)?.[1] ?? "");
  return terms({ ...argument, value: value.split(",").filter((term) => !isAlias(term)) });
}

function having(argument: Argument) {
  const conditions = [argument.value].flat().filter((item) => !["&", "|", "!"].includes(item as string));
  return terms({ ...argument, value: conditions.map((item) => (Array.isArray(item) ? item[0] : item)) });
}

function progressBar(argument: Argument) {
  const { value } = argument;
  return isObject(value) ? terms({ ...argument, value: [value.field, value.sum_field] }) : refuseArgument(argument);
}

function oneField({ inspection, call, target, value }: Argument) {
  return signatureOf(call.method)?.does === "write"
    ? inspectValues(inspection, target, { [String(value)]: UNKNOWN_VALUE })
    : inspectNamedField(inspection, call.model, String(value));
}

async function values({ inspection, call, target, value }: Argument) {
  // `copy_data` only hands its defaults back.
  if (call.method === "copy_data") return;
  const list = Array.isArray(value) ? value : [value || {}];
  if (!call.ids?.length) inspection.changedRecords += list.length;
  for (const item of list) await inspectValues(inspection, call.method === "copy" ? copyOf(call) : target, item);
}

async function importRows(argument: Argument) {
  const { inspection, call, value } = argument;
  if (call.method !== "load" || !Array.isArray(value)) return refuseArgument(argument);
  inspection.changedRecords += value.length;
}
