/** Proposes entry states for a loop header from what the loop uses, regardless of what precedes the loop. */
import { type ByteBlock, type ByteFunction, forEachRead, type Operand } from "./byte-ir.ts";
import { isLive, type LiveSet } from "./liveness.ts";
import { createRegisterState, type RegisterState } from "./register-state.ts";

/** An index must be in a register, whereas most other operands can be read from memory at no extra cost. */
const INDEX_WEIGHT = 3;

export function listLoopEntryStates(header: ByteBlock, live: LiveSet, code: ByteFunction): RegisterState[] {
  const lastId = Math.max(...header.predecessors.map(({ id }) => id));
  const weights = new Map<Operand, number>();
  const [writtenLocals, accumulators] = [new Set<Operand>(), new Set<Operand>()];
  for (const { operations, terminator, frequency } of code.blocks.slice(header.id, lastId + 1)) {
    const addWeight = (operand: Operand | undefined, weight: number): void => {
      if (operand?.kind === "local" && isLive(live, operand))
        weights.set(operand, (weights.get(operand) ?? 0) + weight * frequency);
    };
    for (const operation of [...operations, terminator]) {
      forEachRead(operation, ({ index }) => addWeight(index, INDEX_WEIGHT));
      if (!("op" in operation) || !operation.destination) continue;
      const { destination, op, b } = operation;
      addWeight(destination, 1);
      addWeight(destination.index, INDEX_WEIGHT);
      writtenLocals.add(destination);
      if (op !== "move" && (b?.kind !== "number" || b.value > 2)) accumulators.add(destination);
    }
  }
  const ranked = [...weights].sort((a, b) => b[1] - a[1]).map(([local]) => local);
  const accumulator = ranked.find((local) => accumulators.has(local));
  const layouts = [undefined, ...(accumulator ? [accumulator] : [])].flatMap((a) => {
    const [first, second] = ranked.filter((local) => local !== a);
    return [
      [a, first, second],
      [a, second, first],
      [a, first],
      [a, undefined, first],
    ];
  });
  return layouts.map((registers) =>
    createRegisterState(
      registers,
      registers.reduce(
        (mask, local, register) => (local && writtenLocals.has(local) ? mask | (1 << register) : mask),
        0,
      ),
    ),
  );
}
