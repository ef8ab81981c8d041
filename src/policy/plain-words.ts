/** Text that begins and ends in a word that no hexadecimal token holds, and has no wildcard or part of a link. */
export function isPlainWords(pattern: string): boolean {
  const words = pattern.split(" ");
  return (
    /^[\p{L}\p{N} ]+$/u.test(pattern) &&
    [words[0], words.at(-1)].every((word = "") => /[^\da-f]/i.test(word.normalize("NFKD").replace(/\p{M}/gu, "")))
  );
}
