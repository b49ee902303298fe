/** Removes the cells at the end of an array or pool that no index can reach. */
import { findAccessSites } from "../analysis/access-sites.ts";
import type { RangeAnalysis } from "../analysis/ranges.ts";
import type { Block } from "../ir/types.ts";

/** `analyses` must cover every function of the program. */
export function trimState(analyses: readonly RangeAnalysis[]): void {
  const rangesByFunc = new Map(analyses.map((ranges) => [ranges.func, ranges]));
  for (const [region, sites] of findAccessSites([...rangesByFunc.keys()], "ram")) {
    let maxIndex = 0;
    for (const { access, func } of sites) {
      const ranges = rangesByFunc.get(func) as RangeAnalysis;
      const block = access.block as Block;
      const { hi } = ranges.isReachable(block) ? ranges.getRange(access.args[0], block) : access.args[0].range;
      maxIndex = Math.max(maxIndex, hi);
    }
    Object.assign(region, { values: region.values.slice(0, maxIndex + 1) });
  }
}
