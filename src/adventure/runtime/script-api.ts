/** The API for room scripts. Enemy and item scripts can also call it. */
import { buildTime } from "../../lang/public.ts";
import { CELL_HEIGHT, CELL_WIDTH } from "../display/index.ts";
import { game, RoomEvent, room, Screen } from "../schema/state.ts";
import { getScreenTables, getScriptTables } from "../schema/tables.ts";
import { getHook } from "./features.ts";
import { CLEARED_FLAG, isFlagSet, SWITCH_FLAG, setFlagBit } from "./flags.ts";
import { isHeroNear } from "./room-objects.ts";
import { showText } from "./screens/text.ts";

export const getFlagIndex = buildTime((name: string): number => getScriptTables().getFlagIndex(name));
const getTextIndex = buildTime((name: string): number => getScreenTables().getTextIndex(name));

export function setFlagAndRedraw(flag: number): void {
  if (isFlagSet(flag)) return;
  setFlagBit(flag);
  if (room.event === RoomEvent.None) room.event = RoomEvent.Changed;
}

export const hasFlag = (name: string): boolean => isFlagSet(getFlagIndex(name));

/** Sets the saved flag `name` permanently. */
export const setFlag = (name: string): void => setFlagAndRedraw(getFlagIndex(name));

/** Satisfies the room's `switch` condition until the hero exits the room. */
export const throwSwitch = (): void => setFlagAndRedraw(SWITCH_FLAG);

export const isSwitched = (): boolean => isFlagSet(SWITCH_FLAG);
export const isCleared = (): boolean => isFlagSet(CLEARED_FLAG);

/** Returns whether the hero is on the tile whose left cell is at `column`, `row` of the room's tile map. */
export const heroAt = (column: number, row: number): boolean => isHeroNear(column * CELL_WIDTH, row * CELL_HEIGHT);

export function requestText(text: number): void {
  if (!getHook("interceptText")(text) && game.screen === Screen.Play) showText(text);
}

/** Shows the entry `name` of the game's `texts` after this frame, and after any text that was requested before it. */
export const say = (name: string): void => requestText(getTextIndex(name));
