/**
 * Interprets IR, so that an incorrect result can be attributed to one stage. Also asserts the IR's range invariants.
 */
import { foldBinary, wrapInteger } from "./fold.ts";
import type { Block, Fault, Func, Program, Range, Region, Value, Variable } from "./types.ts";

/** Thrown where the ROM would halt with a fault. */
export class ProgramFaultError extends Error {
  readonly fault: Fault;

  constructor(fault: Fault) {
    super(`${fault.kind} fault: ${fault.claim}`);
    this.fault = fault;
  }
}

/** An execution of a function: yields at each `yield` operation, and returns the function's result. */
type Activation = Generator<void, number | undefined, void>;

export class Interpreter {
  private readonly program: Program;
  private readonly cellsByRegion = new Map<Region, number[]>();
  private readonly suspendedScripts = new Map<Region, Activation[]>();
  private readonly stepLimit: number;
  private stepCount = 0;

  /** `stepLimit` is the maximum number of blocks that one call may execute. */
  constructor(program: Program, stepLimit = 1_000_000) {
    this.program = program;
    this.stepLimit = stepLimit;
  }

  /** Returns the mutable contents of `region`. The cell of a suspended script is 1. */
  getCells(region: Region): number[] {
    const cells = this.cellsByRegion.get(region) ?? [...region.values];
    this.cellsByRegion.set(region, cells);
    return cells;
  }

  /** Throws `ProgramFaultError` on a range fault, and a plain `Error` if the IR is invalid. */
  callFunction(func: Func, args: readonly number[] = []): number | undefined {
    this.stepCount = 0;
    return this.invokeFunction(func, args);
  }

  private invokeFunction(func: Func, args: readonly number[]): number | undefined {
    if (args.length !== func.params.length)
      throw new Error(`${func.name} received ${args.length} arguments; expected ${func.params.length}`);
    for (const { region, resume, bodies } of this.program.scripts) {
      // After `splitScripts`, scripts are plain functions and need no special handling.
      const startsScript = bodies.some((body) => body.func === func) && hasYield(func);
      const resumesScript = func === resume && func.blocks.length === 1 && func.blocks[0].code.length === 0;
      if (!startsScript && !resumesScript) continue;
      const [slot] = args;
      const slots = this.suspendedScripts.get(region) ?? [];
      this.suspendedScripts.set(region, slots);
      if (startsScript) slots[slot] = this.createActivation(func, args);
      if (startsScript || this.getCells(region)[slot] !== 0)
        this.getCells(region)[slot] = slots[slot].next().done ? 0 : 1;
      return undefined;
    }
    const step = this.createActivation(func, args).next();
    if (!step.done) throw new Error(`${func.name} executed a yield, which is valid only in a script body`);
    return step.value;
  }

  private *createActivation(func: Func, args: readonly number[]): Activation {
    const values = new Map<Value | Variable, number | undefined>(func.params.map((param, i) => [param, args[i]]));
    const readValue = (value: Value): number => {
      const operand = value.op === "const" ? value.value : values.get(value);
      if (operand === undefined) throw new Error(`${func.name} uses an undefined ${value.op} value`);
      return operand;
    };
    let previous: Block | undefined;
    for (let block = func.blocks[0]; ;) {
      if (++this.stepCount > this.stepLimit)
        throw new Error(`${func.name} exceeded the stepLimit of ${this.stepLimit} blocks`);
      const edgeIndex = previous ? block.predecessors.indexOf(previous) : -1;
      const phis = block.code.filter(({ op }) => op === "phi");
      const incoming = phis.map(({ args }) =>
        args[edgeIndex].op === "const" ? readValue(args[edgeIndex]) : values.get(args[edgeIndex]),
      );
      for (const [index, phi] of phis.entries()) values.set(phi, incoming[index]);
      for (const value of block.code) {
        if (value.op === "yield") yield;
        else if (value.op === "set") values.set(value.variable, readValue(value.args[0]));
        else if (value.op === "get") values.set(value, values.get(value.variable));
        else if (value.op !== "phi") values.set(value, this.executeOperation(value, value.args.map(readValue)));
      }
      const { terminator, successors } = block;
      const [operand] = terminator.args.map(readValue);
      if (terminator.kind === "return") return operand;
      if (terminator.kind === "stop")
        throw terminator.fault
          ? new ProgramFaultError(terminator.fault)
          : new Error(`${func.name} executed a stop terminator that has no fault and must be unreachable`);
      let successorIndex = terminator.kind === "branch" && operand === 0 ? 1 : 0;
      if (terminator.kind === "switch")
        successorIndex = terminator.cases.findIndex((caseValues) => caseValues.includes(operand));
      [previous, block] = [block, successors[successorIndex < 0 ? successors.length - 1 : successorIndex]];
    }
  }

  private executeOperation(value: Value, args: readonly number[]): number | undefined {
    const [a, b] = args;
    switch (value.op) {
      case "abs":
        return Math.abs(a);
      case "wrap":
        return wrapInteger(a, value.bounds);
      case "check":
        if (value.fault && !isInRange(a, value.bounds)) throw new ProgramFaultError(value.fault);
        return assertInRange(a, value.bounds, "the operand of an assumption");
      case "nonzero":
        if (a === 0) throw new ProgramFaultError(value.fault);
        return a;
      case "load":
      case "store": {
        const { region } = value;
        const cells = this.getCells(region);
        assertInRange(a, { lo: 0, hi: cells.length - 1 }, `the index into ${region.name}`);
        if (value.op === "store") cells[a] = assertInRange(b, region.range, `the value stored in ${region.name}`);
        return cells[a];
      }
      case "call":
        return this.invokeFunction(value.callee, args);
      case "const":
      case "param":
      case "get":
      case "set":
      case "phi":
      case "yield":
        throw new Error(`value.op is "${value.op}"; expected an arithmetic, memory or call operation`);
      default:
        return foldBinary(value.op, a, b);
    }
  }
}

const hasYield = (func: Func): boolean => func.blocks.some(({ code }) => code.some(({ op }) => op === "yield"));
const isInRange = (operand: number, { lo, hi }: Range): boolean => operand >= lo && operand <= hi;

function assertInRange(operand: number, range: Range, description: string): number {
  if (!isInRange(operand, range)) throw new Error(`${description} is ${operand}; expected ${range.lo}..${range.hi}`);
  return operand;
}
