/** Instruction selection for one function, from optimised IR to ordered blocks of machine instructions. */

import { getRegionBytes } from "../analysis/cost.ts";
import { estimateFrequencies, MIN_FREQUENCY } from "../analysis/frequency.ts";
import { RangeAnalysis } from "../analysis/ranges.ts";
import { type CostModel, scaleCostModel } from "../cost-model.ts";
import type { Func, Region } from "../ir/types.ts";
import type { SearchLimits } from "./beam-search.ts";
import type { ByteFunction, Operand, Signature } from "./byte-ir.ts";
import { forwardCarries, lowerWordIncrements } from "./carries.ts";
import { coalesceLocals, computeIntoCells, rematerialiseLoads } from "./coalesce.ts";
import { assignSlots, findLiveParams, listFunctionEntryStates } from "./frame.ts";
import { type CycleCostFunction, duplicateTails, mergeTails, orderBlocks } from "./layout.ts";
import { Liveness } from "./liveness.ts";
import {
  createMachineBlocks,
  type MachineBlock,
  type MachineInstruction,
  mergeLinearBlocks,
  removeRedundantCompares,
} from "./machine-blocks.ts";
import { hoistConstantAssignments, removeDeadOperations, simplifyControlFlow } from "./prune.ts";
import { STORE_MNEMONICS } from "./register-state.ts";
import { searchFunction } from "./search.ts";
import { computeSignature } from "./signature.ts";
import { type SplitContext, splitFunction } from "./split/index.ts";
import { simplifyTestChains } from "./test-chains.ts";

export interface SelectedFunction {
  readonly func: Func;
  readonly signature: Signature;
  readonly blocks: readonly MachineBlock[];
  readonly slots: ReadonlyMap<Operand, number>;
  /** The first slot of each region that is overlaid with the locals. */
  readonly overlaySlots?: ReadonlyMap<Region, number>;
}

/** Allocates `regions` after the slots of `selected` and its callees, and adds their bytes to its signature's slots. */
export function reserveOverlaySlots(selected: SelectedFunction, regions: readonly Region[]): SelectedFunction {
  const slots = new Set(selected.signature.slots);
  const overlaySlots = new Map<Region, number>();
  for (const region of regions) {
    const firstSlot = 1 + Math.max(-1, ...slots);
    overlaySlots.set(region, firstSlot);
    for (let offset = 0; offset < getRegionBytes(region); offset++) slots.add(firstSlot + offset);
  }
  return { ...selected, overlaySlots, signature: { ...selected.signature, slots } };
}

function buildByteFunction(func: Func, costModel: CostModel, context: SplitContext): ByteFunction {
  const ranges = new RangeAnalysis(func);
  const code = splitFunction(ranges, estimateFrequencies(ranges), costModel, context);
  simplifyControlFlow(code);
  removeDeadOperations(code);
  forwardCarries(code);
  removeDeadOperations(code);
  const decide = (transformation: string): boolean => costModel.decide(`${transformation} ${func.name}`, true);
  if (decide("compute into cells")) computeIntoCells(code);
  if (decide("reload indexed cells")) rematerialiseLoads(code, true);
  rematerialiseLoads(code, false);
  coalesceLocals(code, decide("coalesce updates"));
  simplifyControlFlow(code);
  simplifyTestChains(code);
  simplifyControlFlow(code);
  if (decide("hoist constants")) hoistConstantAssignments(code);
  removeDeadOperations(code);
  lowerWordIncrements(code);
  simplifyControlFlow(code);
  removeDeadOperations(code);
  return code;
}

export const createCycleCostFunction =
  ({ bytesPerCycle }: CostModel, callFrequency: number): CycleCostFunction =>
  (frequency) =>
    bytesPerCycle * callFrequency * Math.max(frequency, MIN_FREQUENCY / 2 + frequency / 2);

export function selectFunction(
  func: Func,
  costModel: CostModel,
  callFrequency: number,
  limits: SearchLimits,
  context: SplitContext,
): SelectedFunction {
  const code = buildByteFunction(func, scaleCostModel(costModel, callFrequency), context);
  const liveness = new Liveness(code);
  const getCycleCost = createCycleCostFunction(costModel, callFrequency);
  const params = findLiveParams(code, liveness);
  const storeCost = 3 * getCycleCost(1) + 2;
  const xCost = params.indexes.length > 0 ? storeCost : 0.1;
  const choices = searchFunction(code, liveness, {
    getCycleCost,
    xClobberCost: xCost,
    limits,
    entryStates: listFunctionEntryStates(params, storeCost),
  });
  const blocks = createMachineBlocks(code, choices);

  // A local that is never read from RAM needs no slot, and its stores are dead.
  const isStore = ({ mnemonic }: MachineInstruction): boolean =>
    (STORE_MNEMONICS as readonly string[]).includes(mnemonic);
  const readLocals = new Set(
    blocks.flatMap(({ instructions }) =>
      instructions.flatMap((instruction) =>
        instruction.operand?.kind === "local" && !isStore(instruction) ? [instruction.operand] : [],
      ),
    ),
  );
  const slots = assignSlots(code, liveness, readLocals);
  for (const block of blocks)
    block.instructions = block.instructions.filter(
      ({ operand }) => operand?.kind !== "local" || readLocals.has(operand),
    );

  const instructions = blocks.flatMap((block) => block.instructions);
  const liveParams = [...params.indexes, ...params.others];
  const signature = computeSignature(func.name, code, choices[0].start, liveParams, instructions, slots);
  const getLocation = ({ operand }: MachineInstruction): Operand | number | undefined =>
    (operand && slots.get(operand)) ?? operand;
  const isSameInstruction = (a: MachineInstruction, b: MachineInstruction): boolean =>
    a.mnemonic === b.mnemonic &&
    a.indexRegister === b.indexRegister &&
    a.callee === b.callee &&
    a.operand?.bounds === b.operand?.bounds &&
    (getLocation(a) === getLocation(b) ||
      (!!a.operand?.plane && a.operand.plane === b.operand?.plane && a.operand.value === b.operand.value));
  removeRedundantCompares(blocks, isSameInstruction);
  const order = orderBlocks(mergeTails(mergeLinearBlocks(blocks[0]), isSameInstruction, getCycleCost), getCycleCost);
  const copied = duplicateTails(order, getCycleCost);
  return { func, signature, slots, blocks: copied ? orderBlocks(copied, getCycleCost) : order };
}
