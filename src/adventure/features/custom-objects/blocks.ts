/** Push blocks and pressure plates. A push moves a block by one cell. */
import { playOptionalSound } from "../../../sound/player.ts";
import { CELL_HEIGHT, CELL_WIDTH, input } from "../../display/index.ts";
import { isEnemy } from "../../runtime/enemies.ts";
import { getEnemySlotCount } from "../../runtime/enemy-slots.ts";
import { JOYSTICK_KEYS, KEY_BY_FACING } from "../../runtime/hero.ts";
import { getExtraHeight, getExtraWidth } from "../../runtime/movement.ts";
import { hasWallInRow, toggleTileCells } from "../../runtime/walls.ts";
import { STEP_X, STEP_Y } from "../../runtime/weapon.ts";
import { enemies, Facing, hero } from "../../schema/state.ts";
import { BLOCK_BOUNDS } from "../../world/rooms/block-puzzle.ts";
import { restartRoom } from "../room-restart/index.ts";
import { getMover, getRoomRoutines } from "./access.ts";
import { interaction, ObjectEvent, PUSH_FRAMES, RESTART_FRAMES, requestObjectEvent } from "./state.ts";

const PUSH_X = STEP_X.map((step) => step * CELL_WIDTH);
const PUSH_Y = STEP_Y.map((step) => step * CELL_HEIGHT);

/** Runs while the hero walks against the block at `index`. */
export function continuePush(index: number): void {
  const pushFrames = interaction.touchedIndex === index ? interaction.pushFrames : 0;
  interaction.pushFrames = 0;
  if ((input.keys & JOYSTICK_KEYS) !== KEY_BY_FACING[hero.facing]) return;
  // Aligning the hero prevents corner correction from sliding it past. It already overlaps the cells that it moves to.
  const block = getMover(index);
  if (hero.facing < Facing.Down) hero.y = block.y;
  else if (((hero.x - block.x) & 7) === CELL_WIDTH) return;
  else hero.x = block.x;
  if (pushFrames === RESTART_FRAMES) {
    if (interaction.hasMovedBlock) restartRoom();
    return;
  }
  interaction.pushFrames = pushFrames + 1;
  if (pushFrames === PUSH_FRAMES) requestObjectEvent(ObjectEvent.Push, index);
}

function isEnemyOnTile(x: number, y: number): boolean {
  for (let slot = 0; slot < getEnemySlotCount(); slot++) {
    const enemy = enemies[slot];
    if (
      isEnemy(enemy) &&
      ((x + 7 - enemy.x) & 0xff) <= 14 + getExtraWidth(enemy) &&
      ((y + 7 - enemy.y) & 0xff) <= 14 + getExtraHeight(enemy)
    )
      return true;
  }
  return false;
}

export function pushBlock(index: number): void {
  const block = getMover(index);
  const x = (block.x + PUSH_X[hero.facing]) & 0xff;
  const y = (block.y + PUSH_Y[hero.facing]) & 0xff;
  // A vertical blank has passed since the request, in which the hero may have turned or moved.
  if (hero.x + 8 * STEP_X[hero.facing] !== block.x || hero.y + 8 * STEP_Y[hero.facing] !== block.y) {
    interaction.pushFrames = 0;
    return;
  }
  if (x < BLOCK_BOUNDS.minX || x > BLOCK_BOUNDS.maxX || y < BLOCK_BOUNDS.minY || y > BLOCK_BOUNDS.maxY) return;
  if (isEnemyOnTile(x, y)) {
    interaction.pushFrames = 0;
    return;
  }
  toggleTileCells(block.x, block.y);
  if (!hasWallInRow(y >> 3, x)) {
    block.x = x;
    block.y = y;
    getRoomRoutines().releasePlates();
    requestObjectEvent(ObjectEvent.Redraw, index);
    interaction.pushFrames = 0;
    interaction.hasMovedBlock = true;
    playOptionalSound("push");
  }
  toggleTileCells(block.x, block.y);
}
