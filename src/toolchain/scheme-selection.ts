/** Selects the bank-switching scheme of a build: the requested one, or the first default that holds the program. */
import type { ModuleLoader } from "../compiler/load/index.ts";
import { CompileError } from "../diagnostics/diagnostic.ts";
import { findUserLocation, type SourceLocation } from "../diagnostics/source-location.ts";
import type { CartridgeScheme } from "../m6502/target.ts";
import { getScheme } from "../vcs/cartridge-schemes.ts";
import { createNoCartridgeRamDiagnostic } from "./diagnostics.ts";
import type { BuildOptions, CartridgeProgram } from "./engine.ts";
import { GAME_SOURCE } from "./load-project.ts";

interface Resource {
  readonly hasMoreCapacity: (next: CartridgeScheme, scheme: CartridgeScheme) => boolean;
  /** Added to the diagnostic's fix if the requested scheme is what limits the resource. */
  readonly schemeFix: string;
}

const ROM: Resource = {
  hasMoreCapacity: (next, scheme) => next.bankCount > scheme.bankCount,
  schemeFix: 'Or select a larger scheme, or "auto".',
};
const RAM: Resource = {
  hasMoreCapacity: (next, scheme) => !!next.ram && !scheme.ram,
  schemeFix: 'Or select a scheme with a SuperChip, or "auto".',
};

/** The resource that has overflowed, by diagnostic code. */
const RESOURCES: Readonly<Record<string, Resource>> = { "rom-full": ROM, "ram-full": RAM, "stack-overflow": RAM };

/** Returns the location of the property `scheme` in game.ts, if it has one. */
export function findSchemeOption({ texts }: ModuleLoader): SourceLocation | undefined {
  const columns = (texts.get(GAME_SOURCE.file) ?? "").split("\n").map((line) => line.search(/\bscheme\s*:/));
  const lineIndex = columns.findLastIndex((column) => column >= 0);
  return lineIndex < 0 ? undefined : { ...GAME_SOURCE, line: lineIndex + 1, column: columns[lineIndex] + 1 };
}

/** Returns the result of `link` for the first scheme without an overflow. Throws the last `CompileError` otherwise. */
export function linkForFirstScheme<Result>(
  program: Pick<CartridgeProgram, "scheme" | "schemeSource" | "defaultSchemes">,
  options: BuildOptions,
  link: (scheme: CartridgeScheme) => Result,
): Result {
  const { defaultSchemes } = program;
  const option = options.scheme ?? program.scheme ?? "auto";
  const source = (options.scheme ? undefined : program.schemeSource) ?? GAME_SOURCE;
  let [scheme, ...laterSchemes] = option === "auto" ? defaultSchemes : [getScheme(option)];
  if (!scheme.ram && defaultSchemes.every(({ ram }) => ram))
    throw new CompileError([createNoCartridgeRamDiagnostic(scheme.name, source)]);
  for (;;) {
    try {
      return link(scheme);
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      const [diagnostic] = error.diagnostics;
      const resource = RESOURCES[diagnostic.code];
      if (!resource) throw error;
      const isLarger = (next: CartridgeScheme): boolean => resource.hasMoreCapacity(next, scheme);
      const candidates = laterSchemes.filter(isLarger);
      if (candidates.length === 0) {
        const fix = defaultSchemes.some(isLarger) ? `${diagnostic.fix} ${resource.schemeFix}` : diagnostic.fix;
        throw new CompileError([{ ...diagnostic, fix, source: findUserLocation(diagnostic.source) ?? source }]);
      }
      [scheme, ...laterSchemes] = candidates;
    }
  }
}
