/** Assembles and proves a result of `defineKernel`, and converts it to a section. */
import { isLibraryFile, type SourceLocation } from "../../diagnostics/source-location.ts";
import { suggestName } from "../../diagnostics/suggest.ts";
import { countTypeBytes, type Field, getFields, isInSuperChip, type ScalarType } from "../../lang/index.ts";
import {
  assembleStatements,
  assignAddresses,
  collectConstants,
  encodeStatement,
  resolveAddressingModes,
} from "../../m6502/assemble.ts";
import { asm, parseLine, qualifyLocalLabels } from "../../m6502/parse.ts";
import { AssemblyError, type Expression, type Statement } from "../../m6502/statement.ts";
import { renameSymbols } from "../../m6502/symbols.ts";
import { GAME_SOURCE } from "../../toolchain/load-project.ts";
import { REGISTERS } from "../../vcs/hardware.ts";
import { KERNEL_LEAVE } from "../../vcs/kernel-macros.ts";
import { MAX_KERNEL_LINES } from "../geometry.ts";
import { FOOTER_LABEL, FOOTER_LINE, type KernelAssembly, PICTURE_LINE } from "../kernels/context.ts";
import type { CustomKernel } from "../runtime/custom-kernel.ts";
import { ANY_BYTE, type Bytes, createRange } from "./alu.ts";
import { FIRST_VARIABLE_CELL, type Variable } from "./memory.ts";
import { proveKernel, type TimedPart } from "./proof.ts";
import {
  findColourSymbol,
  locateInModules,
  readSourceLines,
  type SourceContext,
  throwAssemblyError,
} from "./source-lines.ts";

export interface CustomKernelContext extends SourceContext {
  /** Distinguishes this kernel's symbols from those of the others. */
  readonly index: number;
  /** The prefix of each exported block's symbols. The kernel adds its own blocks. */
  readonly blocksByPrefix: Map<string, object>;
}

type SourceStatement = Statement & { readonly source: SourceLocation };

/** The proof assembles the kernel at these addresses. Its final ones differ only by whole pages, or within one page. */
const PROOF_ORIGIN = 0xf100;
const PROOF_ADDRESSES = { zeroPage: 0x80, superChip: 0xf080 };

const END_LABEL = "kernel_end";
const SETUP_END_LABEL = "setup_end";

function listByteRanges({ type, cells }: Field): Bytes[] {
  const { lo, hi } = type.kind === "integer" ? type : { lo: 0, hi: type.kind === "flag" ? 1 : 255 };
  const byteCount = type.kind === "script" ? 1 : countTypeBytes(type as ScalarType);
  return Array.from({ length: byteCount }).flatMap((_, byte) =>
    cells.map(() => createRange(lo >> (8 * byte), hi >> (8 * byte))),
  );
}

/** Returns the kernel's variables by the author's symbol, each with its final symbol. */
function listVariables(
  { reads = {}, writes = {}, scratch = {} }: CustomKernel,
  context: CustomKernelContext,
): Map<string, Variable & { symbol: string; address: number }> {
  const variables = new Map<string, Variable & { symbol: string; address: number }>();
  const addVariable = (
    name: string,
    symbol: string,
    ranges: Bytes[],
    isWritable: boolean,
    address = PROOF_ADDRESSES.zeroPage,
  ): void =>
    void variables.set(name, {
      name,
      symbol,
      ranges,
      isWritable,
      address,
      firstCell: FIRST_VARIABLE_CELL * (variables.size + 1),
    });
  for (const [name, size] of Object.entries(scratch))
    addVariable(name, `kernel${context.index}_${name}`, new Array<Bytes>(size).fill(ANY_BYTE), true);
  for (const [name, block] of Object.entries({ ...reads, ...writes })) {
    const prefix =
      [...context.blocksByPrefix].find(([, other]) => other === block)?.[0] ??
      (context.blocksByPrefix.has(name) ? `${name}${context.index}k` : name);
    context.blocksByPrefix.set(prefix, block);
    const isWritable = Object.values(writes).includes(block);
    for (const field of getFields(block) ?? []) {
      const [fieldName, symbol, ranges] = [`${name}_${field.name}`, `${prefix}_${field.name}`, listByteRanges(field)];
      // Separate stores of two bytes cannot be shown to keep a range, unless it ends on whole pages.
      const hasByteRanges =
        field.type.kind === "flag" ||
        (field.type.kind === "integer" &&
          (ranges.length === field.cells.length || ((field.type.lo | (field.type.hi + 1)) & 255) === 0));
      if (!isInSuperChip(field)) addVariable(fieldName, symbol, ranges, isWritable && hasByteRanges);
      else addVariable(fieldName, symbol, ranges, false, PROOF_ADDRESSES.superChip);
    }
  }
  return variables;
}

