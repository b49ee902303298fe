/** The lines of the output's header comment that describe the routines and the data. */
import { getByteWidth } from "../../compiler/analysis/interval.ts";
import type { Range } from "../../compiler/ir/types.ts";
import type { PlacedVariable } from "../../compiler/machine-code.ts";
import type { ConstantTable } from "./constants.ts";
import { type Convention, getTypeRange, isBooleanRange, REGISTER_NAMES } from "./convention.ts";

const formatRange = ({ lo, hi }: Range): string => `${lo}..${hi}${lo < 0 ? " in two's complement" : ""}`;

const formatRegisters = (registers: readonly string[]): string =>
  registers.join(", ").toUpperCase() + (registers.length > 1 ? " (low byte first)" : "");

export function describeRoutine(name: string, { parameters, result }: Convention, cycles?: number): string[] {
  const describeResult = (range: Range): string =>
    isBooleanRange(range)
      ? "A, 0 or 1, and the same in the carry"
      : `${formatRegisters(REGISTER_NAMES.slice(0, getByteWidth(range)))}, ${formatRange(range)}`;
  return [
    `  ${name}: ${cycles === undefined ? "no cycle bound was found for a loop" : `at most ${cycles} cycles`}`,
    ...parameters.map(({ name: parameter, type, registers }) => {
      const location = registers.length > 0 ? formatRegisters(registers) : `the variable ${name}_${parameter}`;
      return `    parameter ${parameter}: ${location}, ${formatRange(getTypeRange(type))}`;
    }),
    ...(result ? [`    result: ${describeResult(result)}`] : []),
  ];
}

export function describeData(data: PlacedVariable | ConstantTable): string {
  const { name, length, range } = data;
  const width = getByteWidth(range);
  const byteOrder = length > 1 ? `byte b of entry i is at ${name}+${length}*b+i, low byte first` : "low byte first";
  const space = "space" in data ? data.space : "rom";
  const parts = [
    `${length > 1 ? `${length} entries of ` : ""}${width} byte${width > 1 ? "s" : ""}`,
    formatRange(range),
    ...(width > 1 ? [byteOrder] : []),
    { rom: "in ROM", zeroPage: "in zero page", splitPort: `in the SuperChip, written at ${name}_w` }[space],
  ];
  return `  ${name}: ${parts.join("; ")}`;
}
