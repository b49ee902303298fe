/**
 * The password screen: left and right move the cursor, up and down change the symbol, and fire or select submits the
 * password. The symbols are stored in `flags.cells`, where a valid password is the save.
 */

import { playOptionalSound } from "../../../sound/player.ts";
import { display, getGlyphIndex, INK, input, KEY_BITS, showBlankScreen } from "../../display/index.ts";
import { showScreen } from "../../runtime/screens/text.ts";
import { FIRST_SAVED_CELL, flags, game, Screen } from "../../schema/state.ts";
import { setSaveTag } from "./bits.ts";
import {
  PAGE_LENGTH,
  PASSWORD_CELL,
  readPasswordSymbol,
  verifyPassword,
  wasPasswordEmpty,
  writePasswordSymbol,
} from "./password.ts";
import { getSaveTables } from "./table-types.ts";

/** Offsets in `display.cells`. */
export const PASSWORD_CELLS = { cursor: 16, error: 28 };

const CARET = getGlyphIndex("^");
const SPACE = getGlyphIndex(" ");
const VERTICAL_KEYS = KEY_BITS.up | KEY_BITS.down;

/** A held direction starts to auto-repeat this many frames after the press. */
const REPEAT_DELAY = 20;
const REPEAT_FRAMES = 5;

export function openPasswordScreen(): void {
  const { xorMaskBytes } = getSaveTables();
  for (let cell = 0; cell < xorMaskBytes.length; cell++) flags.cells[FIRST_SAVED_CELL + cell] = xorMaskBytes[cell];
  display.cells[PASSWORD_CELLS.error] = INK.hidden;
  game.screenCounter = 0;
  display.cells[PASSWORD_CELL] = 1;
  game.screen = Screen.Password;
}

function editPassword(pressedKeys: number): void {
  const lastIndex = getSaveTables().entryLength - 1;
  let index = Math.min(game.screenCounter, lastIndex);
  if (pressedKeys & KEY_BITS.right) index = index === lastIndex ? 0 : index + 1;
  else if (pressedKeys & KEY_BITS.left) index = index === 0 ? lastIndex : index - 1;
  game.screenCounter = index;

  if (pressedKeys & VERTICAL_KEYS) game.clock = 0;
  else if (input.keys & VERTICAL_KEYS && game.clock >= REPEAT_DELAY) game.clock = REPEAT_DELAY - REPEAT_FRAMES;
  else return;
  writePasswordSymbol(index, (readPasswordSymbol(index) + (input.keys & KEY_BITS.up ? 1 : 31)) & 31);
  display.cells[PASSWORD_CELLS.error] = INK.hidden;
}

/** Runs in a blank frame. Select with nothing entered returns to the title, for controllers without a reset switch. */
export function submitPassword(): void {
  const tag = verifyPassword();
  setSaveTag(tag);
  if (tag !== 0) game.screen = Screen.Restore;
  else if (input.keys & KEY_BITS.select && wasPasswordEmpty()) game.screen = Screen.Boot;
  else {
    display.cells[PASSWORD_CELLS.error] = INK.bright;
    playOptionalSound("clink");
  }
}

export function updatePasswordScreen(pressedKeys: number): void {
  const { entryLength, pageCount } = getSaveTables();
  showScreen(getSaveTables().passwordScreen);
  if (pressedKeys & KEY_BITS.reset) game.screen = Screen.Boot;
  else if (pressedKeys & (KEY_BITS.fire | KEY_BITS.select)) showBlankScreen();
  else editPassword(pressedKeys);
  const isPaged = pageCount > 1;
  if (isPaged) display.cells[PASSWORD_CELL] = Math.floor(game.screenCounter / PAGE_LENGTH) + 1;
  const cursorColumn = isPaged ? game.screenCounter % PAGE_LENGTH : game.screenCounter;
  for (let column = 0; column < (isPaged ? PAGE_LENGTH : entryLength); column++)
    display.cells[PASSWORD_CELLS.cursor + column] = column === cursorColumn ? CARET : SPACE;
}
