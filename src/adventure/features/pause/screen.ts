/** The pause screen: the map, the stats, the equipment, the password, and saving to a SaveKey. */

import { playOptionalSound } from "../../../sound/player.ts";
import { display, KEY_BITS, showBlankScreen, showMap } from "../../display/index.ts";
import { isFeatureUsed } from "../../runtime/features.ts";
import { isFlagSet } from "../../runtime/flags.ts";
import { showScreen } from "../../runtime/screens/text.ts";
import { game, hero, MAX_STAT, room, Screen } from "../../schema/state.ts";
import { getHeroTables, getItemTables, getRoomTables } from "../../schema/tables.ts";
import {
  SaveKeyRequest,
  SaveKeyStatus,
  startSaveKeyOperation,
  stepSaveKeyOperation,
  storage,
} from "../save-key/driver.ts";
import { packFields } from "../saves/fields.ts";
import { appendCheckSymbols, PASSWORD_CELL } from "../saves/password.ts";
import { getSaveTables } from "../saves/table-types.ts";
import {
  FIRST_EXTRA_PAGE,
  hasExtraPages,
  isOnExtraPage,
  prepareExtraPage,
  requestPage,
  updateExtraPage,
} from "./pages.ts";
import { getPauseTables } from "./table-types.ts";

export const PAUSE_CELLS = { status: 12, item: 22, level: 32, stats: 36 };
export const LABEL_LENGTH = 10;

/** OVERWRITE? accepts fire only after this many frames without a press, so repeated presses cannot confirm it. */
const CONFIRM_DELAY = 30;

/** The message on the last line. On this screen, `game.screenCounter` holds one of these values, or `Confirm` plus the remaining frames of `CONFIRM_DELAY`. */
export const SaveStatus = {
  Ready: 0,
  Saving: 1,
  Saved: 2,
  Failed: 3,
  Absent: 4,
  Confirm: 5,
} as const;
export type SaveStatus = (typeof SaveStatus)[keyof typeof SaveStatus];

export const STATUS_LABELS: Readonly<Record<SaveStatus, string>> = {
  [SaveStatus.Ready]: "FIRE: SAVE",
  [SaveStatus.Confirm]: "OVERWRITE?",
  [SaveStatus.Saving]: "SAVING",
  [SaveStatus.Saved]: "SAVED",
  [SaveStatus.Failed]: "NOT SAVED!",
  [SaveStatus.Absent]: "",
};

/** `label` indexes the equipment labels, followed by the status labels. */
function showLabel(label: number, cell: number): void {
  const start = getPauseTables().labelStarts[label];
  for (let offset = 0; offset < LABEL_LENGTH; offset++)
    display.cells[cell + offset] = getPauseTables().labelGlyphs[start + offset];
}

function showStatus(status: SaveStatus): void {
  game.screenCounter = status;
  showLabel(getItemTables().equipment.length + status, PAUSE_CELLS.status);
}

/** The glyph index of a digit equals its value. */
function showTwoDigits(value: number, cell: number): void {
  const tens = Math.floor(value / 10);
  display.cells[cell] = tens;
  display.cells[cell + 1] = value - 10 * tens;
}

function openPauseScreen(): void {
  const { gridPosition } = getRoomTables().rooms[room.index];
  const { pauseScreens, mapsPerScreen, hasOverviewMap, hasItemScreens, drawCounters } = getPauseTables();
  drawCounters?.();
  if (hasOverviewMap)
    showMap(pauseScreens.length > 1 ? room.area % mapsPerScreen : room.area, gridPosition & 15, gridPosition >> 4);
  if (isFeatureUsed("levels")) {
    showTwoDigits(hero.level, PAUSE_CELLS.level);
    showTwoDigits(hero.experience, PAUSE_CELLS.level + 2);
  }
  display.cells[PAUSE_CELLS.stats] = hero.attack;
  display.cells[PAUSE_CELLS.stats + 1] = hero.defence;
  display.cells[PAUSE_CELLS.stats + 2] = Math.min(hero.keys, MAX_STAT);
  if (isFeatureUsed("equipment") && !hasItemScreens) showLabel(hero.item, PAUSE_CELLS.item);
  if (isFeatureUsed("save-key"))
    showStatus(storage.status & SaveKeyStatus.Present ? SaveStatus.Ready : SaveStatus.Absent);
  if (isFeatureUsed("saves") && getSaveTables().fields.length > 0) packFields();
}

