/** Attributes the cycles of a path to the functions of the source. */

import type { FunctionDefinition } from "../compiler/load/index.ts";
import type { SourceLocation } from "../diagnostics/source-location.ts";
import { findUserLocation } from "../diagnostics/source-location.ts";
import type { LinkedProgram } from "../linker/link.ts";
import type { Instruction } from "../m6502/statement.ts";
import type { PathStep } from "../m6502/timing/wcet.ts";

export interface FunctionCycles {
  readonly name: string;
  readonly cycles: number;
  /** The location of the function's declaration. */
  readonly source?: SourceLocation;
}

/** The worst case of one timing window in one scenario. */
export interface WorstCase {
  readonly name: string;
  readonly source?: SourceLocation;
  readonly window: string;
  readonly worst: number;
  readonly budget: number;
  readonly dearest: readonly FunctionCycles[];
}

/** The cycles of library functions are attributed to the author's function that calls them, if there is one. */
export function attributeCyclesToFunctions(
  path: readonly PathStep[],
  { flow }: LinkedProgram,
  definitions: readonly FunctionDefinition[],
): FunctionCycles[] {
  const cyclesByFunction = new Map<FunctionDefinition | undefined, number>();
  const functionByLocation = new Map<SourceLocation, FunctionDefinition | undefined>();
  const functionsByFile = new Map<string, FunctionDefinition[]>(definitions.map(({ module }) => [module.file, []]));
  for (const definition of definitions) functionsByFile.get(definition.module.file)?.push(definition);
  const findEnclosingFunction = (source: SourceLocation): FunctionDefinition | undefined => {
    if (!functionByLocation.has(source))
      functionByLocation.set(
        source,
        functionsByFile.get(source.file)?.findLast((definition) => containsLocation(definition, source)),
      );
    return functionByLocation.get(source);
  };
  for (const { lineIndex, callers, cycles } of path) {
    const sources = [lineIndex, ...callers].flatMap(
      (index) => (flow.getLine(index).statement as Instruction).source ?? [],
    );
    const source = sources.map(findUserLocation).find((location) => location) ?? sources[0];
    const owner = source && findEnclosingFunction(source);
    cyclesByFunction.set(owner, (cyclesByFunction.get(owner) ?? 0) + cycles);
  }
  const costs = [...cyclesByFunction].map(([owner, cycles]): FunctionCycles => {
    if (!owner) return { name: "calls and jumps", cycles };
    const { line = 1, column = 0 } = owner.syntax.node.loc?.start ?? {};
    return { name: owner.syntax.name, cycles, source: { file: owner.module.file, line, column: column + 1 } };
  });
  return costs.sort((a, b) => b.cycles - a.cycles);
}

function containsLocation({ syntax }: FunctionDefinition, { line, column }: SourceLocation): boolean {
  const { loc } = syntax.node;
  const compareWith = (position: { line: number; column: number }): number =>
    line - position.line || column - 1 - position.column;
  return !!loc && compareWith(loc.start) >= 0 && compareWith(loc.end) < 0;
}
