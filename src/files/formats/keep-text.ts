const FORMULA = /^(['\s]*[=+\-@]|['\u00a0]*[\t\r])/;
const MARKS = /^['\u00a0]+/;
const NUMBER_OR_DATE = /^[+-]?\d[\d.,/:-]*(e[+-]?\d+|%)?$/i;
const SIGNED_DIGITS = /^[+-][\d ().,/$€£%-]+$/;
const MONTH =
  "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|(octo|novem|decem)ber|oct|nov|dec)";
const WORDED_DATE = new RegExp(`^(${MONTH}[ -]?\\d{1,4}(, \\d{4})?|\\d{1,2}[ -]${MONTH}([ -]\\d{2,4})?)$`, "i");
const OTHER_VALUE = /^(true|false|\(\d[\d.,]*\)|[$€£.] ?\d[\d.,]*)$/i;
const SHORT_INTEGER = /^(0|[1-9]\d{0,10})$/;
/** The space after its country code makes it no sum, and its groups are not those of thousands. */
const SPACED_PHONE = /^\+\d{1,3}(?!( \d{3})+$) [\d(][\d ()-]{0,30}\d$/;
const CONSTANT = /^="([^"]*)"$/;
/** Excel's limit for text inside a formula. */
const MAX_CONSTANT = 255;
const NO_BREAK_SPACE = "\u00a0";

/** Whether a spreadsheet would run this text, or rewrite it. Text that only looks guarded is at risk too. */
export function isAtRisk(text: string): boolean {
  return FORMULA.test(text) || looksLikeValue(text);
}

/**
 * The form in which a spreadsheet shows a CSV's text as it is. A code becomes the constant `="00123"`, in which there
 * is never a quote. What could be a formula is kept out of one, behind a space that no spreadsheet trims.
 */
export function guard(text: string): string {
  if (!isAtRisk(text) || SPACED_PHONE.test(text)) return text;
  return looksLikeValue(text) && text.length <= MAX_CONSTANT ? `="${text}"` : NO_BREAK_SPACE + text;
}

/** Also takes off the apostrophe with which people, and Odoo's own export, guard text. */
export function unguard(text: string): string {
  const isMarked = text.startsWith("'") || text.startsWith(NO_BREAK_SPACE);
  return isMarked && isAtRisk(text.slice(1)) ? text.slice(1) : (CONSTANT.exec(text)?.[1] ?? text);
}

/** Such as 00123, 1.10, 3/4, Mar 5, +3312 and a barcode. */
function looksLikeValue(text: string): boolean {
  const bare = text.replace(MARKS, "");
  const forms = [NUMBER_OR_DATE, SIGNED_DIGITS, WORDED_DATE, OTHER_VALUE];
  return !SHORT_INTEGER.test(text) && forms.some((form) => form.test(bare));
}
