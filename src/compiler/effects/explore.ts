/**
 * Derives a script's automaton by symbolic execution of its lowered IR over intervals. Counters are followed exactly.
 * If that takes too many steps, exploration restarts and widens each local that takes many values at one point.
 */
import { getDisplayLocation, isLibraryFile, type SourceLocation } from "../../diagnostics/source-location.ts";
import {
  containsValue,
  createSingleton,
  getAbsoluteRange,
  getBinaryRange,
  getEnclosingRange,
  intersectRanges,
  isEmpty,
  isSubrange,
  wrapRange,
} from "../analysis/interval.ts";
import { UNBOUNDED_RANGE } from "../ir/build.ts";
import { foldBinary, isBinary } from "../ir/fold.ts";
import type { Block, Func, Range, Value } from "../ir/types.ts";
import { listReachableFunctions } from "./accesses.ts";
import { computeLiveLocals, type Local } from "./liveness.ts";
import {
  type Effect,
  type EffectContext,
  type EffectModel,
  formatThresholdQuery,
  type InputRange,
  type ScriptAutomaton,
  type ScriptState,
  type TrackedState,
} from "./model.ts";

/** Each attempt has a limit on its steps, and on the distinct values of one local at one point. */
const ATTEMPTS = [
  { maxStepCount: 20_000, maxValueCount: Infinity },
  { maxStepCount: 20_000, maxValueCount: 8 },
  { maxStepCount: 200_000, maxValueCount: 1 },
];

interface Activation {
  readonly func: Func;
  block: Block;
  /** The index in `block.code` of the next operation. */
  position: number;
  locals: Map<Local, Range>;
}

interface Path {
  stack: Activation[];
  trackedState: TrackedState;
  answers: ReadonlyMap<string, boolean>;
  effects: readonly Effect[];
  querySources: readonly SourceLocation[];
  option?: number;
  unknownBranch?: SourceLocation;
}

const isSingleton = ({ lo, hi }: Range): boolean => lo === hi;

const isInput = (range: Range): range is InputRange => "input" in range;

const formatRange = (range: Range): string =>
  `${range.lo}:${range.hi}${isInput(range) ? `:${range.input}:${range.offset}` : ""}`;

const formatEffect = ({ kind, args, source }: Effect): string =>
  `${kind}(${args.map(formatRange)})${source.file}:${source.line}`;

const clonePath = (path: Path): Path => ({
  ...path,
  stack: path.stack.map((activation) => ({ ...activation, locals: new Map(activation.locals) })),
});

/** Returns the result of `value`, which depends only on `args`. */
function evaluatePureValue(value: Value, [a, b]: readonly Range[]): Range {
  if (value.op === "abs") return getAbsoluteRange(a);
  if (value.op === "wrap") return wrapRange(a, value.bounds);
  if (value.op === "check") return intersectRanges(a, value.bounds);
  if (value.op === "load") return getEnclosingRange(value.region.values.slice(Math.max(a.lo, 0), a.hi + 1));
  if (!isBinary(value.op)) return a;
  if (value.op === "add" && b.lo === 0 && b.hi === 0) return a;
  const result = isSingleton(a) && isSingleton(b) ? foldBinary(value.op, a.lo, b.lo) : undefined;
  return result !== undefined && Number.isFinite(result) ? createSingleton(result) : getBinaryRange(value.op, a, b);
}

/** Explores scripts of one program. Results that depend only on a function are shared between scripts. */
export class ScriptExplorer {
  private readonly liveLocals = new Map<Func, Map<Block | Value, Local[]>>();
  private readonly reachableFunctions = new Map<Func, Func[]>();

  /**
   * `func` is a script body or a plain function, and `args` has a range for each parameter. Returns undefined if the
   * script has too many paths. `isExact` is false for a faster result that widens every counter.
   */
  exploreScript(func: Func, args: readonly Range[], model: EffectModel, isExact = true): ScriptAutomaton | undefined {
    for (const limits of isExact ? ATTEMPTS : ATTEMPTS.slice(-1)) {
      const automaton = new Exploration(this, model, args, limits).run(func);
      if (automaton) return automaton;
    }
    return undefined;
  }

  getLiveLocals(func: Func, point: Block | Value): readonly Local[] {
    return this.liveLocals.getOrInsertComputed(func, computeLiveLocals).get(point) ?? [];
  }

