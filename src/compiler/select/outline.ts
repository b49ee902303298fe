/**
 * Outlining: moves an instruction sequence that a function repeats into a subroutine. Functions do not share such
 * subroutines, because a call from another bank would cost more bytes than it saves.
 */
import { OPCODES } from "../../m6502/opcodes.ts";
import { A } from "./byte-ir.ts";
import { isFlagLive } from "./flags.ts";
import type { SelectedFunction } from "./function.ts";
import type { CycleCostFunction } from "./layout.ts";
import { computeCodeSize, type MachineBlock, type MachineInstruction } from "./machine-blocks.ts";

const CALL_BYTES = 3;
const CALL_CYCLES = 12;
/** A subroutine that ends with a call returns through that callee. */
const TAIL_CALL_CYCLES = 3;
/** A smaller gain would not repay the risk of a far call. */
const MIN_GAIN_BYTES = 2;

interface Occurrence {
  readonly block: MachineBlock;
  readonly index: number;
}

interface Candidate {
  readonly occurrences: readonly Occurrence[];
  readonly length: number;
  readonly gain: number;
}

const isBranch = (instruction: MachineInstruction | undefined): boolean =>
  instruction !== undefined && OPCODES[instruction.mnemonic].relative !== undefined;

/** Returns a key that is equal for equal instructions, or undefined if the instruction must stay in its function. */
function getInstructionKey({ slots }: SelectedFunction, { block, index }: Occurrence): string | undefined {
  const instruction = block.instructions[index];
  if (!instruction || isBranch(instruction) || isBranch(block.instructions[index - 1])) return undefined;
  const { mnemonic, operand, indexRegister, callee } = instruction;
  // A table would be copied into the subroutine's bank.
  if (callee?.inlineInstructions || operand?.plane?.space === "rom" || operand?.expression || operand?.bounds)
    return undefined;
  const location =
    operand &&
    `${operand.kind} ${operand.plane?.symbol} ${operand.plane?.start} ${slots.get(operand) ?? operand.value}`;
  return `${mnemonic} ${indexRegister} ${callee?.name} ${location}`;
}

function findBestCandidate(selected: SelectedFunction, getCycleCost: CycleCostFunction): Candidate | undefined {
  const keys = new Map(
    selected.blocks.map((block) => [
      block,
      block.instructions.map((_, index) => getInstructionKey(selected, { block, index })),
    ]),
  );
  let best: Candidate | undefined;
  /** `matches` are the starts of equal sequences of `length` instructions. */
  const extendMatches = (matches: readonly Occurrence[], length: number): void => {
    const sequence = matches[0].block.instructions.slice(matches[0].index, matches[0].index + length);
    const [bytes, endsWithCall] = [computeCodeSize(sequence), sequence.at(-1)?.callee !== undefined];
    const occurrences: Occurrence[] = [];
    let gain = -bytes - Number(!endsWithCall);
    for (const { block, index } of bytes > CALL_BYTES ? matches : []) {
      const saving =
        bytes - CALL_BYTES - (endsWithCall ? TAIL_CALL_CYCLES : CALL_CYCLES) * getCycleCost(block.frequency);
      const previous = occurrences.at(-1);
      const overlaps = previous?.block === block && previous.index + length > index;
      // A far call does not preserve N and Z.
      if (saving <= 0 || overlaps || isFlagLive(block, index + length, "result")) continue;
      occurrences.push({ block, index });
      gain += saving;
    }
    if (gain >= MIN_GAIN_BYTES && gain > (best?.gain ?? 0)) best = { occurrences, length, gain };
    for (const [key, group] of Map.groupBy(matches, ({ block, index }) => keys.get(block)?.[index + length]))
      if (key !== undefined && group.length > 1) extendMatches(group, length + 1);
  };
  const starts = selected.blocks.flatMap((block) => block.instructions.map((_, index) => ({ block, index })));
  if (starts.length > 0) extendMatches(starts, 0);
  return best;
}

/** Rewrites the blocks of `selected`, and returns the new subroutines, callees first. */
export function outlineSequences(
  selected: SelectedFunction,
  getCycleCost: CycleCostFunction,
  createUniqueName: (hint: string) => string,
): SelectedFunction[] {
  const subroutines: SelectedFunction[] = [];
  for (let best = findBestCandidate(selected, getCycleCost); best; best = findBestCandidate(selected, getCycleCost)) {
    const name = createUniqueName(`${selected.func.name}_shared`);
    const signature = { ...selected.signature, name };
    let instructions: MachineInstruction[] = [];
    for (const { block, index } of best.occurrences.toReversed()) {
      const call = { mnemonic: "jsr", indexRegister: A, callee: signature, source: block.instructions[index].source };
      instructions = block.instructions.splice(index, best.length, call);
    }
    const block: MachineBlock = {
      instructions,
      terminator: { kind: "return" },
      successors: [],
      edgeFrequencies: [],
      frequency: 1,
    };
    subroutines.push({ func: { ...selected.func, name }, signature, slots: selected.slots, blocks: [block] });
  }
  return subroutines;
}
