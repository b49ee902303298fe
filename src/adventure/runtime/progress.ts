/** The start of a game. All hero state is derived from the flags and from the fields that saves hold. */

import { buildTime, getFields, resetUndeclaredState } from "../../lang/index.ts";
import { EQUIPMENT_CELL, flags, game, hero, Screen } from "../schema/state.ts";
import { getHeroTables } from "../schema/tables.ts";
import { getHook } from "./features.ts";
import { grantItem, raiseMaxHealth } from "./inventory.ts";

/** `flags.cells.length` is the declared maximum, of which `resizeArray` allocates only a part. */
const getFlagCellCount = buildTime((): number => getFields(flags)?.[0].cells.length ?? 0);

export function resetProgress(): void {
  for (let cell = 0; cell < getFlagCellCount(); cell++) flags.cells[cell] = 0;
  hero.level = 1;
  resetUndeclaredState();
  for (const resetField of getHeroTables().fieldResets) resetField();
  getHook("onProgressReset")();
}

export function reviveHero(): void {
  hero.health = hero.maxHealth;
  hero.invulnerableFrames = 0;
  getHook("onHeroRevive")();
}

export function resetHero(): void {
  game.won = false;
  game.checkpoint = 0;
  flags.cells[EQUIPMENT_CELL] = 0;
  hero.maxHealth = getHeroTables().initialHealth;
  hero.attack = 0;
  hero.defence = 0;
  hero.experience = 0;
  hero.keys = 0;
  hero.item = 0;
  getHook("onRestoreBegin")();
  for (const item of getHeroTables().initialItems) grantItem(item);
}

export function startPlay(): void {
  raiseMaxHealth(hero.level - 1);
  reviveHero();
  game.screen = Screen.MoveToCheckpoint;
}

/** Must be repeated until `game.screen` changes. */
export function restoreProgress(): void {
  if (getHook("interceptRestore")()) return;
  resetHero();
  startPlay();
  getHook("onNewGame")();
}
