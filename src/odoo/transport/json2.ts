import { parseJson } from "../../json.ts";
import type { OdooCall } from "../methods.ts";
import type { Answer, Message } from "./exchange.ts";
import { type Fault, faultFromJson } from "./faults.ts";

/** What overrides call a parameter when they do not keep its name. */
const OTHER_NAMES: Record<string, string> = {
  domain: "args",
  vals: "values",
  vals_list: "vals",
  fields: "fields_list",
  allfields: "fields",
};

/** JSON-2 has no positional arguments: `names` has one name for each of `call.args`. */
export function json2Message(db: string, key: string, call: OdooCall, names: string[]): Message {
  const named = Object.fromEntries((call.args ?? []).map((value, index) => [names[index], value]));
  return {
    path: `/json/2/${encodeURIComponent(call.model)}/${encodeURIComponent(call.method)}`,
    headers: { "content-type": "application/json", authorization: `bearer ${key}`, "x-odoo-database": db },
    body: JSON.stringify({ ...call.kwargs, ...named, ids: call.ids, context: call.context }),
    decode,
  };
}

function decode(text: string, status: number): Answer | undefined {
  if (status === 404 && text.includes("No database is selected") && !text.startsWith("{")) {
    return { fault: { name: "NoDatabase", message: "", traceback: "" } };
  }
  const body = parseJson(text);
  if (status === 200) return body === undefined ? undefined : { value: body };
  const fault = faultFromJson(body);
  return fault && { fault };
}

/** When the arguments did not bind, nothing ran, and the complaint may tell the name that an override uses. */
export function correctNames(fault: Fault, names: string[], call: OdooCall): string[] | undefined {
  if (fault.name !== "UnprocessableEntity") return undefined;
  const sent = names.slice(0, call.args?.length ?? 0);
  const missing = /^missing a required argument: '(\w+)'/.exec(fault.message)?.[1];
  if (missing) {
    const renamed = sent.findIndex((name) => OTHER_NAMES[name] === missing);
    if (renamed >= 0) return names.with(renamed, missing);
    return sent.length === 1 && !names.includes(missing) ? names.with(0, missing) : undefined;
  }
  const unexpected = /unexpected keyword argument '(\w+)'/.exec(fault.message)?.[1] ?? "";
  const other = OTHER_NAMES[unexpected];
  return other && sent.includes(unexpected) ? names.with(names.indexOf(unexpected), other) : undefined;
}
