/** Starts play from a save, by granting every collected item again. */
import { display, TEXT_CELLS } from "../../display/index.ts";
import { getHook } from "../../runtime/features.ts";
import { isFlagSet } from "../../runtime/flags.ts";
import { grantItem } from "../../runtime/inventory.ts";
import { resetHero, startPlay } from "../../runtime/progress.ts";
import { hero } from "../../schema/state.ts";
import { setSaveTag, TAG_CELL } from "./bits.ts";
import { separateFields, unpackFields } from "./fields.ts";
import { getSaveTables } from "./table-types.ts";

/** The element of `display.cells` that counts the frames of a restore. */
const STEP_CELL = TEXT_CELLS + 1;
const ROWS_PER_STEP = 16;

export function cancelRestore(): void {
  setSaveTag(0);
  if (getSaveTables().restoresInSteps) display.cells[STEP_CELL] = 0;
}

const isLoadingSave = (): boolean => display.cells[TAG_CELL] !== 0;

function beginRestore(): void {
  if (isLoadingSave()) separateFields();
  resetHero();
}

function restoreGrant(index: number): void {
  const { flag, item } = getSaveTables().grants[index];
  if (isFlagSet(flag)) grantItem(item);
}

function restoreLock(index: number): void {
  if (isFlagSet(getSaveTables().lockFlags[index])) hero.keys = Math.max(hero.keys - 1, 0);
}

/** The fields are unpacked last, so that an item's `take` is not applied to them twice. */
function finishRestore(): void {
  if (getSaveTables().fields.length > 0 && isLoadingSave()) unpackFields();
  startPlay();
  if (!isLoadingSave()) getHook("onNewGame")();
}

function runRestoreStep(): void {
  const { grants, lockFlags } = getSaveTables();
  const rowCount = grants.length + lockFlags.length;
  const step = display.cells[STEP_CELL]++;
  if (step === 0) beginRestore();
  else if (step > Math.ceil(rowCount / ROWS_PER_STEP)) finishRestore();
  else {
    for (let offset = 0; offset < ROWS_PER_STEP; offset++) {
      const row = ROWS_PER_STEP * (step - 1) + offset;
      if (grants.length > 0 && row < grants.length) restoreGrant(row);
      else if (lockFlags.length > 0 && row < rowCount) restoreLock(Math.max(row - grants.length, 0));
    }
  }
}

/** Must be repeated until `game.screen` changes. A new game is restored as a save with no flags. */
export function restoreSave(): void {
  const { grants, lockFlags, restoresInSteps } = getSaveTables();
  if (restoresInSteps) {
    runRestoreStep();
    return;
  }
  beginRestore();
  if (grants.length > 0) for (let index = 0; index < grants.length; index++) restoreGrant(index);
  if (lockFlags.length > 0) for (let index = 0; index < lockFlags.length; index++) restoreLock(index);
  finishRestore();
}
