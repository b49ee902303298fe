/**
 * The id of an interned set of bytes. Sets are compared with `===`, and every operation on them can be memoised. The
 * ids 0 to 255 denote the singleton sets.
 */
export type ByteSet = number;

export const ANY_BYTE: ByteSet = 256;
export const EMPTY_SET: ByteSet = 257;
/** The set {0, 1}: a flag whose value is unknown. */
export const ANY_BIT: ByteSet = 258;
/** Every set id is below this value. When the ids are exhausted, each new set is widened to `ANY_BYTE`. */
export const MAX_SET_COUNT = 1 << 15;

/** A binary operation on more member pairs than this returns a superset of the exact result. */
const MAX_EXACT_PAIRS = 512;

const WORDS_PER_SET = 8;

const ALL_BYTES: readonly number[] = Array.from({ length: 256 }, (_, byte) => byte);

export interface AdditionResult {
  readonly value: ByteSet;
  readonly carry: ByteSet;
  readonly overflow: ByteSet;
}

export type UnaryOperation = (a: ByteSet) => ByteSet;
export type BinaryOperation<Result = ByteSet> = (a: ByteSet, b: ByteSet) => Result;

export function memoiseOperation<Result>(compute: BinaryOperation<Result>): BinaryOperation<Result> {
  const cache = new Map<number, Result>();
  return (a, b) => {
    const key = a * MAX_SET_COUNT + b;
    let result = cache.get(key);
    if (result === undefined) {
      result = compute(a, b);
      cache.set(key, result);
    }
    return result;
  };
}

function mapPairs(
  left: readonly number[],
  right: readonly number[],
  operation: (a: number, b: number) => number,
): number[] {
  const results: number[] = [];
  for (const x of left) for (const y of right) results.push(operation(x, y));
  return results;
}

export class ByteSetTable {
  /** The members of each set in ascending order, indexed by set id. */
  readonly members: (readonly number[])[] = [];
  /** A 256-bit bitmap for each set. */
  readonly #bits = new Int32Array((MAX_SET_COUNT + 1) * WORDS_PER_SET);
  /** An open-addressing hash table. A slot contains a set id plus 1, or 0 if it is empty. */
  readonly #slots = new Uint16Array(2 * MAX_SET_COUNT);

  constructor() {
    for (const members of [...ALL_BYTES.map((byte) => [byte]), ALL_BYTES, [], [0, 1]]) this.#internValues(members);
  }

  internSet(values: readonly number[]): ByteSet {
    return values.length === 1 ? values[0] & 255 : this.#internValues(values);
  }

