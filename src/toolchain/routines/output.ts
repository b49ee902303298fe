/** Formats compiled routines as a file that a host program includes. */
import { HOST_SYMBOL_PREFIX } from "../../compiler/ir/external.ts";
import type { ModuleLoader } from "../../compiler/load/index.ts";
import { FAULT_LABEL, type MachineCode, type MemoryMap } from "../../compiler/machine-code.ts";
import { listFlatStatements } from "../../linker/flat.ts";
import { emitTableStatements } from "../../linker/fragments.ts";
import { getVariableBytes } from "../../linker/link.ts";
import {
  createComment,
  createSourceLineFormatter,
  formatFaultTable,
  insertSourceComments,
} from "../../linker/listing.ts";
import type { Statement } from "../../m6502/statement.ts";
import { renameSymbols } from "../../m6502/symbols.ts";
import { INITIALISER } from "../../m6502/target.ts";
import type { ExportedConstants } from "./constants.ts";
import type { Convention } from "./convention.ts";
import { computeWorstCaseCycles } from "./cycles.ts";
import { describeData, describeRoutine } from "./header.ts";
import { HOST_FAULT, type RamArea, SYNTAXES, type SyntaxName } from "./syntax.ts";

export interface CompiledModule {
  readonly loader: ModuleLoader;
  readonly code: MachineCode;
  /** By routine name. */
  readonly conventions: ReadonlyMap<string, Convention>;
  readonly exportedVariables: ReadonlySet<string>;
  readonly constants: ExportedConstants;
}

const SUPERCHIP = { write: 0x1000, read: 0x1080, size: 128 };
/** The code is compiled for these addresses, and the host relocates it. */
export const MEMORY_MAP: MemoryMap = { zeroPage: { start: 0, size: 256 }, splitPort: SUPERCHIP };

function listRamAreas({ variables }: MachineCode, prefix: string): RamArea[] {
  const countBytes = (space: string): number =>
    variables.reduce((sum, variable) => sum + (variable.space === space ? getVariableBytes(variable) : 0), 0);
  const zeroPage: RamArea = {
    hostSymbol: "TOADY_RAM",
    symbol: `${prefix}_ram`,
    byteCount: countBytes("zeroPage"),
    formatFitTest: (end) => `${end} <= 256`,
    description: "zero page",
  };
  const superChip: RamArea = {
    hostSymbol: "TOADY_SUPERCHIP",
    symbol: `${prefix}_superchip`,
    byteCount: countBytes("splitPort"),
    formatFitTest: (end) => `[[${end}] & $fff] <= ${SUPERCHIP.size}`,
    description: "the SuperChip's write port",
  };
  return superChip.byteCount > 0 ? [zeroPage, superChip] : [zeroPage];
}

function listHeaderLines(module: CompiledModule, areas: readonly RamArea[], initialiser?: string): string[] {
  const { loader, code, conventions, exportedVariables, constants } = module;
  const cycles = computeWorstCaseCycles(code, MEMORY_MAP, [...conventions.keys()], exportedVariables);
  const data = [...code.variables.filter(({ name }) => exportedVariables.has(name)), ...constants.tables];
  return [
    `Made by toady2600 from ${loader.entryFile}.`,
    ...areas.map(
      ({ hostSymbol, byteCount, description }) =>
        `Set ${hostSymbol} before including it: its variables take ${byteCount} bytes of ${description} from there.`,
    ),
    "The variables of a file that is included later follow them.",
    ...(initialiser ? [`Before the first call, zero those bytes and then call ${initialiser}.`] : []),
    "",
    "Call a routine with jsr and decimal mode off. It may change every register, and trusts the stated ranges.",
    "Its cycles include jsr and rts, hold at any address, and exclude the host's routines and waits for WSYNC.",
    ...[...conventions].flatMap(([name, convention]) => describeRoutine(name, convention, cycles.get(name))),
    ...(data.length > 0 ? ["", "Data:", ...data.map(describeData)] : []),
    "",
  ];
}

export function formatModule(module: CompiledModule, syntaxName: SyntaxName): string {
  const { loader, code, conventions, exportedVariables, constants } = module;
  const syntax = SYNTAXES[syntaxName];
  // Local labels would need a scope of their own, which would end the host's. An exported name is unique, though.
  const prefix = `toady_${[...conventions.keys()][0]}`;
  const fileStem = loader.entryFile
    .replace(/^.*\/|\.[^./]*$/g, "")
    .replace(/\W/g, "_")
    .replace(/^\d/, "_$&");
  const initialiser = code.routines.some(({ name }) => name === INITIALISER) ? `${fileStem}_initialise` : undefined;
  const areas = listRamAreas(code, prefix);
  const publicNames = new Set([
    ...conventions.keys(),
    ...[...exportedVariables].flatMap((name) => [name, `${name}_w`]),
    ...constants.numbers.keys(),
    ...constants.tables.map(({ name }) => name),
    ...areas.map(({ symbol }) => symbol),
  ]);
  const getOutputName = (name: string): string => {
    if (name.startsWith(HOST_SYMBOL_PREFIX)) return name.slice(HOST_SYMBOL_PREFIX.length);
    if (name === INITIALISER && initialiser) return initialiser;
    return publicNames.has(name) ? name : `${prefix}__${name}`;
  };
  // The printer must know which operands are in zero page, which any typical start address determines.
  const sampleSymbols = new Map(
    [...code.symbols].map(([name, address]) => [
      getOutputName(name),
      address < SUPERCHIP.write ? Math.min(0x80 + address, 0xff) : address,
    ]),
  );
  const formatStatements = (statements: readonly Statement[]): string =>
    syntax.formatStatements(
      statements.map((statement) => renameSymbols(statement, getOutputName)),
      sampleSymbols,
    );

  const quote = createSourceLineFormatter(loader.texts);
  const hasFaults = code.faults.length > 0;
  const headerLines = [
    ...listHeaderLines(module, areas, initialiser),
    ...(hasFaults
      ? [`A failed range check jumps to ${HOST_FAULT} with its code in A, ${syntax.faultDescription}.`]
      : []),
    ...formatFaultTable(code, quote),
  ];
  const equates = [...code.symbols].map(([name, address]): Statement => {
    const [area, offset] = address < SUPERCHIP.write ? [areas[0], address] : [areas[1], address - SUPERCHIP.write];
    return { kind: "equate", name, value: { symbol: area.symbol, offset } };
  });
  const compiledTables = code.routines.flatMap(({ tables }) => tables);
  const tableStatements = constants.tables.flatMap(({ name, bytes }): Statement[] => {
    const equalTable = compiledTables.find((table) => table.bytes.join() === bytes.join());
    return equalTable
      ? [{ kind: "equate", name, value: { symbol: equalTable.name, offset: 0 } }]
      : emitTableStatements({ name, bytes, lead: 0 });
  });
  return [
    formatStatements(headerLines.map(createComment)),
    ...areas.map(syntax.formatAllocation),
    formatStatements(equates) + [...constants.numbers].map(([name, value]) => `${name} = ${value}\n`).join(""),
    formatStatements([...insertSourceComments(listFlatStatements(code), quote), ...tableStatements]),
    ...(hasFaults ? [syntax.formatFaultHandler(getOutputName(FAULT_LABEL))] : []),
    // A host with one compiled file may use this name instead.
    ...(initialiser && syntaxName === "dasm" ? [`${INITIALISER} set ${initialiser}\n`] : []),
  ].join("\n");
}
