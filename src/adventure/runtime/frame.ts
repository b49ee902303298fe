/** The three entry points that the cartridge's frame loop calls. They dispatch on `game.screen`. */

import { updateSound } from "../../sound/tempo.ts";
import { input, showBlankScreen } from "../display/index.ts";
import { game, Screen } from "../schema/state.ts";
import { getHook } from "./features.ts";
import { drawRoom, updateHero, updateRoom } from "./gameplay-frame.ts";
import { restoreProgress } from "./progress.ts";
import { enterRoom, initialiseRoomObjects, leaveRoom, loadWalls, moveToCheckpoint, populateRoom } from "./rooms.ts";
import { updateDeathAnimation } from "./screens/death-animation.ts";
import { updateTextScreen } from "./screens/text.ts";
import { bootGame, updateTitleScreen } from "./screens/title.ts";

export function onVerticalBlank(): void {
  updateSound();
  const screen = game.screen;
  if (screen < Screen.Title) {
    showBlankScreen();
    return;
  }
  getHook("onInputRead")();
  const pressedKeys = input.keys & ~game.previousKeys;
  game.previousKeys = input.keys;
  if (screen >= Screen.Dying) {
    if (screen === Screen.Play) {
      updateHero(pressedKeys);
      getHook("onPlayfieldToggle")();
    } else updateDeathAnimation();
    drawRoom();
  } else if (screen === Screen.Title) updateTitleScreen(pressedKeys);
  else if (screen === Screen.Text) updateTextScreen(pressedKeys);
  else getHook("interceptMenuUpdate")(screen, pressedKeys);
}

export function onBlankFrame(): void {
  const screen = game.screen;
  if (screen === Screen.Boot) bootGame();
  else if (screen === Screen.Restore) restoreProgress();
  else if (screen === Screen.MoveToCheckpoint) moveToCheckpoint();
  else if (screen === Screen.Leave) leaveRoom();
  else if (screen === Screen.Enter) enterRoom();
  else if (screen === Screen.SpawnEnemies) populateRoom();
  else if (screen === Screen.Redraw) loadWalls();
  else if (screen === Screen.InitialiseObjects) initialiseRoomObjects();
  else getHook("interceptBlankFrame")(screen);
}

export function onOverscan(): void {
  game.clock++;
  if (game.screen === Screen.Play) {
    getHook("onPlayfieldToggle")();
    updateRoom();
  } else getHook("onMenuOverscan")();
}
