/** Assigns each fragment an offset in its bank. */
import { isSamePage } from "../m6502/opcodes.ts";
import { AssemblyError } from "../m6502/statement.ts";
import { type CartridgeScheme, getRamPortBytes, listBanks } from "../m6502/target.ts";
import { createSafeOffsetTest } from "./dummy-reads.ts";
import type { Fragment, Trampoline } from "./fragments.ts";

export type PlacedFragment = Fragment & { readonly offset: number; readonly isMovable: boolean };

/** Identifies a position that a fragment must not have. */
export const getPositionKey = ({ kind, name, bank }: Fragment, offset: number): string =>
  `${kind} ${name} ${bank} ${offset}`;

export interface OffsetAssignment {
  readonly placedFragments: readonly PlacedFragment[];
  /** For each bank, the total size of the fragments that do not fit. */
  readonly overflowBytes: readonly number[];
}

type OffsetTest = (offset: number) => boolean;

interface Gap {
  start: number;
  end: number;
}

/** One entry for each byte of a bank: 1 if it is allocated. */
type Occupancy = Uint8Array;

const isPageBound = ({ kind, lead }: Fragment): boolean => kind === "section" && lead !== undefined;

/** `excludedPositions` holds results of `getPositionKey`. */
export function assignOffsets(
  fragments: readonly Fragment[],
  trampolines: readonly Trampoline[],
  scheme: CartridgeScheme,
  excludedPositions: ReadonlySet<string>,
): OffsetAssignment {
  const isExcluded = (fragment: Fragment, offset: number): boolean =>
    excludedPositions.size > 0 && excludedPositions.has(getPositionKey(fragment, offset));
  const createOffsetTest = (fragment: Fragment): OffsetTest => {
    const isSafeOffset = createSafeOffsetTest(fragment, scheme);
    return (offset) => isSafeOffset(offset) && !isExcluded(fragment, offset);
  };
  const occupancies = listBanks(scheme).map((): Occupancy => new Uint8Array(scheme.bankSize));
  const overflowBytes = listBanks(scheme).map(() => 0);
  const ramPortBytes = getRamPortBytes(scheme);
  const placedFragments: PlacedFragment[] = [];
  const isRangeFree = ({ bank, size }: Fragment, offset: number): boolean =>
    offset + size <= scheme.bankSize && !occupancies[bank].subarray(offset, offset + size).includes(1);
  const placeFragment = (fragment: Fragment, offset: number): void => {
    occupancies[fragment.bank].fill(1, offset, offset + fragment.size);
    placedFragments.push({ ...fragment, offset, isMovable: fragment.offset === undefined });
  };

  for (const fragment of fragments) {
    if (fragment.offset === undefined) continue;
    if (!isRangeFree(fragment, fragment.offset))
      throw new AssemblyError(
        `${fragment.name} (${fragment.size} bytes at offset ${fragment.offset}) overlaps another fragment or the end of bank ${fragment.bank}`,
      );
    if (fragment.kind === "section" && !createSafeOffsetTest(fragment, scheme)(fragment.offset)) {
      throw new AssemblyError(
        `${fragment.name} at offset ${fragment.offset} can make a dummy read of a hotspot or of the RAM's write port`,
      );
    }
    placeFragment(fragment, fragment.offset);
  }

  // A trampoline needs the same offsets free in two banks, so trampolines are placed first, from the highest offset
  // down.
  const placedStubs = new Set<string>();
  for (const trampoline of sortTrampolines(trampolines, fragments)) {
    const isValidOffset = (offset: number): boolean =>
      trampoline.every(({ fragment, relativeOffset, sharingKey }) =>
        occupancies[fragment.bank][offset + relativeOffset]
          ? sharingKey !== undefined && placedStubs.has(`${sharingKey} ${offset}`)
          : isRangeFree(fragment, offset + relativeOffset) && !isExcluded(fragment, offset + relativeOffset),
      );
    let offset = scheme.reservedOffset;
    while (offset >= ramPortBytes && !isValidOffset(offset)) offset--;
    for (const { fragment, relativeOffset, sharingKey } of trampoline) {
      if (offset < ramPortBytes) overflowBytes[fragment.bank] += fragment.size;
      else if (isRangeFree(fragment, offset + relativeOffset)) placeFragment(fragment, offset + relativeOffset);
      if (sharingKey !== undefined) placedStubs.add(`${sharingKey} ${offset}`);
    }
  }

  for (const [bank, occupancy] of occupancies.entries()) {
    const movableFragments = fragments.filter((fragment) => fragment.bank === bank && fragment.offset === undefined);
    movableFragments.sort(
      (a, b) =>
        (b.align ?? 1) - (a.align ?? 1) ||
        Number(isPageBound(b)) - Number(isPageBound(a)) ||
        Number(!!b.isCritical) - Number(!!a.isCritical) ||
        b.size - a.size,
    );
    const pageAwareOffsets = fillGaps(listGaps(occupancy), movableFragments, createOffsetTest, true);
    const offsets =
      pageAwareOffsets.size === movableFragments.length
        ? pageAwareOffsets
        : fillGaps(listGaps(occupancy), movableFragments, createOffsetTest, false);
    for (const fragment of movableFragments) {
      const offset = offsets.get(fragment);
      if (offset === undefined) overflowBytes[bank] += fragment.size;
      else placeFragment(fragment, offset);
    }
  }
  return {
    placedFragments: placedFragments.sort((a, b) => a.bank - b.bank || a.offset - b.offset || a.size - b.size),
    overflowBytes,
  };
}

