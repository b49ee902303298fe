/** Lowers volatile cells, host routines and decimal arithmetic to calls of external functions. */
import {
  addBcd,
  countTypeBytes,
  type Field,
  getHostRoutine,
  type HostRoutine,
  type ScalarType,
  subtractBcd,
  type VolatileLocation,
} from "../../lang/index.ts";
import type { Instruction } from "../../m6502/statement.ts";
import { createConstant } from "../ir/build.ts";
import { createExternalFunc, createSlotInstruction, HOST_SYMBOL_PREFIX } from "../ir/external.ts";
import type { ExternalCode, Region, Value } from "../ir/types.ts";
import { type AbstractValue, createConstantValue, createScalarValue, UNDEFINED } from "./abstract-values.ts";
import { getCalleeText } from "./calls.ts";
import { convertToBoolean, convertToNumber } from "./convert.ts";
import * as diagnostics from "./external-diagnostics.ts";
import type { LoweringSite } from "./frame.ts";

function emitExternalCall(site: LoweringSite, code: ExternalCode, args: Value[], changedRegions?: Region[]): Value {
  if (!site.context.allowsExternalCode)
    site.throwDiagnostic(diagnostics.createStandaloneOnlyDiagnostic(getCalleeText(site)));
  const callee = site.context.externalFuncs.getOrInsertComputed(JSON.stringify(code), () =>
    createExternalFunc("toady_external", code, changedRegions),
  );
  const maskedArgs = args.map((arg, index) =>
    site.emitBinary("and", arg, createConstant(256 ** code.parameters[index].length - 1)),
  );
  return site.emitOperation({ op: "call", callee }, ...maskedArgs);
}

/** Converts the unsigned `bits` that assembly has produced. It is trusted to keep to the range of `type`. */
function decodeScalar(site: LoweringSite, bits: Value, type: ScalarType): AbstractValue {
  if (type.kind === "flag") return createScalarValue("boolean", site.emitBinary("ne", bits, createConstant(0)));
  const half = 256 ** countTypeBytes(type) / 2;
  const value = type.lo < 0 ? site.emitOperation({ op: "wrap", bounds: { lo: -half, hi: half - 1 } }, bits) : bits;
  return createScalarValue("number", site.emitRangeAssumption(value, type.lo, type.hi));
}

function encodeScalar(site: LoweringSite, operand: AbstractValue, type: ScalarType, name: string): Value {
  if (type.kind === "flag") return convertToBoolean(site, operand);
  const { lo, hi, wraps } = type;
  const value = convertToNumber(site, operand);
  return wraps ? value : site.emitRangeCheck(value, { lo, hi }, "store", `${name} stays within ${lo}..${hi}`);
}

/** Emits a write of `operand` to cell `index` of a volatile `field`, or a read if there is no `operand`. */
export function emitVolatileAccess(
  site: LoweringSite,
  { name, cells, type: cellType }: Field,
  { address, access }: VolatileLocation,
  index: Value,
  operand?: AbstractValue,
): AbstractValue {
  if (operand ? access === "read" : access === "write" || access === "strobe")
    site.throwDiagnostic(diagnostics.createRegisterAccessDiagnostic(name, operand !== undefined));
  const type = cellType as ScalarType;
  const indexes = index.op === "const" ? [] : [index];
  const emitByteAccess = (byte: number, values?: Value[]): Value => {
    const offset = (address ?? 0) + byte * cells.length + (index.op === "const" ? index.value : 0);
    const isZeroPage = address !== undefined && address + cells.length * countTypeBytes(type) <= 256;
    const instruction: Instruction = {
      kind: "instruction",
      mnemonic: values ? "sta" : "lda",
      mode: `${isZeroPage ? "zeroPage" : "absolute"}${indexes.length > 0 ? "X" : ""}`,
      operand: address === undefined ? { symbol: HOST_SYMBOL_PREFIX + name, offset } : { offset },
      comment: address === undefined ? undefined : name,
    };
    const parameters = [...indexes.map(() => ["x" as const]), ...(values ?? []).map(() => ["a" as const])];
    const code = { instructions: [instruction], parameters, resultBytes: values ? 0 : 1, clobbers: values ? "" : "a" };
    return emitExternalCall(site, code, [...indexes, ...(values ?? [])]);
  };
  const isWord = countTypeBytes(type) === 2;
  if (!operand) {
    const low = emitByteAccess(0);
    const high = isWord && site.emitBinary("shl", emitByteAccess(1), createConstant(8));
    return decodeScalar(site, high ? site.emitBinary("or", low, high) : low, type);
  }
  const value = encodeScalar(site, operand, type, site.text);
  emitByteAccess(0, access === "strobe" ? [] : [value]);
  if (isWord) emitByteAccess(1, [site.emitBinary("shr", value, createConstant(8))]);
  return UNDEFINED;
}

