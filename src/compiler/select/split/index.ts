/** Splits a function's values into bytes, and its phis into moves. */
import type { Frequencies } from "../../analysis/frequency.ts";
import { BIT_RANGE, BYTE_RANGE, getByteWidth, isSubrange } from "../../analysis/interval.ts";
import { isCycleHeader } from "../../analysis/loops.ts";
import type { RangeAnalysis } from "../../analysis/ranges.ts";
import type { CostModel } from "../../cost-model.ts";
import { getEdgeArgs, getPhis } from "../../ir/graph.ts";
import type { Block, Func, Range, Region, Terminator, Value } from "../../ir/types.ts";
import { isCompare, splitBaseAndOffset } from "../../ir/values.ts";
import {
  type ByteBlock,
  type ByteFunction,
  type BytePlane,
  LOCALS_PLANE,
  type Operand,
  type Signature,
} from "../byte-ir.ts";
import { splitArithmetic } from "./arithmetic.ts";
import { emitConditionalBranch, emitConditionToCarry, materialiseCondition } from "./compare.ts";
import { computeSwitchArms, splitSwitch } from "./switch.ts";
import { replaceEmptyRange, ValueWriter } from "./values.ts";
import type { ByteOperands } from "./writer.ts";

export interface SplitContext {
  readonly getPlanes: (region: Region) => readonly BytePlane[];
  readonly getSignature: (func: Func) => Signature;
}

/** The maximum distance by which the base address of an indexed access may precede its region. */
const MAX_LEAD_BYTES = 16;

export function splitFunction(
  ranges: RangeAnalysis,
  frequencies: Frequencies,
  costModel: CostModel,
  context: SplitContext,
): ByteFunction {
  const { func } = ranges;
  const writer = new ValueWriter(ranges, costModel);
  const result = func.returnsValue ? replaceEmptyRange(ranges.getReturnRange()) : undefined;
  const createLocals = (value: Value): ByteOperands =>
    Array.from({ length: writer.getWidth(value) }, () => writer.operands.createLocal());
  const params = func.params.map(createLocals);
  for (const [i, param] of func.params.entries()) writer.defineValue(param, params[i]);
  const byteBlocks = func.blocks.map((block) => writer.createBlock(frequencies.blocks[block.id]));
  const phiInputs = new Map(func.blocks.flatMap(getPhis).map((phi) => [phi, createLocals(phi)]));
  const evaluatesOwnCondition = ({ kind }: Terminator): boolean =>
    kind === "branch" || (kind === "return" && !!result && isSubrange(result, BIT_RANGE));
  const usedValues = new Set(
    func.blocks.flatMap(({ code, terminator }) =>
      (evaluatesOwnCondition(terminator) ? code : [...code, terminator]).flatMap(({ args }) => args),
    ),
  );
  let tableCount = 0;

  const isKnownEqual = (value: Value, constant: Value): boolean =>
    constant.op === "const" && isSubrange(writer.getRange(value), constant.range);
  const createEdgeBlock = (from: Block, to: Block): ByteBlock => {
    const savedBlock = writer.currentBlock;
    const edgeBlock = writer.createBlock(frequencies.blocks[from.id] * frequencies.getProbability(from, to));
    [writer.currentBlock, writer.irSuccessor] = [edgeBlock, to];
    const args = getEdgeArgs(from, to);
    const compared = from.terminator.args.flatMap((test) => (isCompare(test.op) ? test.args : []));
    getPhis(to).forEach((phi, i) => {
      writer.source = args[i].source ?? from.terminator.source;
      // A counter that was just found equal to this constant already has it in a register.
      const counter = compared.find((tested) => phi.args.includes(tested) && isKnownEqual(tested, args[i]));
      const value = counter ?? args[i];
      if (writer.getWidth(phi) === 1) writer.irSuccessor = undefined;
      writer.assignBytes(phiInputs.get(phi) as ByteOperands, writer.getBytes(value, writer.getWidth(phi)));
      writer.irSuccessor = to;
    });
    writer.setTerminator("jump", [byteBlocks[to.id]]);
    [writer.currentBlock, writer.irSuccessor] = [savedBlock, undefined];
    return edgeBlock;
  };

  for (const block of func.blocks) {
    [writer.currentBlock, writer.irBlock] = [byteBlocks[block.id], block];
    if (isCycleHeader(block)) {
      const maxIterations = frequencies.tripCounts.get(block);
      writer.currentBlock.loop = {
        maxIterations: maxIterations === Infinity ? undefined : maxIterations,
        source: block.loop ?? block.terminator.source,
      };
    }
    for (const value of block.code) {
      writer.source = value.source ?? writer.source;
      if (value.op === "phi") writer.defineValue(value, writer.copyToLocals(phiInputs.get(value) as ByteOperands));
      else if (isCompare(value.op))
        writer.defineValue(value, usedValues.has(value) ? [materialiseCondition(writer, value)] : []);
      else writer.defineValue(value, splitValue(writer, value, context));
    }
    const { terminator } = block;
    const successors = block.successors.map((next) => createEdgeBlock(block, next));
    writer.source = terminator.source ?? writer.source;
    if (terminator.kind === "branch") emitConditionalBranch(writer, terminator.args[0], successors[0], successors[1]);
    else if (terminator.kind === "switch") {
      splitSwitch(
        writer,
        terminator.args[0],
        computeSwitchArms(writer.getRange(terminator.args[0]), terminator.cases),
        successors,
        () => `${func.name}_cases${tableCount++}`,
      );
    } else if (terminator.kind === "return" && result) splitReturn(writer, terminator.args[0], result);
    else
      writer.setTerminator(terminator.kind, successors, {
        fault: terminator.kind === "stop" ? terminator.fault : undefined,
      });
  }
  return { operands: writer.operands, blocks: byteBlocks, params, result };
}

