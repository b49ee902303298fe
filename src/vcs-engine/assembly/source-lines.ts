/** Expands an author's assembly to lines in the assembler's syntax, each with its location in the author's files. */
import { findColour } from "../../assets/colours.ts";
import type { Assets } from "../../assets/model.ts";
import type { ModuleLoader } from "../../compiler/load/index.ts";
import { CompileError } from "../../diagnostics/diagnostic.ts";
import { checkEncoding } from "../../diagnostics/encoding.ts";
import { isLibraryFile, type SourceLocation } from "../../diagnostics/source-location.ts";
import { OPCODES } from "../../m6502/opcodes.ts";
import { GAME_SOURCE } from "../../toolchain/load-project.ts";
import type { ProjectFiles } from "../../toolchain/project.ts";
import type { Palette } from "../../vcs/colours.ts";
import { createInvalidAssemblyDiagnostic } from "../diagnostics.ts";
import type { AssemblySource, AssemblyValue } from "../runtime/custom-kernel.ts";
import { resolveSprite } from "../sprite-tables.ts";

export interface SourceLine {
  readonly text: string;
  readonly source: SourceLocation;
}

export interface SourceContext {
  readonly files: ProjectFiles;
  readonly loader: ModuleLoader;
  readonly assets: Assets;
  readonly palette: Palette;
}

/** Far more than one bank can hold. */
const MAX_LINE_COUNT = 20_000;
const DIRECTIVE_PATTERN =
  /^\.?(byte|word|dc\.[bw]|ds(\.b)?|hex|align|sleep|repeat|repend|include|processor)$|^\.(sprite|colou?rs)$/i;

export function throwAssemblyError(cause: string, source: SourceLocation, fix?: string): never {
  throw new CompileError([createInvalidAssemblyDiagnostic(cause, source, fix)]);
}

/** Returns the location of each capture group of `pattern`'s first match in the author's modules. */
export function locateInModules({ texts }: ModuleLoader, pattern: string): SourceLocation[] {
  for (const [file, text] of texts) {
    const match = isLibraryFile(file) ? undefined : new RegExp(pattern, "d").exec(text);
    if (!match?.indices) continue;
    return match.indices.slice(1).map((span) => {
      const lines = text.slice(0, span?.[0]).split("\n");
      return { file, line: lines.length, column: lines[lines.length - 1].length + 1 };
    });
  }
  return [];
}

const isTemplate = (value: unknown): value is AssemblySource => Array.isArray(Object(value).strings);

function listTemplateLines({ strings, values }: AssemblySource, context: SourceContext): SourceLine[] {
  const starts = locateInModules(
    context.loader,
    `\`${strings.map((text) => `(${RegExp.escape(text)})`).join("\\$\\{[^]*?\\}")}\``,
  );
  const lines = [{ text: "", source: starts[0] ?? GAME_SOURCE }];
  const appendText = (text: string, { file, line }: SourceLocation, lineStep: number): void => {
    const [first, ...others] = text.split("\n");
    lines[lines.length - 1].text += first;
    lines.push(
      ...others.map((other, index) => ({
        text: other,
        source: { file, line: line + lineStep * (index + 1), column: 1 },
      })),
    );
  };
  const appendValue = (value: AssemblyValue, source: SourceLocation): void => {
    const elements: unknown[] = [value as unknown].flat(Infinity);
    if (elements.some(isTemplate))
      lines.push(...elements.filter(isTemplate).flatMap((element) => listTemplateLines(element, context)), {
        text: " ",
        source,
      });
    else if (elements.every((element) => typeof element === "string" || Number.isInteger(element)))
      appendText(elements.join(", "), source, 0);
    else
      throwAssemblyError(
        `the interpolated value is ${String(value)}; expected an integer, a string, an asm template or an array of them`,
        source,
      );
  };
  for (const [index, text] of strings.entries()) {
    appendText(text, starts[index] ?? GAME_SOURCE, 1);
    if (index < values.length) appendValue(values[index], lines[lines.length - 1].source);
  }
  // The first line follows the backtick, so its first word is not in the label column.
  lines[0].text = ` ${lines[0].text}`;
  lines[0].source = { ...lines[0].source, column: Math.max(1, lines[0].source.column - 1) };
  return lines;
}

