/** Checks the compiler's contract on an entire game: the ROM computes exactly the state that Node computes. */

import type { PlacedVariable } from "../../compiler/machine-code.ts";
import { createHeadlessCpu } from "../../emulator/headless.ts";
import { type Machine, readCell } from "../../emulator/machine.ts";
import { iterateFrameKeys, type Replay } from "../../emulator/replay.ts";
import { type Field, getFields, nativeRegistry } from "../../lang/index.ts";
import type { LinkedGame } from "../build.ts";
import { state as nativeState } from "../program.ts";
import type { GameDefinition } from "../schema/definitions.ts";
import { getEngineModule } from "./debug-map.ts";
import type { NativeGame } from "./native-runner.ts";

export interface StateDifference {
  readonly frame: number;
  /** The name in the listing, such as `enemies_x[2]`. */
  readonly field: string;
  readonly node: number;
  readonly rom: number;
}

export interface ComparisonOptions {
  readonly frames: number;
  /** An emulator at power-on. The default is a `FastCpu`. */
  readonly machine?: Machine;
  /** Called after each frame in which the two states are equal. */
  readonly onFrame?: () => void;
}

interface VariablePair {
  readonly variable: PlacedVariable;
  readonly nativeField: Field;
}

type Block = readonly Field[];

const listNamedBlocks = (engineState: object, { counters = {} }: GameDefinition): [string, object][] => [
  ...Object.entries(engineState),
  ...Object.entries(counters).map(([name, counter]): [string, object] => [`counter ${name}`, counter]),
];

/**
 * Returns each of `blocks` by name. An engine block or a counter has its name in `namedBlocks`. A game's own block has no name at run
 * time, so it is identified by the names of its fields.
 */
function groupBlocksByName(blocks: readonly Block[], namedBlocks: [string, object][]): Map<string, Block[]> {
  const engineNames = new Map(namedBlocks.map(([name, block]) => [getFields(block), name]));
  return Map.groupBy(blocks, (block) => engineNames.get(block) ?? `{ ${block.map(({ name }) => name).join(", ")} }`);
}

/**
 * Pairs each variable of the ROM with a field of the natively imported modules. The loader evaluates the modules again,
 * so `variable.field` belongs to another instance. Throws if a block's name does not identify exactly one block.
 */
function pairVariables(game: LinkedGame, native: NativeGame): VariablePair[] {
  const nativeBlocks = groupBlocksByName(nativeRegistry.blocks, listNamedBlocks(nativeState, native.definition));
  const loadedBlocks = groupBlocksByName(
    game.loader.registry.blocks,
    listNamedBlocks(getEngineModule(game).state, game.game),
  );
  return [...loadedBlocks].flatMap(([blockName, blocks]) => {
    const variables = game.linked.code.variables.filter(
      ({ field }) => field && field.type.kind !== "script" && blocks.some((block) => block.includes(field)),
    );
    const candidates = nativeBlocks.get(blockName) ?? [];
    return variables.map((variable) => {
      const nativeField = candidates[0]?.find(({ name }) => name === variable.field?.name);
      if (nativeField && candidates.length === 1 && blocks.length === 1) return { variable, nativeField };
      throw new Error(
        `cannot compare ${variable.name}: expected 1 state block named ${blockName}, but the build has ` +
          `${blocks.length} and Node has ${candidates.length}`,
      );
    });
  });
}

/** Returns the first cell of `pairs` whose value in `machine` differs from its value in Node. */
export function findDifferentCell(
  machine: Machine,
  pairs: readonly VariablePair[],
): Omit<StateDifference, "frame"> | undefined {
  for (const { variable, nativeField } of pairs) {
    for (let index = 0; index < variable.length; index++) {
      const node = Number(nativeField.cells[index]);
      const rom = readCell(machine, variable, index);
      if (node === rom) continue;
      const field = variable.length > 1 ? `${variable.name}[${index}]` : variable.name;
      return { field, node, rom };
    }
  }
  return undefined;
}

/** Runs `replay` from power-on in Node and on the ROM, and returns the first cell of declared state that differs. */
export function findFirstDifference(
  game: LinkedGame,
  native: NativeGame,
  replay: Replay,
  options: ComparisonOptions,
): StateDifference | undefined {
  const { frames, machine = createHeadlessCpu(game), onFrame } = options;
  native.useBuild(game.engine.copyScriptResources(), game.spriteLayout);
  const pairs = pairVariables(game, native);
  native.switchOn();
  for (const keys of iterateFrameKeys(replay, frames)) {
    // Node runs first, so that a range fault is reported with its field and value. Frame 1 runs no logic.
    native.hold(...keys);
    native.step(machine.frames + 1 - native.frames);
    machine.holdKeys(keys);
    machine.runFrame();
    const difference = findDifferentCell(machine, pairs);
    if (difference) return { frame: machine.frames, ...difference };
    onFrame?.();
  }
  return undefined;
}
