/** Sorting networks. They have no loop, so their worst case is shorter than that of an insertion sort. */

/** The smallest network for each element count from 1. Each pair of hexadecimal digits is two ranks to compare. */
const NETWORKS = [
  "",
  "01",
  "02 01 12",
  "02 13 01 23 12",
  "03 14 02 13 01 24 12 34 23",
  "05 13 24 12 34 03 25 01 23 45 12 34",
  "06 23 45 02 14 36 01 25 34 12 46 23 45 12 34 56",
  "02 13 46 57 04 15 26 37 01 23 45 67 24 35 14 36 12 34 56",
  "03 17 25 48 07 24 38 56 02 13 45 78 14 36 57 01 24 35 68 23 45 67 12 34 56",
  "08 19 27 35 46 02 14 58 79 03 24 57 69 01 36 89 15 23 48 67 12 35 46 78 23 45 67 34 56",
  "09 16 24 37 58 01 35 4a 69 78 13 25 47 8a 04 12 37 59 68 01 26 45 78 9a 24 36 57 89 12 34 56 78 23 45 67",
];

export const MAX_ACTOR_SLOTS = NETWORKS.length;

/** Returns the pairs of ranks to compare and swap, in order, to sort `elementCount` elements. */
export const listComparisons = (elementCount: number): number[][] =>
  (NETWORKS[elementCount - 1].match(/\w\w/g) ?? []).map((pair) => [...pair].map((rank) => Number.parseInt(rank, 16)));
