/** Library modules are identical in every build, so they are parsed and instrumented when the package is built. */
import type { Program } from "@babel/types";
import { instrumentModule } from "./instrument.ts";
import { analyseModule, type ModuleSyntax } from "./module.ts";
import { parseModule } from "./parse.ts";

interface ParseCacheEntry {
  readonly text: string;
  readonly program: Program;
  readonly code: string;
}

/** Syntax tree properties that are not read after instrumentation. */
const OMITTED_KEYS = new Set(
  "extra typeAnnotation returnType typeParameters typeArguments index identifierName".split(" "),
);

/** Returns the JSON that `Host.readParseCache` should return for `file`. */
export function createParseCache(file: string, text: string): string {
  const syntax = analyseModule(file, text, parseModule(file, text));
  const entry: ParseCacheEntry = { text, program: syntax.program, code: instrumentModule(syntax) };
  const functionEnds = new Set<unknown>(syntax.functions.map(({ node }) => node.loc?.end));
  return JSON.stringify(entry, (key, value: unknown) => {
    // End positions are read only for function nodes.
    const isUnused = OMITTED_KEYS.has(key) || (key === "end" && typeof value === "object" && !functionEnds.has(value));
    // JSON cannot represent the value of a `BigIntLiteral`, and lowering does not read it.
    return isUnused || typeof value === "bigint" ? undefined : value;
  });
}

export interface ParsedModule {
  readonly syntax: ModuleSyntax;
  /** Returns the instrumented JavaScript. */
  getCode(): string;
}

/** Uses the cache entry in `json` only if it was created from exactly `text`. */
export function parseWithCache(file: string, text: string, json?: string): ParsedModule {
  const entry: ParseCacheEntry | undefined = json === undefined ? undefined : JSON.parse(json);
  const isCurrent = entry?.text === text;
  const syntax = analyseModule(file, text, isCurrent ? entry.program : parseModule(file, text));
  let code = isCurrent ? entry.code : undefined;
  return { syntax, getCode: () => (code ??= instrumentModule(syntax)) };
}
