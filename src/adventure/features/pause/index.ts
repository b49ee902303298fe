/** The pause screen, which the select switch opens. */
import { KEY_BITS, showBlankScreen } from "../../display/index.ts";
import { Screen } from "../../schema/state.ts";
import { defineFeature, defineTables } from "../../tables/feature.ts";
import { requestPage } from "./pages.ts";
import { preparePauseScreen, updatePauseScreen } from "./screen.ts";
import { createPauseTables } from "./tables.ts";

export const pause = defineFeature({
  name: "pause",
  isUsed: ({ game }) => game.pause !== false,
  tables: defineTables("pause", createPauseTables),
  hooks: {
    interceptHeroUpdate(pressedKeys) {
      if ((pressedKeys & KEY_BITS.select) === 0) return false;
      requestPage(0);
      return true;
    },
    interceptMenuUpdate(screen, pressedKeys) {
      if (screen < Screen.Pausing) return false;
      if (screen === Screen.Pausing) showBlankScreen();
      else updatePauseScreen(pressedKeys);
      return true;
    },
    interceptBlankFrame(screen) {
      if (screen < Screen.Pausing) return false;
      preparePauseScreen();
      return true;
    },
  },
});
