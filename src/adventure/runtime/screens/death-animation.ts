import { startTune } from "../../../sound/player.ts";
import { Facing, game, hero } from "../../schema/state.ts";
import { getScreenTables } from "../../schema/tables.ts";
import { endAction } from "../weapon.ts";
import { showText } from "./text.ts";

const SPIN_DIRECTIONS = [Facing.Down, Facing.Left, Facing.Up, Facing.Right];

/** Rotates the hero. The room is not updated meanwhile. */
export function updateDeathAnimation(): void {
  startTune(0);
  endAction();
  game.screenCounter--;
  hero.facing = SPIN_DIRECTIONS[(game.screenCounter >> 2) & 3];
  hero.invulnerableFrames = game.screenCounter >> 1;
  if (game.screenCounter === 0) showText(getScreenTables().deathText);
}
