/** The worst-case cycles of routines whose address is unknown. */
import { HOST_SYMBOL_PREFIX } from "../../compiler/ir/external.ts";
import { FAULT_LABEL, type MachineCode, type MemoryMap } from "../../compiler/machine-code.ts";
import { createFlatProgram } from "../../linker/flat.ts";
import { getVariableBytes } from "../../linker/link.ts";
import { assembleStatements } from "../../m6502/assemble.ts";
import { ControlFlowGraph } from "../../m6502/flow.ts";
import type { AddressingMode, Instruction, Statement } from "../../m6502/statement.ts";
import { UnboundedLoopError } from "../../m6502/timing/wcet.ts";
import { createWcetAnalyser } from "../timing-check.ts";

const ORIGIN = 0x2000;
/** The analysis knows nothing about the contents of this address, and of those that follow it. */
const UNKNOWN_ADDRESS = 0x0400;
/** The stack takes the end of zero page, so no variable is here. */
const UNUSED_ADDRESS = 0xff;
const HOST_STUB = "toady_stub";

const createInstruction = (mnemonic: string, mode: AddressingMode, symbol?: string, offset = 0): Instruction => ({
  kind: "instruction",
  mnemonic,
  mode,
  operand: mode === "implied" ? undefined : { symbol, offset },
});

/** Replaces what the analysis cannot follow by instructions with an unknown result and at least the same cycles. */
function abstractExternalCode(statements: readonly Statement[]): Statement[] {
  let isDecimal = false;
  return statements.map((statement) => {
    if (statement.kind !== "instruction") return statement;
    const { mnemonic, mode, operand } = statement;
    if (mnemonic === "sed" || mnemonic === "cld") {
      isDecimal = mnemonic === "sed";
      return createInstruction("nop", "implied");
    }
    if (isDecimal && (mnemonic === "adc" || mnemonic === "sbc"))
      return createInstruction("lda", "absolute", undefined, UNKNOWN_ADDRESS);
    const isHostSymbol = operand?.symbol?.startsWith(HOST_SYMBOL_PREFIX);
    if (isHostSymbol && mnemonic === "jsr") return createInstruction(mnemonic, mode, HOST_STUB);
    // The variables are analysed at address 0, where the registers are too.
    const isRegister = operand && operand.symbol === undefined && mode !== "immediate";
    if (isRegister && mnemonic === "sta" && mode === "zeroPage")
      return { ...statement, operand: { offset: UNUSED_ADDRESS } };
    return isHostSymbol || isRegister
      ? createInstruction(mnemonic, mode.endsWith("X") ? "absoluteX" : "absolute", undefined, UNKNOWN_ADDRESS)
      : statement;
  });
}

/**
 * Returns the cycles from `jsr` to the end of `rts` for each of `names`, without the bodies of host routines, or
 * undefined if a loop has no bound. A host routine may change the variables in `sharedNames`.
 */
export function computeWorstCaseCycles(
  code: MachineCode,
  memory: MemoryMap,
  names: readonly string[],
  sharedNames: ReadonlySet<string>,
): Map<string, number | undefined> {
  const sharedBytes = code.variables
    .filter(({ name }) => sharedNames.has(name))
    .flatMap((variable) => Array.from({ length: getVariableBytes(variable) }, (_, byte) => variable.address + byte));
  const statements: Statement[] = [
    ...names.map((name) => createInstruction("jsr", "absolute", name)),
    { kind: "label", name: HOST_STUB },
    ...["lda", "ldx", "ldy"].map((mnemonic) => createInstruction(mnemonic, "absolute", undefined, UNKNOWN_ADDRESS)),
    ...sharedBytes.map((address) => createInstruction("sta", "absolute", undefined, address)),
    createInstruction("rts", "implied"),
    ...abstractExternalCode(createFlatProgram(code)),
  ];
  const routineNames = code.routines.map(({ name }) => name);
  const flow = new ControlFlowGraph(assembleStatements(statements, { address: ORIGIN }), routineNames, undefined, true);
  const computeBound = createWcetAnalyser(flow, code, memory, FAULT_LABEL);
  return new Map(
    names.map((name, lineIndex) => {
      const bound = computeBound(lineIndex, []);
      return [name, bound instanceof UnboundedLoopError ? undefined : bound.cycles];
    }),
  );
}
