/** Parameter passing, and the allocation of locals to overlaid RAM slots. */

import { A, type ByteFunction, forEachRead, LOCALS_PLANE, type Operand, type Register, X, Y } from "./byte-ir.ts";
import { buildInterferenceGraph, isLive, type Liveness, listLiveLocals } from "./liveness.ts";
import { createRegisterState, type RegisterState } from "./register-state.ts";

/** Returns the live parameter bytes, partitioned into those used as memory indexes and the others. */
export function findLiveParams(code: ByteFunction, liveness: Liveness): { indexes: Operand[]; others: Operand[] } {
  const indexOperands = new Set<Operand | undefined>();
  for (const { operations, terminator } of code.blocks) {
    for (const operation of [...operations, terminator])
      forEachRead(operation, ({ index }) => indexOperands.add(index));
    for (const { destination, call } of operations) indexOperands.add(destination?.index).add(call?.args[X]);
  }
  const params = code.params.flat().filter((param) => isLive(liveness.getLiveIn(code.blocks[0]), param));
  return {
    indexes: params.filter((param) => indexOperands.has(param)),
    others: params.filter((param) => !indexOperands.has(param)),
  };
}

/** Returns the candidate parameter assignments. Each parameter passed in RAM costs the caller `storeCost`. */
export function listFunctionEntryStates(
  { indexes, others }: ReturnType<typeof findLiveParams>,
  storeCost: number,
): RegisterState[] {
  const [first, second] = [...indexes.slice(1), ...others];
  const [primaryIndex] = indexes;
  const allParams = [...indexes, ...others];
  const layouts = primaryIndex
    ? [
        [first, primaryIndex, second],
        [second, primaryIndex, first],
        [first, primaryIndex],
        [undefined, primaryIndex, first],
        [first, second, primaryIndex],
      ]
    : [[first, others[2], second], [second, others[2], first], [first, undefined, second], [first], [second]];
  return layouts.map((registers) => {
    const dirty = ([A, X, Y] as Register[]).reduce<number>(
      (mask, register) => (registers[register] ? mask | (1 << register) : mask),
      0,
    );
    const state = createRegisterState(registers, dirty);
    // A caller usually has the primary index in X already.
    state.cost =
      storeCost *
      (allParams.filter((param) => !registers.includes(param)).length +
        (primaryIndex && registers[X] !== primaryIndex ? 1 : 0));
    return state;
  });
}

/** Assigns each of `locals` the lowest slot that neither an interfering local nor a callee uses while it is live. */
export function assignSlots(
  code: ByteFunction,
  liveness: Liveness,
  locals: ReadonlySet<Operand>,
): Map<Operand, number> {
  const forbiddenSlots = new Map([...locals].map((local) => [local, new Set<number>()]));
  for (const block of code.blocks) {
    /** The slots of the upper bytes of a call's result, which later operations of this block read. */
    let pendingResultSlots = new Set<number>();
    liveness.walkBackwards(block, ({ destination, a, call }, liveAfter) => {
      const forbidSlots = (slots: Iterable<number>, exemptLocal?: Operand): void => {
        for (const local of listLiveLocals(liveAfter, code))
          if (local !== exemptLocal) for (const slot of slots) forbiddenSlots.get(local)?.add(slot);
      };
      if (destination?.plane === LOCALS_PLANE) forbidSlots([destination.value]);
      if (pendingResultSlots.size > 0) forbidSlots(pendingResultSlots);
      if (a?.plane === LOCALS_PLANE) pendingResultSlots.add(a.value);
      if (!call) return;
      forbidSlots(call.signature.slots, destination);
      pendingResultSlots = new Set();
    });
  }
  const interference = buildInterferenceGraph(code, liveness);
  const slots = new Map<Operand, number>();
  for (const [local, usedSlots] of [...forbiddenSlots].sort((a, b) => b[1].size - a[1].size)) {
    for (const neighbour of interference.get(local) ?? []) usedSlots.add(slots.get(neighbour) ?? -1);
    let slot = 0;
    while (usedSlots.has(slot)) slot++;
    slots.set(local, slot);
  }
  return slots;
}
