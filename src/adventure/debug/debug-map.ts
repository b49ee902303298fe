/** The RAM addresses of the engine's state, as serialisable data, so that a web page can inspect a running game. */

import type { PlacedVariable } from "../../compiler/machine-code.ts";
import { LOCALS_PLANE } from "../../compiler/select/byte-ir.ts";
import { getDisplayLocation } from "../../diagnostics/source-location.ts";
import type { Slot } from "../../emulator/machine.ts";
import { getFields } from "../../lang/index.ts";
import type { LinkedGame } from "../build.ts";
import type * as programModule from "../program.ts";
import { HIT_RADIUS as PROJECTILE_HIT_RADIUS } from "../runtime/projectile.ts";

type EngineModule = typeof programModule;

/** A field that the compiled code never references has no slot. */
export type Slots<Block> = Readonly<Partial<Record<keyof Block, Slot>>>;

export interface DebugMap {
  readonly display: Slots<EngineModule["state"]["display"]>;
  readonly game: Slots<EngineModule["state"]["game"]>;
  readonly hero: Slots<EngineModule["state"]["hero"]>;
  readonly room: Slots<EngineModule["state"]["room"]>;
  readonly flags: Slots<EngineModule["state"]["flags"]>;
  readonly weapon: Slots<EngineModule["state"]["weapon"]>;
  readonly projectile: Slots<EngineModule["state"]["projectile"]>;
  readonly projectiles: Slots<EngineModule["state"]["projectiles"][number]>;
  readonly projectileSlots: Slots<EngineModule["state"]["projectileSlots"]>;
  readonly projectileHitRadius: number;
  readonly enemies: Slots<EngineModule["state"]["enemies"][number]>;
  readonly movers: Slots<EngineModule["state"]["movers"][number]>;
  readonly objectMasks: Slots<EngineModule["state"]["objectMasks"]>;
  readonly interaction: Slots<EngineModule["state"]["interaction"]>;
  /** Every field and script local, by name. */
  readonly variables: Readonly<Record<string, Slot>>;
  readonly screens: Readonly<Record<"title" | "restore" | "enter" | "play", number>>;
  readonly rooms: readonly string[];
  /** Indexed by the type index in an enemy's state. */
  readonly enemyTypes: readonly { readonly name: string; readonly width: number; readonly height: number }[];
  /** Indexed by `hero.item`. Index 0 means no item. */
  readonly equipment: readonly { readonly name: string; readonly flagIndex: number; readonly usable: boolean }[];
  /** The location at which an enemy's script is suspended, as `file:line: text`, by the value of its script field. */
  readonly resumePoints: Readonly<Record<number, string>>;
}

/** Returns the loader's instance of the engine, whose state corresponds to the cartridge's variables. */
export const getEngineModule = ({ engine }: Pick<LinkedGame, "engine">): EngineModule =>
  engine as unknown as EngineModule;

const createSlot = ({ address, length, width, range, bitField }: PlacedVariable): Slot => ({
  address,
  length,
  width,
  range,
  bitField,
});

export function getSlots<Block extends object>({ linked }: LinkedGame, block: Block): Slots<Block> {
  const slots = linked.code.variables.flatMap((variable) =>
    variable.field && getFields(block)?.includes(variable.field) ? [[variable.field.name, createSlot(variable)]] : [],
  );
  return Object.fromEntries(slots);
}

export function createDebugMap(game: LinkedGame): DebugMap {
  const { state, Screen } = getEngineModule(game);
  const { tables } = game;
  const resumePoints = game.linked.code.resumePoints.flatMap(({ field, value, source }) => {
    if (!source || !getFields(state.enemies)?.includes(field)) return [];
    const { file, line } = getDisplayLocation(source);
    const lineText = game.loader.texts.get(file)?.split(/\r\n?|\n/)[line - 1];
    return [[value, `${file}:${line}: ${lineText?.trim()}`]];
  });
  const isContainer = ({ field, address }: PlacedVariable): boolean =>
    !field && game.linked.code.variables.some((variable) => variable.bitField && variable.address === address);
  return {
    display: getSlots(game, state.display),
    game: getSlots(game, state.game),
    hero: getSlots(game, state.hero),
    room: getSlots(game, state.room),
    flags: getSlots(game, state.flags),
    weapon: getSlots(game, state.weapon),
    projectile: getSlots(game, state.projectile),
    projectiles: getSlots<object>(game, state.projectiles),
    projectileSlots: getSlots(game, state.projectileSlots),
    projectileHitRadius: PROJECTILE_HIT_RADIUS,
    enemies: getSlots<object>(game, state.enemies),
    movers: getSlots<object>(game, state.movers),
    objectMasks: getSlots(game, state.objectMasks),
    interaction: getSlots(game, state.interaction),
    variables: Object.fromEntries(
      game.linked.code.variables.flatMap((variable) =>
        variable.name === LOCALS_PLANE.symbol || isContainer(variable) ? [] : [[variable.name, createSlot(variable)]],
      ),
    ),
    screens: { title: Screen.Title, restore: Screen.Restore, enter: Screen.Enter, play: Screen.Play },
    rooms: game.world.rooms.map(({ name }) => name),
    enemyTypes: tables.enemies.enemyTypes.map(({ name, extraWidth, extraHeight }) => ({
      name,
      width: 8 + extraWidth,
      height: 8 + extraHeight,
    })),
    equipment: tables.items.equipment.map(({ name, ownershipFlag, usable }) => ({
      name,
      flagIndex: ownershipFlag,
      usable,
    })),
    resumePoints: Object.fromEntries(resumePoints),
  };
}