  /** Returns whether `func` is, or can call, one of the author's functions or a function that `model` replaces. */
  isRelevant(func: Func, model: EffectModel): boolean {
    return this.reachableFunctions
      .getOrInsertComputed(func, () => [...listReachableFunctions([func])])
      .some(({ origin, source }) => origin && (model.calls.has(origin) || !isLibraryFile(source?.file ?? "")));
  }
}

class Exploration {
  private readonly explorer: ScriptExplorer;
  private readonly model: EffectModel;
  private readonly args: readonly Range[];
  private readonly limits: (typeof ATTEMPTS)[number];
  private readonly ids = new Map<object, number>();
  private readonly seenValues = new Map<string, Set<string>>();
  private readonly states = new Map<string, { state: ScriptState; path: Path }>();
  private stepCount = 0;

  constructor(explorer: ScriptExplorer, model: EffectModel, args: readonly Range[], limits: Exploration["limits"]) {
    this.explorer = explorer;
    this.model = model;
    this.args = args;
    this.limits = limits;
  }

  run(func: Func): ScriptAutomaton | undefined {
    const [block] = func.blocks;
    const locals = new Map(func.params.map((param, index) => [param, this.args[index] ?? UNBOUNDED_RANGE]));
    // A script body starts with a `yield`, at which it waits for its first frame.
    const stack = [{ func, block, position: block.code[0]?.op === "yield" ? 1 : 0, locals }];
    const trackedState = this.model.initialState ?? {};
    this.internState({ stack, trackedState, answers: new Map(), effects: [], querySources: [] });
    for (const { state, path } of this.states.values()) {
      if (state.hasEnded) state.transitions.push({ target: state, answers: new Map(), effects: [], querySources: [] });
      else if (!this.addTransitions(state, path)) return undefined;
    }
    return { states: Array.from(this.states.values(), ({ state }) => state) };
  }

  /** Returns false if the step limit is exceeded. */
  private addTransitions(state: ScriptState, { stack, trackedState }: Path): boolean {
    const pendingPaths = [clonePath({ stack, trackedState, answers: new Map(), effects: [], querySources: [] })];
    const visitedKeys = new Set<string>();
    for (let path = pendingPaths.pop(); path; path = pendingPaths.pop()) {
      if (++this.stepCount > this.limits.maxStepCount) return false;
      const nextPaths = this.advancePath(path);
      for (const nextPath of nextPaths ?? [path]) {
        const activation = nextPath.stack.at(-1);
        const isMergePoint = activation?.position === 0 && activation.block.predecessors.length > 1;
        if (
          nextPaths &&
          !(isMergePoint && (visitedKeys.size > 0 || pendingPaths.length > 0 || activation.block.loop))
        ) {
          pendingPaths.push(nextPath);
          continue;
        }
        const { answers, effects, querySources, option, unknownBranch } = nextPath;
        const stateKey = this.normalisePath(nextPath);
        const key = `${stateKey}|${option}|${[...answers]}|${effects.map((effect) => formatEffect(effect) + effect.isRepeated)}`;
        if (visitedKeys.has(key)) continue;
        visitedKeys.add(key);
        if (nextPaths) pendingPaths.push(nextPath);
        else {
          const target = this.internState(nextPath, stateKey);
          state.transitions.push({ target, answers, effects, querySources, option, unknownBranch });
        }
      }
    }
    return true;
  }

  private internState(path: Path, key = this.normalisePath(path)): ScriptState {
    const state = { hasEnded: path.stack.length === 0, trackedState: path.trackedState, transitions: [] };
    return this.states.getOrInsert(key, { state, path }).state;
  }

  /** Drops the dead locals of `path` and widens the others. Returns a key for its location and values. */
  private normalisePath({ stack, trackedState }: Path): string {
    let key = "";
    for (const [name, value] of Object.entries(trackedState)) key += `${name}=${formatRange(value)} `;
    for (const activation of stack) {
      const { func, block, position, locals } = activation;
      const point = position === 0 ? block : block.code[position - 1];
      const pointId = this.ids.getOrInsert(point, this.ids.size);
      activation.locals = new Map();
      key += `@${pointId}`;
      for (const [index, local] of this.explorer.getLiveLocals(func, point).entries()) {
        const value = this.widenValue(`${pointId} ${index}`, locals.get(local) ?? UNBOUNDED_RANGE);
        activation.locals.set(local, value);
        key += this.args.includes(value) ? ` #${this.args.indexOf(value)}` : ` ${formatRange(value)}`;
      }
    }
    return key;
  }