/**
 * Trampolines between the same two banks interleave, so they are grouped. A bank with a large section has free offsets
 * only at its end, so its groups come first. Then come small groups, to limit fragmentation in banks with few
 * trampolines.
 */
function sortTrampolines(trampolines: readonly Trampoline[], fragments: readonly Fragment[]): Trampoline[] {
  const sectionSizes = new Map<number, number>();
  for (const { kind, bank, size } of fragments)
    if (kind === "section") sectionSizes.set(bank, Math.max(size, sectionSizes.get(bank) ?? 0));
  const getSectionSize = ([trampoline]: readonly Trampoline[]): number =>
    Math.max(...trampoline.map(({ fragment }) => sectionSizes.get(fragment.bank) ?? 0));
  const groups = Map.groupBy(trampolines, ([first, second]) =>
    [first.fragment.bank, second.fragment.bank].sort((a, b) => a - b).join(),
  );
  return [...groups.values()].sort((a, b) => getSectionSize(b) - getSectionSize(a) || a.length - b.length).flat();
}

function listGaps(occupancy: Occupancy): Gap[] {
  const gaps: Gap[] = [];
  for (let start = occupancy.indexOf(0); start >= 0;) {
    const end = occupancy.indexOf(1, start);
    gaps.push({ start, end });
    start = occupancy.indexOf(0, end);
  }
  return gaps;
}

/**
 * Best-fit allocation. With `avoidPageCrossing`, a table of up to 256 bytes stays within one page, which saves a cycle
 * on indexed reads.
 */
function fillGaps(
  gaps: Gap[],
  fragments: readonly Fragment[],
  createOffsetTest: (fragment: Fragment) => OffsetTest,
  avoidPageCrossing: boolean,
): Map<Fragment, number> {
  const offsets = new Map<Fragment, number>();
  for (const fragment of fragments) {
    const { size, align = 1, lead = 0 } = fragment;
    const isSafeOffset = createOffsetTest(fragment);
    const mustFitInPage =
      isPageBound(fragment) || (avoidPageCrossing && fragment.kind === "table" && size + lead <= 256);
    const isValidOffset = (offset: number): boolean =>
      offset % align === 0 && (!mustFitInPage || isSamePage(offset - lead, offset + size - 1)) && isSafeOffset(offset);
    for (const gap of gaps.sort((a, b) => a.end - a.start - (b.end - b.start))) {
      let offset = gap.start;
      while (offset + size <= gap.end && !isValidOffset(offset)) offset++;
      if (offset + size > gap.end) continue;
      offsets.set(fragment, offset);
      if (offset > gap.start) gaps.push({ start: gap.start, end: offset });
      gap.start = offset + size;
      break;
    }
  }
  return offsets;
}
