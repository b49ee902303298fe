/** Liveness of the processor's flags in selected code. */
import type { MachineBlock } from "./machine-blocks.ts";

const FLAG_ACCESSES = {
  carry: { reads: /^(adc|sbc|rol|ror|bcc|bcs)$/, writes: /^(clc|sec|cmp|cpx|cpy|asl|lsr)$/ },
  /** N and Z. */
  result: {
    reads: /^(beq|bne|bmi|bpl)$/,
    writes: /^(ld.|t..|in.|de.|adc|sbc|and|ora|eor|cmp|cp.|asl|lsr|ro.|bit|jsr)$/,
  },
};

/** Returns whether `flag` may be read before it is written, on a path from instruction `index` of `start`. */
export function isFlagLive(start: MachineBlock, index: number, flag: keyof typeof FLAG_ACCESSES): boolean {
  const { reads, writes } = FLAG_ACCESSES[flag];
  const visited = new Set<MachineBlock>();
  const isLiveAt = (block: MachineBlock, firstIndex: number): boolean => {
    const { instructions, branch, carry, terminator, successors } = block;
    for (let i = firstIndex; i < instructions.length; i++) {
      const { mnemonic } = instructions[i];
      if (reads.test(mnemonic)) return true;
      // A branch within a block may skip the next instruction.
      if (writes.test(mnemonic) && !/^b(cc|cs|ne)$/.test(instructions[i - 1]?.mnemonic ?? "")) return false;
    }
    // A known carry turns a jump into a branch, and a function may return its result in the carry.
    if (flag === "carry" && (terminator.kind === "return" || (!branch && carry !== undefined))) return true;
    return (
      reads.test(branch ?? "") ||
      successors.some((next) => !visited.has(next) && visited.add(next) && isLiveAt(next, 0))
    );
  };
  return isLiveAt(start, index);
}
