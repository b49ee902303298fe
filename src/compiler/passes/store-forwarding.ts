/** Tracks known RAM contents to remove redundant loads, redundant stores and dead stores. */
import { collectEffects, type EffectsLookup } from "../analysis/calls.ts";
import { findLoops, isCycleHeader } from "../analysis/loops.ts";
import { isDominator, normaliseGraph, resolveArgs } from "../ir/graph.ts";
import type { Block, Func, Region, Value } from "../ir/types.ts";
import { isSameValue, splitBaseAndOffset } from "../ir/values.ts";

interface KnownCell {
  readonly region: Region;
  readonly index: Value;
  readonly value: Value;
  /** The store that wrote `value`; cleared when an operation may have read the cell. */
  unreadStore: Value | undefined;
}

function classifyAlias(a: Value, b: Value): "always" | "never" | "maybe" {
  const [leftIndex, rightIndex] = [splitBaseAndOffset(a), splitBaseAndOffset(b)];
  if (leftIndex.base === rightIndex.base) return leftIndex.offset === rightIndex.offset ? "always" : "never";
  return a.range.hi < b.range.lo || b.range.hi < a.range.lo ? "never" : "maybe";
}

const isSameKnownCell = (a: KnownCell, b: KnownCell): boolean =>
  a.region === b.region && isSameValue(a.index, b.index) && isSameValue(a.value, b.value);

/** Returns the cells that have the same known value on every incoming edge of `block`, excluding back edges. */
function mergeKnownCells(block: Block, exitCells: readonly KnownCell[][]): KnownCell[] {
  let knownCells: KnownCell[] | undefined;
  for (const { id } of block.predecessors) {
    const predecessorCells = exitCells[id];
    if (id >= block.id || predecessorCells === knownCells) continue;
    knownCells =
      knownCells?.filter(
        (entry) =>
          predecessorCells.includes(entry) || predecessorCells.some((candidate) => isSameKnownCell(entry, candidate)),
      ) ?? predecessorCells;
  }
  return knownCells ?? [];
}

export function forwardStores(func: Func, getEffects: EffectsLookup): boolean {
  const loops = findLoops(func);
  const exitCells: KnownCell[][] = [];
  const deadStores = new Set<Value>();
  let changed = false;
  for (const block of func.blocks) {
    let knownCells = mergeKnownCells(block, exitCells);
    if (isCycleHeader(block)) {
      const loop = loops.find(({ header }) => header === block);
      const code = [...(loop?.blocks ?? [])].flatMap((member) => member.code);
      const isNaturalLoop = block.predecessors.every((from) => from.id < block.id || isDominator(block, from));
      const { writes } = collectEffects(code, getEffects);
      knownCells =
        isNaturalLoop && code.every(({ op }) => op !== "yield")
          ? knownCells.filter(({ region }) => !writes.has(region))
          : [];
    }
    const markRead = (isRead: (entry: KnownCell) => boolean): void => {
      for (const entry of knownCells) if (entry.unreadStore && isRead(entry)) entry.unreadStore = undefined;
    };

    for (const value of block.code) {
      resolveArgs(value);
      if (value.op === "yield") knownCells = [];
      if (value.op === "call") {
        const { reads, writes } = getEffects(value.callee);
        knownCells = knownCells.filter(({ region }) => !writes.has(region));
        markRead(({ region }) => reads.has(region));
      }
      if ((value.op !== "load" && value.op !== "store") || value.region.space === "rom") continue;
      const { region } = value;
      const [index, storedValue] = value.args;
      const match = knownCells.find(
        (entry) => entry.region === region && classifyAlias(entry.index, index) === "always",
      );
      if (value.op === "load") {
        value.replacement = match?.value;
        changed ||= match !== undefined;
        if (match) continue;
        markRead((entry) => entry.region === region && classifyAlias(entry.index, index) !== "never");
        knownCells = [...knownCells, { region, index, value, unreadStore: undefined }];
      } else if (match && isSameValue(match.value, storedValue)) deadStores.add(value);
      else {
        if (match?.unreadStore?.block === block) deadStores.add(match.unreadStore);
        knownCells = knownCells.filter(
          (entry) => entry.region !== region || classifyAlias(entry.index, index) === "never",
        );
        knownCells.push({ region, index, value: storedValue, unreadStore: value });
      }
    }
    exitCells[block.id] = knownCells;
  }
  if (!changed && deadStores.size === 0) return false;
  for (const block of func.blocks) block.code = block.code.filter((value) => !deadStores.has(value));
  normaliseGraph(func);
  return true;
}
