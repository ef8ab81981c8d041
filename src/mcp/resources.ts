import {
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  ResourceNotFoundError,
  type ResourceTemplateType,
} from "@modelcontextprotocol/server";
import type { FailureBody } from "../failure.ts";
import type { JsonObject } from "../json.ts";

const mimeType = "application/json";

/** A resource is a tool call under another name, so it passes every check that the tool does. */
const KINDS = [
  {
    template: {
      uriTemplate: "odoo://record/{model}/{id}",
      name: "record",
      title: "Odoo record",
      description: "One record with its lines, by technical model name and id: odoo://record/sale.order/7",
      mimeType,
    },
    pattern: /^odoo:\/\/record\/([\w.]+)\/(\d+)$/,
    tool: "odoo_read",
    args: ([, model, id]: string[]) => ({ model, ids: [Number(id)] }),
  },
  {
    template: {
      uriTemplate: "odoo://schema/{model}",
      name: "schema",
      title: "Odoo model",
      description: "A model's fields, choices and buttons, and this user's rights: odoo://schema/sale.order",
      mimeType,
    },
    pattern: /^odoo:\/\/schema\/([\w.]+)$/,
    tool: "odoo_describe",
    args: ([, model]: string[]) => ({ model }),
  },
];

export function listTemplates(visibleTools: string[]): ResourceTemplateType[] {
  return KINDS.filter(({ tool }) => visibleTools.includes(tool)).map(({ template }) => template);
}

export async function readResource(
  uri: string,
  callTool: (name: string, args: JsonObject) => Promise<{ text: string; isError: boolean }>,
): Promise<ReadResourceResult> {
  for (const { pattern, tool, args } of KINDS) {
    const parts = pattern.exec(uri);
    if (!parts) continue;
    const { text, isError } = await callTool(tool, args(parts));
    if (isError) throw protocolError(uri, JSON.parse(text).error);
    return { contents: [{ uri, mimeType, text }] };
  }
  const forms = KINDS.map(({ template }) => template.uriTemplate).join(" or ");
  throw new ResourceNotFoundError(uri, `There is no such resource. Use ${forms}, where the id is a number.`);
}

/** A read has no `isError`, and a failure given as content would be attached to the chat as if it were the record. */
function protocolError(uri: string, failure: FailureBody): ProtocolError {
  const message = `${failure.message} ${failure.fix}`;
  if (failure.kind === "invalid") return new ResourceNotFoundError(uri, message);
  const isRefusal = ["policy", "access", "too_large"].includes(failure.kind);
  return new ProtocolError(
    isRefusal ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError,
    message,
    failure,
  );
}
