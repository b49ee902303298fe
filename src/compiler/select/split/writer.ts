/** Emits byte operations, folding those with a known result. Multi-byte values are little-endian. */
import type { SourceLocation } from "../../../diagnostics/source-location.ts";
import {
  type ByteBlock,
  type ByteOperation,
  type ByteTerminator,
  type CarryInput,
  getConstantValue,
  type Operand,
  OperandPool,
} from "../byte-ir.ts";

export type ByteOperands = Operand[];

export class ByteWriter {
  readonly operands = new OperandPool();
  readonly zero = this.operands.getConstant(0);
  currentBlock = this.createBlock(1);
  source?: SourceLocation;

  createBlock(frequency: number): ByteBlock {
    return {
      id: 0,
      operations: [],
      terminator: { kind: "stop", carry: "any" },
      successors: [],
      predecessors: [],
      frequency,
      loop: undefined,
    };
  }

  /** Creates a block whose frequency is `relativeFrequency` times that of the current block. */
  createRelativeBlock(relativeFrequency: number): ByteBlock {
    return this.createBlock(this.currentBlock.frequency * relativeFrequency);
  }

  getConstant(value: number): Operand {
    return this.operands.getConstant(value);
  }

  appendOperation(
    op: ByteOperation["op"],
    destination: Operand | undefined,
    a?: Operand,
    b?: Operand,
    carry: CarryInput = "any",
  ): ByteOperation {
    const operation: ByteOperation = {
      op,
      destination,
      a,
      b,
      carry,
      carryOut: undefined,
      borrowsIfNegative: undefined,
      call: undefined,
      source: this.source,
    };
    this.currentBlock.operations.push(operation);
    return operation;
  }

  emitOperation(op: ByteOperation["op"], a?: Operand, b?: Operand, carry: CarryInput = "any"): Operand {
    return this.appendOperation(op, this.operands.createLocal(), a, b, carry).destination as Operand;
  }

  setTerminator(kind: ByteTerminator["kind"], successors: ByteBlock[], fields: Partial<ByteTerminator> = {}): void {
    this.currentBlock.terminator = {
      kind,
      a: undefined,
      b: undefined,
      carry: kind === "carry" ? "flag" : "any",
      source: this.source,
      ...fields,
    };
    this.currentBlock.successors = successors;
  }

  /** Terminates the current block with a jump to `block`, and makes `block` current. */
  continueInBlock(block: ByteBlock): void {
    this.setTerminator("jump", [block]);
    this.currentBlock = block;
  }

  /** Copies `bytes` to new locals, which may be reassigned. */
  copyToLocals(bytes: ByteOperands): ByteOperands {
    return bytes.map((byte) => this.emitOperation("move", byte));
  }

  assignBytes(destination: ByteOperands, source: ByteOperands): void {
    for (const [i, byte] of destination.entries()) this.appendOperation("move", byte, source[i]);
  }

  emitBitwise(op: "and" | "ora" | "eor", first: Operand, second: Operand): Operand {
    const [a, b] = first.kind === "number" ? [second, first] : [first, second];
    const [leftConstant, rightConstant] = [getConstantValue(a), getConstantValue(b)];
    if (leftConstant !== undefined && rightConstant !== undefined)
      return this.getConstant(
        op === "and"
          ? leftConstant & rightConstant
          : op === "ora"
            ? leftConstant | rightConstant
            : leftConstant ^ rightConstant,
      );
    if (rightConstant === (op === "and" ? 255 : 0)) return a;
    if (op !== "eor" && rightConstant === (op === "and" ? 0 : 255)) return b;
    return this.emitOperation(op, a, b);
  }

  /** Emits a multi-byte addition or subtraction. `carryOut` is the carry out of the low byte, if known. */
  emitCarryChain(op: "adc" | "sbc", leftBytes: ByteOperands, rightBytes: ByteOperands, carryOut?: 0 | 1): ByteOperands {
    const neutral = op === "adc" ? 0 : 1;
    let carry: CarryInput = neutral;
    return leftBytes.map((first, i) => {
      const [a, b] = op === "adc" && first.kind === "number" ? [rightBytes[i], first] : [first, rightBytes[i]];
      if (carry === neutral && b === this.zero) return a;
      const operation = this.appendOperation(op, this.operands.createLocal(), a, b, carry);
      if (i === 0) operation.carryOut = carryOut;
      carry = operation.carryOut ?? "flag";
      return operation.destination as Operand;
    });
  }

