/** The title screen's menu: continue, new game and password. */
import { playOptionalSound } from "../../../sound/player.ts";
import { display, INK, KEY_BITS } from "../../display/index.ts";
import { isFeatureUsed } from "../../runtime/features.ts";
import { MenuOption, START_KEYS } from "../../runtime/screens/title.ts";
import { game, Screen } from "../../schema/state.ts";
import {
  SaveKeyRequest,
  SaveKeyStatus,
  startSaveKeyOperation,
  stepSaveKeyOperation,
  storage,
} from "../save-key/driver.ts";
import { openPasswordScreen } from "./password-screen.ts";

export const getFirstMenuOption = (): MenuOption =>
  isFeatureUsed("save-key") && storage.status & SaveKeyStatus.Save ? MenuOption.Continue : MenuOption.NewGame;

function updateMenu(pressedKeys: number): void {
  const firstOption = getFirstMenuOption();
  if (pressedKeys & KEY_BITS.up && game.screenCounter > firstOption) game.screenCounter--;
  if (pressedKeys & KEY_BITS.down && game.screenCounter < MenuOption.Password) game.screenCounter++;
  for (let line = MenuOption.Continue; line <= MenuOption.Password; line++) {
    display.cells[line] = line < firstOption ? INK.hidden : line === game.screenCounter ? INK.bright : INK.dim;
  }
}

export function updateTitleMenu(pressedKeys: number): void {
  // While the search reads pages that are not erased, it may yet find a save, so a press must wait for its result.
  const isUndecided = isFeatureUsed("save-key") && stepSaveKeyOperation() && storage.status > SaveKeyStatus.Present;
  if (isUndecided) game.screenCounter = getFirstMenuOption();
  updateMenu(pressedKeys);
  if ((pressedKeys & START_KEYS) === 0) return;
  playOptionalSound("choose");
  if (isUndecided || (isFeatureUsed("save-key") && game.screenCounter === MenuOption.Continue)) {
    storage.request = SaveKeyRequest.Load;
    if (!isUndecided) startSaveKeyOperation();
    game.screen = Screen.Loading;
  } else if ((pressedKeys & KEY_BITS.reset) === 0 && game.screenCounter === MenuOption.Password) {
    // By convention, the reset switch starts play at any cursor position.
    openPasswordScreen();
  } else game.screen = Screen.Restore;
}
