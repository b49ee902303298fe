/** The pages of the pause screen after the first: the explored map, and counters that the first has no space for. */
import { KEY_BITS } from "../../display/index.ts";
import { isFeatureUsed } from "../../runtime/features.ts";
import { showScreen } from "../../runtime/screens/text.ts";
import { game, Screen } from "../../schema/state.ts";
import { openExploredMap, revealNextRooms } from "../explored-map/index.ts";
import { getPauseTables } from "./table-types.ts";

/** On these pages, `game.screenCounter` is this value plus the page's index. The explored map has the first. */
export const FIRST_EXTRA_PAGE = 0x80;

export const hasExtraPages = (): boolean => getPauseTables().extraPageCount > 0;
export const isOnExtraPage = (): boolean => hasExtraPages() && game.screenCounter >= FIRST_EXTRA_PAGE;
const isOnMapPage = (): boolean => isFeatureUsed("explored-map") && game.screenCounter === FIRST_EXTRA_PAGE;

/** The pages share `display.cells`, so each is prepared in a blank frame. 0 selects the first page. */
export function requestPage(page: number): void {
  if (hasExtraPages()) game.screenCounter = page;
  game.screen = Screen.Pausing;
}

export function prepareExtraPage(): void {
  const { counterPages } = getPauseTables();
  game.screen = Screen.Paused;
  if (isOnMapPage()) openExploredMap();
  else if (counterPages.length > 0) {
    const index = (game.screenCounter - FIRST_EXTRA_PAGE - (isFeatureUsed("explored-map") ? 1 : 0)) & 0xff;
    const { screen, drawCounters } = counterPages[Math.min(index, counterPages.length - 1)];
    drawCounters();
    showScreen(screen);
  }
}

export function updateExtraPage(pressedKeys: number): void {
  const isLast = game.screenCounter >= FIRST_EXTRA_PAGE + getPauseTables().extraPageCount - 1;
  if (pressedKeys & KEY_BITS.select) game.screen = Screen.Redraw;
  else if (pressedKeys & KEY_BITS.up) requestPage(isLast ? 0 : game.screenCounter + 1);
  else if (pressedKeys & (KEY_BITS.down | KEY_BITS.fire)) requestPage(0);
  else if (isOnMapPage()) revealNextRooms();
}
