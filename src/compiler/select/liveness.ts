/**
 * Liveness analysis. A live local's value must be preserved. For a constant or a cell, liveness is only a hint that a
 * copy in a register may be reused.
 */
import {
  type ByteBlock,
  type ByteFunction,
  type ByteOperation,
  type ByteTerminator,
  forEachRead,
  type Operand,
  setsCarry,
} from "./byte-ir.ts";

/** A bit set indexed by operand id. The last word is non-zero if the carry is live. */
export type LiveSet = number[];

export const isLive = (live: LiveSet, { id }: Operand): boolean => (live[id >> 5] & (1 << id)) !== 0;
export const needsCarry = (live: LiveSet): boolean => live[live.length - 1] !== 0;

export function markLive(live: LiveSet, { id }: Operand): void {
  live[id >> 5] |= 1 << id;
}

export function markDead(live: LiveSet, { id }: Operand): void {
  live[id >> 5] &= ~(1 << id);
}

export function listLiveLocals(live: LiveSet, code: ByteFunction): Operand[] {
  const locals: Operand[] = [];
  for (let word = 0; word < live.length - 1; word++) {
    for (let bits = live[word]; bits !== 0; bits &= bits - 1) {
      const operand = code.operands.all[word * 32 + 31 - Math.clz32(bits & -bits)];
      if (operand.kind === "local") locals.push(operand);
    }
  }
  return locals;
}

export const isOperationLive = (operation: ByteOperation, liveAfter: LiveSet): boolean =>
  operation.op === "call" ||
  (operation.destination !== undefined &&
    (operation.destination.kind === "cell" || isLive(liveAfter, operation.destination))) ||
  (setsCarry(operation) && needsCarry(liveAfter));

/** Updates `live` in place from the live set after `operation` to the live set before it. */
export function applyBackwardTransfer(live: LiveSet, operation: ByteOperation | ByteTerminator): void {
  if ("op" in operation) {
    if (operation.destination) markDead(live, operation.destination);
    if (setsCarry(operation)) live[live.length - 1] = 0;
  }
  if (operation.carry === "flag") live[live.length - 1] = 1;
  // A constant second operand is encoded as an immediate.
  forEachRead(operation, (operand) =>
    operand.kind === "number" && operand === operation.b ? undefined : markLive(live, operand),
  );
}

export class Liveness {
  private readonly emptySet: LiveSet;
  private readonly liveInSets: LiveSet[];

  /** The operands of dead operations are not marked live. */
  constructor(code: ByteFunction) {
    this.emptySet = new Array((code.operands.all.length >> 5) + 2).fill(0);
    this.liveInSets = code.blocks.map(() => this.emptySet);
    const hasCycle = code.blocks.some((block) => block.successors.some(({ id }) => id <= block.id));
    for (let changed = true; changed;) {
      changed = false;
      for (let id = code.blocks.length - 1; id >= 0; id--) {
        const live = this.walkBackwards(code.blocks[id]);
        changed ||= hasCycle && live.some((word, i) => word !== this.liveInSets[id][i]);
        this.liveInSets[id] = live;
      }
    }
  }

  getLiveIn(block: ByteBlock): LiveSet {
    return this.liveInSets[block.id];
  }

  getLiveOut(block: ByteBlock): LiveSet {
    const { successors } = block;
    const live = (successors.length > 0 ? this.liveInSets[successors[0].id] : this.emptySet).slice();
    for (let next = 1; next < successors.length; next++) {
      const successorLive = this.liveInSets[successors[next].id];
      for (let i = 0; i < live.length; i++) live[i] |= successorLive[i];
    }
    return live;
  }

  /**
   * Calls `visit` for each live operation of `block` in reverse order, with its live-out set. Returns the live-in set.
   */
  walkBackwards(block: ByteBlock, visit?: (operation: ByteOperation, liveAfter: LiveSet) => void): LiveSet {
    const live = this.getLiveOut(block);
    applyBackwardTransfer(live, block.terminator);
    for (let i = block.operations.length - 1; i >= 0; i--) {
      const operation = block.operations[i];
      if (!isOperationLive(operation, live)) continue;
      visit?.(operation, live);
      applyBackwardTransfer(live, operation);
    }
    return live;
  }
}

/** Maps each local to the locals that are live at the same time with a different value. */
export function buildInterferenceGraph(code: ByteFunction, liveness: Liveness): Map<Operand, Set<Operand>> {
  const interference = new Map<Operand, Set<Operand>>();
  const addEdge = (a: Operand, b: Operand): void => {
    const set = interference.get(a);
    if (set) set.add(b);
    else interference.set(a, new Set([b]));
  };
  const recordDefinition = (local: Operand, live: LiveSet, moveSource?: Operand): void => {
    for (const otherLocal of listLiveLocals(live, code)) {
      if (otherLocal === local || otherLocal === moveSource) continue;
      addEdge(local, otherLocal);
      addEdge(otherLocal, local);
    }
  };
  for (const block of code.blocks) {
    liveness.walkBackwards(
      block,
      ({ op, destination, a }, liveAfter) =>
        destination?.kind === "local" && recordDefinition(destination, liveAfter, op === "move" ? a : undefined),
    );
  }
  for (const param of code.params.flat()) recordDefinition(param, liveness.getLiveIn(code.blocks[0]));
  return interference;
}
