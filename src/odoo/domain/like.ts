/** Odoo's `like`, `ilike`, `=like` and `=ilike`. Accents are ignored, as a database may be set up to do. */
export function matchesLike(text: string, operator: string, pattern: string): boolean {
  const fold = (given: string) => {
    const plain = given.normalize("NFD").replace(/\p{M}/gu, "");
    return operator.endsWith("ilike") ? plain.toLowerCase() : plain;
  };
  const pieces = [""];
  for (const [, escaped, character = ""] of fold(pattern).matchAll(/(\\)?(.)/gsu)) {
    if (character === "%" && !escaped) pieces.push("");
    else
      pieces[pieces.length - 1] +=
        character === "_" && !escaped ? "." : `\\u{${character.codePointAt(0)?.toString(16)}}`;
  }
  const isAnchored = operator.startsWith("=");
  const folded = fold(text);
  let position = 0;
  // Piece by piece, as one expression with many wildcards could backtrack for hours.
  return pieces.every((piece, index) => {
    const [start, end] = [index === 0 ? "^" : "", index === pieces.length - 1 ? "$" : ""];
    const expression = new RegExp(isAnchored ? start + piece + end : piece, "gsu");
    expression.lastIndex = position;
    const isFound = expression.test(folded);
    position = expression.lastIndex;
    return isFound;
  });
}

/** The pattern that matches only this text. */
export function escapeLike(text: string): string {
  return text.replace(/[\\%_]/g, "\\$&");
}
