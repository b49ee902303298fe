/** Eliminates locals that can be replaced by a memory cell or coalesced with another local. */

import {
  type ByteBlock,
  type ByteFunction,
  type ByteOperation,
  dependsOnOperand,
  forEachRead,
  getConstantValue,
  LOCALS_PLANE,
  type Operand,
  readsAnyPlane,
  substituteLocals,
} from "./byte-ir.ts";
import { buildInterferenceGraph, isLive, Liveness, listLiveLocals } from "./liveness.ts";

/** Returns the defining operation and block of each local that is assigned exactly once. */
function findSingleAssignments(code: ByteFunction): Map<Operand, { operation: ByteOperation; block: ByteBlock }> {
  const definitions = new Map<Operand, { operation: ByteOperation; block: ByteBlock }>();
  const seen = new Set(code.params.flat());
  for (const block of code.blocks) {
    for (const operation of block.operations) {
      if (operation.destination?.kind !== "local") continue;
      if (seen.has(operation.destination)) definitions.delete(operation.destination);
      else definitions.set(operation.destination, { operation, block });
      seen.add(operation.destination);
    }
  }
  return definitions;
}

/** Computes a stored result directly into its cell: `t = a + 1; cell = t` becomes `cell = a + 1; t = cell`. */
export function computeIntoCells(code: ByteFunction): void {
  const definitions = findSingleAssignments(code);
  for (const block of code.blocks) {
    const { operations } = block;
    for (let i = 0; i < operations.length; i++) {
      const store = operations[i];
      const { destination: cell, a: local } = store;
      const definition = local && definitions.get(local);
      if (store.op !== "move" || cell?.kind !== "cell" || cell.plane === LOCALS_PLANE || definition?.block !== block)
        continue;
      if (cell.plane?.region?.isWriteOnly) continue;
      if (definition.operation.op === "move" || definition.operation.op === "call") continue;
      const start = operations.indexOf(definition.operation);
      const conflictsWithCell = (operation: ByteOperation): boolean =>
        operation.op === "call" ||
        [operation.destination, operation.a, operation.b].some(
          (operand) =>
            operand &&
            (dependsOnOperand(operand, cell) || (operand === operation.destination && dependsOnOperand(cell, operand))),
        );
      if (start > i || cell.index === local || operations.slice(start + 1, i).some(conflictsWithCell)) continue;
      definition.operation.destination = cell;
      [store.destination, store.a] = [local, cell];
      operations.splice(start + 1, 0, ...operations.splice(i, 1));
      definitions.set(local as Operand, { operation: store, block });
    }
  }
}

/**
 * Replaces a local copy of a cell by a read of the cell at each use, if no write to the cell intervenes. `isIndexed`
 * selects whether indexed or unindexed cells are processed.
 */
export function rematerialiseLoads(code: ByteFunction, isIndexed: boolean): void {
  const sourceCells = new Map<Operand, { cell: Operand; block: ByteBlock }>();
  for (const [local, { operation, block }] of findSingleAssignments(code)) {
    const cell = operation.op === "move" ? operation.a : undefined;
    if (cell?.kind === "cell" && cell.plane !== LOCALS_PLANE && !!cell.index === isIndexed)
      sourceCells.set(local, { cell, block });
  }
  if (sourceCells.size === 0) return;
  const liveness = new Liveness(code);
  /** Reloading these locals would extend the live range of their index. */
  const outlivesIndex = new Set<Operand>();
  const readElsewhere = new Set<Operand>();
  const readCounts = new Map<Operand, number>();
  for (const block of code.blocks) {
    liveness.walkBackwards(block, (operation, liveAfter) => {
      for (const local of listLiveLocals(liveAfter, code)) {
        const cell = sourceCells.get(local)?.cell;
        if (!cell || operation.destination === local) continue;
        if (
          (operation.destination && dependsOnOperand(cell, operation.destination)) ||
          (operation.call && readsAnyPlane(cell, operation.call.signature.writtenPlanes))
        )
          sourceCells.delete(local);
        else if (cell.index && !isLive(liveAfter, cell.index)) outlivesIndex.add(local);
      }
    });
    if (!isIndexed) continue;
    for (const operation of [...block.operations, block.terminator]) {
      // Only one index register is guaranteed to be free.
      forEachRead(operation, ({ index }) => index && sourceCells.delete(index));
      if ("op" in operation)
        for (const indexOperand of [operation.destination?.index, ...(operation.call?.args.slice(1) ?? [])])
          if (indexOperand) sourceCells.delete(indexOperand);
      forEachRead(operation, (local) => {
        const sourceCell = sourceCells.get(local);
        if (sourceCell) readCounts.set(local, (readCounts.get(local) ?? 0) + 1);
        if (!sourceCell || sourceCell.block === block) return;
        readElsewhere.add(local);
        const isInnerLoop = block.frequency > 1.2 * sourceCell.block.frequency;
        if (isInnerLoop || !isLive(liveness.getLiveIn(block), sourceCell.cell.index as Operand))
          outlivesIndex.add(local);
      });
    }
  }
  // An index that is a parameter is already in X.
  const params = new Set<Operand | undefined>(code.params.flat());
  for (const local of outlivesIndex)
    if (
      (readElsewhere.has(local) || (readCounts.get(local) ?? 0) > 1) &&
      !params.has(sourceCells.get(local)?.cell.index)
    )
      sourceCells.delete(local);
  substituteLocals(code, (local) => sourceCells.get(local)?.cell);
}

/** Coalesces locals that are related by a move, or if `includesUpdates` by an in-place update, and do not interfere. */
export function coalesceLocals(code: ByteFunction, includesUpdates: boolean): void {
  const pairs = code.blocks.flatMap(({ operations, frequency }) =>
    operations.flatMap(({ op, destination, a, b }) => {
      const inPlace =
        op === "rol" || op === "ror" || ((op === "adc" || op === "sbc") && (getConstantValue(b) ?? 3) <= 2);
      if (destination?.kind !== "local" || a?.kind !== "local" || (op !== "move" && !(inPlace && includesUpdates)))
        return [];
      return [{ destination, a, benefit: op === "move" ? frequency : frequency / 1000 }];
    }),
  );
  if (pairs.length === 0) return;
  const interference = buildInterferenceGraph(code, new Liveness(code));
  const representatives = new Map<Operand, Operand>();
  const findRepresentative = (local: Operand): Operand =>
    representatives.has(local) ? findRepresentative(representatives.get(local) as Operand) : local;
  for (const pair of pairs.sort((first, second) => second.benefit - first.benefit)) {
    const [kept, merged] = [findRepresentative(pair.a), findRepresentative(pair.destination)];
    const neighbours = [...(interference.get(merged) ?? [])];
    if (kept === merged || neighbours.some((neighbour) => findRepresentative(neighbour) === kept)) continue;
    representatives.set(merged, kept);
    interference.set(kept, new Set([...(interference.get(kept) ?? []), ...neighbours]));
  }
  substituteLocals(code, findRepresentative);
}
