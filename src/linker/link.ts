/** Links compiled routines and a target's hand-written sections into one bank-switched ROM image. */

import type { MachineCode, PlacedVariable, RamAllocator } from "../compiler/machine-code.ts";
import { CompileError, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { assembleStatements, collectConstants } from "../m6502/assemble.ts";
import type { Assembly, LocatedStatement } from "../m6502/assembly.ts";
import { ControlFlowGraph } from "../m6502/flow.ts";
import { checkCycleAnnotations } from "../m6502/scanline-check.ts";
import { computeStackUsage, type StackUsage } from "../m6502/stack.ts";
import type { Statement } from "../m6502/statement.ts";
import { listLabels, type SymbolTable } from "../m6502/symbols.ts";
import type { CartridgeScheme, Target } from "../m6502/target.ts";
import { getPositionKey, type PlacedFragment } from "./addresses.ts";
import type { BankSelection } from "./bank-search.ts";
import { createSignatureConflictWarning, createStackOverflowDiagnostic } from "./diagnostics.ts";
import { getBankCapacity, type Placement, placeUnits } from "./placement.ts";
import { findSignatureOccurrences, listFragmentsToMove, type SignatureOccurrence } from "./signatures.ts";
import { listHotspotSymbols } from "./trampolines.ts";
import { createLinkUnits, type LinkUnit } from "./units.ts";

export interface LinkedProgram {
  readonly target: Target;
  readonly code: MachineCode;
  /** `assembly.bytes` is the ROM image. A label's address is relative to `scheme.getOrigin` of its bank. */
  readonly assembly: Assembly;
  /** Sorted by offset in the image. */
  readonly fragments: readonly PlacedFragment[];
  readonly getFragment: (line: Pick<LocatedStatement, "offset">) => PlacedFragment;
  readonly bankSelection: BankSelection;
  readonly flow: ControlFlowGraph;
  readonly stack: StackUsage;
  readonly warnings: readonly Diagnostic[];
}

/** The allocator for a target whose sections call no compiled code. */
export const NO_CODE: RamAllocator = () => ({
  routines: [],
  variables: [],
  symbols: new Map(),
  faults: [],
  resumePoints: [],
});

export { getBankCapacity };

export const getVariableBytes = ({ length, width, bitField }: PlacedVariable): number =>
  bitField ? 0 : length * width;

/**
 * Throws a `CompileError` if the program does not fit. `bankSelection`, from a similar program, is tried first, which
 * shortens the search.
 */
export function linkProgram(allocateRam: RamAllocator, target: Target, bankSelection?: BankSelection): LinkedProgram {
  const { start, size } = target.memory.zeroPage;
  // Reserving stack space moves variables, which changes the code size, the bank assignment and therefore the stack
  // depth. Iterate until the stack fits.
  for (let reservedStackBytes = 0; ;) {
    const program = linkCode(allocateRam(reservedStackBytes), target, bankSelection);
    const { bytes, calls } = program.stack;
    const variables = program.code.variables.filter(({ space }) => space === "zeroPage");
    const excessBytes =
      Math.max(start, ...variables.map((variable) => variable.address + getVariableBytes(variable))) +
      bytes -
      (start + size);
    if (excessBytes <= 0) return program;
    if (bytes <= reservedStackBytes) {
      const consumers = variables.map((variable) => ({ ...variable, bytes: getVariableBytes(variable) }));
      throw new CompileError([createStackOverflowDiagnostic(excessBytes, bytes, calls, consumers, target.source)]);
    }
    reservedStackBytes = bytes;
  }
}

function linkCode(code: MachineCode, target: Target, previousSelection?: BankSelection): LinkedProgram {
  const sectionStatements = target.sections.flatMap((section) => section.statements);
  const sectionSymbols = sectionStatements.flatMap((statement) =>
    statement.kind === "label" || statement.kind === "equate" ? [statement.name] : [],
  );
  const reservedNames = new Set([...target.symbols.keys(), ...sectionSymbols]);
  const renameSymbol = (name: string): string => (reservedNames.has(name) ? `toady_own_${name}` : name);
  const ramSymbols = [...code.symbols].map(([name, address]) => [renameSymbol(name), address] as const);
  const constants = new Map([...target.symbols, ...listHotspotSymbols(target.scheme), ...ramSymbols]);

  const units = createLinkUnits(code.routines, target, collectConstants(sectionStatements, constants), renameSymbol);
  const { fragments, bankSelection, assembly, occurrences } = createImage(units, constants, target, previousSelection);
  const getFragment = createFragmentLookup(fragments, target.scheme);
  const sectionLines = assembly.lines.filter((line) => getFragment(line).kind === "section");
  if (target.beam) checkCycleAnnotations({ ...assembly, lines: sectionLines }, target.beam);
  const routineLabels = fragments
    .filter(({ kind }) => kind === "routine")
    .map(({ statements }) => listLabels(statements)[0]);
  const flow = new ControlFlowGraph(assembly, routineLabels, target.scheme);
  const stack = computeStackUsage(flow, target.reset, target.fault);
  return {
    target,
    code,
    assembly,
    fragments,
    getFragment,
    bankSelection,
    flow,
    stack,
    warnings: [...Map.groupBy(occurrences, ({ signature }) => signature)].map(([{ bytes }, [{ offset }]]) =>
      createSignatureConflictWarning(bytes, getFragment({ offset }), target.source),
    ),
  };
}

/** The maximum number of times that fragments are moved to remove another scheme's signature. */
const MAX_RELOCATIONS = 16;

/** Places and assembles `units`. `occurrences` lists the conflicting signatures that no relocation removed. */
function createImage(
  units: readonly LinkUnit[],
  constants: SymbolTable,
  target: Target,
  previousSelection?: BankSelection,
): Placement & { readonly assembly: Assembly; readonly occurrences: readonly SignatureOccurrence[] } {
  const { scheme, conflictingSignatures = [] } = target;
  const excludedPositions = new Set<string>();
  for (let relocationCount = 0, selection = previousSelection; ; relocationCount++) {
    const { fragments, bankSelection } = placeUnits(units, target, excludedPositions, selection);
    const assembly = assembleStatements(emitImageStatements(fragments, constants, scheme));
    const occurrences = findSignatureOccurrences(assembly.bytes, conflictingSignatures);
    const fragmentsToMove = occurrences.flatMap((occurrence) =>
      listFragmentsToMove(occurrence, assembly, fragments, scheme.bankSize).slice(0, 1),
    );
    if (fragmentsToMove.length === 0 || relocationCount === MAX_RELOCATIONS)
      return { fragments, bankSelection, assembly, occurrences };
    for (const fragment of fragmentsToMove) excludedPositions.add(getPositionKey(fragment, fragment.offset));
    selection = bankSelection;
  }
}

function emitImageStatements(
  fragments: readonly PlacedFragment[],
  constants: SymbolTable,
  scheme: CartridgeScheme,
): Statement[] {
  const equates = [...constants].map(([name, offset]): Statement => ({ kind: "equate", name, value: { offset } }));
  const body = fragments.flatMap(({ kind, name, bank, offset, statements }, index): Statement[] => {
    const previous = fragments[index - 1];
    const isContiguous =
      previous?.bank === bank && previous.offset + previous.size === offset && previous.kind !== "stub";
    const origin: Statement = {
      kind: "origin",
      offset: bank * scheme.bankSize + offset,
      address: scheme.getOrigin(bank) + offset,
    };
    const heading = [
      { kind: "comment", text: "" } as const,
      { kind: "comment", text: `Bank ${bank}, ${kind}: ${name}` } as const,
    ];
    return [...heading, ...(isContiguous ? [] : [origin]), ...statements];
  });
  return [...equates, ...body];
}

/** Padding is attributed to the preceding fragment. */
function createFragmentLookup(
  fragments: readonly PlacedFragment[],
  { bankSize, bankCount }: CartridgeScheme,
): LinkedProgram["getFragment"] {
  const fragmentIndexes = new Uint16Array(bankSize * bankCount);
  for (const [index, { bank, offset }] of fragments.entries())
    fragmentIndexes.fill(index, bank * bankSize + offset, (bank + 1) * bankSize);
  return ({ offset }) => fragments[fragmentIndexes[Math.min(offset, fragmentIndexes.length - 1)]];
}
