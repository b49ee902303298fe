/** The insertion point in a function's control-flow graph, and the path conditions that hold there. */

import type { SourceLocation } from "../../diagnostics/source-location.ts";
import {
  appendValue,
  createBlock,
  createValue,
  setTerminator,
  terminateWithBranch,
  terminateWithJump,
} from "../ir/build.ts";
import type { Block, Func, Operation, Terminator, Value, Variable } from "../ir/types.ts";
import type { ElementPosition } from "./element-views.ts";

/** Maps the index of a choice, or a variable that holds one, to the values that it cannot have. */
type Exclusions = ReadonlyMap<Value | Variable, ReadonlySet<number>>;

/** An unterminated basic block, and the conditions that hold at its end. */
export interface Path {
  readonly block: Block;
  readonly exclusions: Exclusions;
  /** Variables that may be uninitialised. */
  readonly uninitialised: ReadonlySet<Variable>;
}

/** Returns `value` without its enclosing `check` operations. */
export const stripChecks = (value: Value): Value => (value.op === "check" ? stripChecks(value.args[0]) : value);

export class Emitter {
  /** Every reachable operation, in the order of emission. */
  readonly operations: Value[] = [];
  /** The index of each loop over an array, in the order of emission. */
  readonly counters: Value[] = [];
  /** Maps the variable of each `for` loop that may be unrolled to the key of that loop. */
  readonly loopVariables = new Map<Variable, string>();
  readonly elementPositions: ElementPosition[] = [];
  /** Increases with each object that is created. */
  time = 0;
  loopDepth = 0;
  /** The number of enclosing loops that are unrolled. */
  unrollDepth = 0;
  /** Undefined in unreachable code. */
  private path: Path | undefined;
  private readonly func: Func;
  private readonly tests = new Map<Value, { index: Value; results: readonly unknown[] }>();

  /** Maps the result of each `!` to the condition that it negates. */
  readonly negations = new Map<Value, Value>();

  /** Discards the existing blocks of `func`. */
  constructor(func: Func) {
    this.func = func;
    func.blocks = [];
    this.path = { block: createBlock(func), exclusions: new Map(), uninitialised: new Set() };
  }

  get isReachable(): boolean {
    return this.path !== undefined;
  }

  emitOperation(operation: Operation, args: Value[], source: SourceLocation): Value {
    if (!this.path) return createValue(operation, args, source);
    const value = appendValue(this.path.block, operation, args, source);
    this.operations.push(value);
    return value;
  }

  advanceTime(): number {
    return ++this.time;
  }

  emitAssignment(variable: Variable, value: Value, source: SourceLocation): void {
    this.emitOperation({ op: "set", variable }, [value], source);
    if (this.path?.exclusions.has(variable) || this.path?.uninitialised.has(variable)) {
      const exclusions = new Map(this.path.exclusions);
      const uninitialised = new Set(this.path.uninitialised);
      exclusions.delete(variable);
      uninitialised.delete(variable);
      this.path = { block: this.path.block, exclusions: exclusions, uninitialised };
    }
  }

  declareUninitialised(variable: Variable): void {
    if (this.path) this.path = { ...this.path, uninitialised: new Set(this.path.uninitialised).add(variable) };
  }

  mayBeUninitialised(variable: Variable): boolean {
    return this.path?.uninitialised.has(variable) ?? false;
  }

  /** Removes and returns the current path, if any, so that it can be joined later. */
  detachPaths(): Path[] {
    const paths = this.path ? [this.path] : [];
    this.path = undefined;
    return paths;
  }

  /** Merges `otherPaths` with the current path, if any, and moves the insertion point to the merge block. */
  joinPaths(otherPaths: readonly Path[], source: SourceLocation): void {
    const paths = [...this.detachPaths(), ...otherPaths];
    if (paths.length < 2) {
      this.path = paths[0];
      return;
    }
    const block = createBlock(this.func);
    for (const path of paths) terminateWithJump(path.block, block, source);
    const exclusions = new Map<Value | Variable, ReadonlySet<number>>();
    for (const [alias, numbers] of paths[0].exclusions) {
      const common = [...numbers].filter((number) => paths.every((path) => path.exclusions.get(alias)?.has(number)));
      if (common.length > 0) exclusions.set(alias, new Set(common));
    }
    this.path = {
      block,
      exclusions: exclusions,
      uninitialised: new Set(paths.flatMap((path) => [...path.uninitialised])),
    };
  }

  /** Starts a loop, and returns its header block. */
  startLoop(source: SourceLocation): Block {
    const block = createBlock(this.func);
    block.loop = source;
    this.loopDepth++;
    for (const path of this.detachPaths()) {
      terminateWithJump(path.block, block, source);
      // The loop body has not been lowered yet, and may assign any variable.
      this.path = { ...path, block, exclusions: new Map([...path.exclusions].filter(([alias]) => "op" in alias)) };
    }
    return block;
  }

