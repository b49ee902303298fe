/**
 * An external function is fixed machine code: an access to a volatile cell, a call of the host program, or decimal
 * arithmetic. Passes never remove or reorder calls, which is what such code needs.
 */
import type { Instruction } from "../../m6502/statement.ts";
import { appendValue, createConstant, createFunc, setTerminator } from "./build.ts";
import type { ExternalCode, Func, Region } from "./types.ts";

/** Marks the host program's symbols, so that they cannot collide with those of the compiled code. */
export const HOST_SYMBOL_PREFIX = "toady_host_";

/** Returns an instruction whose operand, if any, is the overlaid local in `slot`. */
export const createSlotInstruction = (mnemonic: string, slot?: number): Instruction =>
  slot === undefined
    ? { kind: "instruction", mnemonic, mode: "implied" }
    : { kind: "instruction", mnemonic, mode: "zeroPage", operand: { symbol: "toady_locals", offset: slot } };

/** The blocks of the function only describe its effects and its result to the analyses. They are never compiled. */
export function createExternalFunc(name: string, external: ExternalCode, changedRegions: readonly Region[] = []): Func {
  const func = createFunc(name, external.parameters.length);
  const [block] = func.blocks;
  const device: Region = { name, space: "ram", values: [0], range: { lo: 0, hi: 256 ** external.resultBytes - 1 } };
  const [result] = [device, ...changedRegions].map((region) => {
    const value = appendValue(block, { op: "load", region }, [createConstant(0)]);
    appendValue(block, { op: "store", region }, [createConstant(0), value]);
    return value;
  });
  const returnsValue = external.resultBytes > 0;
  setTerminator(block, { kind: "return", args: returnsValue ? [result] : [] });
  return Object.assign(func, { external, returnsValue });
}
