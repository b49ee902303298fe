/** Runs compiled code on a cycle-exact 6502, with random values in the registers, flags and locals at every call. */
import type { MachineCode, PlacedVariable } from "../../../src/compiler/machine-code.ts";
import { INITIALISER } from "../../../src/m6502/target.ts";
import type { Machine } from "./contract.ts";
import { createSeededRandom } from "./random.ts";
import type { VisibleField } from "./test-program.ts";

/** A CPU with the program in its ROM. */
export interface Board {
  /** RAM, indexed by read address. */
  readonly memory: Uint8Array;
  /** Returns the cycle count, and the fault code if the call stopped at one. Throws on an invalid bus access. */
  callEntry(entry: string): { cycles: number; fault?: number };
}

/** The addresses of a cell's bytes. */
export interface CellLocation {
  readonly low: number;
  readonly high?: number;
  readonly signed: boolean;
}

export function createCellAccessors(
  memory: Uint8Array,
  cells: readonly CellLocation[],
): Pick<Machine, "readState" | "writeState"> {
  return {
    writeState(values) {
      for (let i = 0; i < cells.length; i++) {
        const { low, high } = cells[i];
        memory[low] = values[i];
        if (high !== undefined) memory[high] = values[i] >> 8;
      }
    },
    readState: () =>
      cells.map(({ low, high, signed }) => {
        const [value, unusedBits] = high === undefined ? [memory[low], 24] : [memory[low] | (memory[high] << 8), 16];
        return signed ? (value << unusedBits) >> unusedBits : value;
      }),
  };
}

const listAddresses = ({ address, length, width }: PlacedVariable): number[] =>
  Array.from({ length: length * width }, (_, offset) => address + offset);

export const listVariableAddresses = (code: MachineCode): number[] => code.variables.flatMap(listAddresses);

export function createCpuMachine(board: Board, code: MachineCode, fields: readonly VisibleField[]): Machine {
  const { memory } = board;
  const random = createSeededRandom(1);
  const hasInitialiser = code.routines.some(({ name }) => name === INITIALISER);
  const variableAddresses = listVariableAddresses(code);
  const locals = code.variables.filter(({ name }) => name === "toady_locals").flatMap(listAddresses);
  const cells = fields.flatMap(({ key, field, lo }) => {
    const variable = code.variables.find((candidate) => candidate.field === field);
    if (!variable) throw new Error(`the exported field ${key} has no RAM`);
    const { address, length, width } = variable;
    return field.cells.map((_, i) => ({
      low: address + i,
      high: width > 1 ? address + length + i : undefined,
      signed: lo < 0,
    }));
  });
  return {
    ...createCellAccessors(memory, cells),
    powerOn() {
      for (const address of variableAddresses) memory[address] = 0;
      if (hasInitialiser) board.callEntry(INITIALISER);
    },
    callEntry(entry) {
      for (const address of locals) memory[address] = random(256);
      const { fault } = board.callEntry(entry);
      if (fault === undefined) return undefined;
      const faults = code.faults.filter((candidate) => candidate.code === fault);
      if (faults.length === 0) throw new Error(`stopped with the code ${fault}, which belongs to no range check`);
      return faults;
    },
  };
}
