import { playOptionalSound, startTune } from "../../../sound/player.ts";
import { display, INK, KEY_BITS } from "../../display/index.ts";
import { game, Screen } from "../../schema/state.ts";
import { getMusicTables, getScreenTables } from "../../schema/tables.ts";
import { getHook } from "../features.ts";
import { resetProgress } from "../progress.ts";
import { random } from "../random.ts";
import { showScreen } from "./text.ts";

/** Each value is also the index of the text cell that holds its line's brightness. */
export const MenuOption = {
  Continue: 0,
  NewGame: 1,
  Password: 2,
} as const;
export type MenuOption = (typeof MenuOption)[keyof typeof MenuOption];

export const START_KEYS = KEY_BITS.fire | KEY_BITS.select | KEY_BITS.reset;

export function openTitleScreen(selectedOption: MenuOption): void {
  startTune(getMusicTables().titleTune);
  game.screenCounter = selectedOption;
  game.screen = Screen.Title;
}

export function bootGame(): void {
  resetProgress();
  if (!getHook("interceptBoot")()) openTitleScreen(MenuOption.NewGame);
}

export function updateTitleScreen(pressedKeys: number): void {
  random();
  showScreen(getScreenTables().titleScreen);
  if (getHook("interceptTitleUpdate")(pressedKeys)) return;
  display.cells[MenuOption.NewGame] = game.clock & 32 ? INK.dim : INK.bright;
  if ((pressedKeys & START_KEYS) === 0) return;
  playOptionalSound("choose");
  game.screen = Screen.Restore;
}