function splitValue(writer: ValueWriter, value: Value, { getPlanes, getSignature }: SplitContext): ByteOperands {
  const [index, stored] = value.args;
  if (value.op === "call") return splitCall(writer, value, getSignature(value.callee));
  if (value.op !== "load" && value.op !== "store") return splitArithmetic(writer, value);
  const { region } = value;
  const planes = getPlanes(region);
  if (value.op === "store") {
    const bytes = writer.getBytes(stored, planes.length);
    writer.assignBytes(
      planes.map((plane) => getCellOperand(writer, plane, index)),
      bytes,
    );
    return [];
  }
  const needsIndirectLoad =
    region.values.length > 256 && !canFoldOffset(writer, index) && writer.getRange(index).hi > 255;
  const emitLoad = (plane: BytePlane): Operand =>
    writer.emitOperation("move", writer.operands.attachBounds(getCellOperand(writer, plane, index), value.bounds));
  const bytes = planes.map((plane) => (needsIndirectLoad ? emitIndirectLoad(writer, plane, index) : emitLoad(plane)));
  return writer.resizeBytes(bytes, region.range, writer.getWidth(value));
}

function canFoldOffset(writer: ValueWriter, index: Value): boolean {
  const { base, offset } = splitBaseAndOffset(index);
  return !base || (offset >= -MAX_LEAD_BYTES && isSubrange(writer.getRange(base), BYTE_RANGE));
}

function getCellOperand(writer: ValueWriter, plane: BytePlane, index: Value): Operand {
  const { base, offset } = canFoldOffset(writer, index) ? splitBaseAndOffset(index) : { base: index, offset: 0 };
  // An index that is always out of bounds occurs only in unchecked code. Any cell is valid then, if its address
  // assembles.
  const isOutOfBounds = offset >= (plane.region?.values.length ?? 0) || (!base && offset < 0);
  return writer.operands.getCell(plane, isOutOfBounds ? 0 : offset, base && writer.getLowByte(base));
}

/** Reads a table of more than 256 entries. */
function emitIndirectLoad(writer: ValueWriter, { symbol, start }: BytePlane, index: Value): Operand {
  const [low, high] = writer.getBytes(index, 2);
  const address = (["low", "high"] as const).map((part) =>
    writer.operands.createSymbolicConstant({ symbol, offset: start, part }),
  );
  writer.assignBytes(
    [1, 0].map((slot) => writer.operands.getCell(LOCALS_PLANE, slot)),
    [writer.emitOperation("adc", high, address[1], 0), address[0]],
  );
  return writer.emitOperation("loadIndirect", low);
}

function splitCall(writer: ValueWriter, value: Value, signature: Signature): ByteOperands {
  const args: (Operand | undefined)[] = [undefined, undefined, undefined];
  const argumentBytes = signature.params.map((locations, i) => writer.getBytes(value.args[i], locations.length));
  signature.params.forEach((locations, i) => {
    locations.forEach((location, byte) => {
      if (location && "register" in location) args[location.register] = argumentBytes[i][byte];
      else if (location)
        writer.appendOperation("move", writer.operands.getCell(LOCALS_PLANE, location.slot), argumentBytes[i][byte]);
    });
  });
  const { result } = signature;
  const operation = writer.appendOperation(
    "call",
    result && !isSubrange(result, BIT_RANGE) ? writer.operands.createLocal() : undefined,
  );
  operation.call = { signature, args };
  if (!result) return [];
  const upper = Array.from({ length: getByteWidth(result) - 1 }, (_, slot) =>
    writer.operands.getCell(LOCALS_PLANE, slot),
  );
  return writer.resizeBytes(
    [operation.destination ?? writer.materialiseCarry(), ...writer.copyToLocals(upper)],
    result,
    writer.getWidth(value),
  );
}

function splitReturn(writer: ValueWriter, value: Value, result: Range): void {
  const { lo, hi } = writer.getRange(value);
  if (!isSubrange(result, BIT_RANGE)) {
    const [low, ...upper] = writer.getBytes(value, getByteWidth(result));
    writer.assignBytes(
      upper.map((_, slot) => writer.operands.getCell(LOCALS_PLANE, slot)),
      upper,
    );
    writer.setTerminator("return", [], { a: low });
  } else if (lo === hi) writer.setTerminator("return", [], { carry: lo ? 1 : 0 });
  else if (emitConditionToCarry(writer, value) === 1) writer.setTerminator("return", [], { carry: "flag" });
  else {
    const returnBlocks = [writer.createRelativeBlock(0.5), writer.createRelativeBlock(0.5)];
    emitConditionalBranch(writer, value, returnBlocks[1], returnBlocks[0]);
    for (const carry of [0, 1] as const) {
      writer.currentBlock = returnBlocks[carry];
      writer.setTerminator("return", [], { carry });
    }
  }
}
