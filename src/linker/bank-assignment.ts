/** An assignment of link units to banks, with incrementally updated totals of bytes used and far-call cost. */
import { CRITICAL_WEIGHT, type LinkUnit, type UnitReference } from "./units.ts";

/** Returns the size of a trampoline in each of its two banks, including the gaps between adjacent trampolines. */
const getTrampolineBytes = ({ returns }: UnitReference): number => (returns ? 6 : 3);

/** A far call on a worst-case path raises the cycle bound for certain, whereas another only may. */
const CRITICAL_COST_FACTOR = 3;

export const UNASSIGNED_BANK = -1;

/** Code, a table or a trampoline. A bank stores it once, regardless of how many of its units need it. */
interface Allocation {
  readonly size: number;
  /** Indexed by bank. */
  readonly referenceCounts: Int32Array;
}

interface CallEdge {
  readonly from: UnitAssignment;
  readonly to: UnitAssignment;
  /** The cost, in equivalent bytes, if `from` and `to` are in different banks. */
  readonly farCost: number;
  readonly trampoline: Allocation;
}

export interface UnitAssignment {
  readonly unit: LinkUnit;
  /** `unit`, and the small callees that are placed in the same bank, as copies if necessary. */
  readonly group: readonly LinkUnit[];
  readonly allocations: readonly Allocation[];
  /** References from `unit` to units outside `group`, and references to `unit`. */
  readonly edges: CallEdge[];
  /** If defined, the search does not move this member. */
  readonly fixedBank?: number;
  bank: number;
}

export function computeTotalSize(units: readonly LinkUnit[]): number {
  const tables = [...new Set(units.flatMap((unit) => unit.tables))];
  return units.reduce((sum, { size }) => sum + size, 0) + tables.reduce((sum, { bytes }) => sum + bytes.length, 0);
}

/** Returns `routine` and every routine that it calls, directly or indirectly. */
export function getCallClosure(routine: LinkUnit): LinkUnit[] {
  const closure = new Set([routine]);
  for (const { references } of closure) for (const { to } of references) if (to.kind === "routine") closure.add(to);
  return [...closure];
}

/** Returns `unit` and the callees that are small enough to be copied into its bank. */
export function addCopiedCallees(unit: LinkUnit, farCallBytes: number): LinkUnit[] {
  const callees = unit.references.flatMap(({ to, weight }) => {
    const closure = unit.kind === "routine" && to.kind === "routine" ? getCallClosure(to) : [];
    return computeTotalSize(closure) <= Math.min(1, weight) * farCallBytes ? closure : [];
  });
  return [...new Set([unit, ...callees])];
}

export class BankAssignment {
  readonly capacities: number[];
  readonly usedBytes: number[];
  readonly members: readonly UnitAssignment[];
  /** The total `farCost` of the edges that cross banks. */
  farCost = 0;

  /**
   * `farCallBytes` is the cost in bytes of one far call per run of the entries, and therefore also the maximum size of
   * a copied callee. `fixedBanks` adds to the units that have their own `bank`.
   */
  constructor(
    units: readonly LinkUnit[],
    capacities: readonly number[],
    farCallBytes: number,
    fixedBanks: ReadonlyMap<LinkUnit, number>,
  ) {
    this.capacities = [...capacities];
    this.usedBytes = capacities.map(() => 0);
    const allocationsByKey = new Map<unknown, Allocation>();
    const getAllocation = (key: unknown, size: number): Allocation => {
      const allocation = allocationsByKey.get(key) ?? { size, referenceCounts: new Int32Array(capacities.length) };
      allocationsByKey.set(key, allocation);
      return allocation;
    };
    this.members = units.map((unit): UnitAssignment => {
      const group = addCopiedCallees(unit, farCallBytes);
      const allocations = group.flatMap((groupUnit) => [
        getAllocation(groupUnit, groupUnit.size),
        ...groupUnit.tables.map((table) => getAllocation(table, table.bytes.length)),
      ]);
      const fixedBank = unit.bank ?? fixedBanks.get(unit);
      return { unit, group, allocations: [...new Set(allocations)], edges: [], fixedBank, bank: UNASSIGNED_BANK };
    });
    const membersByUnit = new Map(this.members.map((member) => [member.unit, member]));
    for (const from of this.members) {
      for (const reference of from.unit.references) {
        const to = membersByUnit.get(reference.to);
        if (!to || from.group.includes(reference.to)) continue;
        const edge = {
          from,
          to,
          farCost: reference.weight * farCallBytes * (reference.weight >= CRITICAL_WEIGHT ? CRITICAL_COST_FACTOR : 1),
          trampoline: getAllocation(reference.label, getTrampolineBytes(reference)),
        };
        from.edges.push(edge);
        to.edges.push(edge);
      }
    }
  }

  /** The bytes in excess of `capacities`, summed over all banks. */
  get overflowBytes(): number {
    let sum = 0;
    for (let bank = 0; bank < this.usedBytes.length; bank++)
      sum += Math.max(0, this.usedBytes[bank] - this.capacities[bank]);
    return sum;
  }

  get totalBytes(): number {
    let sum = 0;
    for (const bankBytes of this.usedBytes) sum += bankBytes;
    return sum;
  }

  /** The units of each bank, including copies. */
  get unitsByBank(): LinkUnit[][] {
    return this.usedBytes.map((_, bank) => [
      ...new Set(this.members.flatMap((member) => (member.bank === bank ? member.group : []))),
    ]);
  }

  /** For each unit, the bank of the copy that keeps the original labels. */
  get primaryBanks(): Map<LinkUnit, number> {
    return new Map(this.members.map(({ unit, bank }) => [unit, bank]));
  }

  moveMember(member: UnitAssignment, bank: number): void {
    if (member.bank === bank) return;
    if (member.bank !== UNASSIGNED_BANK) this.#updateTotals(member, -1);
    member.bank = bank;
    if (bank !== UNASSIGNED_BANK) this.#updateTotals(member, 1);
  }

  #updateTotals({ allocations, edges, bank }: UnitAssignment, sign: number): void {
    for (const allocation of allocations) this.usedBytes[bank] += updateReferenceCount(allocation, bank, sign);
    let farCost = 0;
    for (const { from, to, farCost: price, trampoline } of edges) {
      if (from.bank === to.bank || from.bank === UNASSIGNED_BANK || to.bank === UNASSIGNED_BANK) continue;
      const bytes = updateReferenceCount(trampoline, from.bank, sign);
      this.usedBytes[from.bank] += bytes;
      this.usedBytes[to.bank] += bytes;
      farCost += price;
    }
    this.farCost += sign * farCost;
  }
}

/**
 * Adds `sign` to the allocation's reference count in `bank`. Returns the change in the bank's used bytes, which is
 * non-zero only when the count leaves or reaches 0.
 */
function updateReferenceCount({ size, referenceCounts }: Allocation, bank: number, sign: number): number {
  referenceCounts[bank] += sign;
  return referenceCounts[bank] === (sign > 0 ? 1 : 0) ? sign * size : 0;
}
