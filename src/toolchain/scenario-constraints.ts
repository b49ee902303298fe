/** Converts assumptions about declared state to constraints on the bytes of RAM. */
import type { MachineCode, PlacedVariable } from "../compiler/machine-code.ts";
import { getCellReference } from "../lang/index.ts";
import type { Assumption, Scenario } from "../lang/scenario.ts";

/** An address, and the byte values that it can hold. */
export type ByteConstraint = readonly [address: number, bytes: readonly number[]];

const getByteAddress = ({ address, length }: PlacedVariable, index: number, byte: number): number =>
  address + byte * length + index;

const BYTE_VALUES = Array.from({ length: 256 }, (_, byte) => byte);

/** Returns the bytes at `address` in which every bit field is in its declared range, and every other bit is 0. */
function listPackedBytes(variables: readonly PlacedVariable[], address: number): number[] {
  let bytes = [0];
  for (const { bitField, range, ...variable } of variables) {
    if (!bitField || variable.address !== address) continue;
    const values = BYTE_VALUES.slice(range.lo, range.hi + 1);
    bytes = bytes.flatMap((byte) => values.map((value) => byte | (value << bitField.shift)));
  }
  return bytes;
}

/** Returns the invariant between any two entry calls: every cell of declared state is inside its range. */
export const getDeclaredRangeConstraints = ({ variables }: MachineCode): ByteConstraint[] =>
  variables.flatMap((variable) => {
    const { field, address, length, width, range, bitField } = variable;
    return Array.from({ length: field ? width : 0 }).flatMap((_, byte) => {
      const [lo, hi] = [range.lo >> (8 * byte), range.hi >> (8 * byte)];
      const bytes = bitField
        ? listPackedBytes(variables, address)
        : Array.from({ length: Math.min(256, hi - lo + 1) }, (_, offset) => (lo + offset) & 255);
      return Array.from({ length }, (_, index): ByteConstraint => [getByteAddress(variable, index, byte), bytes]);
    });
  });

export function getScenarioConstraints({ assume }: Scenario, code: MachineCode): ByteConstraint[] {
  const constraints = new Map<number, readonly number[]>();
  for (const assumption of assume) {
    for (const [address, bytes] of getAssumptionConstraints(assumption, code, constraints))
      constraints.set(address, bytes);
  }
  return [...constraints];
}

/** `previousConstraints` are those of the scenario's earlier assumptions, which may concern other bits of a byte. */
function getAssumptionConstraints(
  { container, key, values }: Assumption,
  { variables, resumePoints }: MachineCode,
  previousConstraints: ReadonlyMap<number, readonly number[]>,
): ByteConstraint[] {
  const cell = getCellReference(container, key);
  if (!cell || values.length + Number(cell.field.type.kind === "script") === 0) {
    throw new Error(`scenario assumption "${key}" is not a cell of declared state, or has no values`);
  }
  const variable = variables.find(({ field }) => field === cell.field);
  if (!variable || variable.width === 0 || cell.index >= variable.length) return [];
  const isScript = cell.field.type.kind === "script";
  const numbers = isScript ? [0] : values.map(Number);
  for (const { field, origin, value } of isScript ? resumePoints : [])
    if (field === cell.field && values.includes(origin)) numbers.push(value);
  const { bitField } = variable;
  if (bitField) {
    const address = getByteAddress(variable, cell.index, 0);
    const bytes = previousConstraints.get(address) ?? listPackedBytes(variables, variable.address);
    return [[address, bytes.filter((byte) => numbers.includes((byte & bitField.mask) >> bitField.shift))]];
  }
  const lowByteConstraint: ByteConstraint = [
    getByteAddress(variable, cell.index, 0),
    numbers.map((number) => number & 255),
  ];
  if (variable.width === 1) return [lowByteConstraint];
  return [lowByteConstraint, [getByteAddress(variable, cell.index, 1), numbers.map((number) => (number >> 8) & 255)]];
}
