/** The expected cycles of selected code. */
import { getBaseCycles } from "../../m6502/opcodes.ts";
import type { AddressingMode } from "../../m6502/statement.ts";
import type { SelectedFunction } from "./function.ts";
import { isReturnOnly, type MachineBlock } from "./machine-blocks.ts";
import { getAddressingMode } from "./register-state.ts";

const [BRANCH_CYCLES, JUMP_CYCLES, INDIRECT_JUMP_CYCLES, CALL_CYCLES, RETURN_CYCLES] = [2, 3, 5, 6, 6];

/** Returns the cycles of the terminator of `block` per call of its function. `next` follows `block` in the layout. */
function estimateTerminatorCycles(block: MachineBlock, next: MachineBlock | undefined): number {
  const { terminator, successors, edgeFrequencies, frequency, instructions } = block;
  const getJumpCycles = (target: MachineBlock): number => (target === next || isReturnOnly(target) ? 0 : JUMP_CYCLES);
  if (terminator.kind === "return")
    return instructions.at(-1)?.callee ? frequency * (JUMP_CYCLES - CALL_CYCLES) : frequency * RETURN_CYCLES;
  if (terminator.table) return frequency * INDIRECT_JUMP_CYCLES;
  if (!block.branch) return successors.length > 0 ? frequency * getJumpCycles(successors[0]) : 0;
  const [first, second] = edgeFrequencies;
  const listedCycles = [first + second * getJumpCycles(successors[1]), second + first * getJumpCycles(successors[0])];
  return frequency * BRANCH_CYCLES + Math.min(...listedCycles);
}

/** Returns the expected cycles of one call of each function, by name. `selected` must list callees first. */
export function estimateCycles(selected: readonly SelectedFunction[]): Map<string, number> {
  const cyclesByName = new Map<string, number>();
  for (const { func, blocks } of selected) {
    let cycles = 0;
    blocks.forEach((block, position) => {
      cycles += estimateTerminatorCycles(block, blocks[position + 1]);
      for (const { mnemonic, operand, indexRegister, callee } of block.instructions) {
        const mode = getAddressingMode(mnemonic, operand, indexRegister) as AddressingMode;
        cycles += block.frequency * (getBaseCycles({ mnemonic, mode }) + (cyclesByName.get(callee?.name ?? "") ?? 0));
      }
    });
    cyclesByName.set(func.name, cycles);
  }
  return cyclesByName;
}
