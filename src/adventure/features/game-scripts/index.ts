/** The scripts of `defineGame`, which belong to no room. */

import { createNameResolver } from "../../../assets/intern-table.ts";
import { buildTime, type Script } from "../../../lang/public.ts";
import { isFeatureUsed } from "../../runtime/features.ts";
import type { Enemy } from "../../schema/script-access.ts";
import { type Enemy as EnemySlot, enemies, game, hero, room, Screen } from "../../schema/state.ts";
import { getEnemyTables, getWorld } from "../../schema/tables.ts";
import { defineFeature, defineTables } from "../../tables/feature.ts";
import { cutscene } from "../cutscenes/index.ts";
import { fade } from "../fades/index.ts";
import { EntryCause, story } from "./state.ts";

const getGameScripts = defineTables(
  "game-scripts",
  ({ game: { onNewGame, onRoomEnter, onDeath, onFrame, onDefeat } }) => ({
    ...{ onNewGame, onRoomEnter, onDeath, onFrame, onDefeat },
    hasGenerators: !!(onNewGame ?? onRoomEnter ?? onDeath),
  }),
);

export const getRoomIndex = buildTime((name: string): number =>
  createNameResolver(
    "room in rooms/",
    getWorld().rooms.map(({ name }, index) => [name, index]),
  )(name),
);
const getTypeIndex = buildTime((name: string): number => getEnemyTables().getTypeIndex(name));

export const isCurrentRoom = (index: number): boolean => room.index === index;

/** Returns whether the hero is in the room `name`. */
export const isInRoom = (name: string): boolean => isCurrentRoom(getRoomIndex(name));

/** Returns whether `enemy` is of the type that the game's `enemies` list as `name`. */
export const hasType = (enemy: Enemy, name: string): boolean => (enemy as EnemySlot).kind === getTypeIndex(name);

function endCutscene(): void {
  if (isFeatureUsed("cutscenes")) cutscene.isLocked = false;
  if (isFeatureUsed("fades")) fade.isDark = false;
}

function* runEntryScripts(): Script {
  const { onNewGame, onDeath, onRoomEnter } = getGameScripts();
  if ((onNewGame || onDeath) && story.entryCause !== EntryCause.Walk) {
    cutscene.isLocked = true;
    if (story.entryCause === EntryCause.NewGame) {
      if (onNewGame) yield* onNewGame();
    } else if (onDeath) yield* onDeath();
    story.entryCause = EntryCause.Walk;
    endCutscene();
  }
  if (onRoomEnter) yield* onRoomEnter();
}

function startEntryScripts(): void {
  if (!getGameScripts().hasGenerators) return;
  if (!isFeatureUsed("warps") || !story.hasWarped) story.script = runEntryScripts();
  story.hasWarped = false;
}

function resumeGameScripts(): void {
  const { onFrame, hasGenerators } = getGameScripts();
  onFrame?.();
  if (!hasGenerators) return;
  const wasPlaying = game.screen === Screen.Play;
  story.script.next();
  if (isFeatureUsed("warps") && wasPlaying && game.screen === Screen.Leave) story.hasWarped = true;
}

function startScripts(): void {
  const { onNewGame, onRoomEnter, onDeath, onFrame, onDefeat } = getGameScripts();
  if (onNewGame) story.script = onNewGame();
  if (onRoomEnter) story.script = onRoomEnter();
  if (onDeath) story.script = onDeath();
  onFrame?.();
  onDefeat?.(enemies[Math.min(hero.x, enemies.length - 1)]);
}

export const gameScripts = defineFeature({
  name: "game-scripts",
  isUsed: ({ game }) => !!(game.onNewGame ?? game.onRoomEnter ?? game.onDeath ?? game.onFrame ?? game.onDefeat),
  state: { story },
  tables: getGameScripts,
  hooks: {
    onRestoreBegin(): void {
      story.entryCause = EntryCause.Walk;
      story.hasWarped = false;
    },
    onNewGame(): void {
      if (getGameScripts().onNewGame) story.entryCause = EntryCause.NewGame;
    },
    onHeroDeath(): void {
      story.entryCause = getGameScripts().onDeath ? EntryCause.Respawn : EntryCause.Walk;
    },
    onRoomEnter: startEntryScripts,
    onRoomUpdate: resumeGameScripts,
    onEnemyDefeat: (enemy): void => getGameScripts().onDefeat?.(enemy),
  },
  proof: { startScripts },
});
