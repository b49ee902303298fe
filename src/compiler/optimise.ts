/** The pass pipeline, from lowered IR to IR that is ready for instruction selection. */

import { createEffectsLookup, type EffectsLookup, listCalls, sortCallGraphPostorder } from "./analysis/calls.ts";
import { estimateCodeBytes, getRegionBytes, listTables } from "./analysis/cost.ts";
import { estimateCallFrequencies } from "./analysis/frequency.ts";
import { RangeAnalysis } from "./analysis/ranges.ts";
import { type CostModel, scaleCostModel } from "./cost-model.ts";
import { listValues } from "./ir/graph.ts";
import { promoteToSsa, removeTrivialPhis } from "./ir/ssa.ts";
import type { Func, Program, Region } from "./ir/types.ts";
import type { ResumePoint } from "./machine-code.ts";
import { convertChecksToAssumptions, isAssumption, removeAssumptions } from "./passes/assumptions.ts";
import { boundLocals, narrowAcrossCalls } from "./passes/bound-locals.ts";
import { eliminateCommonSubexpressions } from "./passes/common-subexpressions.ts";
import { foldConstantState } from "./passes/constant-state.ts";
import { removeDeadCode } from "./passes/dead-code.ts";
import { type InlineContext, inlineCalls } from "./passes/inline.ts";
import { legaliseOperations } from "./passes/legalise.ts";
import { hoistInvariants } from "./passes/loop-invariants.ts";
import { mergeBlocks } from "./passes/merge-blocks.ts";
import { mergeStoredConstants } from "./passes/merge-loads.ts";
import { mergeTables } from "./passes/merge-tables.ts";
import { type PackedField, packState } from "./passes/pack-state.ts";
import { removeUnusedParameters } from "./passes/parameters.ts";
import { reassociateSums } from "./passes/reassociate.ts";
import { mergeReturns } from "./passes/returns.ts";
import { reverseLoops } from "./passes/reverse-loops.ts";
import { scheduleOperations } from "./passes/schedule.ts";
import { splitScripts } from "./passes/scripts.ts";
import {
  convertSelectsToCarry,
  duplicateIndexedStores,
  foldIntoPredecessors,
  hoistCommonShifts,
} from "./passes/selects.ts";
import { simplifyFunc } from "./passes/simplify.ts";
import { forwardStores } from "./passes/store-forwarding.ts";
import { reduceStrength } from "./passes/strength-reduction.ts";
import { convertSwitchesToTables } from "./passes/switch-tables.ts";
import { createTableStore, type TableStore, tabulateChains } from "./passes/tabulate.ts";
import { tabulateSlice } from "./passes/tabulate-slices.ts";
import { findTemporaryState } from "./passes/temporary-state.ts";
import { threadJumps } from "./passes/thread-jumps.ts";
import { trimState } from "./passes/trim-state.ts";
import { unrollLoop } from "./passes/unroll.ts";
import { checkFunctionSizes } from "./size-limit.ts";

/** Called with `program` after each pass, so that a failing test can identify the faulty pass. */
export type PassObserver = (passName: string, program: Program) => void;

export interface OptimiserOptions {
  readonly costModel: CostModel;
  readonly checked: boolean;
  /** The approximate size limit of a function plus its tables, in bytes. No pass grows a function beyond it. */
  readonly maxFunctionBytes: number;
  /** The bytes of RAM available for state. */
  readonly stateCapacity?: number;
  readonly weights?: ReadonlyMap<string, number>;
  readonly trace?: PassObserver;
}

export interface OptimisedProgram {
  /** In call-graph postorder: callees first. */
  readonly funcs: Func[];
  /** The estimated call count of each function per execution of the entry functions. */
  readonly callFrequencies: ReadonlyMap<Func, number>;
  /** State that was replaced by its initial value. */
  readonly constantState: readonly Region[];
  /** State that is overlaid with the locals of the only function that accesses it. */
  readonly temporaryState: ReadonlyMap<Func, readonly Region[]>;
  readonly packedState: readonly PackedField[];
}

const MAX_CLEANUP_ROUNDS = 12;
const MAX_REDUCTION_ROUNDS = 8;

/** Runs the passes that fix the program's semantics, which no option affects. */
export function prepareProgram(program: Program, trace?: PassObserver): ResumePoint[] {
  const funcs = sortCallGraphPostorder(program.entries);
  const runPass = (passName: string, transformFunction: (func: Func) => void): void => {
    sortCallGraphPostorder(program.entries).forEach(transformFunction);
    trace?.(passName, program);
  };

  checkFunctionSizes(funcs);
  runPass("promote", (func) => {
    promoteToSsa(func);
    removeDeadCode(func);
    mergeBlocks(func);
  });
  boundLocals(program.entries);
  const scriptBodies = new Set(program.scripts.flatMap((field) => field.bodies.map(({ func }) => func)));
  runPass("bound locals", (func) => {
    // No other pass runs on a script yet: a common subexpression that is live across a `yield` would cost RAM.
    if (scriptBodies.has(func)) for (let round = 0; round < 2 && simplifyFunc(func); round++) removeDeadCode(func);
  });
  const resumePoints = splitScripts(program, new Set(sortCallGraphPostorder(program.entries)));
  program.scripts.length = 0;
  runPass("scripts", mergeReturns);
  return resumePoints;
}