function parseAssembly(assembly: CustomKernel["code"], context: SourceContext): SourceStatement[] {
  return readSourceLines(assembly, context).flatMap(({ text, source }) => {
    try {
      return parseLine(text).map((statement) => ({ ...statement, source }));
    } catch (error) {
      return throwAssemblyError((error as Error).message, source);
    }
  });
}

/** Splits off the labels, data and alignment that follow the last instruction. A label that is a jump's target stays. */
function splitTrailingData(statements: readonly SourceStatement[]): [code: SourceStatement[], data: SourceStatement[]] {
  const codeLength = statements.findLastIndex(({ kind }) => kind === "instruction") + 1;
  const jumpTargets = statements.map(
    (statement) =>
      statement.kind === "instruction" &&
      (statement.mode === "relative" || statement.mnemonic === "jmp") &&
      statement.operand?.symbol,
  );
  const dataStart = Math.max(
    codeLength,
    statements.findLastIndex((statement) => statement.kind === "label" && jumpTargets.includes(statement.name)) + 1,
  );
  return [statements.slice(0, dataStart), statements.slice(dataStart)];
}

/** Replaces each constant, colour name and equate in `statements` by its value, and checks that every symbol is defined. */
function resolveSymbols(
  statements: readonly SourceStatement[],
  variableNames: readonly string[],
  context: SourceContext,
): SourceStatement[] {
  const names = new Set([...REGISTERS.keys(), ...variableNames]);
  const equates = new Map<string, Expression>();
  for (const statement of statements) {
    if (statement.kind !== "label" && statement.kind !== "equate") continue;
    if (names.has(statement.name))
      throwAssemblyError(`the symbol ${statement.name} is already defined`, statement.source, "Rename it.");
    names.add(statement.name);
    if (statement.kind === "equate") equates.set(statement.name, statement.value);
  }
  const resolveExpression = (expression: Expression, source: SourceLocation, depth = 0): Expression => {
    const { symbol, offset, part } = expression;
    if (symbol === undefined) return expression;
    const value =
      equates.get(symbol) ??
      (names.has(symbol)
        ? undefined
        : { offset: findColourSymbol(symbol, context) ?? throwUndefinedSymbol(symbol, source) });
    if (!value) return expression;
    if (depth > equates.size || (value.part && (part || offset)))
      throwAssemblyError(`the value of ${symbol} cannot be substituted here`, source);
    return resolveExpression(
      { symbol: value.symbol, offset: offset + value.offset, part: part ?? value.part },
      source,
      depth + 1,
    );
  };
  const throwUndefinedSymbol = (symbol: string, source: SourceLocation): never => {
    const suggestion = suggestName(symbol, names);
    return throwAssemblyError(
      `the symbol ${symbol} is not defined`,
      source,
      suggestion ? `Did you mean ${suggestion}?` : "Define it, or add its block to `reads`, `writes` or `scratch`.",
    );
  };
  return statements.flatMap((statement): SourceStatement[] => {
    const { source } = statement;
    if (statement.kind === "data")
      return [
        {
          ...statement,
          bytes: statement.bytes.map((byte) => (typeof byte === "number" ? byte : resolveExpression(byte, source))),
        },
      ];
    // The proof determines page crossings and loop counts exactly, so it takes no annotation on trust.
    if (statement.kind === "instruction")
      return [
        {
          ...statement,
          samePageLength: undefined,
          operand: statement.operand && resolveExpression(statement.operand, source),
        },
      ];
    if (statement.kind === "align" && 256 % statement.boundary !== 0)
      throwAssemblyError(`the alignment is ${statement.boundary}; expected a power of two up to 256`, source);
    return statement.kind === "equate" ? [] : [statement];
  });
}

