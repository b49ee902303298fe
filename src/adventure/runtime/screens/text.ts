/** The text screen, for signs, dialogue, pickups, death and the ending. */
import { KEY_BITS, showGroupedTextScreen, showTextScreen } from "../../display/index.ts";
import { game, Screen } from "../../schema/state.ts";
import { getScreenTables } from "../../schema/tables.ts";
import { getHook } from "../features.ts";
import { reviveHero } from "../progress.ts";

/** Input is ignored for this many frames, so repeated fire presses do not dismiss a text before it is read. */
export const MIN_DISPLAY_FRAMES = 20;

export function showScreen(screenIndex: number): void {
  if (getScreenTables().hasScreenGroups) showGroupedTextScreen(screenIndex);
  else showTextScreen(screenIndex);
}

export function showText(text: number): void {
  game.text = text;
  game.screenCounter = MIN_DISPLAY_FRAMES;
  game.screen = Screen.Text;
}

export function updateTextScreen(pressedKeys: number): void {
  showScreen(getScreenTables().firstTextScreen + game.text);
  getHook("onTextUpdate")(pressedKeys);
  if (game.screenCounter !== 0) {
    game.screenCounter--;
    return;
  }
  if ((pressedKeys & (KEY_BITS.fire | KEY_BITS.reset)) === 0) return;
  const { next } = getScreenTables().texts[game.text];
  if (next === Screen.Text) showText(Math.min(game.text + 1, getScreenTables().texts.length - 1));
  else game.screen = next;
  if (next === Screen.MoveToCheckpoint) reviveHero();
  getHook("onTextClose")();
}
