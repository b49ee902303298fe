/** The exported constants of a compiled file, as assembly symbols. */
import { getByteWidth, getEnclosingRange } from "../../compiler/analysis/interval.ts";
import type { Range } from "../../compiler/ir/types.ts";
import { encodeTable } from "../../compiler/select/routines.ts";

export interface ConstantTable {
  readonly name: string;
  readonly length: number;
  readonly range: Range;
  readonly bytes: readonly number[];
}

export interface ExportedConstants {
  readonly numbers: Map<string, number>;
  readonly tables: ConstantTable[];
  /** The exports that have no form in assembly. */
  readonly omittedNames: string[];
}

const isNumeric = (value: unknown): boolean =>
  typeof value === "boolean" || (Number.isInteger(value) && Math.abs(Number(value)) < 2 ** 31);

/** An object, an enum or a nested array becomes one symbol for each member: `NAME_key`. */
export function collectConstants(exports: readonly (readonly [string, unknown])[]): ExportedConstants {
  const constants: ExportedConstants = { numbers: new Map(), tables: [], omittedNames: [] };
  const addValue = (name: string, value: unknown, ancestors: readonly unknown[]): void => {
    const values = Array.isArray(value) || ArrayBuffer.isView(value) ? Array.from(value as ArrayLike<unknown>) : [];
    const isSymbol = /^(?![axy]$)[a-z_]\w*$/i.test(name);
    const isContainer = typeof value === "object" && value !== null && !ancestors.includes(value);
    const members = isContainer ? Object.entries(value) : [];
    if (isSymbol && isNumeric(value)) constants.numbers.set(name, Number(value));
    else if (isSymbol && values.length > 0 && values.every(isNumeric)) {
      const numbers = values.map(Number);
      const range = getEnclosingRange(numbers);
      const bytes = encodeTable({ name, range, values: numbers, space: "rom" });
      constants.tables.push({ name, length: bytes.length / getByteWidth(range), range, bytes });
    } else if (isSymbol && members.length > 0) {
      const isReverseMapping = (key: string, member: unknown): boolean =>
        typeof member === "string" && Reflect.get(value as object, member) === Number(key);
      for (const [key, member] of members)
        if (!isReverseMapping(key, member)) addValue(`${name}_${key}`, member, [...ancestors, value]);
    } else constants.omittedNames.push(name);
  };
  for (const [name, value] of exports) addValue(name, value, []);
  return constants;
}
