import { listValues } from "../ir/graph.ts";
import type { Func, Region, Value } from "../ir/types.ts";

export type Access = Value & { op: "load" | "store" };

export interface AccessSite {
  readonly access: Access;
  readonly func: Func;
}

/** Returns the loads and stores of each region in `space`, except those that external assembly also accesses. */
export function findAccessSites(funcs: readonly Func[], space: Region["space"]): Map<Region, AccessSite[]> {
  const sites = new Map<Region, AccessSite[]>();
  for (const func of funcs) {
    for (const access of listValues(func)) {
      if (access.op !== "load" && access.op !== "store") continue;
      if (access.region.space === space && !access.region.exported)
        sites.getOrInsert(access.region, []).push({ access, func });
    }
  }
  return sites;
}
