const FORMULA = /^'*(\s*[=+\-@]|[\t\r])/;
const NUMBER_OR_DATE = /^'*\d[\d.,/:-]*(e[+-]?\d+|%)?$/i;
const SHORT_INTEGER = /^(0|[1-9]\d{0,10})$/;

/** Whether a spreadsheet would run this text, or rewrite it as it does 00123, 1.10, 3/4 and a barcode. */
export function isAtRisk(text: string): boolean {
  return FORMULA.test(text) || (NUMBER_OR_DATE.test(text) && !SHORT_INTEGER.test(text));
}

/** Text that only looks guarded is at risk too, so that `unguard` gives back exactly what was guarded. */
export function guard(text: string): string {
  return isAtRisk(text) ? `'${text}` : text;
}

export function unguard(text: string): string {
  return text.startsWith("'") && isAtRisk(text.slice(1)) ? text.slice(1) : text;
}
