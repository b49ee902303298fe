/** The context in which a syntax node is lowered. */
import type { Node } from "@babel/types";
import type { Diagnostic, DiagnosticMessage } from "../../diagnostics/diagnostic.ts";
import type { SourceLocation } from "../../diagnostics/source-location.ts";
import { createConstant } from "../ir/build.ts";
import { foldBinary } from "../ir/fold.ts";
import type { BinaryOp, Fault, Operation, Range, Value, Variable } from "../ir/types.ts";
import type { FunctionDefinition } from "../load/index.ts";
import { getNodeLocation } from "../load/parse.ts";
import type { Binding } from "../load/scopes.ts";
import { type AbstractValue, UNDEFINED } from "./abstract-values.ts";
import type { Construction } from "./classes.ts";
import type { LoweringContext } from "./context.ts";
import type { Emitter, Path } from "./emitter.ts";
import type { RangeRequest } from "./inferred-ranges.ts";
import type { Instance } from "./instances.ts";
import type { IncomingValue } from "./merges.ts";
import type { ObjectOwner } from "./owned-objects.ts";
import type { GeneratorUse } from "./scripts.ts";
import type { Shape } from "./shapes.ts";

/** A local that is assigned after its declaration. */
export interface MutableLocal {
  readonly kind: "mutable";
  /** One variable for each word of its shape. The first also records whether the local is initialised. */
  readonly variables: Variable[];
  /** The key of its entry in `Instance.shapes`. */
  readonly key: string;
  shape?: Shape;
  /** Set if the members of the object in the local are assigned. */
  owner?: ObjectOwner;
}

/** An assigned local that, as far as is known, is only ever assigned the object that it already refers to. */
export interface AliasLocal {
  readonly kind: "alias";
  readonly value: AbstractValue;
  readonly key: string;
}

/** The target statement of a `break` or `continue`. */
export interface JumpTarget {
  readonly kind: "loop" | "switch" | "block";
  readonly labels: readonly string[];
  readonly breaks: Path[];
  readonly continues: Path[];
}

/** One activation of a source function: the body of an instance, or a call inlined into one. */
export interface Frame {
  readonly context: LoweringContext;
  readonly instance: Instance;
  readonly emitter: Emitter;
  readonly definition: FunctionDefinition;
  /** Resolves its free variables: a closure created at build time, or the frame in which it was defined. */
  readonly environment: { readonly closure: object } | { readonly frame: Frame };
  readonly callSite?: LoweringSite;
  /** Identifies the function and its argument shapes. A repeated signature in the call chain is recursion. */
  readonly signature: string;
  /** Distinguishes the inlined calls within one instance. */
  readonly inlinePath: string;
  readonly locals: Map<Binding, AbstractValue | MutableLocal | AliasLocal>;
  readonly jumpTargets: JumpTarget[];
  readonly returns: IncomingValue[];
  /** Set if the function must return a generator; specifies how that generator is consumed. */
  readonly generatorUse?: GeneratorUse;
  /** Set if the function is a generator that a loop consumes; lowers the body of that loop. */
  readonly visitYield?: (element: AbstractValue) => void;
  /** The emitter's time at the start of the statement that is being lowered. */
  statementTime?: number;
  /** Set if the function is a constructor. */
  readonly construction?: Construction;
  /** Whether the function is one of `intrinsics.ts`. Its code has the source location of its call. */
  readonly isIntrinsic?: boolean;
}

/** Aborts the lowering of the current statement. `diagnostic` is absent if the error has already been reported. */
export class LoweringError {
  readonly diagnostic?: Diagnostic;

  constructor(diagnostic?: Diagnostic) {
    this.diagnostic = diagnostic;
  }
}

/**
 * Runs `action`. On a `LoweringError`, records its diagnostic and returns `fallback()`, so that one run reports many
 * errors.
 */
export function runWithRecovery<T>(frame: Frame, action: () => T, fallback: () => T): T {
  const jumpTargetCount = frame.jumpTargets.length;
  try {
    return action();
  } catch (error) {
    if (!(error instanceof LoweringError)) throw error;
    if (error.diagnostic) frame.instance.diagnostics.push(error.diagnostic);
    frame.jumpTargets.length = jumpTargetCount;
    return fallback();
  }
}

/** A syntax node in a frame. It supplies the source location of emitted operations and of diagnostics. */
export class LoweringSite {
  readonly frame: Frame;
  readonly node: Node;
  readonly context: LoweringContext;
  readonly emitter: Emitter;
  readonly source: SourceLocation;