/** `prepareProgram` must have run on `program`. */
export function optimiseProgram(
  program: Program,
  { costModel, checked, maxFunctionBytes, stateCapacity = Infinity, weights, trace }: OptimiserOptions,
): OptimisedProgram {
  let funcs = sortCallGraphPostorder(program.entries);
  const runPass = (passName: string, transformFunction: (func: Func) => void): void => {
    funcs.forEach(transformFunction);
    funcs = sortCallGraphPostorder(program.entries);
    trace?.(passName, program);
  };
  if (!checked) funcs.forEach(convertChecksToAssumptions);

  let getEffects = createEffectsLookup();
  const tables = createTableStore(program.createUniqueName);
  const cleanUpFunction = (func: Func, maxRounds = MAX_CLEANUP_ROUNDS): void =>
    runCleanupPasses(func, costModel, getEffects, tables, maxRounds);
  runPass("clean up", (func) => cleanUpFunction(func, 1));
  const discardAssumptions = (stage: string, isRecommended: boolean): void => {
    const hasAssumption = funcs.some((func) => listValues(func).some(isAssumption));
    if (hasAssumption && costModel.decide(`remove assumptions ${stage}`, isRecommended))
      funcs.forEach(removeAssumptions);
  };
  discardAssumptions("early", false);
  const tabulateSlices = (func: Func, model: CostModel): void => {
    while (tabulateSlice(func, model, tables, getAvailableTableBytes(func, maxFunctionBytes))) cleanUpFunction(func);
    removeTrivialPhis(func);
  };

  const callSiteCounts = new Map<Func, number>(program.entries.map((entry) => [entry, 1]));
  for (const { callee } of funcs.flatMap(listCalls)) callSiteCounts.set(callee, (callSiteCounts.get(callee) ?? 0) + 1);
  const context: InlineContext = {
    costModel,
    callFrequencies: estimateCallFrequencies(funcs, weights),
    callSiteCounts,
    maxFunctionBytes,
  };
  runPass("inline", (func) => {
    inlineCalls(func, context);
    // A function with one call site is cleaned up after it is inlined into its caller.
    if (callSiteCounts.get(func) === 1) return;
    cleanUpFunction(func);
    if (costModel.decide("tabulate before inlining", false))
      tabulateSlices(func, scaleCostModel(costModel, context.callFrequencies.get(func) ?? 1));
  });

  narrowAcrossCalls(funcs.toReversed());
  const callFrequencies = estimateCallFrequencies(funcs, weights);
  const getFunctionCostModel = (func: Func): CostModel => scaleCostModel(costModel, callFrequencies.get(func) ?? 1);
  runPass("unroll", (func) => {
    cleanUpFunction(func);
    tabulateSlices(func, getFunctionCostModel(func));
    while (unrollLoop(func, getFunctionCostModel(func), maxFunctionBytes)) cleanUpFunction(func);
  });
  const constantState: Region[] = [];
  for (let folded = foldConstantState(funcs); folded.size > 0; folded = foldConstantState(funcs)) {
    constantState.push(...folded.keys());
    const changedFuncs = new Set([...folded.values()].flat());
    runPass("constant state", (func) => changedFuncs.has(func) && cleanUpFunction(func));
  }
  if (program.state.some(({ exported, values }) => !exported && values.length > 1))
    trimState(narrowAcrossCalls(funcs.toReversed()));
  removeUnusedParameters(funcs);
  runPass("loops", (func) => {
    if (reassociateSums(func, costModel, getEffects)) cleanUpFunction(func);
    for (let round = 0; round < MAX_REDUCTION_ROUNDS && reduceStrength(func, costModel, getEffects); round++)
      cleanUpFunction(func);
    reverseLoops(func, costModel, getEffects);
    hoistInvariants(func, getFunctionCostModel(func), getEffects);
  });

  runPass("tabulate", (func) => tabulateChains(func, getFunctionCostModel(func), tables, maxFunctionBytes));
  mergeTables(funcs, getFunctionCostModel, program.createUniqueName);
  trace?.("merge tables", program);
  const temporaryState = findTemporaryState(funcs);
  const packedState = packState(program, funcs, getFunctionCostModel, stateCapacity);
  // The functions now access other regions.
  getEffects = createEffectsLookup();
  trace?.("pack state", program);
  discardAssumptions("late", checked);
  runPass("legalise", (func) => {
    removeDeadCode(func);
    const legalised = legaliseOperations(func);
    removeDeadCode(func);
    cleanUpFunction(func, legalised || packedState.length > 0 ? MAX_CLEANUP_ROUNDS : 1);
    if (convertSelectsToCarry(func)) cleanUpFunction(func, 2);
  });
  runPass("schedule", (func) => scheduleOperations(func, getEffects));
  return { funcs, callFrequencies, constantState, temporaryState, packedState };
}

const getAvailableTableBytes = (func: Func, maxFunctionBytes: number): number =>
  listTables(func).reduce(
    (availableBytes, table) => availableBytes - getRegionBytes(table),
    2 * maxFunctionBytes - estimateCodeBytes(func.blocks),
  );

/** Repeats the local passes on `func` until a fixed point is reached, for at most `maxRounds` rounds. */
function runCleanupPasses(
  func: Func,
  costModel: CostModel,
  getEffects: EffectsLookup,
  tables: TableStore,
  maxRounds: number,
): void {
  for (let round = 0; round < maxRounds; round++) {
    eliminateCommonSubexpressions(func);
    forwardStores(func, getEffects);
    mergeStoredConstants(func, getEffects);
    const ranges = new RangeAnalysis(func);
    const simplified = [
      simplifyFunc(func, ranges),
      removeDeadCode(func),
      mergeBlocks(func),
      convertSwitchesToTables(func, tables),
    ].includes(true);
    if (simplified && round % 3 < 2) continue;
    const graphChanges = [
      threadJumps(func, costModel, simplified ? new RangeAnalysis(func) : ranges),
      foldIntoPredecessors(func),
      duplicateIndexedStores(func, costModel),
      hoistCommonShifts(func),
    ];
    if (!simplified && !graphChanges.includes(true)) return;
  }
}
