/** Saves in a SaveKey or an AtariVox. The title menu and the pause screen start its operations. */
import { resetProgress } from "../../runtime/progress.ts";
import { openTitleScreen } from "../../runtime/screens/title.ts";
import { game, Screen, SEARCH_FRAMES } from "../../schema/state.ts";
import { defineFeature } from "../../tables/feature.ts";
import { getFirstMenuOption } from "../saves/title-menu.ts";
import {
  restoreReceivedByte,
  SaveKeyRequest,
  SaveKeyStatus,
  startSaveKeyOperation,
  stepSaveKeyOperation,
  storage,
} from "./driver.ts";

function awaitSaveKey(): void {
  if (game.screen === Screen.Searching) {
    // The driver runs before a blank frame's logic but after the title's, so the last of these frames requests nothing.
    game.screenCounter--;
    if (game.screenCounter === 0) openTitleScreen(getFirstMenuOption());
    else stepSaveKeyOperation();
  } else if (stepSaveKeyOperation()) restoreReceivedByte();
  else {
    if ((storage.status & SaveKeyStatus.Current) === 0) resetProgress();
    game.screen = Screen.Restore;
  }
}

export const saveKey = defineFeature({
  name: "save-key",
  isUsed: ({ game: { saves } }) => !!saves && saves.saveKey !== false,
  state: { storage },
  hooks: {
    interceptBoot() {
      storage.status = 0;
      storage.request = SaveKeyRequest.Search;
      startSaveKeyOperation();
      game.screenCounter = SEARCH_FRAMES;
      game.screen = Screen.Searching;
      return true;
    },
    interceptBlankFrame(screen) {
      if (screen > Screen.Loading) return false;
      awaitSaveKey();
      return true;
    },
  },
});