  private widenValue(localKey: string, value: Range): Range {
    if (this.limits.maxValueCount === Infinity) return value;
    const values = this.seenValues.getOrInsertComputed(localKey, () => new Set());
    if (values.size < this.limits.maxValueCount) values.add(formatRange(value));
    return values.has(formatRange(value)) ? value : UNBOUNDED_RANGE;
  }

  /** Runs `path` to its next control transfer. Returns its continuations, or undefined at a `yield` or at the end. */
  private advancePath(path: Path): Path[] | undefined {
    const activation = path.stack[path.stack.length - 1];
    const { block, locals } = activation;
    const getRange = (arg: Value): Range => (arg.op === "const" ? arg.range : (locals.get(arg) ?? UNBOUNDED_RANGE));
    while (activation.position < block.code.length) {
      const value = block.code[activation.position++];
      const args = value.args.map(getRange);
      if (value.op === "yield") {
        forgetInputs(path);
        return undefined;
      }
      if (value.op === "call") return this.executeCall(path, value, args);
      if (value.op === "set") locals.set(value.variable, args[0]);
      else if (value.op === "get") locals.set(value, locals.get(value.variable) ?? UNBOUNDED_RANGE);
      else if (value.op === "store") {
        const { field } = value.region;
        if (field) this.model.writeCell?.(field, args[0], args[1], createContext(path, value));
      } else if (value.op === "load" && value.region.space === "ram") {
        const { field } = value.region;
        const range = field && this.model.readCell?.(field, args[0], createContext(path, value));
        locals.set(value, range ?? value.region.range);
      } else {
        const range = evaluatePureValue(value, args);
        if (isEmpty(range)) return [];
        if (COMPARISONS.includes(value.op) && !isSingleton(range) && args.some(isInput) && args.some(isSingleton))
          return compareInput(path, value, args);
        locals.set(value, range);
      }
    }
    const { terminator } = block;
    const [operand = UNBOUNDED_RANGE] = terminator.args.map(getRange);
    if (terminator.kind === "return") {
      path.stack.pop();
      if (path.stack.length === 0) return undefined;
      return [setCallResult(path, operand)];
    }
    const successors = listFeasibleSuccessors(block, operand);
    if (successors.length > 1 && terminator.kind === "branch" && isInput(operand) && operand.lo === 0) {
      return splitAtThreshold(path, operand, 1, terminator.source).map(([nextPath, isPositive]) =>
        enterBlock(nextPath, successors[Number(!isPositive)]),
      );
    }
    if (successors.length > 1) path.unknownBranch ??= locateInAuthorCode(path, terminator.source);
    return successors.map((successor, index) =>
      enterBlock(index === successors.length - 1 ? path : clonePath(path), successor),
    );
  }

  private executeCall(path: Path, call: Value & { op: "call" }, args: readonly Range[]): Path[] {
    const { callee } = call;
    const callModel = callee.origin && this.model.calls.get(callee.origin);
    const isScriptStart = callee.blocks[0].code[0]?.op === "yield";
    if (!callModel && !isScriptStart && this.explorer.isRelevant(callee, this.model)) {
      const locals = new Map(callee.params.map((param, index) => [param, args[index]]));
      path.stack.push({ func: callee, block: callee.blocks[0], position: 0, locals });
      return [path];
    }
    const context = createContext(path, call);
    const result = callModel?.(args, context) ?? UNBOUNDED_RANGE;
    if ("optionCount" in result) {
      return Array.from({ length: result.optionCount }, (_, option) =>
        setCallResult({ ...clonePath(path), option }, createSingleton(option)),
      );
    }
    if (!("query" in result)) return [setCallResult(path, result)];
    return splitAtQuery(path, result.query, context.source).map(([nextPath, answer]) =>
      setCallResult(nextPath, createSingleton(Number(answer))),
    );
  }
}

function enterBlock(path: Path, block: Block): Path {
  Object.assign(path.stack[path.stack.length - 1], { block, position: 0 });
  return path;
}

/** Returns a path for each answer to `query` that is consistent with `path`. */
function splitAtQuery(path: Path, query: string, source: SourceLocation): [Path, boolean][] {
  const knownAnswer = path.answers.get(query);
  if (knownAnswer !== undefined) return [[path, knownAnswer]];
  const querySources = [...path.querySources, source];
  return [false, true].map((answer) => [
    { ...clonePath(path), answers: new Map(path.answers).set(query, answer), querySources },
    answer,
  ]);
}