  #internValues(values: readonly number[]): ByteSet {
    const bits = this.#bits;
    const candidateOffset = this.members.length * WORDS_PER_SET;
    bits.fill(0, candidateOffset, candidateOffset + WORDS_PER_SET);
    for (const value of values) bits[candidateOffset + ((value >> 5) & 7)] |= 1 << value;
    return this.#internCandidate();
  }

  /** Interns the candidate bitmap stored after the last set in `#bits`, and returns its id. */
  #internCandidate(): ByteSet {
    const [bits, slots, nextId] = [this.#bits, this.#slots, this.members.length];
    const candidateOffset = nextId * WORDS_PER_SET;
    let hash = 0;
    for (let word = 0; word < WORDS_PER_SET; word++)
      hash = Math.imul(hash ^ (hash >>> 15) ^ bits[candidateOffset + word], 0x2c1b3c6d);
    let slot = (hash >>> 16) % slots.length;
    for (; slots[slot] !== 0; slot = (slot + 1) % slots.length) {
      const set = slots[slot] - 1;
      let word = 0;
      while (word < WORDS_PER_SET && bits[set * WORDS_PER_SET + word] === bits[candidateOffset + word]) word++;
      if (word === WORDS_PER_SET) return set;
    }
    if (nextId === MAX_SET_COUNT) return ANY_BYTE;
    const members: number[] = [];
    for (let word = 0; word < WORDS_PER_SET; word++) {
      for (let remainingBits = bits[candidateOffset + word]; remainingBits !== 0; remainingBits &= remainingBits - 1)
        members.push(32 * word + 31 - Math.clz32(remainingBits & -remainingBits));
    }
    slots[slot] = this.members.push(members);
    return nextId;
  }

  /** Returns the set of the low bytes of the integers from `lo` to `hi` inclusive. */
  internRange(lo: number, hi: number): ByteSet {
    return hi - lo >= 255 ? ANY_BYTE : this.#internSequence(lo & 255, hi - lo + 1);
  }

  readonly #internSequence = memoiseOperation((first, length) =>
    this.internSet(ALL_BYTES.slice(0, length).map((offset) => first + offset)),
  );

  getMin(set: ByteSet): number {
    return this.members[set][0];
  }

  getMax(set: ByteSet): number {
    return this.members[set][this.members[set].length - 1];
  }

  hasMember(set: ByteSet, byte: number): boolean {
    return (this.#bits[set * WORDS_PER_SET + (byte >> 5)] & (1 << byte)) !== 0;
  }

  computeUnion(a: ByteSet, b: ByteSet): ByteSet {
    if (a === b || a === ANY_BYTE || b === EMPTY_SET) return a;
    if (b === ANY_BYTE || a === EMPTY_SET) return b;
    const [bits, candidateOffset] = [this.#bits, this.members.length * WORDS_PER_SET];
    for (let word = 0; word < WORDS_PER_SET; word++)
      bits[candidateOffset + word] = bits[a * WORDS_PER_SET + word] | bits[b * WORDS_PER_SET + word];
    return this.#internCandidate();
  }

  /** Lifts `operation` from bytes to sets. */
  liftUnary(operation: (byte: number) => number): UnaryOperation {
    const cache: ByteSet[] = [];
    return (set) => {
      if (set < 256) return operation(set) & 255;
      cache[set - 256] ??= this.internSet(this.members[set].map(operation));
      return cache[set - 256];
    };
  }

  /** Lifts `operation`, which must compute each bit independently, from bytes to sets. */
  liftBitwise(operation: (a: number, b: number) => number): BinaryOperation {
    const lifted = memoiseOperation((a, b) => {
      const [left, right] = [this.members[a], this.members[b]];
      if (left.length * right.length <= MAX_EXACT_PAIRS) return this.internSet(mapPairs(left, right, operation));
      const getBitBounds = (bytes: readonly number[]): number[] => [
        bytes.reduce((x, y) => x & y),
        bytes.reduce((x, y) => x | y),
      ];
      const [definiteBits, possibleBits] = getBitBounds(
        getBitBounds(left).flatMap((x) => getBitBounds(right).map((y) => operation(x, y))),
      );
      return this.internSet(
        ALL_BYTES.filter((byte) => (byte & definiteBits) === definiteBits && (byte | possibleBits) === possibleBits),
      );
    });
    return (a, b) => (a < 256 && b < 256 ? operation(a, b) : lifted(a, b));
  }

  /** Returns an operation that selects the members of its first set that satisfy `predicate` with its second set. */
  createFilter(predicate: (byte: number, operandSet: ByteSet) => boolean): BinaryOperation {
    return memoiseOperation((a, b) => this.internSet(this.members[a].filter((byte) => predicate(byte, b))));
  }

  readonly #addersByCarry = [[0], [1], [0, 1]].map((carries) =>
    memoiseOperation((a, b) => this.#computeSum(a, b, carries)),
  );

  /** Returns the possible results of ADC for the operands `a` and `b` and the incoming `carry`. */
  addWithCarry(a: ByteSet, b: ByteSet, carry: ByteSet): AdditionResult {
    return this.#addersByCarry[Math.min(carry, 2)](a, b);
  }

  #computeSum(a: ByteSet, b: ByteSet, carries: readonly number[]): AdditionResult {
    const [left, right] = [this.members[a], this.members[b]];
    const lo = this.getMin(a) + this.getMin(b) + carries[0];
    const hi = this.getMax(a) + this.getMax(b) + carries[carries.length - 1];
    const carry = lo >> 8 === hi >> 8 ? lo >> 8 : ANY_BIT;
    if (left.length * right.length > MAX_EXACT_PAIRS)
      return { value: this.internRange(lo, hi), carry, overflow: ANY_BIT };
    const sums: number[] = [];
    let overflows = 0;
    for (const x of left) {
      for (const y of right) {
        for (const c of carries) {
          sums.push(x + y + c);
          overflows |= (x ^ (x + y + c)) & (y ^ (x + y + c)) & 128 ? 2 : 1;
        }
      }
    }
    return {
      value: lo === hi ? lo & 255 : this.internSet(sums),
      carry,
      overflow: overflows === 3 ? ANY_BIT : overflows - 1,
    };
  }
}