  endLoop(header: Block, source: SourceLocation): void {
    this.terminateBlock({ kind: "jump", args: [], source }, [header]);
    this.loopDepth--;
  }

  terminateBlock(terminator: Terminator, successors: Block[] = []): void {
    for (const { block } of this.detachPaths()) setTerminator(block, terminator, successors);
  }

  /** Returns the paths on which `condition` is non-zero, and those on which it is 0. */
  emitBranch(condition: Value, source: SourceLocation): [Path[], Path[]] {
    if (condition.op === "const") return condition.value ? [this.detachPaths(), []] : [[], this.detachPaths()];
    const negatedCondition = this.negations.get(condition);
    if (negatedCondition) return this.emitBranch(negatedCondition, source).reverse() as [Path[], Path[]];
    const [path] = this.detachPaths();
    if (!path) return [[], []];
    const test = this.tests.get(condition);
    const [truePath, falsePath] = [false, true].map((excludedResult) => {
      const numbers = test?.results.flatMap((result, number) => (result === excludedResult ? [number] : []));
      return this.createSuccessorPath(path, test?.index, numbers);
    });
    terminateWithBranch(path.block, condition, truePath.block, falsePath.block, source);
    return [[truePath], [falsePath]];
  }

  /** Returns the paths for each entry of `cases`, followed by the default paths. */
  emitSwitch(value: Value, cases: number[][], source: SourceLocation): Path[][] {
    if (value.op === "const" || cases.length === 0) {
      const taken = cases.findIndex((numbers) => value.op === "const" && numbers.includes(value.value));
      return [...cases.map((_, index) => (index === taken ? this.detachPaths() : [])), this.detachPaths()];
    }
    const [path] = this.detachPaths();
    if (!path) return [...cases.map(() => []), []];
    const paths = [...cases, []].map(() => this.createSuccessorPath(path));
    const blocks = paths.map(({ block }) => block);
    setTerminator(path.block, { kind: "switch", args: [value], cases, source }, blocks);
    return paths.map((successor) => [successor]);
  }

  /** Records that `condition` equals `results[index]`, so that a branch on it excludes values of `index`. */
  recordTest(condition: Value, index: Value, results: readonly unknown[]): void {
    this.tests.set(condition, { index, results });
  }

  /** Returns the values that `index` cannot have on the current path. */
  getExcludedIndexes(index: Value): ReadonlySet<number> {
    const aliases = this.path ? listIndexAliases(index, this.path.block) : [];
    return new Set(aliases.flatMap((alias) => [...(this.path?.exclusions.get(alias) ?? [])]));
  }

  private createSuccessorPath(path: Path, index?: Value, numbers: readonly number[] = []): Path {
    const block = createBlock(this.func);
    if (!index) return { ...path, block };
    const exclusions = new Map(path.exclusions);
    for (const alias of listIndexAliases(index, path.block)) {
      exclusions.set(alias, new Set([...(exclusions.get(alias) ?? []), ...numbers]));
    }
    return { ...path, block, exclusions: exclusions };
  }
}

/** Returns `index`, and the variable it was read from if that variable is not reassigned later in `block`. */
function listIndexAliases(index: Value, block: Block): (Value | Variable)[] {
  const value = stripChecks(index);
  if (value.op !== "get" || value.block !== block) return [value];
  const laterValues = block.code.slice(block.code.lastIndexOf(value));
  const isReassigned = laterValues.some(
    (laterValue) => laterValue.op === "set" && laterValue.variable === value.variable,
  );
  return isReassigned ? [value] : [value, value.variable];
}

/** Whether `first` and `second` are the same value, or reads of the same location with no intervening write. */
export function areProvablyEqual(first: Value, second: Value): boolean {
  const [a, b] = [stripChecks(first), stripChecks(second)];
  if (a === b) return true;
  if (a.op === "const" || b.op === "const") return a.op === "const" && b.op === "const" && a.value === b.value;
  const isSameVariable = a.op === "get" && b.op === "get" && a.variable === b.variable;
  const isSameCell =
    a.op === "load" && b.op === "load" && a.region === b.region && areProvablyEqual(a.args[0], b.args[0]);
  if (!(isSameVariable || isSameCell) || !a.block || a.block !== b.block) return false;
  const { code } = a.block;
  const [startIndex, endIndex] = [code.indexOf(a), code.indexOf(b)].sort((x, y) => x - y);
  return !code.slice(startIndex, endIndex).some(({ op }) => ["set", "store", "call", "yield"].includes(op));
}
