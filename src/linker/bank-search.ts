/** Searches for a bank assignment in which every unit fits and, secondarily, few calls cross banks. */
import { BankAssignment, computeTotalSize, UNASSIGNED_BANK, type UnitAssignment } from "./bank-assignment.ts";
import type { LinkUnit } from "./units.ts";

/** The cost of one byte of overflow, which exceeds that of any number of far calls. */
const OVERFLOW_BYTE_COST = 1e6;
/** The fraction of a bank that clusters leave free for trampolines. */
const TRAMPOLINE_FRACTION = 0.04;

/** The fraction of the cooling schedule that is repeated for an assignment with a small overflow. */
export const REPAIR_FRACTION = 0.3;

const computeCost = (assignment: BankAssignment, overflowByteCost = OVERFLOW_BYTE_COST): number =>
  assignment.overflowBytes * overflowByteCost + assignment.totalBytes + assignment.farCost;

const listMovableMembers = (assignment: BankAssignment): UnitAssignment[] =>
  assignment.members.filter(({ fixedBank }) => fixedBank === undefined);

export interface BankSelection {
  readonly farCallBytes: number;
  /** The number of timing windows, from the first, whose worst-case paths have fixed banks. */
  readonly groupedWindowCount: number;
  /** The initial bank of each unit, by unit index. If it is empty, the initial assignment is computed by clustering. */
  readonly primaryBanks: readonly number[];
}

export function assignBanks(
  units: readonly LinkUnit[],
  capacities: readonly number[],
  { farCallBytes, primaryBanks }: BankSelection,
  fixedBanks: ReadonlyMap<LinkUnit, number>,
): BankAssignment {
  const assignment = new BankAssignment(units, capacities, farCallBytes, fixedBanks);
  for (const [index, member] of assignment.members.entries())
    assignment.moveMember(member, member.fixedBank ?? primaryBanks[index] ?? UNASSIGNED_BANK);
  if (primaryBanks.length > 0) {
    if (assignment.overflowBytes > 0) annealAssignment(assignment, REPAIR_FRACTION);
    return assignment;
  }
  const maxSize =
    Math.max(...capacities.map((capacity, bank) => capacity - assignment.usedBytes[bank])) * (1 - TRAMPOLINE_FRACTION);
  const pendingClusters = clusterMembers(listMovableMembers(assignment), maxSize);
  while (pendingClusters.length > 0) {
    const [largestCluster] = pendingClusters
      .sort((a, b) => b.dominantSize - a.dominantSize || b.size - a.size)
      .splice(0, 1);
    const previousOverflow = assignment.overflowBytes;
    moveToLowestCostBank(assignment, largestCluster.members);
    if (assignment.overflowBytes === previousOverflow || largestCluster.parts.length === 0) continue;
    for (const member of largestCluster.members) assignment.moveMember(member, UNASSIGNED_BANK);
    pendingClusters.push(...largestCluster.parts);
  }
  annealAssignment(assignment, 1);
  return assignment;
}

/** Members to place in one bank. `parts` holds the two clusters that were merged into it. */
interface Cluster {
  readonly members: readonly UnitAssignment[];
  readonly size: number;
  /**
   * The size of the largest member if that exceeds half a bank, otherwise 0. Such a cluster must be placed while a bank
   * is still empty.
   */
  readonly dominantSize: number;
  readonly parts: readonly Cluster[];
}

function createCluster(members: readonly UnitAssignment[], parts: readonly Cluster[], maxSize: number): Cluster {
  const size = computeTotalSize([...new Set(members.flatMap(({ group }) => group))]);
  const dominantSize =
    parts.length > 0 ? Math.max(...parts.map((part) => part.dominantSize)) : size > maxSize / 2 ? size : 0;
  return { members, parts, size, dominantSize };
}

/** Merges members in descending order of the gain from sharing a bank, into clusters of at most `maxSize` bytes. */
function clusterMembers(members: readonly UnitAssignment[], maxSize: number): Cluster[] {
  const clusters = new Map(members.map((member) => [member, createCluster([member], [], maxSize)]));
  const lastUsers = new Map<unknown, UnitAssignment>();
  const affinities = members.flatMap((from) => [
    ...from.edges.filter((edge) => edge.from === from).map(({ to, farCost }) => ({ from, to, gain: farCost })),
    ...from.allocations.map((allocation) => {
      const to = lastUsers.get(allocation) ?? from;
      lastUsers.set(allocation, from);
      return { from, to, gain: allocation.size };
    }),
  ]);
  for (const { from, to } of affinities.sort((a, b) => b.gain - a.gain)) {
    const [a, b] = [clusters.get(from), clusters.get(to)];
    if (!a || !b || a === b) continue;
    const mergedCluster = createCluster([...a.members, ...b.members], [a, b], maxSize);
    if (mergedCluster.size <= maxSize) for (const member of mergedCluster.members) clusters.set(member, mergedCluster);
  }
  return [...new Set(clusters.values())];
}