function listFileLines(path: string, reference: SourceLocation, { files }: SourceContext): SourceLine[] {
  const file = path.replace(/^\.\//, "");
  const text =
    files.readProjectFile(file) ??
    throwAssemblyError(`the file ${path} does not exist`, reference, "Give a path relative to game.ts.");
  checkEncoding(file, text);
  return text
    .replace(/^\uFEFF/, "")
    .split(/\r\n?|\n/)
    .map((line, index) => ({ text: line, source: { file, line: index + 1, column: 1 } }));
}

function parseCount(text: string, min: number, source: SourceLocation): number {
  const count = Number(text.replace("$", "0x").replace("%", "0b") || Number.NaN);
  return Number.isInteger(count) && count >= min && count <= 4096
    ? count
    : throwAssemblyError(`the count is "${text}"; expected an integer from ${min} to 4096`, source);
}

/** Returns the lines that replace `directive`, or undefined if the assembler accepts it as it is. */
function expandDirective(
  directive: string,
  operand: string,
  source: SourceLocation,
  context: SourceContext,
): string[] | undefined {
  const formatBytes = (bytes: readonly unknown[]): string[] => (bytes.length > 0 ? [`.byte ${bytes.join(",")}`] : []);
  const findFrames = (): ReturnType<typeof resolveSprite>["frames"] =>
    context.loader.runWithDiagnostics(() => resolveSprite(context.assets.sprites, operand.replaceAll('"', "")).frames, {
      ...source,
      column: Math.max(2, source.column),
    });
  switch (directive.toLowerCase().replace(/^\./, "")) {
    case "processor":
      return [];
    case "byte":
    case "dc.b":
      return formatBytes(operand.split(",").map((item) => item.trim().replace(/^#/, "")));
    case "word":
    case "dc.w":
      return [`.word ${operand}`];
    case "hex":
      return formatBytes((operand.match(/\S\S?/g) ?? []).map((digits) => `$${digits}`));
    case "ds":
    case "ds.b": {
      const [count, value = "0"] = operand.split(",");
      return formatBytes(new Array<string>(parseCount(count.trim(), 0, source)).fill(value));
    }
    case "sleep": {
      const cycles = parseCount(operand, 2, source);
      return [...(cycles % 2 === 1 ? ["nop 0"] : []), ...new Array<string>((cycles >> 1) - (cycles % 2)).fill("nop")];
    }
    case "sprite":
      return findFrames().flatMap(({ rows }) => formatBytes(rows.toReversed()));
    case "colours":
    case "colors":
      return findFrames().flatMap(({ colours }) => formatBytes(colours.map(context.palette).reverse()));
    default:
      return undefined;
  }
}

/** Splits off a label, which needs no colon in the first column, as in dasm. */
function splitLine(text: string): { label: string; word: string; operand: string; comment: string } {
  const [, code, comment] = /^([^;]*)(.*)$/s.exec(text.replace(/(^|\s)\/\//, "$1;")) ?? [];
  const [, firstWord = "", colon, rest = ""] = /^\s*([.\w]+)(:?)(.*)$/s.exec(code) ?? [];
  const isStatement =
    Object.hasOwn(OPCODES, firstWord.toLowerCase().replace(/\.w$/, "")) || DIRECTIVE_PATTERN.test(firstWord);
  if (/^\s*(=|equ\b)/i.test(rest))
    return { label: "", word: firstWord, operand: rest.replace(/equ\b/i, "=").trim(), comment };
  const hasLabel = colon === ":" || (firstWord !== "" && code.startsWith(firstWord) && !isStatement);
  const [, word, operand] = /^\s*(\S*)\s*(.*?)\s*$/s.exec(hasLabel ? rest : code) ?? [];
  return { label: hasLabel ? `${firstWord}:` : "", word, operand, comment };
}

function expandLines(
  lines: readonly SourceLine[],
  context: SourceContext,
  includedFiles: readonly string[],
): SourceLine[] {
  const blocks = [{ count: 1, lines: [] as SourceLine[], source: GAME_SOURCE }];
  for (const line of lines) {
    const source = { ...line.source, column: line.source.column + Math.max(0, line.text.search(/\S/)) };
    const { label, word, operand, comment } = splitLine(line.text);
    const appendLines = (newLines: readonly SourceLine[], count = 1): void => {
      const target = blocks[blocks.length - 1].lines;
      if (target.length + count * newLines.length > MAX_LINE_COUNT)
        throwAssemblyError(`the assembly has more than ${MAX_LINE_COUNT} lines`, source);
      for (let index = 0; index < count; index++) target.push(...newLines);
    };
    const isBlockDirective = /^\.?(repeat|repend|include)$/i.test(word);
    const texts = isBlockDirective
      ? []
      : DIRECTIVE_PATTERN.test(word)
        ? expandDirective(word, operand, source, context)
        : undefined;
    // An annotation applies to the last instruction of an expansion.
    const expandedTexts = texts
      ? [label, ...texts.slice(0, -1), `${texts.at(-1) ?? ""} ${comment}`]
      : [`${label} ${word} ${operand} ${comment}`];
    appendLines(expandedTexts.map((text) => ({ text: text.trim(), source })).filter(({ text }) => text !== ""));
    if (/^\.?repeat$/i.test(word)) blocks.push({ count: parseCount(operand, 0, source), lines: [], source });
    else if (/^\.?repend$/i.test(word)) {
      const block = (blocks.length > 1 && blocks.pop()) || throwAssemblyError("REPEND has no REPEAT", source);
      appendLines(block.lines, block.count);
    } else if (isBlockDirective && !/^"?(vcs|macro)\.h"?$/i.test(operand)) {
      const path = operand.replaceAll('"', "");
      if (includedFiles.includes(path)) throwAssemblyError(`${path} includes itself`, source);
      appendLines(expandLines(listFileLines(path, source, context), context, [...includedFiles, path]));
    }
  }
  if (blocks.length > 1) throwAssemblyError("REPEAT has no REPEND", blocks[blocks.length - 1].source);
  return blocks[0].lines;
}

/** `assembly` is a template or a path. Throws a `CompileError`. */
export function readSourceLines(assembly: AssemblySource | string, context: SourceContext): SourceLine[] {
  if (typeof assembly !== "string") return expandLines(listTemplateLines(assembly, context), context, []);
  const [reference = GAME_SOURCE] = locateInModules(context.loader, `(["'\`]${RegExp.escape(assembly)})`);
  return expandLines(listFileLines(assembly, reference, context), context, [assembly]);
}

/** Returns the value of `symbol` if it is a colour name, such as `red4`. */
export function findColourSymbol(symbol: string, { palette }: SourceContext): number | undefined {
  const colour = findColour(symbol);
  return colour === undefined ? undefined : palette(colour);
}