const isLongSave = (): boolean => isFeatureUsed("saves") && getSaveTables().isLongSave;

function showFirstPage(): void {
  const { pauseScreens, mapsPerScreen, hasItemScreens } = getPauseTables();
  const screen = pauseScreens[pauseScreens.length > 1 ? Math.floor(room.area / mapsPerScreen) : 0];
  showScreen(hasItemScreens ? screen + hero.item : screen);
}

/** Runs in a blank frame. A long save has page number 0 until a second such frame has appended its check symbols. */
export function preparePauseScreen(): void {
  if (isOnExtraPage()) {
    prepareExtraPage();
    return;
  }
  if (isLongSave() && game.screen === Screen.Pausing) {
    openPauseScreen();
    display.cells[PASSWORD_CELL] = 0;
  } else if (!isFeatureUsed("saves")) openPauseScreen();
  else {
    if (!isLongSave()) openPauseScreen();
    appendCheckSymbols();
    display.cells[PASSWORD_CELL] = 1;
  }
  showFirstPage();
  game.screen = Screen.Paused;
}

function selectNextItem(isForward: boolean): void {
  const lastItem = getItemTables().equipment.length - 1;
  // With no item selected, holding fire starts the secondary action.
  const firstItem = getHeroTables().secondaryAction ? 0 : 1;
  let item = hero.item;
  for (let attempt = 0; attempt < lastItem; attempt++) {
    if (isForward) item = item >= lastItem ? firstItem : item + 1;
    else item = item <= firstItem ? lastItem : item - 1;
    if (isFlagSet(getItemTables().equipment[item].ownershipFlag)) {
      hero.item = item;
      break;
    }
  }
  if (getPauseTables().hasItemScreens) showFirstPage();
  else showLabel(hero.item, PAUSE_CELLS.item);
  playOptionalSound("choose");
}

function showSaveResult(): void {
  if (storage.request === SaveKeyRequest.Store && storage.status !== 0) {
    showStatus(SaveStatus.Confirm);
    game.screenCounter += CONFIRM_DELAY;
  } else showStatus(storage.status & SaveKeyStatus.Current ? SaveStatus.Saved : SaveStatus.Failed);
}

/** Returns true while a save is in progress. The search that began on the title screen may still be running too. */
function updateSaving(pressedKeys: number): boolean {
  const isBusy = stepSaveKeyOperation();
  const status = game.screenCounter;
  if (status === SaveStatus.Saving) {
    if (!isBusy) showSaveResult();
    return true;
  }
  if (status > SaveStatus.Confirm)
    game.screenCounter = pressedKeys & KEY_BITS.fire ? SaveStatus.Confirm + CONFIRM_DELAY : status - 1;
  else if ((pressedKeys & (KEY_BITS.fire | KEY_BITS.select)) === KEY_BITS.fire && status !== SaveStatus.Absent) {
    storage.request = status === SaveStatus.Confirm ? SaveKeyRequest.Overwrite : SaveKeyRequest.Store;
    if (!isBusy) startSaveKeyOperation();
    showStatus(SaveStatus.Saving);
  }
  return false;
}

export function updatePauseScreen(pressedKeys: number): void {
  if (isOnExtraPage()) {
    updateExtraPage(pressedKeys);
    return;
  }
  const page = display.cells[PASSWORD_CELL];
  if (isLongSave() && page === 0) {
    showBlankScreen();
    return;
  }
  if (isFeatureUsed("save-key") && updateSaving(pressedKeys)) return;
  if (pressedKeys & KEY_BITS.select) game.screen = Screen.Redraw;
  else if (isFeatureUsed("equipment") && pressedKeys & (KEY_BITS.left | KEY_BITS.right)) {
    selectNextItem((pressedKeys & KEY_BITS.right) !== 0);
  } else if (hasExtraPages() && pressedKeys & KEY_BITS.up) requestPage(FIRST_EXTRA_PAGE);
  else if (isFeatureUsed("saves") && getSaveTables().pageCount > 1 && pressedKeys & (KEY_BITS.up | KEY_BITS.down)) {
    display.cells[PASSWORD_CELL] = page < getSaveTables().pageCount ? page + 1 : 1;
  }
}
