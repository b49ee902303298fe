/** Allocates regions to zero page or split-port RAM, and assigns their addresses. */
import { getRegionBytes } from "../analysis/cost.ts";
import { BYTE_RANGE, createSingleton, getByteWidth } from "../analysis/interval.ts";
import type { Region } from "../ir/types.ts";
import type { MemoryMap, PlacedVariable } from "../machine-code.ts";
import type { PackedField } from "../passes/pack-state.ts";
import { LOCALS_PLANE } from "./byte-ir.ts";

export const sumRegionBytes = (regions: Iterable<Region>): number =>
  [...regions].reduce((sum, region) => sum + getRegionBytes(region), 0);

export interface RamRequirements {
  readonly regions: readonly Region[];
  /** The benefit of allocating each region to zero page. */
  readonly zeroPageBenefits: ReadonlyMap<Region, number>;
  /** Returns the space that `region` is constrained to, if any. */
  readonly getRequiredSpace: (region: Region) => "zeroPage" | "splitPort" | undefined;
}

/**
 * Returns the highest-benefit set of regions that fits in `zeroPageBytes` while the remaining regions fit in
 * `otherBytes`, or undefined if there is none.
 */
export function selectZeroPageRegions(
  { regions, zeroPageBenefits, getRequiredSpace }: RamRequirements,
  zeroPageBytes: number,
  otherBytes: number,
): Set<Region> | undefined {
  const pinnedRegions = regions.filter((region) => getRequiredSpace(region) === "zeroPage");
  const availableBytes = zeroPageBytes - sumRegionBytes(pinnedRegions);
  if (availableBytes < 0) return undefined;
  // 0/1 knapsack: best[n] is the highest-benefit selection of exactly n bytes.
  const best: ({ benefit: number; regions: Region[] } | undefined)[] = [{ benefit: 0, regions: pinnedRegions }];
  for (const region of regions.filter((candidate) => !getRequiredSpace(candidate))) {
    const bytes = getRegionBytes(region);
    for (let total = availableBytes; total >= bytes; total--) {
      const previousBest = best[total - bytes];
      const sum = (previousBest?.benefit ?? 0) + (zeroPageBenefits.get(region) ?? 0) + bytes / 1000;
      if (previousBest && sum > (best[total]?.benefit ?? -1))
        best[total] = { benefit: sum, regions: [...previousBest.regions, region] };
    }
  }
  const minBytes = Math.max(0, sumRegionBytes(regions) - sumRegionBytes(pinnedRegions) - otherBytes);
  const [choice] = best
    .slice(minBytes)
    .flatMap((entry) => entry ?? [])
    .sort((a, b) => b.benefit - a.benefit);
  return choice && new Set(choice.regions);
}

/** Returns the variables that have no bytes of their own. `variables` must include the containers of `packedState`. */
export function createDerivedVariables(
  variables: readonly PlacedVariable[],
  constantState: readonly Region[],
  packedState: readonly PackedField[],
): PlacedVariable[] {
  const constants = constantState.map(({ name, values, field, source }): PlacedVariable => {
    const range = createSingleton(values[0]);
    return { name, address: 0, space: "zeroPage", length: values.length, width: 0, range, field, source };
  });
  const bitFields = packedState.flatMap(({ region: { name, range, field, source }, container, mask, shift }) =>
    variables
      .filter((variable) => variable.name === container.name)
      .map((variable) => ({ ...variable, name, range, field, source, bitField: { mask, shift } })),
  );
  return [...constants, ...bitFields];
}

/** Assigns consecutive addresses to `regions`. The `localBytes` bytes of locals follow the zero-page regions. */
export function assignRegionAddresses(
  regions: readonly Region[],
  inZeroPage: ReadonlySet<Region>,
  memory: MemoryMap,
  localBytes: number,
): PlacedVariable[] {
  const nextAddress = { zeroPage: memory.zeroPage.start, splitPort: memory.splitPort?.read ?? 0 };
  const variables = regions.map((region): PlacedVariable => {
    const { name, values, range, field, source } = region;
    const space = inZeroPage.has(region) ? "zeroPage" : "splitPort";
    const address = nextAddress[space];
    nextAddress[space] += getRegionBytes(region);
    return { name, address, space, length: values.length, width: getByteWidth(range), range, field, source };
  });
  if (localBytes > 0)
    variables.push({
      name: LOCALS_PLANE.symbol,
      address: nextAddress.zeroPage,
      space: "zeroPage",
      length: localBytes,
      width: 1,
      range: BYTE_RANGE,
    });
  return variables;
}
