/** Emits a selected function as assembly statements, after each region has been assigned to a RAM space. */

import type { AddressingMode, Instruction, Statement } from "../../m6502/statement.ts";
import type { Fault } from "../ir/types.ts";
import { FAULT_LABEL } from "../machine-code.ts";
import { createInstruction, createSymbolReference, INVERSE_BRANCHES, relaxBranches } from "./branches.ts";
import { type BytePlane, getConstantValue, LOCALS_PLANE, type MemorySpace } from "./byte-ir.ts";
import type { SelectedFunction } from "./function.ts";
import { isReturnOnly, type MachineBlock, type MachineInstruction } from "./machine-blocks.ts";
import { getAddressingMode, LOAD_MNEMONICS, STORE_MNEMONICS } from "./register-state.ts";

export interface EmitContext {
  readonly getSpace: (plane: BytePlane) => MemorySpace;
  readonly getFaultCode: (fault: Fault) => number;
}

export function emitFunction(
  { func, blocks, slots }: SelectedFunction,
  { getSpace, getFaultCode }: EmitContext,
): Statement[] {
  let labelCount = 0;
  const createLabel = (): string => `${func.name}__${++labelCount}`;
  const labelNames = new Map(blocks.map((block) => [block, createLabel()]));
  const getLabel = (block: MachineBlock): string => labelNames.get(block) as string;
  const statements: Statement[] = [];

  const translateInstruction = ({
    mnemonic,
    operand,
    indexRegister,
    callee,
    source,
  }: MachineInstruction): Instruction => {
    const space = operand?.plane && getSpace(operand.plane);
    const mode = getAddressingMode(mnemonic, operand, indexRegister, space) as AddressingMode;
    if (!operand)
      return createInstruction(
        mnemonic,
        mode,
        callee
          ? createSymbolReference(callee.name)
          : mode === "indirectY"
            ? createSymbolReference(LOCALS_PLANE.symbol)
            : undefined,
        source,
      );
    if (operand.kind === "number")
      return createInstruction(mnemonic, mode, operand.expression ?? { offset: operand.value }, source);
    const { symbol, start } = operand.plane ?? LOCALS_PLANE;
    const isWritePort = space === "splitPort" && (STORE_MNEMONICS as readonly string[]).includes(mnemonic);
    const access = createInstruction(
      mnemonic,
      mode,
      { symbol: isWritePort ? `${symbol}_w` : symbol, offset: start + (slots.get(operand) ?? operand.value) },
      source,
    );
    return operand.bounds ? { ...access, readRange: operand.bounds } : access;
  };

  blocks.forEach((block, position) => {
    const { instructions, terminator, successors, loop } = block;
    const source = terminator.source ?? instructions.at(-1)?.source;
    const emitJump = (target: MachineBlock, alwaysTakenBranch: string | undefined): void => {
      if (target === blocks[position + 1]) return;
      if (isReturnOnly(target)) {
        statements.push(createInstruction("rts", "implied", undefined, source));
        return;
      }
      const jump = createInstruction(
        alwaysTakenBranch ?? "jmp",
        alwaysTakenBranch ? "relative" : "absolute",
        createSymbolReference(getLabel(target)),
        source,
      );
      statements.push(alwaysTakenBranch ? { ...jump, targets: [getLabel(target)] } : jump);
    };
    // Omit a return-only block that no branch or fall-through reaches: each jump to it is emitted as an RTS.
    const needsOwnReturn = (from: MachineBlock, fromPosition: number): boolean =>
      from.successors.includes(block) && (from.terminator.kind !== "jump" || fromPosition === position - 1);
    if (position > 0 && isReturnOnly(block) && !blocks.some(needsOwnReturn)) return;
    statements.push({ kind: "label", name: getLabel(block), maxIterations: loop?.maxIterations, source: loop?.source });
    for (let i = 0; i < instructions.length; i++) {
      const translated = translateInstruction(instructions[i]);
      const inlineInstructions = instructions[i].callee?.inlineInstructions;
      if (inlineInstructions)
        statements.push(...inlineInstructions.map((item) => ({ ...item, source: translated.source })));
      else if (translated.mode !== "relative") statements.push(translated);
      else {
        const name = createLabel();
        statements.push(
          { ...translated, operand: createSymbolReference(name) },
          translateInstruction(instructions[++i]),
          { kind: "label", name },
        );
      }
    }
    if (block.branch) {
      const [first, second] = successors.map((next, i) =>
        next === blocks[position + 1] ? -2 : isReturnOnly(next) ? -1 : block.edgeFrequencies[i],
      );
      const isInverted = first < second;
      const mnemonic = isInverted ? INVERSE_BRANCHES[block.branch] : block.branch;
      statements.push(
        createInstruction(
          mnemonic,
          "relative",
          createSymbolReference(getLabel(successors[isInverted ? 1 : 0])),
          source,
        ),
      );
      emitJump(successors[isInverted ? 0 : 1], INVERSE_BRANCHES[mnemonic]);
    } else if (terminator.kind === "jump") emitJump(successors[0], findAlwaysTakenBranch(block));
    else if (terminator.table) {
      const { low, high, entries } = terminator.table;
      statements.push({
        ...createInstruction("jmp", "indirect", createSymbolReference(LOCALS_PLANE.symbol), source),
        targets: [...new Set(successors.map(getLabel))],
      });
      for (const [name, part] of [
        [low, "low"],
        [high, "high"],
      ] as const) {
        statements.push(
          { kind: "label", name },
          {
            kind: "data",
            bytes: entries.map((entry) => ({ ...createSymbolReference(getLabel(successors[entry])), part })),
          },
        );
      }
    } else if (terminator.fault) {
      statements.push(
        createInstruction("lda", "immediate", { offset: getFaultCode(terminator.fault) }, source),
        createInstruction("jmp", "absolute", createSymbolReference(FAULT_LABEL), source),
      );
    } else if (instructions.at(-1)?.callee && !instructions.at(-1)?.callee?.inlineInstructions)
      statements.push({ ...(statements.pop() as Instruction), mnemonic: "jmp" });
    else statements.push(createInstruction("rts", "implied", undefined, source));
  });
  return [
    { kind: "label", name: func.name, source: func.source },
    ...removeUnusedLabels(relaxBranches(statements, createLabel)),
  ];
}

