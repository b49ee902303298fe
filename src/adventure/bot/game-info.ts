/** The static information that the bot has about a game. */

import { FastCpu, type HeadlessProgram } from "../../emulator/fast-cpu.ts";
import { getHeadlessProgram } from "../../emulator/headless.ts";
import type { Slot } from "../../emulator/machine.ts";
import { getFields } from "../../lang/index.ts";
import type { LinkedGame } from "../build.ts";
import { createDebugMap, type DebugMap, getEngineModule, getSlots } from "../debug/debug-map.ts";
import { getDialogueTables } from "../features/dialogue/index.ts";
import { findFeatureTables } from "../tables/feature.ts";
import type { GameSymbols, World } from "../world/index.ts";

export interface EnemyTypeInfo {
  readonly name: string;
  readonly isEnemy: boolean;
  readonly boss: boolean;
  readonly summons: boolean;
  readonly extraWidth: number;
  readonly extraHeight: number;
  /** The index of the only equipment that damages this type, or 0 for the sword. */
  readonly requiredItem: number;
}

export interface BotGameInfo {
  readonly program: HeadlessProgram;
  readonly world: World;
  readonly symbols: GameSymbols;
  readonly debugMap: DebugMap;
  readonly enemyTypes: readonly EnemyTypeInfo[];
  /** The ownership flags of the items that enable the primary action. Empty if it is always available. */
  readonly swordFlags: readonly number[];
  /** The capacity of each item with ammunition. These items come first in `debugMap.equipment`, from index 1. */
  readonly ammoCapacities: readonly number[];
  readonly hasSecondaryAction: boolean;
  /** The RAM addresses of the state that a room script can use: its locals, and the game's own state blocks. */
  readonly scriptAddresses: readonly number[];
  /** The number of words on each text screen. */
  readonly textWordCounts: readonly number[];
  /** In the order of the game's `counters`. One that no code uses has no slot. */
  readonly counterSlots: readonly (Slot | undefined)[];
  /** The number of options of each menu, by its text index. */
  readonly optionCounts: ReadonlyMap<number, number>;
  readonly optionSlot?: Slot;
  readonly inputLockSlot?: Slot;
  readonly warpSlot?: Slot;
  readonly faults: LinkedGame["linked"]["code"]["faults"];
}

export function createBotGameInfo(game: LinkedGame): BotGameInfo {
  const { state } = getEngineModule(game);
  const { tables } = game;
  const { code } = game.linked;
  const engineFields = Object.values(state).flatMap((block) => getFields(block) ?? []);
  const scriptVariables = code.variables.filter(({ name, field }) =>
    field ? !engineFields.includes(field) : name.startsWith("room_script_"),
  );
  return {
    program: getHeadlessProgram(game.linked),
    world: game.world,
    symbols: game.cast,
    debugMap: createDebugMap(game),
    enemyTypes: tables.enemies.enemyTypes.map(
      ({ name, boss, summonedType, extraWidth, extraHeight, requiredItem }, typeIndex) => ({
        ...{ name, boss, extraWidth, extraHeight },
        isEnemy: typeIndex >= tables.enemies.firstEnemyType,
        summons: summonedType !== 0,
        requiredItem: requiredItem === tables.hero.swordItem ? 0 : requiredItem,
      }),
    ),
    swordFlags: tables.hero.swordFlags,
    ammoCapacities: tables.items.ammoCapacities,
    hasSecondaryAction: !!tables.hero.secondaryAction,
    scriptAddresses: scriptVariables.flatMap(({ address, length, width }) =>
      Array.from({ length: length * width }, (_, offset) => address + offset),
    ),
    textWordCounts: tables.artwork.textScreens
      .slice(tables.screens.firstTextScreen)
      .map((textScreen) => textScreen.flatMap((band) => (band.kind === "text" ? band.text.split(" ") : [])).length),
    counterSlots: Object.values(game.game.counters ?? {}).map((counter) => getSlots(game, counter).value),
    optionCounts: new Map(
      findFeatureTables(tables.usedFeatures, getDialogueTables)?.menus.map(({ text, lastOption }) => [
        text,
        lastOption + 1,
      ]),
    ),
    optionSlot: getSlots(game, state.menu).option,
    inputLockSlot: getSlots(game, state.cutscene).isLocked,
    warpSlot: getSlots(game, state.warpState).destination,
    faults: code.faults,
  };
}

/** Returns a CPU that has run the start-up frame, after which any state can be restored by copying it to `ram`. */
export function createBootedCpu({ program }: BotGameInfo): FastCpu {
  const cpu = new FastCpu(program, { profile: false });
  cpu.runFrame();
  return cpu;
}
