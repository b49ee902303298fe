/**
 * The display record, which the kernels read, and the functions that write it. This module is compiled for the 6502.
 */
import { makeResizable } from "../../lang/index.ts";
import { array, int, ram, u8 } from "../../lang/public.ts";
import { HERO_FLASHING, HERO_MIRRORED, HIDDEN_RUN, NO_COUNT, RUN_BASES, SWORD_HIDDEN } from "./encoding.ts";
import {
  HORIZONTAL_SWORD,
  MAX_HERO_Y,
  MAX_SPRITE_X,
  type MissileShape,
  PROJECTILE_SHAPE,
  ROOM_WIDTH,
  VERTICAL_SWORD,
  WALL_BYTES,
} from "./geometry.ts";

export const BLANK_SCREEN = 0;
export const ROOM_SCREEN = 1;
export const FIRST_TEXT_SCREEN = 2;

/** The length of the health bar in playfield cells. */
export const MAX_HEALTH = 24;

/**
 * A text screen may use the elements of `display.cells` below this index. The last three hold the arguments of
 * `showMap`.
 */
export const TEXT_CELLS = WALL_BYTES - 3;

/** The values of a text band's `inkCell`: masks that are ANDed with the band's colour. */
export const INK = { hidden: 0x00, dim: 0xf4, bright: 0xfe };

export const MAX_UNGROUPED_SCREENS = 256 - FIRST_TEXT_SCREEN;
export const SCREENS_PER_GROUP = 4;

/** The engine narrows this range to the game's bank count. */
export const SPRITE_BANK_INDEX = int(0, 255);

/** Every field keeps its value from one frame to the next. */
export const display = ram({
  screen: u8,
  /** In a room, the wall bitmap. On a text screen, the variable glyphs, so the walls must be reloaded afterwards. */
  cells: array(WALL_BYTES, u8),
  colourScheme: u8,
  heroX: int(0, MAX_SPRITE_X),
  heroY: int(0, MAX_HERO_Y),
  /** 0 if hidden; otherwise the frame index plus 1, ORed with `HERO_MIRRORED` and `HERO_FLASHING`. */
  heroFrame: u8,
  swordX: u8,
  swordRun: u8,
  swordSize: u8,
  projectileX: u8,
  projectileRun: u8,
  health: int(0, MAX_HEALTH),
  maxHealth: int(0, MAX_HEALTH),
  /** 0 if hidden; otherwise the icon index plus 1. */
  icon: u8,
  /** Two BCD digits. */
  count: u8,
});

/** The copy of the room kernel that draws the room. Only a game with several sprite banks has this state. */
export const spriteBank = ram({ index: SPRITE_BANK_INDEX });

/**
 * With more than `MAX_UNGROUPED_SCREENS` text screens, a screen's index is `SCREENS_PER_GROUP` times this index, plus
 * the value in `display.screen`. Other games do not have this state.
 */
export const screenGroup = ram({ index: u8 });

export const MAX_HUD_NUMBER = 99;

/** The pairs of digits that a HUD with a game's own layout shows. Other games do not have this state. */
export const hudNumbers = ram({ values: makeResizable(array(2, u8)) });

export function showBlankScreen(): void {
  display.screen = BLANK_SCREEN;
}

/**
 * Shows the walls in `display.cells`. The sword and the projectile must each be shown or hidden before the first room
 * is drawn.
 */
export function showRoom(colourSchemeIndex: number): void {
  display.screen = ROOM_SCREEN;
  display.colourScheme = colourSchemeIndex;
}

export function showTextScreen(screenIndex: number): void {
  display.screen = FIRST_TEXT_SCREEN + screenIndex;
}

/** Replaces `showTextScreen` in a game with more than `MAX_UNGROUPED_SCREENS` text screens. */
export function showGroupedTextScreen(screenIndex: number): void {
  screenGroup.index = Math.floor(screenIndex / SCREENS_PER_GROUP);
  showTextScreen(screenIndex % SCREENS_PER_GROUP);
}

/** Selects the map for a text screen's map band, and marks the room at `column` and `row`. */
export function showMap(mapIndex: number, column: number, row: number): void {
  display.cells[TEXT_CELLS] = mapIndex;
  display.cells[TEXT_CELLS + 1] = column;
  display.cells[TEXT_CELLS + 2] = row;
}

export function showHero(x: number, y: number, frameIndex: number, mirrored: boolean, flashing: boolean): void {
  let encodedFrame = frameIndex + 1;
  if (mirrored) encodedFrame |= HERO_MIRRORED;
  if (flashing) encodedFrame |= HERO_FLASHING;
  display.heroX = x;
  display.heroY = y;
  display.heroFrame = encodedFrame;
}

export function hideHero(): void {
  display.heroFrame = 0;
}

const isInsideRoom = ({ width, minY, maxY }: MissileShape, x: number, y: number): boolean =>
  x >= 0 && x <= ROOM_WIDTH - width && y >= minY && y <= maxY;

const createSwordSetter =
  (shape: MissileShape, runBase: number, nusizValue: number) =>
  (x: number, y: number): void => {
    if (!isInsideRoom(shape, x, y)) {
      hideSword();
      return;
    }
    display.swordX = x;
    display.swordRun = y + runBase;
    display.swordSize = nusizValue;
  };

/** There is one sword object, which also displays arrows. It is hidden if (`x`, `y`) is outside its drawable range. */
export const showHorizontalSword = createSwordSetter(HORIZONTAL_SWORD, RUN_BASES.horizontalSword, 0x30);
export const showVerticalSword = createSwordSetter(VERTICAL_SWORD, RUN_BASES.verticalSword, 0x00);

export function hideSword(): void {
  display.swordSize = SWORD_HIDDEN;
  display.swordRun = HIDDEN_RUN;
}

/** Hides the projectile instead if (`x`, `y`) is outside its drawable range. */
export function showProjectile(x: number, y: number): void {
  if (!isInsideRoom(PROJECTILE_SHAPE, x, y)) {
    hideProjectile();
    return;
  }
  display.projectileX = x;
  display.projectileRun = y + RUN_BASES.projectile;
}

export function hideProjectile(): void {
  display.projectileRun = HIDDEN_RUN;
}

export function showHealth(health: number, maxHealth: number): void {
  display.health = health;
  display.maxHealth = maxHealth;
}

/** Shows an icon with no count. */
export function showItem(iconIndex: number): void {
  display.icon = iconIndex + 1;
  display.count = NO_COUNT;
}

/** Shows `count`, from 0 to 99, beside the icon. It divides by 10, so call it only when the count changes. */
export function showCount(count: number): void {
  display.count = count + 6 * Math.floor(count / 10);
}

export function hideItem(): void {
  display.icon = 0;
}
