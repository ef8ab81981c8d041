import * as z from "zod";
import { Failure } from "../failure.ts";
import { hasTooManyValues, type JsonObject, MAX_VALUES, quote } from "../json.ts";
import { parseLiteral } from "../odoo/python-literal.ts";
import { didYouMean, nearest } from "../records/nearest.ts";
import type { Property, Tool } from "./tool.ts";

/** n8n adds these to every call. */
const CLIENT_EXTRAS = ["toolCallId", "sessionId", "chatInput", "action", "tool"];

/** Repairs what has one reading, then validates. */
export function parseArguments(tool: Tool, given: JsonObject): JsonObject {
  const decoded: JsonObject = {};
  for (const [name, value] of Object.entries(given)) {
    const property = Object.hasOwn(tool.properties, name) ? tool.properties[name] : undefined;
    if (!property && !CLIENT_EXTRAS.includes(name)) throw unknownArgument(tool, name);
    const isNumberForText =
      property?.type === "string" && typeof value === "number" && !tool.schema.shape[name].safeParse(value).success;
    const repaired = property && decode(name, property, isNumberForText ? String(value) : value);
    if (property && !isUnused(repaired)) decoded[name] = repaired;
  }
  if (hasTooManyValues(decoded))
    throw new Failure(
      "too_large",
      `The arguments have more than the limit of ${MAX_VALUES} values.`,
      "Send less in one call.",
    );
  const parsed = tool.schema.safeParse(decoded);
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  const problems = issues.slice(0, 5).map(({ path, message }) => {
    const place = z.core.toDotPath(path);
    return path.length === 1 && !(place in decoded) ? `${place} is missing or empty` : `${place}: ${message}`;
  });
  const kind = issues.some(({ code }) => code === "too_big") ? "too_large" : "invalid";
  throw new Failure(kind, `${problems.join("; ")}.`, `Correct the arguments of ${tool.name} and call again.`);
}

function isUnused(value: unknown): boolean {
  return value === null || value === undefined || value === "" || (Array.isArray(value) && value.length === 0);
}

function decode(name: string, { type, items }: Property, value: unknown): unknown {
  if (typeof value !== "string") {
    if (type !== "array" || value === null) return value;
    if (!Array.isArray(value)) return [value];
    return items?.type === "object" ? value.map((item) => decode(name, items, item)) : value;
  }
  const text = value.trim();
  if (text === "") return undefined;
  if (type === "integer") return /^-?\d+$/.test(text) ? Number(text) : value;
  if (type === "number") return /^-?\d+(\.\d+)?$/.test(text) ? Number(text) : value;
  if (type === "boolean") return /^(true|false)$/i.test(text) ? text.toLowerCase() === "true" : value;
  if (type === "string") return value;
  // A product's name starts with its code in brackets, and is no list.
  const isLiteral = name === "ids" ? /^(\[\s*(["'\d].*)?\]|\(\s*["'\d].*\))$/s.test(text) : /^[[({]/.test(text);
  if (isLiteral) return decode(name, { type, items }, parseLiteral(text));
  if (type === "object") return value;
  // A name may hold a comma; a field or a number cannot.
  return name !== "ids" || /^[\d\s,]+$/.test(text) ? text.split(",").map((item) => item.trim()) : [value];
}

function unknownArgument(tool: Tool, name: string): Failure {
  const names = Object.keys(tool.properties);
  const fix = didYouMean(
    nearest(
      name,
      names.map((known) => [known]),
    ),
    `It takes: ${names.join(", ") || "nothing"}.`,
  );
  return new Failure("invalid", `${tool.name} has no argument ${quote(name)}.`, fix);
}
