/** Finds state that is dead between the calls of one function, and so can be overlaid like that function's locals. */
import { type AccessSite, findAccessSites } from "../analysis/access-sites.ts";
import { getRegionBytes } from "../analysis/cost.ts";
import type { Block, Func, Region } from "../ir/types.ts";
import { getConstant } from "../ir/values.ts";

/** Locals must be in zero page, so more than this could overflow it although the cartridge has other RAM. */
const MAX_TEMPORARY_BYTES = 16;

/** Returns whether some path from the entry of `func` loads cell `index` of `region` before it stores that cell. */
function isLiveOnEntry(func: Func, region: Region, index: number): boolean {
  const reachedBlocks = new Set<Block>([func.blocks[0]]);
  for (const { code, successors } of reachedBlocks) {
    // A load at a run-time index may read the cell, but such a store may not write it.
    const firstAccess = code.find(
      (value) =>
        (value.op === "load" || value.op === "store") &&
        value.region === region &&
        (getConstant(value.args[0]) ?? (value.op === "load" && index)) === index,
    );
    if (firstAccess?.op === "load") return true;
    if (!firstAccess) for (const successor of successors) reachedBlocks.add(successor);
  }
  return false;
}

/** State that is never loaded is not temporary: it exists to be read by a debugger. */
const isTemporary = (region: Region, sites: readonly AccessSite[]): boolean =>
  sites.every(({ func }) => func === sites[0].func) &&
  sites.some(({ access }) => access.op === "load") &&
  !region.values.some((_, index) => isLiveOnEntry(sites[0].func, region, index));

/** Returns the temporary regions of each function, and marks them as `isFixed`. */
export function findTemporaryState(funcs: readonly Func[]): Map<Func, Region[]> {
  const regionsByFunc = new Map<Func, Region[]>();
  let totalBytes = 0;
  for (const [region, sites] of findAccessSites(funcs, "ram")) {
    if (totalBytes + getRegionBytes(region) > MAX_TEMPORARY_BYTES || !isTemporary(region, sites)) continue;
    totalBytes += getRegionBytes(region);
    regionsByFunc.getOrInsert(sites[0].func, []).push(Object.assign(region, { isFixed: true }));
  }
  return regionsByFunc;
}
