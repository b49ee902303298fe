/**
 * Distributes sprite frames over several banks, each with a copy of the room kernel. A room uses one bank, which holds
 * every frame that the room can show. The multiplexer has one table of heights, so an index has the same height in
 * every bank.
 */
import type { SpriteBank, SpriteFrame } from "../graphics.ts";
import { addFrames, createSpriteBank, MAX_BANK_FRAMES, ROOM_KERNEL_BYTES } from "./sprite-packer.ts";

export interface SpriteRequirements {
  readonly hero: readonly SpriteFrame[];
  /** The frames of a group get consecutive indexes. Group 0 is in every bank, from index 0. */
  readonly groups: readonly (readonly SpriteFrame[])[];
  /** For each room, the groups that it can show, in ascending order and including group 0. */
  readonly groupsByRoom: readonly (readonly number[])[];
}

/** The index of the first frame of each group in one bank. */
type FrameBases = ReadonlyMap<number, number>;

interface BankAllocation {
  readonly bank: SpriteBank;
  readonly frameBases: FrameBases;
}

export interface SpriteBankPlan {
  readonly allocations: readonly BankAllocation[];
  readonly bankByRoom: readonly number[];
  /** The row count of the frames at each index. */
  readonly heights: readonly number[];
}

/** The number of rooms that may fail to fit in a bank before the next bank is started. */
const MAX_FAILED_ATTEMPTS = 4;

/** Allocates indexes for `newGroups` by first fit, and extends `heights`. Returns undefined if they do not fit. */
function allocateIndexes(
  { groups }: SpriteRequirements,
  frameBases: FrameBases,
  newGroups: readonly number[],
  heights: number[],
  indexCount: number,
): FrameBases | undefined {
  const isUsed = new Uint8Array(indexCount);
  for (const [group, base] of frameBases) isUsed.fill(1, base, base + groups[group].length);
  const result = new Map(frameBases);
  for (const group of newGroups) {
    const frames = groups[group];
    const canStartAt = (base: number): boolean =>
      frames.every(
        ({ rows }, offset) => !isUsed[base + offset] && (heights[base + offset] ?? rows.length) === rows.length,
      );
    let base = 0;
    while (base + frames.length <= indexCount && !canStartAt(base)) base++;
    if (base + frames.length > indexCount) return undefined;
    for (const [offset, { rows }] of frames.entries()) heights[base + offset] = rows.length;
    isUsed.fill(1, base, base + frames.length);
    result.set(group, base);
  }
  return result;
}

/** Returns `bank` with the frames of `newGroups`, or undefined if their data does not fit. */
function addGroups(
  { groups }: SpriteRequirements,
  bank: SpriteBank,
  newGroups: readonly number[],
  frameBases: FrameBases,
): BankAllocation | undefined {
  const entries = newGroups.flatMap((group) =>
    groups[group].map((frame, offset) => [(frameBases.get(group) ?? 0) + offset, frame] as const),
  );
  const extendedBank = addFrames(bank, entries);
  return extendedBank && { bank: extendedBank, frameBases };
}

/** Returns about the number of frames that fill a bank: each has three table entries, and shares colours in its group. */
function estimateIndexCount({ groups }: SpriteRequirements, bankBytes: number): number {
  const countDistinctBytes = (sequences: readonly (readonly number[])[]): number =>
    [...new Map(sequences.map((bytes) => [bytes.join(), bytes])).values()].flat().length;
  const frames = groups.flat();
  const dataBytes =
    countDistinctBytes(frames.map(({ rows }) => rows)) + countDistinctBytes(frames.map(({ colours }) => colours));
  return Math.min(Math.floor((bankBytes - ROOM_KERNEL_BYTES) / (3 + dataBytes / frames.length)), MAX_BANK_FRAMES);
}

/** Returns the index of a room whose frames alone exceed a bank, if there is one. */
export function planSpriteBanks(
  requirements: SpriteRequirements,
  bankBytes: number,
): SpriteBankPlan | { readonly oversizedRoom: number } {
  const { hero, groups, groupsByRoom } = requirements;
  let heights: number[] = [];
  // Each distinct set of groups first gets indexes of its own, so that it always fits in an empty bank.
  const pendingSets = new Set<{ rooms: number[]; groups: readonly number[]; frameBases: FrameBases }>();
  for (const rooms of Map.groupBy(groupsByRoom.keys(), (room) => groupsByRoom[room].join()).values()) {
    const frameBases = allocateIndexes(requirements, new Map(), groupsByRoom[rooms[0]], heights, MAX_BANK_FRAMES);
    if (!frameBases) return { oversizedRoom: rooms[0] };
    pendingSets.add({ rooms, groups: groupsByRoom[rooms[0]], frameBases });
  }
  const indexCount = Math.max(heights.length, estimateIndexCount(requirements, bankBytes));
  const emptyBank = createSpriteBank(hero, indexCount, bankBytes);
  const allocations: BankAllocation[] = [];
  const bankByRoom = groupsByRoom.map(() => 0);
  const countFrames = (groupIndexes: readonly number[]): number =>
    groupIndexes.reduce((sum, group) => sum + groups[group].length, 0);

  while (pendingSets.size > 0) {
    const first = [...pendingSets].reduce((a, b) => (countFrames(b.groups) > countFrames(a.groups) ? b : a));
    const initialAllocation = emptyBank && addGroups(requirements, emptyBank, first.groups, first.frameBases);
    if (!initialAllocation) return { oversizedRoom: first.rooms[0] };
    let allocation = initialAllocation;
    const listMissingGroups = (groupIndexes: readonly number[]): number[] =>
      groupIndexes.filter((group) => !allocation.frameBases.has(group));
    const candidates = new Set(pendingSets);
    for (let failedAttempts = 0; failedAttempts < MAX_FAILED_ATTEMPTS;) {
      // The demand for a group is the number of rooms that lack it, with more weight for those that lack little else.
      const demands = new Float64Array(groups.length);
      const missingGroups = new Map([...candidates].map((set) => [set, listMissingGroups(set.groups)]));
      for (const [set, missing] of missingGroups) {
        for (const group of missing) demands[group] += 8 ** -missing.length;
        if (missing.length > 0) continue;
        for (const room of set.rooms) bankByRoom[room] = allocations.length;
        for (const sets of [candidates, pendingSets, missingGroups]) sets.delete(set);
      }
      if (missingGroups.size === 0) break;
      const getScore = (missing: readonly number[]): number =>
        missing.reduce((sum, group) => sum + demands[group], 0) / missing.length / countFrames(missing);
      const { set, missing } = [...missingGroups]
        .map(([set, missing]) => ({ set, missing, score: getScore(missing) }))
        .reduce((a, b) => (b.score > a.score ? b : a));
      const newHeights = [...heights];
      const frameBases = allocateIndexes(requirements, allocation.frameBases, missing, newHeights, indexCount);
      const extended: BankAllocation | undefined =
        frameBases && addGroups(requirements, allocation.bank, missing, frameBases);
      if (extended) [allocation, heights] = [extended, newHeights];
      else {
        candidates.delete(set);
        failedAttempts++;
      }
    }
    allocations.push(allocation);
  }
  return { allocations, bankByRoom, heights };
}