function lowerHostCall(site: LoweringSite, routine: HostRoutine, args: readonly AbstractValue[]): AbstractValue {
  const { symbol, parameters, result } = routine;
  if (args.length !== parameters.length)
    site.throwDiagnostic(diagnostics.createExternalArgumentsDiagnostic(symbol, `${parameters.length} of them`));
  const freeRegisters = (["a", "x", "y"] as const).slice();
  const resultBytes = result ? countTypeBytes(result) : 0;
  const code: ExternalCode = {
    instructions: [
      {
        kind: "instruction",
        mnemonic: "jsr",
        mode: "absolute",
        operand: { symbol: HOST_SYMBOL_PREFIX + symbol, offset: 0 },
      },
      ...(resultBytes === 2 ? [createSlotInstruction("stx", 0)] : []),
    ],
    parameters: parameters.map((type) => freeRegisters.splice(0, countTypeBytes(type))),
    resultBytes,
    clobbers: "axy",
  };
  const values = parameters.map((type, i) => encodeScalar(site, args[i], type, `argument ${i + 1} of ${symbol}`));
  const bits = emitExternalCall(site, code, values, site.context.exportedRegions);
  return result ? decodeScalar(site, bits, result) : UNDEFINED;
}

/** The first operand is where the result goes: the low byte in A, and the others in the first slots. */
function lowerDecimalCall(site: LoweringSite, isAddition: boolean, args: readonly AbstractValue[]): AbstractValue {
  const [a = UNDEFINED, b = UNDEFINED, digitCount = createConstantValue(2)] = args;
  if (digitCount.kind !== "constant" || ![2, 4, 6].includes(digitCount.value as number)) {
    const expected = "two numbers and a constant digit count of 2, 4 or 6";
    return site.throwDiagnostic(diagnostics.createExternalArgumentsDiagnostic(getCalleeText(site), expected));
  }
  const resultBytes = Number(digitCount.value) / 2;
  const upperSlots = Array.from({ length: resultBytes - 1 }, (_, slot) => slot);
  const operandSlots = Array.from({ length: resultBytes }, (_, byte) => upperSlots.length + byte);
  const mnemonic = isAddition ? "adc" : "sbc";
  const upperInstructions = upperSlots.flatMap((slot) => [
    createSlotInstruction("lda", slot),
    createSlotInstruction(mnemonic, operandSlots[slot + 1]),
    createSlotInstruction("sta", slot),
  ]);
  const code: ExternalCode = {
    instructions: [
      createSlotInstruction("sed"),
      createSlotInstruction(isAddition ? "clc" : "sec"),
      createSlotInstruction(mnemonic, operandSlots[0]),
      ...(resultBytes > 1 ? [createSlotInstruction("tay"), ...upperInstructions, createSlotInstruction("tya")] : []),
      createSlotInstruction("cld"),
    ],
    parameters: [["a", ...upperSlots], operandSlots],
    resultBytes,
    clobbers: resultBytes > 1 ? "ay" : "a",
  };
  return createScalarValue(
    "number",
    emitExternalCall(site, code, [convertToNumber(site, a), convertToNumber(site, b)]),
  );
}

/** Returns undefined unless `callee` is a host routine or a decimal operation. */
export function lowerExternalCall(
  site: LoweringSite,
  callee: object,
  args: readonly AbstractValue[],
): AbstractValue | undefined {
  if (callee === addBcd || callee === subtractBcd) return lowerDecimalCall(site, callee === addBcd, args);
  const routine = getHostRoutine(callee);
  return routine && lowerHostCall(site, routine, args);
}
