/** Generates the engine's tables from a game's definitions and its world. All of this runs at build time. */

import { createNameResolver } from "../../assets/intern-table.ts";
import { createMusicTables } from "../../sound/tables.ts";
import { createSpriteMultiplexer, type GraphicsData, MAX_UNGROUPED_SCREENS } from "../display/index.ts";
import { getSavedFlagIndex } from "../runtime/flags.ts";
import { createFieldResets } from "../runtime/new-game.ts";
import type { GameDefinition } from "../schema/definitions.ts";
import { listItemsWithTrait } from "../schema/item-traits.ts";
import { Screen } from "../schema/state.ts";
import type { HeroTables, ItemTables } from "../schema/table-types/items.ts";
import type { ScriptTables } from "../schema/table-types/rooms.ts";
import type { GameTables } from "../schema/tables.ts";
import type { World } from "../world/index.ts";
import { countActorSlots, getMaxEnemies, groupActorSlots } from "./actor-slots.ts";
import { AnimationRegistry, createHeroAnimation } from "./animations.ts";
import { addEnding } from "./ending.ts";
import { createEnemyTables } from "./enemy-types.ts";
import { createUsedFeatures, type Feature } from "./feature.ts";
import { createGateTables } from "./gates.ts";
import { createItemTables, runEmptyScript } from "./items.ts";
import { createObjectTables } from "./room-objects.ts";
import { createSparseTable } from "./room-pages.ts";
import { createRoomTables } from "./rooms.ts";
import { checkTableLimits } from "./table-limits.ts";
import { createTitleScreen, TextRegistry } from "./text-screens.ts";

const MAX_SEARCHED_SCRIPTS = 64;

function createScriptTables({ scripts = {} }: GameDefinition, { rooms, flags }: World): ScriptTables {
  const names = [...new Set(rooms.flatMap(({ script }) => script?.name ?? []))];
  const scriptsByRoom = rooms.map(({ script }) => (script ? names.indexOf(script.name) + 1 : 0));
  return {
    scripts: [runEmptyScript, ...names.map((name) => scripts[name])],
    scriptsByRoom,
    scriptAssignments: createSparseTable(
      scriptsByRoom.map((script) => (script ? [{ script }] : [])),
      MAX_SEARCHED_SCRIPTS,
    ),
    getFlagIndex: createNameResolver(
      "flag in rooms/",
      flags.map(({ name, id }) => [name, getSavedFlagIndex(id)]),
    ),
  };
}

const createHeroTables = (game: GameDefinition, items: ItemTables, features: readonly Feature[]): HeroTables => ({
  fieldResets: createFieldResets([
    ...(game.keepOnNewGame ?? []),
    ...features.flatMap(({ state = {} }) => Object.values(state)),
  ]),
  initialHealth: game.hero?.health ?? game.health ?? 8,
  primaryAction: game.hero?.primaryAction,
  secondaryAction: game.hero?.secondaryAction,
  levels: game.levels ?? [],
  initialItems: (game.startsWith ?? []).map((name) => items.getItemIndex(name)),
  swordItem: listItemsWithTrait(game, "isSword").map((name) => items.getEquipmentIndex(name))[0] ?? 0,
  swordFlags: listItemsWithTrait(game, "isSword").map((name) => items.getOwnershipFlag(name)),
});

/** `availableFeatures` may include those that the game does not use. */
export function createGameTables(
  game: GameDefinition,
  world: World,
  availableFeatures: readonly Feature[],
): GameTables {
  const featureList = availableFeatures.filter((feature) => feature.isUsed({ game, world }));
  const animationRegistry = new AnimationRegistry(
    world,
    Object.values(game.enemies).map(({ sprite }) => sprite.toLowerCase()),
  );
  const textRegistry = new TextRegistry(game, world.glyphs);
  // The death text has index 0, so an item can use 0 to mean no text.
  const deathText = textRegistry.addText("You fall.\nPress fire to rise again.", Screen.MoveToCheckpoint);
  const endingText = addEnding(game.ending ?? "You win!", world, textRegistry);
  const getTextIndex = createNameResolver(
    "text in game.ts",
    Object.entries(game.texts ?? {}).map(([name, text]) => [name, textRegistry.addText(text, Screen.Redraw)]),
  );

  const hero = createHeroAnimation(animationRegistry.getSprite("hero"));
  const music = createMusicTables(world);
  const items = createItemTables(game, animationRegistry, textRegistry);
  animationRegistry.markProps();
  const enemies = createEnemyTables({ game, world }, animationRegistry, items);
  const rooms = createRoomTables(world, getMaxEnemies(game), enemies.getTypeIndex, music.getTuneIndex);
  const gates = createGateTables(world, items.getOwnershipFlag, featureList);
  const context = { game, world, animationRegistry, textRegistry, items, enemies, rooms, gates };
  const objects = createObjectTables(context, featureList);
  const menus = { screens: [createTitleScreen(game, world)], maps: [] };
  const usedFeatures = createUsedFeatures({ ...context, objects, menus, features: featureList });
  animationRegistry.checkFrameLimit();
  textRegistry.checkScreenLimit();
  checkTableLimits(world, rooms, gates, objects);

  const { animations, directionalAnimations, spriteFrames } = animationRegistry;
  const objectCounts = Array.from(objects.objectsByRoom, ([room, { length }]) => length + room.customObjects.length);
  const actorSlotCount = countActorSlots(
    context,
    objectCounts,
    featureList.some(({ name }) => name === "weapon-props"),
  );
  const slotGroups = groupActorSlots(game, enemies.slotCount, actorSlotCount);
  return {
    ...{ world, usedFeatures, items, enemies, rooms, gates, objects, music },
    scripts: createScriptTables(game, world),
    screens: {
      ...{ deathText, endingText, getTextIndex, titleScreen: 0 },
      hasScreenGroups: menus.screens.length + textRegistry.screens.length > MAX_UNGROUPED_SCREENS,
      texts: textRegistry.screens.map(({ next }) => ({ next })),
      firstTextScreen: menus.screens.length,
    },
    hero: createHeroTables(game, items, availableFeatures),
    animations: {
      hero: hero.animation,
      animations,
      directionalAnimations,
      unbanked: { animations, byEnemyType: enemies.enemyTypes.map(({ animation }) => animation) },
      hasDirectionalAnimations: animations.some(({ down, up, side }) => up !== down || side !== down),
      hasLongAnimations: [hero.animation, ...animations].some(({ highBitMask }) => highBitMask !== 0),
      frameRanges: animationRegistry.frameRanges,
      lastFrame: spriteFrames.length - 1,
      getPoseAnimation: animationRegistry.createPoseResolver(),
      slotGroups,
      arrangeActors: createSpriteMultiplexer(spriteFrames, slotGroups),
    },
    artwork: featureList.reduce<GraphicsData>(
      (artwork, feature) => feature.extendArtwork?.(artwork, usedFeatures) ?? artwork,
      {
        hero: hero.spriteFrames,
        actors: spriteFrames,
        actorSlotCount,
        icons: items.icons,
        colourSchemes: rooms.schemes,
        textScreens: [...menus.screens, ...textRegistry.screens.map(({ bands }) => bands)],
        maps: menus.maps,
        font: world.glyphs,
      },
    ),
  };
}
