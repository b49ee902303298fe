/** Returns an enemy that must be defeated to where the hero can reach it, after it has been elsewhere for too long. */
import { makeResizable, setStateLength } from "../../../lang/index.ts";
import { array, ram, u8 } from "../../../lang/public.ts";
import { isEnemy } from "../../runtime/enemies.ts";
import { getEnemySlotCount } from "../../runtime/enemy-slots.ts";
import { BIT_MASKS } from "../../runtime/flags.ts";
import { createResourceList } from "../../schema/script-resources.ts";
import { type Enemy, enemies, game, room } from "../../schema/state.ts";
import { defineFeature, defineTables } from "../../tables/feature.ts";
import type { Point } from "../../world/index.ts";

export interface Arena extends Point {
  /** Bit `column & 7` of byte `4 * row + (column >> 3)` is set if the hero can fight from that tile. */
  readonly tileBits: readonly number[];
}

/** Effect derivation requests one for each room that must be cleared, if an enemy can leave its combat region. */
export const arenas = createResourceList<{ readonly room: number; readonly arena: Arena }>("arenas");

const MAX_STRAY_COUNT = 255;

/** For each slot, half the frames that its enemy has been vulnerable outside the arena since it was last hit. */
const recall = ram({ strayCounts: makeResizable(array(1, u8)) });

function updateStrayEnemy(self: Enemy, slot: number, { x, y, tileBits }: Arena): void {
  if (self.stun !== 0) recall.strayCounts[slot] = 0;
  if (tileBits[((self.y >> 3) << 2) | (self.x >> 5)] & BIT_MASKS[(self.x >> 2) & 7]) return;
  if (self.invulnerable || !isEnemy(self)) return;
  if (recall.strayCounts[slot] === MAX_STRAY_COUNT) {
    self.x = x;
    self.y = y;
    // Room events can replace the update in every other frame, so the lowest bit of the clock may never change here.
  } else if (game.clock & 16) recall.strayCounts[slot]++;
}

const createArenaUpdate = (arena: Arena): (() => void) =>
  function recallEnemies(): void {
    for (let slot = 0; slot < getEnemySlotCount(); slot++) updateStrayEnemy(enemies[slot], slot, arena);
  };

const getRecallTables = defineTables("enemy-recall", ({ world }) => {
  const updatesByArena = new Map<string, () => void>();
  const updatesByRoom = world.rooms.map(() => skipRecall);
  for (const { room: index, arena } of arenas.resources)
    updatesByRoom[index] = updatesByArena.getOrInsertComputed(JSON.stringify(arena), () => createArenaUpdate(arena));
  const updates = [skipRecall, ...updatesByArena.values()];
  return { updates, updateIndexes: updatesByRoom.map((update) => updates.indexOf(update)) };
});

function skipRecall(): void {}

export const enemyRecall = defineFeature({
  name: "enemy-recall",
  isUsed: () => arenas.resources.length > 0,
  state: { recall },
  tables: getRecallTables,
  resizeState: () => setStateLength(recall.strayCounts, getEnemySlotCount()),
  hooks: {
    onRoomEnter() {
      for (let slot = 0; slot < getEnemySlotCount(); slot++) recall.strayCounts[slot] = 0;
    },
    onEnemiesUpdate: () => getRecallTables().updates[getRecallTables().updateIndexes[room.index]](),
  },
});
