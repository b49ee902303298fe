/** Saves, as passwords. docs/saves.md describes the format. */

import { setStateLength } from "../../../lang/index.ts";
import { flags, game, Screen } from "../../schema/state.ts";
import { defineFeature, defineTables } from "../../tables/feature.ts";
import { isOnExtraPage } from "../pause/pages.ts";
import { drawPassword } from "./password.ts";
import { submitPassword, updatePasswordScreen } from "./password-screen.ts";
import { cancelRestore, restoreSave } from "./restore.ts";
import { getSaveTables } from "./table-types.ts";
import { createSaveTables } from "./tables.ts";
import { updateTitleMenu } from "./title-menu.ts";

export const saves = defineFeature({
  name: "saves",
  isUsed: ({ game }) => !!game.saves,
  // A preview is replaced before a save could be restored in it.
  tables: defineTables("saves", createSaveTables, (tables) => ({ ...tables, grants: [], lockFlags: [] })),
  resizeState: () => setStateLength(flags.cells, getSaveTables().flagCellCount),
  hooks: {
    onProgressReset: cancelRestore,
    interceptTitleUpdate(pressedKeys) {
      updateTitleMenu(pressedKeys);
      return true;
    },
    interceptRestore() {
      restoreSave();
      return true;
    },
    interceptMenuUpdate(screen, pressedKeys) {
      if (screen !== Screen.Password) return false;
      updatePasswordScreen(pressedKeys);
      return true;
    },
    interceptBlankFrame(screen) {
      if (screen !== Screen.Password) return false;
      submitPassword();
      return true;
    },
    onMenuOverscan() {
      if ((game.screen === Screen.Paused && !isOnExtraPage()) || game.screen === Screen.Password) drawPassword();
    },
  },
});
