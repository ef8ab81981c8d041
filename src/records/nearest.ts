import { distance } from "fastest-levenshtein";

const SHOWN = 5;

/** The names that a mistyped one most likely meant. Each comes with the texts it is known by. */
export function nearest(typed: string, candidates: [name: string, ...texts: string[]][]): string[] {
  const plain = (text: string) => text.toLowerCase().replace(/[\s._]+/g, " ");
  const wanted = plain(typed.slice(0, 100));
  const score = (text: string) => {
    const edits = distance(wanted, text) / Math.max(wanted.length, text.length);
    return wanted.length > 2 && text.includes(wanted) ? Math.min(edits, 0.3 + edits / 10) : edits;
  };
  return candidates
    .map((texts) => ({ name: texts[0], score: Math.min(...texts.map(plain).map(score)) }))
    .filter((candidate) => candidate.score <= 0.45)
    .sort((a, b) => a.score - b.score)
    .slice(0, SHOWN)
    .map(({ name }) => name);
}

export function didYouMean(names: string[], otherwise: string): string {
  return names.length > 0 ? `Did you mean ${names.join(", ")}? ${otherwise}` : otherwise;
}