/** Reports the first statement that cannot be encoded. */
function checkEncodings(statements: readonly SourceStatement[], constants: ReadonlyMap<string, number>): void {
  const symbols = collectConstants(statements, constants);
  const lines = assignAddresses(resolveAddressingModes(statements, symbols), PROOF_ORIGIN);
  for (const { statement, address } of lines) if (statement.kind === "label") symbols.set(statement.name, address);
  for (const [index, line] of lines.entries()) {
    try {
      encodeStatement(line, symbols);
    } catch (error) {
      if (!(error instanceof AssemblyError)) throw error;
      throwAssemblyError(error.message.replace(/ at \$\w+/, ""), statements[index].source);
    }
  }
}

/** Returns the location of the property `option` in the kernel's definition. */
function locateOption(option: string, value: number, kernel: CustomKernel, { loader }: SourceContext): SourceLocation {
  const declaration = [...loader.listDeclarations()].find(
    (entry) => entry.value === kernel && !isLibraryFile(entry.source.file),
  );
  const prefix = declaration
    ? `\\b${RegExp.escape(declaration.name)}\\b[^=\\n]*=\\s*defineKernel\\b`
    : "\\bdefineKernel\\s*\\(";
  const patterns = [`${prefix}[^]*?\\b(${option})\\s*[:,]`, `\\b(${option})\\s*:\\s*${value}\\b`, `(${prefix})`];
  return patterns.flatMap((pattern) => locateInModules(loader, pattern))[0] ?? GAME_SOURCE;
}