  constructor(frame: Frame, node: Node) {
    this.frame = frame;
    this.node = node;
    this.context = frame.context;
    this.emitter = frame.emitter;
    this.source =
      (frame.isIntrinsic && frame.callSite?.source) ||
      getNodeLocation(frame.definition.module.file, node, frame.callSite?.source);
  }

  /** Whether the code is unrolled or inlined, so that an out-of-range constant may be unreachable at run time. */
  get isSpecialised(): boolean {
    return this.frame.inlinePath !== "" || this.emitter.unrollDepth > 0;
  }

  /** Identifies the site in every round of lowering. */
  get key(): string {
    return `${this.frame.instance.signature}${this.frame.inlinePath}@${this.node.start}-${this.node.end}`;
  }

  /** Returns a key that also distinguishes the copies of the site in an unrolled loop. */
  createUniqueKey(role: string): string {
    const { keyCounts } = this.frame.instance;
    const key = `${this.key} ${role}`;
    const count = keyCounts.get(key) ?? 0;
    keyCounts.set(key, count + 1);
    return `${key} ${count}`;
  }

  /** The source text of `node` on one line, truncated to 60 characters. */
  get text(): string {
    if (this.frame.isIntrinsic && this.frame.callSite) return this.frame.callSite.text;
    const text = this.frame.definition.module.text.slice(this.node.start ?? 0, this.node.end ?? 0).replace(/\s+/g, " ");
    return text.length > 60 ? `${text.slice(0, 59)}…` : text;
  }

  createChildSite(node: Node): LoweringSite {
    return new LoweringSite(this.frame, node);
  }

  /** `message` is located at this site unless it has its own `source`. It is not reported in unreachable code. */
  throwDiagnostic(message?: DiagnosticMessage | Diagnostic): never {
    throw new LoweringError(message && this.emitter.isReachable ? { source: this.source, ...message } : undefined);
  }

  emitOperation(operation: Operation, ...args: Value[]): Value {
    return this.emitter.emitOperation(operation, args, this.source);
  }

  emitBinary(op: BinaryOp, a: Value, b: Value): Value {
    if (a.op === "const" && b.op === "const") {
      const result = foldBinary(op, a.value, b.value);
      if (Number.isSafeInteger(result)) return createConstant(result);
    }
    return op === "add" && b.op === "const" && b.value === 0 ? a : this.emitOperation({ op }, a, b);
  }

  /** Emits a check that halts the program unless `value` is within `bounds`. */
  emitRangeCheck(value: Value, bounds: Range, kind: Fault["kind"], claim: string): Value {
    if (value.op === "const" && value.value >= bounds.lo && value.value <= bounds.hi) return value;
    return this.emitOperation({ op: "check", bounds, fault: { kind, claim, source: this.source } }, value);
  }

  /** Emits a check that `value` is within an inferred range, which is widened to include it if the analysis can. */
  emitInferredCheck(value: Value, request: RangeRequest, subject = this.text): Value {
    const { ranges } = this.context.facts;
    const bounds = ranges.getRange(request);
    if (value.op === "const") {
      ranges.addObservation(request, { lo: value.value, hi: value.value });
      if (value.value >= bounds.lo && value.value <= bounds.hi) return value;
    }
    if (ranges.isProved(request)) return this.emitRangeAssumption(value, bounds.lo, bounds.hi);
    const scale = 2 ** (request.fractionBits ?? 0);
    const claim = `${subject} stays within ${bounds.lo / scale}..${bounds.hi / scale}`;
    const fault: Fault = { kind: "overflow", claim, source: this.source };
    ranges.addCheck(request, fault);
    return this.emitOperation({ op: "check", bounds, fault }, value);
  }

  /** Halts the program. Returns a value for the unreachable code that follows. */
  emitFault(kind: Fault["kind"], claim: string): AbstractValue {
    const { source } = this;
    this.emitter.terminateBlock({ kind: "stop", args: [], fault: { kind, claim, source }, source });
    return UNDEFINED;
  }

  /** Declares to the optimiser that `value` is within `lo..hi`, without a run-time check. */
  emitRangeAssumption(value: Value, lo: number, hi: number): Value {
    return value.op === "const" ? value : this.emitOperation({ op: "check", bounds: { lo, hi } }, value);
  }

  joinPaths(paths: readonly Path[]): void {
    this.emitter.joinPaths(paths, this.source);
  }
}