  /** Emits an unsigned comparison that sets the carry if `leftBytes` >= `rightBytes`. */
  emitComparison(leftBytes: ByteOperands, rightBytes: ByteOperands): void {
    const first = Math.max(
      0,
      rightBytes.findIndex((byte) => byte !== this.zero),
    );
    this.appendOperation("cmp", undefined, leftBytes[first], rightBytes[first]);
    for (let i = first + 1; i < leftBytes.length; i++) this.emitOperation("sbc", leftBytes[i], rightBytes[i], "flag");
  }

  /** Returns a local that contains the carry as 0 or 1. */
  materialiseCarry(): Operand {
    return this.emitOperation("rol", this.zero, undefined, "flag");
  }

  /** Returns an operand that is 255 if bit 7 of `byte` is set, otherwise 0. */
  emitSignExtension(byte: Operand): Operand {
    const constant = getConstantValue(byte);
    if (constant !== undefined) return this.getConstant(constant < 128 ? 0 : 255);
    this.appendOperation("cmp", undefined, this.getConstant(127), byte);
    return this.emitOperation("sbc", this.zero, this.zero, "flag");
  }

  shiftLeftOnce(bytes: ByteOperands): ByteOperands {
    return bytes.map((byte, i) => this.emitOperation("rol", byte, undefined, i === 0 ? 0 : "flag"));
  }

  /** Shifts `bytes` right by one bit, arithmetically if `signed` is true. Bit 0 is shifted into the carry. */
  shiftRightOnce(bytes: ByteOperands, signed: boolean): ByteOperands {
    if (bytes.length > 1 && bytes.at(-1) === this.zero)
      return [...this.shiftRightOnce(bytes.slice(0, -1), false), this.zero];
    if (signed) this.appendOperation("cmp", undefined, bytes[bytes.length - 1], this.getConstant(128));
    return bytes
      .toReversed()
      .map((byte, i) => this.emitOperation("ror", byte, undefined, i === 0 && !signed ? 0 : "flag"))
      .reverse();
  }

  /** Shifts `byte` by `count` bits. For 6 or 7 bits, rotating in the opposite direction is faster. */
  shiftByte(op: "rol" | "ror", byte: Operand, count: number): Operand {
    const constant = getConstantValue(byte);
    if (constant !== undefined) return this.getConstant(op === "rol" ? constant << count : constant >> count);
    const oppositeOp = op === "rol" ? "ror" : "rol";
    let result = byte;
    if (count < 6) {
      for (let i = 0; i < count; i++) result = this.emitOperation(op, result, undefined, 0);
      return result;
    }
    result = this.emitOperation(oppositeOp, result, undefined, 0);
    if (count === 7) return this.emitOperation(oppositeOp, this.zero, undefined, "flag");
    for (let i = 0; i < 2; i++) result = this.emitOperation(oppositeOp, result, undefined, "flag");
    return this.emitBitwise("and", result, this.getConstant(op === "rol" ? 0xc0 : 3));
  }

  /**
   * Emits a loop that repeats until the bytes returned by `emitBody` are all 0, for at most `maxIterations` iterations.
   */
  emitLoop(maxIterations: number, emitBody: () => ByteOperands, exitBlock = this.createRelativeBlock(1)): void {
    const head = this.createRelativeBlock(Math.max(1, maxIterations * 0.75));
    head.loop = { maxIterations, source: this.source };
    this.continueInBlock(head);
    this.setTerminator("zero", [exitBlock, head], { a: emitBody().reduce((a, b) => this.emitBitwise("ora", a, b)) });
    this.currentBlock = exitBlock;
  }

  /** Emits `count` iterations of a body. `emitBody` receives the iteration's index only if `isUnrolled` is true. */
  emitRepetitions(count: number, isUnrolled: boolean, emitBody: (iteration?: number) => void): void {
    if (isUnrolled || count <= 1) {
      for (let iteration = 0; iteration < count; iteration++) emitBody(iteration);
      return;
    }
    const counter = this.copyToLocals([this.getConstant(count)]);
    const [head, exitBlock] = [this.createRelativeBlock(count), this.createRelativeBlock(1)];
    head.loop = { maxIterations: count, source: this.source };
    this.continueInBlock(head);
    emitBody();
    this.setTerminator("zero", [exitBlock, head], { a: this.decrementCounter(counter)[0] });
    this.currentBlock = exitBlock;
  }

  decrementCounter(counter: ByteOperands): ByteOperands {
    this.assignBytes(counter, this.emitCarryChain("sbc", counter, [this.getConstant(1)]));
    return counter;
  }

  emitIfCarry(emitBody: () => void): void {
    const [thenBlock, joinBlock] = [this.createRelativeBlock(0.5), this.createRelativeBlock(1)];
    this.setTerminator("carry", [thenBlock, joinBlock]);
    this.currentBlock = thenBlock;
    emitBody();
    this.continueInBlock(joinBlock);
  }
}
