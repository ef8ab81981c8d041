const FORMULA = /^'*(\s*[=+\-@]|[\t\r])/;
const NUMBER_OR_DATE = /^'*\d[\d.,/:-]*(e[+-]?\d+|%)?$/i;
const MONTH =
  "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|(octo|novem|decem)ber|oct|nov|dec)";
const WORDED_DATE = new RegExp(`^'*(${MONTH}[ -]?\\d{1,4}(, \\d{4})?|\\d{1,2}[ -]${MONTH}([ -]\\d{2,4})?)$`, "i");
const OTHER_VALUE = /^'*(true|false|\(\d[\d.,]*\)|[$€£.] ?\d[\d.,]*)$/i;
const SHORT_INTEGER = /^(0|[1-9]\d{0,10})$/;

/** Whether a spreadsheet would run this text, or rewrite it as it does 00123, 1.10, 3/4, Mar 5 and a barcode. */
export function isAtRisk(text: string): boolean {
  return (
    !SHORT_INTEGER.test(text) && [FORMULA, NUMBER_OR_DATE, WORDED_DATE, OTHER_VALUE].some((form) => form.test(text))
  );
}

/** Text that only looks guarded is at risk too, so that `unguard` gives back exactly what was guarded. */
export function guard(text: string): string {
  return isAtRisk(text) ? `'${text}` : text;
}

export function unguard(text: string): string {
  return text.startsWith("'") && isAtRisk(text.slice(1)) ? text.slice(1) : text;
}