/**
 * Returns a branch mnemonic that is always taken at the end of the block, if any. It is one byte shorter than a JMP.
 */
function findAlwaysTakenBranch({ instructions, carry }: MachineBlock): string | undefined {
  if (carry !== undefined) return carry ? "bcs" : "bcc";
  const last = instructions.findLast(({ mnemonic }) => !(STORE_MNEMONICS as readonly string[]).includes(mnemonic));
  const constant = getConstantValue(last?.operand);
  if (last && constant !== undefined && (LOAD_MNEMONICS as readonly string[]).includes(last.mnemonic))
    return constant === 0 ? "beq" : "bne";
  const flagsReflectOperand =
    last && /^(ld.|inc|dec)$/.test(last.mnemonic) && !instructions.some(({ mnemonic }) => mnemonic in INVERSE_BRANCHES);
  const { lo, hi } = (flagsReflectOperand && last.operand?.plane?.region?.range) || { lo: -1, hi: 256 };
  if (lo >= 0 && hi < 128) return "bpl";
  if (lo > 0 && hi < 256) return "bne";
  if (last?.mnemonic === "lsr" || (last?.mnemonic === "and" && (constant ?? 255) < 128)) return "bpl";
  return last?.mnemonic === "ora" && constant ? "bne" : undefined;
}

function removeUnusedLabels(statements: Statement[]): Statement[] {
  const usedLabels = new Set(
    statements.flatMap((statement) =>
      statement.kind === "instruction" ? [statement.operand?.symbol, ...(statement.targets ?? [])] : [],
    ),
  );
  return statements.filter((statement) => statement.kind !== "label" || usedLabels.has(statement.name));
}
