import { Failure } from "../failure.ts";

const STRINGS_AND_COMMENTS = /("""|''')[\s\S]*?\1|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*/g;

/** What Odoo's `safe_eval` refuses. */
const FORBIDDEN: [RegExp, string][] = [
  [
    /^\s*(import|from)\s/,
    "Nothing can be imported. datetime, dateutil, time, env, model, record and records are there already.",
  ],
  [/^\s*(class|with|global|nonlocal)\s/, "class, with, global and nonlocal are not allowed."],
  [/__\w*__/, "Names with double underscores are not allowed."],
  [
    /^\s*[\w.[\]"']+\.\w+\s*([-+*/|&]|\/\/)?=(?!=)/,
    "An attribute cannot be assigned. Use record.write({'field': value}).",
  ],
];

/** Finds the usual faults before a person is asked to approve the code. Odoo compiles it again when it is saved. */
export function checkCode(code: string): void {
  const bare = code.replace(STRINGS_AND_COMMENTS, (text) =>
    text.startsWith("#") ? "" : `0${text.replace(/[^\n]/g, "")}`,
  );
  const problem = (line: number, fix: string) =>
    new Failure("invalid", `Line ${line} of the code would not run in Odoo.`, fix);
  const open: [bracket: string, line: number][] = [];
  for (const [index, text] of bare.split("\n").entries()) {
    // Inside brackets, `a.b=` cannot start a statement.
    const statements = open.length === 0 ? text.split(/[;:](?![^([{]*[)\]}])/) : [];
    const broken = FORBIDDEN.find(([pattern]) =>
      [...statements, ...(pattern.source.startsWith("^") ? [] : [text])].some((part) => pattern.test(part)),
    );
    if (broken) throw problem(index + 1, broken[1]);
    if (/["']/.test(text)) throw problem(index + 1, "A quote is not closed.");
    for (const bracket of text.match(/[()[\]{}]/g) ?? []) {
      if ("([{".includes(bracket)) open.push([bracket, index + 1]);
      else if (open.pop()?.[0] !== "([{"[")]}".indexOf(bracket)])
        throw problem(index + 1, `${bracket} closes nothing.`);
    }
  }
  const [unclosed] = open;
  if (unclosed) throw problem(unclosed[1], `${unclosed[0]} is never closed.`);
}