/** Moves all `members` to the bank with the lowest cost. A tie goes to the bank with the fewest free bytes. */
function moveToLowestCostBank(assignment: BankAssignment, members: readonly UnitAssignment[]): void {
  const candidates = assignment.capacities.map((capacity, bank) => {
    for (const member of members) assignment.moveMember(member, bank);
    return { bank, cost: Math.round(computeCost(assignment)), freeBytes: capacity - assignment.usedBytes[bank] };
  });
  const [{ bank }] = candidates.sort((a, b) => a.cost - b.cost || a.freeBytes - b.freeBytes);
  for (const member of members) assignment.moveMember(member, bank);
}

/** Above this ratio of total bytes to capacity, no assignment can fit by saving trampolines and copies. */
const MAX_UTILISATION = 1.15;
const STEPS_PER_MEMBER = 500;
/** The maximum cost increase that is accepted, at the first and the last step of the search. */
const TEMPERATURE = { first: 150, last: 2 };
/**
 * The cost of one byte of overflow. It starts low, so that a large unit can enter a bank before other units leave it.
 */
const OVERFLOW_PENALTY = { first: 0.5, last: 100 };

/**
 * Simulated annealing over bank assignments, using moves and swaps. `initialSeed` initialises the generator. Only the
 * last `fraction` (0 to 1) of the cooling schedule runs. Leaves `assignment` at the lowest cost found.
 */
export function annealAssignment(assignment: BankAssignment, fraction: number, initialSeed = 1): void {
  const members = listMovableMembers(assignment);
  if (assignment.totalBytes > MAX_UTILISATION * assignment.capacities.reduce((sum, capacity) => sum + capacity, 0))
    return;
  let seed = initialSeed;
  const getRandomIndex = (count: number): number => {
    seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) | 0;
    return (seed >>> 10) % count;
  };
  let best = { cost: computeCost(assignment), banks: members.map(({ bank }) => bank) };
  const stepCount = STEPS_PER_MEMBER * members.length;
  let [temperature, overflowPenalty] = [0, 0];
  for (let step = Math.floor(stepCount * (1 - fraction)); step < stepCount; step++) {
    if (step % 100 === 0 || overflowPenalty === 0) {
      [temperature, overflowPenalty] = [TEMPERATURE, OVERFLOW_PENALTY].map(
        ({ first, last }) => first * (last / first) ** (step / stepCount),
      );
    }
    // `second` swaps banks with `first`, moves with `first` as its call-graph neighbour, or stays in its bank.
    const first = members[getRandomIndex(members.length)];
    const edge = first.edges[getRandomIndex(first.edges.length + 1)];
    const neighbour = edge && (edge.from === first ? edge.to : edge.from);
    const movesTogether =
      neighbour?.bank === first.bank && neighbour.fixedBank === undefined && getRandomIndex(2) === 0;
    const second = movesTogether ? neighbour : members[getRandomIndex(members.length)];
    const [firstBank, secondBank] = [first.bank, second.bank];
    const targetBank = movesTogether
      ? getRandomIndex(assignment.usedBytes.length)
      : neighbour && getRandomIndex(2) === 0
        ? neighbour.bank
        : secondBank;
    if (targetBank === firstBank) continue;
    const maxCost = computeCost(assignment, overflowPenalty) + (temperature * getRandomIndex(1024)) / 1024;
    assignment.moveMember(first, targetBank);
    if (movesTogether) assignment.moveMember(second, targetBank);
    else if (targetBank === secondBank && getRandomIndex(2) === 0) assignment.moveMember(second, firstBank);
    if (computeCost(assignment, overflowPenalty) > maxCost) {
      assignment.moveMember(second, secondBank);
      assignment.moveMember(first, firstBank);
    } else if (computeCost(assignment) < best.cost - 0.5) {
      best = { cost: computeCost(assignment), banks: members.map(({ bank }) => bank) };
    }
  }
  for (const [index, member] of members.entries()) assignment.moveMember(member, best.banks[index]);
  for (const member of members) moveToLowestCostBank(assignment, [member]);
}
