/**
 * Byte-pair encoding in which only the second token of a pair can itself be a pair, so that the decoder needs one
 * pending token instead of a stack.
 */
import type { TokenPair } from "../schema/table-types/rooms.ts";

/** The tokens from this value up are pair codes. */
export const FIRST_PAIR_TOKEN = 192;
export const MAX_PAIR_COUNT = 256 - FIRST_PAIR_TOKEN;

/** A pair takes two bytes of table, and the superstring would have shared some of its occurrences. */
const MIN_OCCURRENCES = 4;

/** With fewer pairs, the code that expands them is larger than the saving. */
const MIN_PAIR_COUNT = 8;

export interface PairEncoding {
  readonly pairs: readonly TokenPair[];
  /** Maps each word to its encoded form. */
  readonly encodedWords: ReadonlyMap<string, string>;
}

/** `words` have one character per token. A token above 255 is never part of a pair. */
export function encodeTokenPairs(words: readonly string[]): PairEncoding {
  const unchangedWords = new Map(words.map((word) => [word, word]));
  const encodedWords = new Map(unchangedWords);
  const pairs: TokenPair[] = [];
  while (pairs.length < MAX_PAIR_COUNT) {
    const counts = new Uint16Array(FIRST_PAIR_TOKEN << 8);
    let bestKey = 0;
    for (const word of encodedWords.values()) {
      for (let index = 1; index < word.length; index++) {
        const [first, second] = [word.charCodeAt(index - 1), word.charCodeAt(index)];
        const key = (first << 8) | second;
        if (first < FIRST_PAIR_TOKEN && second <= 0xff && ++counts[key] > counts[bestKey]) bestKey = key;
      }
    }
    if (counts[bestKey] < MIN_OCCURRENCES) break;
    const [first, second] = [bestKey >> 8, bestKey & 0xff];
    const [sequence, code] = [String.fromCharCode(first, second), String.fromCharCode(FIRST_PAIR_TOKEN + pairs.length)];
    for (const [word, encodedWord] of encodedWords) encodedWords.set(word, encodedWord.replaceAll(sequence, code));
    pairs.push({ first, second });
  }
  return pairs.length < MIN_PAIR_COUNT ? { pairs: [], encodedWords: unchangedWords } : { pairs, encodedWords };
}
