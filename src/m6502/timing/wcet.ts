/**
 * Worst-case execution time (WCET) analysis, by abstract interpretation of machine code over sets of byte values. Both
 * successors of an undecided branch are executed, a join keeps the larger cycle count, and a loop is iterated until no
 * state reaches its back edge.
 */

import type { SourceLocation } from "../../diagnostics/source-location.ts";
import type { ControlFlowGraph } from "../flow.ts";
import { getBaseCycles, getTakenBranchCycles } from "../opcodes.ts";
import type { Instruction } from "../statement.ts";
import { evaluateExpression } from "../symbols.ts";
import type { MemoryMap } from "../target.ts";
import { type BasicBlock, buildSubroutine, type Loop, type Subroutine } from "./blocks.ts";
import { ANY_BIT, ANY_BYTE, type ByteSet, ByteSetTable } from "./byte-sets.ts";
import { type ArrayExtent, OperandAnalyser } from "./operands.ts";
import { BRANCH_CONDITIONS, InstructionSemantics, pullByte } from "./semantics.ts";
import { AbstractState, C, type CallSummary, type Cell, type CriticalPath, NO_CELL, V } from "./state.ts";

export interface WcetProgram {
  readonly flow: ControlFlowGraph;
  readonly memory: MemoryMap;
  readonly arrays: readonly ArrayExtent[];
  /** A label that never returns. Paths that reach it are excluded from the bound. */
  readonly stopLabel?: string;
}

/** One instruction of the worst-case path. */
export interface PathStep {
  readonly lineIndex: number;
  readonly cycles: number;
  /** The line indexes of the active calls, innermost first. */
  readonly callers: readonly number[];
}

export interface CycleBound {
  /** The cycles from the start of the call instruction to the end of the last `rts`. */
  readonly cycles: number;
  readonly getPath: () => PathStep[];
  /** Returns the values that the RAM at `address` can have after the call. */
  readonly listExitValues: (address: number) => number[];
}

/** The analysis throws `UnboundedLoopError` when a state in a loop exceeds this cycle count. */
export const MAX_LOOP_CYCLES = 100_000;
/**
 * An 8-bit counter has 256 values, so a loop with no declared bound that exceeds this count is assumed to be infinite.
 */
const MAX_UNBOUNDED_ITERATIONS = 257;

export class UnboundedLoopError extends Error {
  readonly source?: SourceLocation;
  /** False if the loop has a declared iteration bound but exceeds `MAX_LOOP_CYCLES`. */
  readonly mayBeInfinite: boolean;
  /** The source locations of the calls that led to the loop, innermost first. */
  readonly callers: SourceLocation[] = [];

  constructor({ source, bound }: Loop) {
    super(`loop has no worst-case bound of at most ${MAX_LOOP_CYCLES} cycles`);
    this.source = source;
    this.mayBeInfinite = bound === undefined;
  }
}

/** A node of a trie that memoises the analyses of a subroutine, keyed by input values in the order they were read. */
interface MemoNode {
  /** The value of the parent node's input cell. */
  readonly value: ByteSet;
  readonly sibling: MemoNode | undefined;
  /** The input cell that is read next. `child` heads the list of nodes for its observed values. */
  cell: Cell;
  child: MemoNode | undefined;
  summaries: readonly CallSummary[] | undefined;
}

const createMemoNode = (value: ByteSet, sibling?: MemoNode): MemoNode => ({
  value,
  sibling,
  cell: NO_CELL,
  child: undefined,
  summaries: undefined,
});

function findChild({ child }: MemoNode, value: ByteSet): MemoNode | undefined {
  let node = child;
  while (node && node.value !== value) node = node.sibling;
  return node;
}

/**
 * A subroutine and its in-progress states. The analysed code has no recursion, so at most one call uses it at a time.
 */
interface SubroutineAnalysis extends Subroutine {
  readonly compiled: (CompiledBlock | undefined)[];
  readonly memo: MemoNode;
  /** `CARRY_PARTITIONS` slots for each block: see `CompiledBlock.partitionsByCarry`. */
  readonly pendingStates: (AbstractState | undefined)[];
  readonly returnStates: (AbstractState | undefined)[];
}

interface CompiledBlock {
  readonly execute: (state: AbstractState, analysis: SubroutineAnalysis) => void;
  /**
   * Booleans are returned in the carry, so states are partitioned by carry directly before a return or a carry test.
   */
  readonly partitionsByCarry: boolean;
}

