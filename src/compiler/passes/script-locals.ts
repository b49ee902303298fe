import { BYTE_RANGE, getByteWidth } from "../analysis/interval.ts";
import { findInnermostLoop, findLoops, type Loop } from "../analysis/loops.ts";
import { appendBinary, appendValue, createConstant, createFunc } from "../ir/build.ts";
import { ensureEdgeBlock, findUses, getEdgeArgs, getPhis, listValues } from "../ir/graph.ts";
import { demoteValue } from "../ir/ssa.ts";
import type { Block, Func, Region, Value } from "../ir/types.ts";

/**
 * Spills each value that is live across a `yield` to the script's slot, and reloads it after the `yield`. `getPlane`
 * returns the region for a spill byte. Returns the `yield` operations.
 */
export function spillAcrossYields(func: Func, getPlane: (index: number) => Region): Value[] {
  const [slot] = func.params;
  const yields = listValues(func).filter(({ op }) => op === "yield");
  const mayBeLoopCounter = createLoopCounterPredicate(func);
  const liveAfter = computeLiveness(func);
  const spilledValues = [...new Set(yields.flatMap((yieldValue) => [...(liveAfter.get(yieldValue) ?? [])]))].filter(
    (value) => value !== slot,
  );
  const hasInterference = (a: Value, b: Value): boolean =>
    !!(liveAfter.get(a)?.has(b) || liveAfter.get(b)?.has(a)) || (a.op === "param" && b.op === "param");
  const offsets = new Map<Value, number>();
  const getBias = ({ range }: Value): number => (range.lo >= 0 && getByteWidth(range) === 1 ? 0 : range.lo);
  const getSpillWidth = (value: Value): number => getByteWidth({ lo: 0, hi: value.range.hi - getBias(value) });
  for (const value of spilledValues) {
    let offset = 0;
    const conflicts = [...offsets].filter(([conflict]) => hasInterference(value, conflict));
    while (
      conflicts.some(
        ([conflict, conflictOffset]) =>
          conflictOffset < offset + getSpillWidth(value) && offset < conflictOffset + getSpillWidth(conflict),
      )
    )
      offset++;
    offsets.set(value, offset);
  }

  /** Calls `emitCode` with an empty block, and inserts the emitted code into `block` at `index`. */
  const insertCode = (block: Block, index: number, emitCode: (scratch: Block) => void): void => {
    const scratch = createFunc("", 0).blocks[0];
    emitCode(scratch);
    for (const value of scratch.code) value.block = block;
    block.code.splice(index, 0, ...scratch.code);
  };
  for (const [value, offset] of offsets) {
    const { source } = value;
    const emitSpill = (block: Block, index: number, spilledValue: Value): void =>
      insertCode(block, index, (target) => {
        const biased = appendValue(target, { op: "sub" }, [spilledValue, createConstant(getBias(value))], source);
        for (let i = 0; i < getSpillWidth(value); i++) {
          const byte = appendValue(target, { op: "floorDiv" }, [biased, createConstant(256 ** i)], source);
          appendValue(
            target,
            { op: "store", region: getPlane(offset + i) },
            [slot, appendValue(target, { op: "wrap", bounds: BYTE_RANGE }, [byte], source)],
            source,
          );
        }
      });
    const definingBlock = value.block ?? func.blocks[0];
    if (value.op !== "phi") emitSpill(definingBlock, definingBlock.code.indexOf(value) + 1, value);
    else {
      [...definingBlock.predecessors].forEach((from, i) => {
        const edge = ensureEdgeBlock(func, from, definingBlock);
        emitSpill(edge, edge.code.length, value.args[i]);
      });
    }
  }
  const uses = findUses(func);
  for (const [value, offset] of offsets) {
    const variable = demoteValue(func, value, uses.get(value) ?? []);
    for (const yieldValue of yields.filter((candidate) => liveAfter.get(candidate)?.has(value))) {
      const block = yieldValue.block as Block;
      insertCode(block, block.code.indexOf(yieldValue) + 1, (target) => {
        let sum = createConstant(getBias(value));
        for (let i = 0; i < getSpillWidth(value); i++) {
          const maxByte = Math.min(255, Math.floor((value.range.hi - getBias(value)) / 256 ** i));
          const minByte = getSpillWidth(value) === 1 ? value.range.lo - getBias(value) : 0;
          const range = { lo: minByte, hi: maxByte };
          const bounds = mayBeLoopCounter(value, yieldValue) ? range : undefined;
          const byte = appendValue(
            target,
            { op: "load", region: getPlane(offset + i), bounds },
            [slot],
            yieldValue.source,
            range,
          );
          sum = appendBinary(
            target,
            "add",
            appendBinary(target, "mul", byte, createConstant(256 ** i), yieldValue.source),
            sum,
            yieldValue.source,
          );
        }
        sum.range = value.range;
        appendValue(target, { op: "set", variable }, [sum]);
      });
    }
  }
  return yields;
}

/**
 * The timing analysis bounds a loop that can iterate without yielding by tracking its counter. Returns a predicate:
 * whether `value`, which is live across `yieldValue`, may be such a counter or its limit.
 */
function createLoopCounterPredicate(func: Func): (value: Value, yieldValue: Value) => boolean {
  const loops = findLoops(func);
  const nonYieldingLoops = loops.filter(({ header, blocks }) => {
    const reached = new Set([header]);
    const getNonYieldingSuccessors = (block: Block): Block[] =>
      block.code.some(({ op }) => op === "yield") ? [] : block.successors;
    for (const block of reached)
      for (const next of getNonYieldingSuccessors(block)) if (blocks.has(next)) reached.add(next);
    const hasExitEdge = [...blocks].some(({ successors }) => successors.some((next) => !blocks.has(next)));
    return hasExitEdge && [...reached].some((block) => getNonYieldingSuccessors(block).includes(header));
  });
  const loopsByYield = new Map<Value, Loop[]>();
  const definingLoops = new Map<Value, Loop | undefined>();
  for (const value of listValues(func)) {
    definingLoops.set(value, findInnermostLoop(loops, value.block as Block));
    if (value.op === "yield")
      loopsByYield.set(
        value,
        nonYieldingLoops.filter(({ blocks }) => blocks.has(value.block as Block)),
      );
  }
  return (value, yieldValue) =>
    !!loopsByYield.get(yieldValue)?.some(({ header }) => definingLoops.get(value)?.blocks.has(header) ?? true);
}

/** Returns the values that are live after each operation. The phis of a block execute in parallel. */
function computeLiveness(func: Func): Map<Value, ReadonlySet<Value>> {
  const liveAfter = new Map<Value, ReadonlySet<Value>>();
  const liveIn = func.blocks.map(() => new Set<Value>());
  for (let changed = true; changed;) {
    changed = false;
    for (const block of func.blocks.toReversed()) {
      const live = new Set<Value>();
      const markLive = (values: Iterable<Value>): void => {
        for (const value of values) if (value.op !== "const") live.add(value);
      };
      for (const next of block.successors) markLive([...liveIn[next.id], ...getEdgeArgs(block, next)]);
      markLive(block.terminator.args);
      const phis = getPhis(block);
      for (const value of block.code.slice(phis.length).reverse()) {
        liveAfter.set(value, new Set(live));
        live.delete(value);
        markLive(value.args);
      }
      for (const phi of phis) liveAfter.set(phi, new Set([...live, ...phis]));
      for (const phi of phis) live.delete(phi);
      changed ||= live.size !== liveIn[block.id].size;
      liveIn[block.id] = live;
    }
  }
  return liveAfter;
}
