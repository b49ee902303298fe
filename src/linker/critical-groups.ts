/**
 * Fixes the banks of the routines on each timing window's worst-case path, before the search assigns the rest. Calls
 * within such a group are never far calls, so a change to other code does not move the window's far calls.
 */
import { getWindowWeight, type Target } from "../m6502/target.ts";
import { addCopiedCallees, computeTotalSize, getCallClosure } from "./bank-assignment.ts";
import type { BankSelection } from "./bank-search.ts";
import { CRITICAL_WEIGHT, type LinkUnit } from "./units.ts";

type Group = readonly LinkUnit[];

/** The bytes that a bank keeps for gaps and for trampolines into it, and for the alignment of each of its sections. */
const RESERVED_BYTES = 160;
const ALIGNMENT_BYTES = 48;
const TRAMPOLINE_BYTES = 6;

/** A callee off the worst-case path joins its caller's group if it has at most this size, with its own callees. */
const MAX_OTHER_CALLEE_BYTES = 256;

/** Returns `root` and the routines that it reaches through critical calls, other than calls of `excludedRoutine`. */
function listCriticalRoutines(root: LinkUnit, excludedRoutine?: LinkUnit): Group {
  const routines = new Set([root]);
  for (const { references } of routines) {
    for (const { to, weight } of references)
      if (to.kind === "routine" && weight >= CRITICAL_WEIGHT && to !== excludedRoutine) routines.add(to);
  }
  return [...routines];
}

/** Returns the bytes that `group` needs in its bank, with its copies and the trampolines of its far calls. */
function estimateGroupSize(group: Group, farCallBytes: number): number {
  const contents = new Set(group.flatMap((unit) => addCopiedCallees(unit, farCallBytes)));
  const callees = new Set([...contents].flatMap(({ references }) => references.map(({ to }) => to)));
  return computeTotalSize([...contents]) + TRAMPOLINE_BYTES * callees.difference(contents).size;
}

/** Returns the ways to divide the critical routines of `entry` in two, at the cost of one far call. */
function listDivisions(entry: LinkUnit): Group[][] {
  const calls = listCriticalRoutines(entry).flatMap(({ references }) => references);
  return [...Map.groupBy(calls, ({ to }) => to)]
    .filter(
      ([callee, [{ weight }, secondCall]]) => callee.kind === "routine" && weight === CRITICAL_WEIGHT && !secondCall,
    )
    .map(([callee]) => [listCriticalRoutines(entry, callee), listCriticalRoutines(callee)]);
}

/** Adds the small callees for which `fits` holds, because a far call could make a path through one the worst case. */
function addOtherCallees(group: Group, fits: (group: Group) => boolean): Group {
  const closures = group
    .flatMap(({ references }) => references.flatMap(({ to }) => (to.kind === "routine" ? [getCallClosure(to)] : [])))
    .filter((closure) => computeTotalSize(closure) <= MAX_OTHER_CALLEE_BYTES)
    .sort((a, b) => computeTotalSize(a) - computeTotalSize(b));
  let result = group;
  for (const closure of closures) {
    const candidate = [...new Set([...result, ...closure])];
    if (fits(candidate)) result = candidate;
  }
  return result;
}

/**
 * Returns the bank of each routine of a group. `capacity` is the size of a bank in bytes. A window whose path needs
 * more than two banks gets no group.
 */
export function assignCriticalGroups(
  units: readonly LinkUnit[],
  target: Target,
  capacity: number,
  { farCallBytes, groupedWindowCount }: BankSelection,
): Map<LinkUnit, number> {
  const getSize = (group: Group): number => estimateGroupSize(group, farCallBytes);
  const getMaxSize = (groups: readonly Group[]): number => Math.max(...groups.map(getSize));
  const freeBytes = Array.from({ length: target.scheme.bankCount }, () => capacity - RESERVED_BYTES);
  for (const { bank, size } of units) if (bank !== undefined) freeBytes[bank] -= size + ALIGNMENT_BYTES;
  const banks = new Map<LinkUnit, number>();
  for (const window of target.windows.slice(0, groupedWindowCount)) {
    const entry = units.find(({ kind, name }) => kind === "routine" && name === window.entry);
    if (!entry || getWindowWeight(window, target) < 1) continue;
    const divisions = listDivisions(entry).sort((a, b) => getMaxSize(a) - getMaxSize(b));
    const groups = [[listCriticalRoutines(entry)], ...divisions].find(
      (candidate) => getMaxSize(candidate) <= Math.max(...freeBytes),
    );
    const frameLoopBank = units.find(({ references }) => references.some(({ to }) => to === entry))?.bank ?? -1;
    for (const group of groups ?? []) {
      const fitsWithFrameLoop = group.includes(entry) && getSize(group) <= freeBytes[frameLoopBank];
      const bank = fitsWithFrameLoop ? frameLoopBank : freeBytes.indexOf(Math.max(...freeBytes));
      const fits = (candidate: Group): boolean => getSize(candidate) <= freeBytes[bank];
      if (!fits(group)) continue;
      const extendedGroup = addOtherCallees(group, fits);
      freeBytes[bank] -= getSize(extendedGroup);
      // A routine of two groups stays with the first. The other bank gets a copy if the routine is small.
      for (const routine of extendedGroup) banks.getOrInsert(routine, bank);
    }
  }
  return banks;
}