/** Splits `path` on whether `range` is at least `minimum`. */
function splitAtThreshold(path: Path, range: InputRange, minimum: number, source?: SourceLocation): [Path, boolean][] {
  if (minimum <= range.lo || minimum > range.hi) return [[path, minimum <= range.lo]];
  const query = formatThresholdQuery(range.input, minimum - range.offset);
  return splitAtQuery(path, query, locateInAuthorCode(path, source));
}

const COMPARISONS = ["eq", "ne", "lt", "le"];

/** Executes `comparison`, whose `args` are an input and a constant in either order. */
function compareInput(path: Path, comparison: Value, args: readonly Range[]): Path[] {
  const range = args.find(isInput) as InputRange;
  const constant = (args.find(isSingleton) as Range).lo;
  const evaluate = (sample: number): number =>
    evaluatePureValue(
      comparison,
      args.map((arg) => (arg === range ? createSingleton(sample) : arg)),
    ).lo;
  /** The input is at least `sample`, and the result can change only at `thresholds`. */
  const splitPath = (currentPath: Path, sample: number, [threshold, ...thresholds]: number[]): Path[] =>
    threshold === undefined
      ? [setCallResult(currentPath, createSingleton(evaluate(sample)))]
      : splitAtThreshold(currentPath, range, threshold, comparison.source).flatMap(([nextPath, isReached]) =>
          isReached ? splitPath(nextPath, threshold, thresholds) : splitPath(nextPath, sample, []),
        );
  const thresholds = [constant, constant + 1].filter((threshold) => evaluate(threshold) !== evaluate(threshold - 1));
  return splitPath(path, constant - 1, thresholds);
}

/** An input can change while the script is suspended, so a local copy of it no longer stands for it. */
function forgetInputs({ stack }: Path): void {
  for (const { locals } of stack)
    for (const [local, range] of locals) if (isInput(range)) locals.set(local, { lo: range.lo, hi: range.hi });
}

function setCallResult(path: Path, result: Range): Path {
  const { block, position, locals } = path.stack[path.stack.length - 1];
  locals.set(block.code[position - 1], result);
  return path;
}

function listFeasibleSuccessors({ terminator, successors }: Block, operand: Range): Block[] {
  if (terminator.kind === "branch") {
    const canBeTrue = !isSubrange(operand, createSingleton(0));
    return successors.filter((_, index) => (index === 0 ? canBeTrue : containsValue(operand, 0)));
  }
  if (terminator.kind !== "switch") return successors;
  const matchCounts = terminator.cases.map((values) => values.filter((value) => containsValue(operand, value)).length);
  const defaultCount = matchCounts.reduce((count, matchCount) => count - matchCount, operand.hi - operand.lo + 1);
  return successors.filter((_, index) => (matchCounts[index] ?? defaultCount) > 0);
}

/** A location's own call chain is that of its function's first caller, so the path's call stack takes precedence. */
function locateInAuthorCode({ stack }: Path, source: SourceLocation | undefined): SourceLocation {
  const callSources = stack.slice(0, -1).map(({ block, position }) => block.code[position - 1].source);
  const candidates = [source, ...callSources.toReversed()].filter((candidate) => candidate !== undefined);
  const authorSource = candidates.find(({ file }) => !isLibraryFile(file));
  return getDisplayLocation(authorSource ?? candidates.at(-1) ?? (stack[0].func.source as SourceLocation));
}

function createContext(path: Path, value: Value): EffectContext {
  const source = locateInAuthorCode(path, value.source);
  return {
    source,
    isInLibrary: isLibraryFile(value.source?.file ?? ""),
    effects: path.effects,
    trackedState: path.trackedState,
    recordEffect(kind, ...args): void {
      // Merging equal effects keeps the list finite in a loop whose exit is unknown.
      const effect = { kind, args, source, isRepeated: false };
      const otherEffects = path.effects.filter((other) => formatEffect(other) !== formatEffect(effect));
      path.effects = [...otherEffects, { ...effect, isRepeated: otherEffects.length < path.effects.length }];
    },
    setTrackedValue(name, range): void {
      path.trackedState = { ...path.trackedState, [name]: range };
    },
  };
}