const CARRY_PARTITIONS = 3;

export class WcetAnalyser {
  readonly sets = new ByteSetTable();
  readonly #flow: ControlFlowGraph;
  readonly #stopIndex?: number;
  readonly #operands: OperandAnalyser;
  readonly #semantics: InstructionSemantics;
  readonly #unreadInputs: readonly number[];
  readonly #subroutines = new Map<number, SubroutineAnalysis>();

  constructor({ flow, memory, arrays, stopLabel }: WcetProgram) {
    this.#flow = flow;
    this.#stopIndex = stopLabel === undefined ? undefined : flow.findLabel(stopLabel);
    this.#operands = new OperandAnalyser(flow, this.sets, memory, arrays);
    this.#semantics = new InstructionSemantics(flow, this.sets, this.#operands);
    this.#unreadInputs = Array.from({ length: this.#operands.cellCount }, () => -1);
  }

  /**
   * Returns an upper bound on the cycles of the `jsr` at `lineIndex`. `ramConstraints` lists the possible values at
   * some addresses; all other addresses are unconstrained. Throws `UnboundedLoopError`.
   */
  computeCallBound(
    lineIndex: number,
    ramConstraints: readonly (readonly [address: number, values: ByteSet])[],
  ): CycleBound {
    const cells = this.#unreadInputs
      .slice()
      .fill(ANY_BYTE)
      .fill(ANY_BIT, C, V + 1);
    for (const [address, values] of ramConstraints) cells[this.#operands.getCell(address)] = values;
    const summaries = this.#analyseCall(this.#flow.getTargets(lineIndex)[0], (cell) => cells[cell]);
    const [worstSummary] = summaries.toSorted((a, b) => b.cycles - a.cycles);
    const call = { lineIndex, cycles: getBaseCycles(this.#getInstruction(lineIndex)), callers: [] };
    return {
      cycles: call.cycles + (worstSummary?.cycles ?? 0),
      getPath: () => [call, ...this.#listPathSteps(worstSummary?.criticalPath, [lineIndex])],
      listExitValues: (address) => {
        const exitSets = summaries.map((summary) => {
          const state = AbstractState.createEntryState(this.sets, this.#operands.cellCount, (cell) => cells[cell]);
          state.applyCallSummary(summary);
          return state.readCell(this.#operands.getCell(address));
        });
        return [...new Array(256).keys()].filter((byte) => exitSets.some((set) => this.sets.hasMember(set, byte)));
      },
    };
  }

  #getInstruction(lineIndex: number): Instruction {
    return this.#flow.getLine(lineIndex).statement as Instruction;
  }

  #analyseCall(entry: number, readCell: (cell: Cell) => ByteSet): readonly CallSummary[] {
    const analysis = this.#subroutines.get(entry) ?? this.#createAnalysis(entry);
    let cachedNode: MemoNode | undefined = analysis.memo;
    while (cachedNode && cachedNode.cell !== NO_CELL) cachedNode = findChild(cachedNode, readCell(cachedNode.cell));
    if (cachedNode?.summaries) return cachedNode.summaries;

    let { memo } = analysis;
    const inputs = this.#unreadInputs.slice();
    const readInput = (cell: Cell): ByteSet => {
      if (inputs[cell] < 0) {
        inputs[cell] = readCell(cell);
        const next = findChild(memo, inputs[cell]);
        memo.cell = cell;
        if (!next) memo.child = createMemoNode(inputs[cell], memo.child);
        memo = next ?? memo.child ?? memo;
      }
      return inputs[cell];
    };
    try {
      this.#enqueueState(
        analysis,
        analysis.blocks[0],
        AbstractState.createEntryState(this.sets, this.#operands.cellCount, readInput),
      );
      for (const element of analysis.order) this.#executeElement(analysis, element);
    } catch (error) {
      this.#subroutines.delete(entry);
      throw error;
    }
    memo.summaries = analysis.returnStates.splice(0).flatMap((state) => state?.summary ?? []);
    return memo.summaries;
  }

  #createAnalysis(entry: number): SubroutineAnalysis {
    const { blocks, order } = buildSubroutine(this.#flow, entry, this.#stopIndex);
    const createEmptyArray = (length: number): undefined[] => Array.from({ length }, () => undefined);
    const analysis = {
      blocks,
      order,
      compiled: createEmptyArray(blocks.length),
      memo: createMemoNode(ANY_BYTE),
      pendingStates: createEmptyArray(blocks.length * CARRY_PARTITIONS),
      returnStates: [],
    };
    this.#subroutines.set(entry, analysis);
    return analysis;
  }

  #getCompiledBlock({ compiled }: SubroutineAnalysis, block: BasicBlock): CompiledBlock {
    const compiledBlock = compiled[block.id] ?? this.#compileBlock(block);
    compiled[block.id] = compiledBlock;
    return compiledBlock;
  }

  #enqueueState(analysis: SubroutineAnalysis, block: BasicBlock, state: AbstractState): void {
    joinIntoSlot(
      analysis.pendingStates,
      block.id * CARRY_PARTITIONS +
        (this.#getCompiledBlock(analysis, block).partitionsByCarry ? state.getKnownFlag(C) : 0),
      state,
    );
  }

  /**
   * Returns whether `element` is a block with pending states. If `isInfeasible` is true, those states are discarded.
   */
  #executeElement(analysis: SubroutineAnalysis, element: BasicBlock | Loop, isInfeasible = false): boolean {
    if ("header" in element) return this.#executeLoop(analysis, element);
    const { pendingStates } = analysis;
    const slotIndex = element.id * CARRY_PARTITIONS;
    const carryClearState = pendingStates[slotIndex];
    const carrySetState = pendingStates[slotIndex + 1];
    const carryUnknownState = pendingStates[slotIndex + 2];
    if (carryClearState === undefined && carrySetState === undefined && carryUnknownState === undefined) return false;
    pendingStates[slotIndex] = pendingStates[slotIndex + 1] = pendingStates[slotIndex + 2] = undefined;
    if (isInfeasible) return true;
    const compiled = this.#getCompiledBlock(analysis, element);
    if (carryClearState) compiled.execute(carryClearState, analysis);
    if (carrySetState) compiled.execute(carrySetState, analysis);
    if (carryUnknownState) compiled.execute(carryUnknownState, analysis);
    return true;
  }

  #executeLoop(analysis: SubroutineAnalysis, loop: Loop): boolean {
    const { header, body, bound } = loop;
    let executionCount = 0;
    let previous: AbstractState | undefined;
    for (let iteration = 1; ; iteration++) {
      for (let index = -1; index < body.length; index++) {
        const element = index < 0 ? header : body[index];
        const isBoundedBlock = element === bound?.block;
        if (
          this.#executeElement(analysis, element, isBoundedBlock && executionCount === bound.maxIterations) &&
          isBoundedBlock
        )
          executionCount++;
      }
      const slotIndex = header.id * CARRY_PARTITIONS;
      const state =
        analysis.pendingStates[slotIndex] ??
        analysis.pendingStates[slotIndex + 1] ??
        analysis.pendingStates[slotIndex + 2];
      if (!state) return false;
      const isDivergent =
        !bound &&
        (iteration > MAX_UNBOUNDED_ITERATIONS ||
          (!this.#getCompiledBlock(analysis, header).partitionsByCarry && previous?.hasSameCells(state)));
      if (isDivergent || state.cycles > MAX_LOOP_CYCLES) throw new UnboundedLoopError(loop);
      if (!bound) previous = state.clone();
    }
  }

  #compileBlock(block: BasicBlock): CompiledBlock {
    const lastIndex = block.instructionIndexes.at(-1);
    const lastMnemonic = lastIndex === undefined ? "" : this.#getInstruction(lastIndex).mnemonic;
    const endsWithJump = block.terminator !== "next" || lastMnemonic === "jmp";
    const transfers = block.instructionIndexes
      .slice(0, endsWithJump ? -1 : undefined)
      .map((lineIndex) => this.#semantics.createTransferFunction(lineIndex));
    const executeTerminator = this.#compileTerminator(block, lastIndex ?? block.lineIndex);
    return {
      partitionsByCarry: block.instructionIndexes.length <= 2 && ["rts", "bcc", "bcs"].includes(lastMnemonic),
      execute: (state, analysis): void => {
        for (const transfer of transfers) transfer(state);
        state.cycles += block.cycles;
        executeTerminator(state, analysis);
      },
    };
  }

  #compileTerminator(block: BasicBlock, lineIndex: number): CompiledBlock["execute"] {
    const { successors } = block;
    const followEdge = (
      analysis: SubroutineAnalysis,
      state: AbstractState,
      target: BasicBlock | undefined,
      callee?: CriticalPath,
    ): void => {
      state.criticalPath = { block, cycles: state.cycles, callee, previous: state.criticalPath };
      if (target) this.#enqueueState(analysis, target, state);
      else joinIntoSlot(analysis.returnStates, state.getKnownFlag(C), state);
    };
    switch (block.terminator) {
      case "stop":
        return () => {};
      case "next":
      case "return":
        return (state, analysis) => followEdge(analysis, state, successors[0]);
      case "branch": {
        const { mnemonic } = this.#getInstruction(lineIndex);
        const [assumeTaken, assumeNotTaken] = [true, false].map((isTaken) =>
          this.#semantics.createBranchCondition(mnemonic, isTaken),
        );
        const [flag] = BRANCH_CONDITIONS[mnemonic];
        const penaltyCycles = this.#flow.isRelocatable
          ? 2
          : getTakenBranchCycles(
              this.#flow.getLine(lineIndex).address,
              this.#flow.getLine(successors[0].lineIndex).address,
            ) - 2;
        return (state, analysis) => {
          const isFlagKnown = state.readCell(flag) < 2;
          const fallThroughState = isFlagKnown ? state : state.clone();
          if (successors.length > 1 && assumeNotTaken(fallThroughState)) {
            followEdge(analysis, fallThroughState, successors[1]);
            if (isFlagKnown) return;
          }
          state.cycles += penaltyCycles;
          if (assumeTaken(state)) followEdge(analysis, state, successors[0]);
        };
      }
      case "table": {
        const { mnemonic, operand } = this.#getInstruction(lineIndex);
        const readVector =
          operand &&
          this.#operands.createWordReader(lineIndex, evaluateExpression(operand, this.#flow.assembly.symbols));
        // RTS jumps to the pulled address plus 1.
        const addresses = successors.map(
          (target) => this.#flow.getLine(target.lineIndex).address - Number(mnemonic === "rts"),
        );
        return (state, analysis) => {
          const [low, high] = readVector ? readVector(state) : [pullByte(state), pullByte(state)];
          for (const [index, address] of addresses.entries()) {
            if (this.sets.hasMember(low, address & 255) && this.sets.hasMember(high, address >> 8))
              followEdge(analysis, state.clone(), successors[index]);
          }
        };
      }
      default: {
        const entry = block.terminator === "tail" ? lineIndex : this.#flow.getTargets(lineIndex)[0];
        const source = block.terminator === "call" ? this.#getInstruction(lineIndex).source : undefined;
        return (state, analysis) => {
          try {
            const summaries = this.#analyseCall(entry, (cell) => state.readCell(cell));
            for (const summary of summaries) {
              const returnState = summary === summaries[summaries.length - 1] ? state : state.clone();
              returnState.applyCallSummary(summary);
              followEdge(analysis, returnState, successors[0], summary.criticalPath);
            }
          } catch (error) {
            if (error instanceof UnboundedLoopError && source) error.callers.push(source);
            throw error;
          }
        };
      }
    }
  }

  #listPathSteps(pathEnd: CriticalPath | undefined, callers: readonly number[]): PathStep[] {
    const blocks: PathStep[][] = [];
    for (let pathNode = pathEnd; pathNode; pathNode = pathNode.previous) {
      const { block, callee } = pathNode;
      const penaltyCycles = pathNode.cycles - (pathNode.previous?.cycles ?? 0) - block.cycles - (callee?.cycles ?? 0);
      const blockSteps = block.instructionIndexes.map((lineIndex, index) => {
        return {
          lineIndex,
          callers,
          cycles:
            getBaseCycles(this.#getInstruction(lineIndex)) +
            (index === block.instructionIndexes.length - 1 ? penaltyCycles : 0),
        };
      });
      blocks.push([...blockSteps, ...this.#listPathSteps(callee, [...block.instructionIndexes.slice(-1), ...callers])]);
    }
    return blocks.reverse().flat();
  }
}

function joinIntoSlot(states: (AbstractState | undefined)[], slotIndex: number, state: AbstractState): void {
  const existingState = states[slotIndex];
  if (existingState) existingState.joinState(state);
  else states[slotIndex] = state;
}
