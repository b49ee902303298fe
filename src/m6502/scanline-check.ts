/** Checks the cycle annotations of kernel code by following every path from each sync store (a write to WSYNC). */
import type { Assembly } from "./assembly.ts";
import { getBaseCycles, getTakenBranchCycles, hasPageCrossPenalty, isStore } from "./opcodes.ts";
import { formatInstruction } from "./print.ts";
import { AssemblyError, type CycleSpan, type Instruction } from "./statement.ts";
import { evaluateExpression } from "./symbols.ts";

export interface ScanlineTiming {
  readonly lineCycles: number;
  /** A store to this address halts the processor until the next scanline starts. */
  readonly syncAddress: number;
}

interface PathState {
  readonly index: number;
  /** The cycles since the last sync store. */
  readonly elapsedCycles: number;
  readonly returnStack: readonly number[];
  /** The most recently executed bounded loop header, and its execution count. */
  readonly loop?: { readonly index: number; readonly iterationCount: number };
}

/**
 * After this many scanlines without a sync store, only the cycle within the line is tracked, so the search terminates.
 */
const MAX_COUNTED_SCANLINES = 4;

/** The timing of a path that leaves `lines`, such as a call to compiled code, is unknown until the next sync store. */
export function checkCycleAnnotations(
  { lines, symbols }: Pick<Assembly, "lines" | "symbols">,
  { lineCycles, syncAddress }: ScanlineTiming,
): void {
  const labelIndexes = new Map<string, number>();
  const observedCycles = new Map<number, Set<number>>();
  const syncIndexes = new Set<number>();
  const worklist: PathState[] = [];
  const isSyncStore = (instruction: Instruction): boolean =>
    isStore(instruction) &&
    (instruction.mode === "zeroPage" || instruction.mode === "absolute") &&
    instruction.operand !== undefined &&
    evaluateExpression(instruction.operand, symbols) === syncAddress;

  for (const [index, { statement }] of lines.entries()) {
    if (statement.kind === "label") {
      labelIndexes.set(statement.name, index);
      if (statement.expectedCycle) observedCycles.set(index, new Set());
      if (statement.assumedCycle !== undefined)
        worklist.push({ index: index + 1, elapsedCycles: statement.assumedCycle, returnStack: [] });
    } else if (statement.kind === "instruction") {
      if (statement.endCycle) observedCycles.set(index, new Set());
      if (!isSyncStore(statement)) continue;
      syncIndexes.add(index);
      worklist.push({ index: index + 1, elapsedCycles: 0, returnStack: [] });
    }
  }

  const edges = lines.map((_, index) => getEdges(index));
  // Paths that reach no annotation before their next sync store are pruned.
  const reachesAnnotation = computeBackwardReachability(observedCycles.keys(), lines.length, (index) =>
    syncIndexes.has(index) ? [] : edges[index].map(([targetIndex]) => targetIndex),
  );

  /** Returns the outgoing edges of the line at `index`, as pairs of target index and cycle count. */
  function getEdges(index: number): [number, number][] {
    const { statement, address } = lines[index];
    if (statement.kind === "data" || statement.kind === "origin") return [];
    if (statement.kind !== "instruction") return [[index + 1, 0]];
    const { mnemonic, mode, operand, targets } = statement;
    const cycles = getBaseCycles(statement);
    const getEdgesToLabel = (name: string | undefined, cost: number): [number, number][] => {
      const target = labelIndexes.get(name ?? "");
      return target === undefined ? [] : [[target, cost]];
    };
    if (targets && mode !== "relative") return targets.flatMap((name) => getEdgesToLabel(name, cycles));
    if (mnemonic === "rts") return [];
    if (mnemonic === "jmp") return mode === "absolute" ? getEdgesToLabel(operand?.symbol, cycles) : [];
    if (mnemonic === "jsr") return [...getEdgesToLabel(operand?.symbol, cycles), [index + 1, cycles]];
    const value = operand ? evaluateExpression(operand, symbols) : 0;
    if (mode === "relative") {
      const takenEdges = getEdgesToLabel(operand?.symbol, getTakenBranchCycles(address, value));
      return targets ? takenEdges : [[index + 1, cycles], ...takenEdges];
    }
    const isPageAligned = mode !== "indirectY" && value % 256 === 0;
    const mayCross = hasPageCrossPenalty(statement) && statement.samePageLength === undefined && !isPageAligned;
    return (mayCross ? [cycles, cycles + 1] : [cycles]).map((cost) => [index + 1, cost]);
  }

  function advancePath(path: PathState): PathState[] {
    const { index, elapsedCycles, returnStack } = path;
    const { statement } = lines[index];
    if (statement.kind === "label") {
      observedCycles.get(index)?.add(elapsedCycles % lineCycles);
      if (statement.assumedCycle !== undefined)
        return [{ ...path, index: index + 1, elapsedCycles: statement.assumedCycle }];
      if (statement.maxIterations === undefined) return [{ ...path, index: index + 1 }];
      const iterationCount = path.loop?.index === index ? path.loop.iterationCount + 1 : 1;
      return iterationCount > statement.maxIterations
        ? []
        : [{ ...path, index: index + 1, loop: { index, iterationCount } }];
    }
    const next = edges[index].map(
      ([targetIndex, cost]): PathState => ({ ...path, index: targetIndex, elapsedCycles: elapsedCycles + cost }),
    );
    if (statement.kind !== "instruction") return next;
    const endCycle = elapsedCycles + getBaseCycles(statement);
    if (syncIndexes.has(index)) {
      observedCycles.get(index)?.add(endCycle);
      return [{ index: index + 1, elapsedCycles: 0, returnStack }];
    }
    for (const cycle of [endCycle, ...next.map((successor) => successor.elapsedCycles)])
      observedCycles.get(index)?.add(((cycle - 1) % lineCycles) + 1);
    if (statement.mnemonic === "jsr") {
      const entersCallee = next.length === 2 && !returnStack.includes(index + 1);
      return entersCallee ? [{ ...next[0], returnStack: [...returnStack, index + 1] }] : [];
    }
    if (statement.mnemonic === "rts" && !statement.targets) {
      return returnStack.slice(-1).map((returnIndex) => ({
        ...path,
        index: returnIndex,
        elapsedCycles: endCycle,
        returnStack: returnStack.slice(0, -1),
      }));
    }
    return next;
  }

  const visitedKeys = new Set<string>();
  for (let path = worklist.pop(); path; path = worklist.pop()) {
    if (
      path.index >= lines.length ||
      !(reachesAnnotation[path.index] || path.returnStack.some((returnIndex) => reachesAnnotation[returnIndex]))
    )
      continue;
    const elapsedCycles =
      path.elapsedCycles > MAX_COUNTED_SCANLINES * lineCycles ? path.elapsedCycles - lineCycles : path.elapsedCycles;
    const key = `${path.index} ${elapsedCycles} ${path.returnStack} ${path.loop?.index} ${path.loop?.iterationCount}`;
    if (visitedKeys.has(key)) continue;
    visitedKeys.add(key);
    worklist.push(...advancePath({ ...path, elapsedCycles }));
  }

  const errors = [...observedCycles].flatMap(([index, cycles]) => {
    const { statement, address } = lines[index];
    if (statement.kind !== "label" && statement.kind !== "instruction") return [];
    const [text, span] =
      statement.kind === "label"
        ? [statement.name, statement.expectedCycle]
        : [formatInstruction(statement), statement.endCycle];
    const error = span && describeCycleMismatch([...cycles], span);
    const precedingLabel = [...labelIndexes].findLast(([, labelIndex]) => labelIndex <= index)?.[0];
    return error ? [`"${text}" at $${address.toString(16)}, after ${precedingLabel}, ${error}`] : [];
  });
  if (errors.length > 0) throw new AssemblyError(errors.join("\n"));
}

function describeCycleMismatch(cycles: readonly number[], { first, last }: CycleSpan): string | undefined {
  if (cycles.length === 0) return "is unreachable from any sync store or @from label";
  if (cycles.every((cycle) => cycle >= first && cycle <= last)) return undefined;
  return `is at cycle ${cycles.toSorted((a, b) => a - b).join(" or ")}; expected ${first === last ? first : `${first}..${last}`}`;
}

/** Returns, for each node, whether it has a path to one of `targets`. */
function computeBackwardReachability(
  targets: Iterable<number>,
  nodeCount: number,
  getSuccessors: (node: number) => number[],
): boolean[] {
  const predecessors = Array.from({ length: nodeCount + 1 }, (): number[] => []);
  for (let node = 0; node < nodeCount; node++) for (const next of getSuccessors(node)) predecessors[next].push(node);
  const reachable = new Set(targets);
  for (const node of reachable) for (const predecessor of predecessors[node]) reachable.add(predecessor);
  return predecessors.map((_, node) => reachable.has(node));
}
