/** Gives every link unit a bank and an offset, and revises the bank assignment until everything fits. */
import { CompileError } from "../diagnostics/diagnostic.ts";
import type { MemoryConsumer } from "../diagnostics/memory-consumers.ts";
import { type CartridgeScheme, getRamPortBytes, listBanks, type Target } from "../m6502/target.ts";
import { assignOffsets, type PlacedFragment } from "./addresses.ts";
import { computeTotalSize } from "./bank-assignment.ts";
import { annealAssignment, assignBanks, type BankSelection, REPAIR_FRACTION } from "./bank-search.ts";
import { assignCriticalGroups } from "./critical-groups.ts";
import { createLargerThanBankDiagnostic, createRomFullDiagnostic, createTooFewBanksDiagnostic } from "./diagnostics.ts";
import { createFragments } from "./fragments.ts";
import { getResetStubBytes } from "./trampolines.ts";
import type { LinkUnit } from "./units.ts";

export interface Placement {
  /** Sorted by offset in the image. */
  readonly fragments: readonly PlacedFragment[];
  readonly bankSelection: BankSelection;
}

/** Returns the maximum size in bytes of a routine and its tables. */
export const getBankCapacity = (scheme: CartridgeScheme): number =>
  scheme.reservedOffset - getResetStubBytes(scheme) - getRamPortBytes(scheme);

/** The maximum number of times that an assignment is revised for the bytes lost to gaps and alignment. */
const MAX_ATTEMPTS = 24;

/**
 * Tried in order until the program fits, each only if the units alone fill at most `maxUtilisation` of the ROM. A lower
 * `farCallBytes` makes fewer copies, and critical groups constrain the packing.
 */
const STRATEGIES = [
  { farCallBytes: 200, groupedWindowCount: Infinity, maxUtilisation: 0.93 },
  { farCallBytes: 60, groupedWindowCount: Infinity, maxUtilisation: 1 },
  { farCallBytes: 40, groupedWindowCount: 1, maxUtilisation: 1 },
  { farCallBytes: 40, groupedWindowCount: 0, maxUtilisation: 1 },
  { farCallBytes: 2, groupedWindowCount: 0, maxUtilisation: Infinity },
];

/** Throws a `CompileError` if `units` do not fit. See `assignOffsets` for `excludedPositions`. */
export function placeUnits(
  units: readonly LinkUnit[],
  target: Target,
  excludedPositions: ReadonlySet<string>,
  previousSelection?: BankSelection,
): Placement {
  const capacity = getBankCapacity(target.scheme);
  const listAllConsumers = (): MemoryConsumer[] => [...listConsumers(units), ...(target.listAssets?.() ?? [])];
  const oversizedUnits = units.filter((unit) => computeTotalSize([unit]) > capacity);
  if (oversizedUnits.length > 0) {
    const createConsumer = (unit: LinkUnit): MemoryConsumer => ({
      name: unit.name,
      source: unit.source,
      bytes: computeTotalSize([unit]),
    });
    throw new CompileError(
      oversizedUnits.map((unit) =>
        createLargerThanBankDiagnostic(createConsumer(unit), capacity, listConsumers([unit]), target.source),
      ),
    );
  }
  const capacities = listBanks(target.scheme).map(() => capacity);
  const fixedBanks = new Set(units.flatMap(({ bank }) => bank ?? []));
  if ([...fixedBanks].some((bank) => capacities[bank] === undefined)) {
    const bankCount = Math.max(capacities.length - 1, ...fixedBanks) - Math.min(0, ...fixedBanks) + 1;
    throw new CompileError([createTooFewBanksDiagnostic(bankCount, target.scheme, listAllConsumers(), target.source)]);
  }
  let excessBytes = Infinity;
  const utilisation = computeTotalSize(units) / (capacity * capacities.length);
  const exceedsCapacity = utilisation > 1;
  const selections: BankSelection[] = [
    ...(previousSelection?.primaryBanks.length === units.length ? [previousSelection] : []),
    ...STRATEGIES.filter(({ maxUtilisation }) => utilisation <= maxUtilisation).map((strategy) => ({
      ...strategy,
      primaryBanks: [],
    })),
  ];
  for (const selection of selections) {
    const fixedBanks = assignCriticalGroups(units, target, capacity, selection);
    const assignment = assignBanks(units, capacities, selection, fixedBanks);
    for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      const { fragments, trampolines } = createFragments(
        assignment.unitsByBank,
        assignment.primaryBanks,
        target,
        fixedBanks,
      );
      const { placedFragments, overflowBytes } = assignOffsets(
        fragments,
        trampolines,
        target.scheme,
        excludedPositions,
      );
      if (overflowBytes.every((bytes) => bytes === 0))
        return {
          fragments: placedFragments,
          bankSelection: { ...selection, primaryBanks: [...assignment.primaryBanks.values()] },
        };
      excessBytes = Math.min(
        excessBytes,
        assignment.overflowBytes || overflowBytes.reduce((sum, bytes) => sum + bytes),
      );
      // The search can miss a feasible assignment, so at the last cost it is repeated with other seeds before
      // `rom-full` is reported.
      if (assignment.overflowBytes > 0) {
        if (exceedsCapacity || selection.farCallBytes !== STRATEGIES.at(-1)?.farCallBytes) break;
        assignment.capacities.fill(capacity);
        annealAssignment(assignment, 1, attempt + 1);
        continue;
      }
      for (const [bank, bytes] of overflowBytes.entries()) {
        if (bytes > 0) assignment.capacities[bank] = assignment.usedBytes[bank] - Math.min(bytes, 8 * attempt);
      }
      annealAssignment(assignment, REPAIR_FRACTION);
    }
  }
  throw new CompileError([
    createRomFullDiagnostic(excessBytes, capacity * capacities.length, listAllConsumers(), target.source),
  ]);
}

function listConsumers(units: readonly LinkUnit[]): MemoryConsumer[] {
  const tables = [...new Set(units.flatMap((unit) => unit.tables))];
  return [
    ...units.map(({ name, source, size }) => ({ name, source, bytes: size })),
    ...tables.map(({ name, source, bytes }) => ({ name: `table ${name}`, source, bytes: bytes.length })),
  ];
}
