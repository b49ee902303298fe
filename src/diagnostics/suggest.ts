import { distance } from "fastest-levenshtein";

const sortLetters = (text: string): string => [...text].sort().join("");

/** Returns the candidate that `name` most probably misspells or abbreviates, ignoring letter case. */
export function suggestName(name: string, candidates: Iterable<string>): string | undefined {
  const lowerName = name.toLowerCase();
  const others = [...candidates].filter((candidate) => candidate !== name);
  let best: string | undefined;
  let limit = Math.min(name.length - 1, Math.max(1, Math.round(name.length / 3))) + 1;
  for (const candidate of others) {
    const lowerCandidate = candidate.toLowerCase();
    if (Math.abs(candidate.length - name.length) >= limit) continue;
    const editCount = distance(lowerName, lowerCandidate);
    // Levenshtein distance counts a transposition as two edits.
    const cost = editCount === 2 && sortLetters(lowerName) === sortLetters(lowerCandidate) ? 1 : editCount;
    if (cost < limit) [best, limit] = [candidate, cost];
  }
  // Without its last letter, `enemy` is a substring of `enemies`.
  const stems = [name, name.slice(0, -1)].filter(({ length }) => length > 3);
  return best ?? stems.flatMap((stem) => others.filter((candidate) => candidate.includes(stem)))[0];
}
