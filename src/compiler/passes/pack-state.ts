/** Stores fields of a few bits in shared bytes, where the RAM saved is worth the code that extracts them. */
import { type AccessSite, findAccessSites } from "../analysis/access-sites.ts";
import { collectEffects, createEffectsLookup } from "../analysis/calls.ts";
import { getRegionBytes } from "../analysis/cost.ts";
import { getBitWidth, getCoveringMask } from "../analysis/interval.ts";
import { findLoops, isCycleHeader } from "../analysis/loops.ts";
import { RangeAnalysis } from "../analysis/ranges.ts";
import { computeTripCount } from "../analysis/trip-counts.ts";
import type { CostModel } from "../cost-model.ts";
import { isDominator, listValues, normaliseGraph } from "../ir/graph.ts";
import type { Func, Program, Region } from "../ir/types.ts";
import { type BitField, estimateAccessCost, redirectLoad, redirectStore } from "./bit-fields.ts";

export interface PackedField extends BitField {
  readonly region: Region;
  /** The region whose bytes hold the field. */
  readonly container: Region;
}

interface Candidate {
  readonly region: Region;
  readonly sites: readonly AccessSite[];
  readonly bitCount: number;
  /** The cost of packing the region, in bytes of ROM, indexed by shift. */
  readonly costs: readonly number[];
}

/** The fields of one byte, from bit 0 upwards. */
type Group = readonly Candidate[];

/** The bytes of ROM that a byte of RAM is worth. Each later value applies if the state does not fit otherwise. */
const RAM_BYTE_VALUES = [80, 300, 2000, 1e9];

/**
 * Returns the regions that may be the counter of a loop with no other bound. The timing analysis tracks whole bytes, so
 * it could not bound that loop if they were packed.
 */
function findLoopCounters(funcs: readonly Func[]): Set<Region> {
  const getEffects = createEffectsLookup();
  const loopBodies = funcs
    .filter(({ blocks }) => blocks.some(isCycleHeader))
    .flatMap((func) => {
      const isIrreducible = func.blocks.some((to) =>
        to.predecessors.some((from) => from.id >= to.id && !isDominator(to, from)),
      );
      if (isIrreducible) return [listValues(func)];
      const ranges = new RangeAnalysis(func);
      return findLoops(func)
        .filter((loop) => computeTripCount(loop, ranges) === Infinity)
        .map(({ blocks }) => [...blocks].flatMap(({ code }) => code));
    });
  return new Set(
    loopBodies.flatMap((values) => {
      const { reads, writes } = collectEffects(values, getEffects);
      return [...reads.intersection(writes)];
    }),
  );
}

function listCandidates(funcs: readonly Func[], getCostModel: (func: Func) => CostModel): Candidate[] {
  const smallFields = [...findAccessSites(funcs, "ram")].filter(
    ([{ field, range, isFixed }, sites]) =>
      !isFixed &&
      field &&
      field.type.kind !== "script" &&
      range.lo >= 0 &&
      range.hi < 0x80 &&
      sites.some(({ access }) => access.op === "load"),
  );
  const loopCounters = smallFields.length > 1 ? findLoopCounters(funcs) : undefined;
  return smallFields
    .filter(([region]) => !loopCounters?.has(region))
    .map(([region, sites]) => {
      const bitCount = getBitWidth(region.range.hi);
      const costs = Array.from({ length: 9 - bitCount }, (_, shift) => {
        const field = { shift, mask: getCoveringMask(region.range.hi) << shift };
        return sites.reduce(
          (sum, { access, func }) => sum + estimateAccessCost(access, field, 0xff, getCostModel(func)),
          0,
        );
      });
      return { region, sites, bitCount, costs };
    });
}

const countBits = (group: Group): number => group.reduce((sum, { bitCount }) => sum + bitCount, 0);

const computeGroupCost = (group: Group): number =>
  group.length > 1 ? group.reduce((sum, { costs }, index) => sum + costs[countBits(group.slice(0, index))], 0) : 0;

/** Repeatedly joins the two groups that save a byte at the lowest cost. */
function groupCandidates(candidates: readonly Candidate[], ramByteValue: number): Group[] {
  let groups: Group[] = candidates.map((candidate) => [candidate]);
  for (;;) {
    let best: { lower: Group; upper: Group; gain: number } | undefined;
    for (const lower of groups) {
      for (const upper of groups) {
        const cellCount = lower[0].region.values.length;
        if (lower === upper || upper[0].region.values.length !== cellCount) continue;
        if (countBits(lower) + countBits(upper) > 8) continue;
        const addedCost = computeGroupCost([...lower, ...upper]) - computeGroupCost(lower) - computeGroupCost(upper);
        const gain = cellCount * ramByteValue - addedCost;
        if (gain > (best?.gain ?? 0)) best = { lower, upper, gain };
      }
    }
    if (!best) return groups.filter((group) => group.length > 1);
    const { lower, upper } = best;
    groups = [...groups.filter((group) => group !== lower && group !== upper), [...lower, ...upper]];
  }
}

function packGroup(group: Group, program: Program): PackedField[] {
  const fields = group.map(({ region }, index) => {
    const shift = countBits(group.slice(0, index));
    return { region, shift, mask: getCoveringMask(region.range.hi) << shift };
  });
  const [{ region: first }] = group;
  const container: Region = {
    name: program.createUniqueName(`${first.name}_packed`),
    space: "ram",
    range: { lo: 0, hi: fields.reduce((bits, { mask }) => bits | mask, 0) },
    values: first.values.map((_, cell) =>
      fields.reduce((byte, { region, shift }) => byte | (region.values[cell] << shift), 0),
    ),
    source: first.source,
  };
  program.state.push(container);
  for (const [index, { sites }] of group.entries()) {
    for (const { access } of sites)
      (access.op === "load" ? redirectLoad : redirectStore)(access, container, fields[index]);
  }
  return fields.map((field) => ({ ...field, container }));
}

/** Packs less profitable fields too if the state would otherwise exceed `capacityBytes`. */
export function packState(
  program: Program,
  funcs: readonly Func[],
  getCostModel: (func: Func) => CostModel,
  capacityBytes: number,
): PackedField[] {
  const candidates = listCandidates(funcs, getCostModel);
  const usedRegions = [...findAccessSites(funcs, "ram").keys(), ...program.state.filter(({ exported }) => exported)];
  const excessBytes = usedRegions
    .filter(({ isFixed }) => !isFixed)
    .reduce((sum, region) => sum + getRegionBytes(region), -capacityBytes);
  let groups: Group[] = [];
  for (const ramByteValue of RAM_BYTE_VALUES) {
    groups = groupCandidates(candidates, ramByteValue);
    const savedBytes = groups.reduce((sum, group) => sum + (group.length - 1) * group[0].region.values.length, 0);
    if (savedBytes >= excessBytes) break;
  }
  const fields = groups.flatMap((group) => packGroup(group, program));
  if (fields.length > 0) funcs.forEach(normaliseGraph);
  return fields;
}
