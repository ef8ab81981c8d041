import type { JsonObject } from "../../json.ts";

/** One record of an x2many in a form. A new one has no id, and Odoo knows it by `ref`. */
export type Line = { id?: number; ref?: string; values: JsonObject };

/** Applies the commands in an `onchange` reply, or a caller's, to the lines that a form holds. */
export function applyCommands(lines: Line[], commands: unknown, plain: (values: unknown) => JsonObject): Line[] {
  if (!Array.isArray(commands)) return [];
  if (commands.every((item) => typeof item === "number")) return commands.map((id) => ({ id, values: {} }));
  let result = [...lines];
  for (const [code, key, extra] of commands as unknown[][]) {
    const line = result.find(({ id, ref }) => id === key || ref === key);
    if (code === 0) result.push({ ref: key ? String(key) : `new${result.length}`, values: plain(extra) });
    else if (code === 2 || code === 3) result = result.filter((other) => other !== line);
    else if (code === 5) result = [];
    else if (code === 6) result = (extra as number[]).map((id) => ({ id, values: {} }));
    else if (!line) result.push({ id: key as number, values: code === 1 ? plain(extra) : {} });
    else if (code === 1) result[result.indexOf(line)] = { ...line, values: { ...line.values, ...plain(extra) } };
  }
  return result;
}
