/** A greedy approximation of the shortest common superstring. */

/** Longer overlaps are too rare to justify the search time. */
const MAX_OVERLAP = 8;

/** Returns a string that contains each of `words`. Pairs with the longest overlap are merged first. */
export function buildSuperstring(words: Iterable<string>): string {
  const chains = new Set<string>();
  let includedText = "";
  for (const word of [...new Set(words)].sort((a, b) => b.length - a.length)) {
    if (includedText.includes(word)) continue;
    chains.add(word);
    includedText += `${word}\uffff`;
  }
  for (let overlap = MAX_OVERLAP; overlap > 0; overlap--) {
    const chainsByPrefix = new Map<string, string[]>();
    const indexChain = (chain: string): void => {
      const prefix = chain.slice(0, overlap);
      chainsByPrefix.set(prefix, [...(chainsByPrefix.get(prefix) ?? []), chain]);
    };
    chains.forEach(indexChain);
    // Set iteration also visits the chains that are added during the loop.
    for (const chain of chains) {
      const successor = chainsByPrefix
        .get(chain.slice(-overlap))
        ?.find((candidate) => candidate !== chain && chains.has(candidate));
      if (successor === undefined) continue;
      const joined = chain + successor.slice(overlap);
      chains.delete(chain);
      chains.delete(successor);
      chains.add(joined);
      indexChain(joined);
    }
  }
  return [...chains].join("");
}