/** Throws a `CompileError`. */
export function createCustomKernel(kernel: CustomKernel, context: CustomKernelContext): KernelAssembly {
  const { lines, setup, setupLines = 0 } = kernel;
  const variables = listVariables(kernel, context);
  const createPart = (name: string, option: string, endLabel: string, lineCount: number): TimedPart => ({
    name,
    option,
    endLabel,
    lineCount,
    source: locateOption(option, lineCount, kernel, context),
  });
  const parts = [
    ...(setup ? [createPart("setup", "setupLines", SETUP_END_LABEL, setupLines)] : []),
    createPart("code", "lines", END_LABEL, lines),
  ];
  const parsePart = (
    assembly: CustomKernel["code"],
    { name, endLabel, source: optionSource }: TimedPart,
    prologue: Statement[],
  ): [SourceStatement[], SourceStatement[]] => {
    const start = asm`${name}_start:\n${prologue}`.map((statement) => ({ ...statement, source: optionSource }));
    const [code, data] = splitTrailingData(
      qualifyLocalLabels([...start, ...parseAssembly(assembly, context)]) as SourceStatement[],
    );
    const { source } = code[code.length - 1];
    return [[...code, ...asm`${endLabel}:\nsta WSYNC`.map((statement) => ({ ...statement, source }))], data];
  };
  const [setupCode, setupData] = setup ? parsePart(setup, parts[0], []) : [[], []];
  const [code, data] = parsePart(kernel.code, parts[parts.length - 1], asm`lda #0\nsta VBLANK`);
  const entryLabel = `kernel${context.index}`;
  // `code` starts in the line before the picture, so that its first WSYNC starts the picture's first line.
  const codeLine = PICTURE_LINE - 1 + (kernel.showsScore ? 0 : (MAX_KERNEL_LINES - lines) >> 1);
  const epilogue = asm`
        lda #2
        sta VBLANK
        ldx #$ff
        txs
        ${["GRP0", "GRP1", "GRP0", "ENAM0", "ENAM1", "ENABL", "PF0", "PF1", "PF2", "COLUBK", "VDELP0", "VDELP1", "VDELBL"].map((register, index) => asm`${index === 0 ? asm`inx` : []}\nstx ${register}`)}
`.map((statement) => ({ ...statement, source: GAME_SOURCE }));
  const entry = asm`kernel_entry:\nsta WSYNC`.map((statement) => ({ ...statement, source: GAME_SOURCE }));
  const exit = asm`jmp ${kernel.showsScore ? `${entryLabel}Exit` : KERNEL_LEAVE}`;

  // The exit's symbol is not defined during the proof, so three bytes stand in for it.
  const placeholder: SourceStatement = { kind: "data", bytes: [0, 0, 0], source: GAME_SOURCE };
  const statements = resolveSymbols(
    [...entry, ...setupCode, ...code, ...epilogue, placeholder, ...setupData, ...data],
    [...variables.keys()],
    context,
  );
  const constants = new Map([...REGISTERS, ...[...variables].map(([name, { address }]) => [name, address] as const)]);
  checkEncodings(statements, constants);
  const assembly = assembleStatements(statements, { address: PROOF_ORIGIN, symbols: constants });
  const { stackBytes, alwaysTakenIndexes } = proveKernel(assembly, PROOF_ORIGIN, variables, parts);

  const exitIndex =
    statements.findIndex((statement) => statement.kind === "label" && statement.name === END_LABEL) +
    2 +
    epilogue.length;
  const renameSymbol = (name: string): string =>
    variables.get(name)?.symbol ?? (REGISTERS.has(name) ? name : `${entryLabel}_${name}`);
  // The addressing modes are those of the proof, so that the code has the same size and timing.
  const finalStatements = assembly.lines.flatMap(({ statement }, index): Statement[] => {
    if (index === exitIndex) return exit;
    const renamed = renameSymbols(statement, renameSymbol);
    if (renamed.kind === "label") return [{ kind: "label", name: renamed.name }];
    if (renamed.kind !== "instruction") return [renamed];
    const isAlwaysTaken = renamed.mode === "relative" && alwaysTakenIndexes.has(index);
    return [
      {
        ...renamed,
        allowsZeroPage: false,
        endCycle: undefined,
        targets: isAlwaysTaken
          ? [renamed.operand?.symbol ?? ""]
          : renamed.mode === "indirect"
            ? renamed.targets
            : undefined,
      },
    ];
  });

  const startLine = codeLine - (setup ? setupLines + 1 : 0);
  const source = parts[parts.length - 1].source;
  return {
    entryLabel,
    setupLines: Math.max(1, PICTURE_LINE - startLine + 2),
    // The epilogue, the jump and one pass of the frame loop's wait fit in the line after the picture.
    overscanLine: codeLine + lines + 2,
    scratch: {
      ...(stackBytes > 0 && { [`${entryLabel}_stack`]: stackBytes }),
      ...Object.fromEntries(Object.entries(kernel.scratch ?? {}).map(([name, size]) => [renameSymbol(name), size])),
    },
    createSections: (emitWait) => [
      { name: "kernel", source, align: 256, statements: finalStatements },
      ...(kernel.showsScore
        ? [
            {
              name: "kernel exit",
              source,
              lead: 0,
              statements: asm`${entryLabel}Exit:\n${emitWait(FOOTER_LINE, ".wait")}\nlda #0\nsta COLUBK\nsta VBLANK\njmp ${FOOTER_LABEL}`,
            },
          ]
        : []),
      {
        name: "kernel entry",
        source,
        lead: 0,
        statements: asm`${entryLabel}:\nsta CXCLR\nsta HMCLR\n${emitWait(startLine - 1, ".wait")}\njmp ${entryLabel}_kernel_entry`,
      },
    ],
  };
}
