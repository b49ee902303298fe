/** Eliminates state that no store can change. */
import { findAccessSites } from "../analysis/access-sites.ts";
import { createConstant } from "../ir/build.ts";
import { normaliseGraph, removeValue } from "../ir/graph.ts";
import type { Func, Region } from "../ir/types.ts";

/** Returns each region that it replaced by its initial value, with the functions that accessed it. */
export function foldConstantState(funcs: readonly Func[]): Map<Region, Func[]> {
  const foldedRegions = new Map<Region, Func[]>();
  for (const [region, sites] of findAccessSites(funcs, "ram")) {
    const [initialValue] = region.values;
    const canChange = sites.some(({ access: { op, args } }) => {
      return op === "store" && (args[1].range.lo !== initialValue || args[1].range.hi !== initialValue);
    });
    if (canChange || region.values.some((value) => value !== initialValue)) continue;
    for (const { access } of sites) {
      if (access.op === "load") access.replacement = createConstant(initialValue);
      else removeValue(access);
    }
    foldedRegions.set(
      region,
      sites.map(({ func }) => func),
    );
  }
  new Set([...foldedRegions.values()].flat()).forEach(normaliseGraph);
  return foldedRegions;
}
