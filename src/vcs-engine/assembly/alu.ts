/** The data operations of the 6502, on sets of byte values. */

export const CARRY = 1;
export const ZERO = 2;
export const OVERFLOW = 0x40;
export const NEGATIVE = 0x80;

/** A set of bytes: bit n is set if n is a member. */
export type Bytes = bigint;

export const ANY_BYTE: Bytes = (1n << 256n) - 1n;
export const createSingleton = (value: number): Bytes => 1n << BigInt(value & 255);

/** Returns the bytes of the integers from `lo` to `hi`, which may be negative. */
export function createRange(lo: number, hi: number): Bytes {
  let bytes = 0n;
  for (let value = lo; value <= Math.min(hi, lo + 255); value++) bytes |= createSingleton(value);
  return bytes;
}

/** The results of an operation that give one combination of flags. */
export interface Outcome {
  readonly flags: number;
  readonly results: Bytes;
  /** The members of the first operand that can give these flags. */
  readonly operands: Bytes;
}

/** Each returns the result byte, plus 256 times the flags C and V. */
const addWithCarry = (a: number, b: number, carry: number): number => {
  const sum = a + b + carry;
  return (sum & 511) | (((a ^ sum) & (b ^ sum) & 0x80) << 7);
};

interface Operation {
  readonly compute: (a: number, b: number, carry: number) => number;
  readonly changedFlags: number;
}

const NZ = NEGATIVE | ZERO;
const defineOperation = (extraFlags: number, compute: Operation["compute"]): Operation => ({
  compute,
  changedFlags: NZ | extraFlags,
});

export const OPERATIONS: Readonly<Record<string, Operation | undefined>> = {
  load: defineOperation(0, (a) => a),
  and: defineOperation(0, (a, b) => a & b),
  ora: defineOperation(0, (a, b) => a | b),
  eor: defineOperation(0, (a, b) => a ^ b),
  adc: defineOperation(CARRY | OVERFLOW, addWithCarry),
  sbc: defineOperation(CARRY | OVERFLOW, (a, b, carry) => addWithCarry(a, b ^ 255, carry)),
  cmp: defineOperation(CARRY, (a, b) => a + (b ^ 255) + 1),
  bit: defineOperation(OVERFLOW, (b, a) => (a & b) | ((b & (NEGATIVE | OVERFLOW)) << 8)),
  inc: defineOperation(0, (a) => (a + 1) & 255),
  dec: defineOperation(0, (a) => (a - 1) & 255),
  asl: defineOperation(CARRY, (a) => a << 1),
  rol: defineOperation(CARRY, (a, _, carry) => (a << 1) | carry),
  lsr: defineOperation(CARRY, (a) => (a >> 1) | ((a & 1) << 8)),
  ror: defineOperation(CARRY, (a, _, carry) => (a >> 1) | (carry << 7) | ((a & 1) << 8)),
};

/** Evaluates operations on sets, and caches the results. */
export class SetAlu {
  private readonly members = new Map<Bytes, number[]>();
  private readonly outcomes = new Map<string, Outcome[]>();
  private readonly ids = new Map<number[], number>();

  listMembers(bytes: Bytes): number[] {
    return this.members.getOrInsertComputed(bytes, () => {
      const bits = bytes.toString(2);
      return Array.from(bits, (_, value) => value).filter((value) => bits[bits.length - 1 - value] === "1");
    });
  }

  /** Groups the results of operation `name` by the values of those flags of `flagMask` that it changes. */
  evaluate(name: string, first: Bytes, second: Bytes, carry: number, flagMask: number): Outcome[] {
    const [firstMembers, secondMembers] = [this.listMembers(first), this.listMembers(second)];
    const getId = (members: number[]): number => this.ids.getOrInsert(members, this.ids.size);
    return this.outcomes.getOrInsertComputed(
      `${name} ${getId(firstMembers)} ${getId(secondMembers)} ${carry} ${flagMask}`,
      () => {
        const { compute, changedFlags } = OPERATIONS[name] as Operation;
        const groups = new Map<number, { results: Set<number>; operands: Set<number> }>();
        for (const a of firstMembers) {
          for (const b of secondMembers) {
            const packed = compute(a, b, carry);
            const result = packed & 255;
            const flags = ((packed >> 8) | (result & NEGATIVE) | (result === 0 ? ZERO : 0)) & changedFlags & flagMask;
            const group = groups.getOrInsertComputed(flags, () => ({ results: new Set(), operands: new Set() }));
            group.results.add(result);
            group.operands.add(a);
          }
        }
        const toBytes = (values: Set<number>): Bytes =>
          values.values().reduce((bytes, value) => bytes | createSingleton(value), 0n);
        return [...groups].map(([flags, { results, operands }]) => ({
          flags,
          results: toBytes(results),
          operands: toBytes(operands),
        }));
      },
    );
  }
}
