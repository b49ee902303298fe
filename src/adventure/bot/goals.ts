/** Converts a route step to a completion test and a source of joystick input. */

import { CLEARED_FLAG, getCollectedFlagIndex, getSavedFlagIndex, SWITCH_FLAG } from "../runtime/flags.ts";
import { STEP_X, STEP_Y } from "../runtime/weapon.ts";
import { Screen } from "../schema/state.ts";
import { getConditionFlag } from "../tables/gates.ts";
import { FACING_BY_SIDE } from "../tables/rooms.ts";
import { CELL_HEIGHT, CELL_WIDTH, rectanglesOverlap } from "../world/geometry.ts";
import type { CellRectangle, CounterSource, Point, RoomObject, ScriptEffect } from "../world/index.ts";
import type { GraphEdge, PlayerAction } from "../world/proof/graph.ts";
import { listSetConditions } from "../world/proof/requirements.ts";
import { hasWallInBox } from "../world/walls.ts";
import { chooseItemInput, FACING_KEYS } from "./controls.ts";
import { type DistanceField, NavigationGrid } from "./distance-field.ts";
import type { Goal, Navigator } from "./goal-types.ts";
import { createContactNavigator, createInteractionGoal } from "./objects.ts";
import { containsCell, type StateReader } from "./state-reader.ts";

export type { Goal, Navigator };

export const getChebyshevDistance = (a: Point, b: Point): number => Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y));

/** Returns a navigator that descends the field from `getField`, and holds `arrivalKeys` on a target tile. */
const createFieldNavigator = (
  getField: (reader: StateReader, grid: NavigationGrid) => DistanceField,
  arrivalKeys = 0,
): Navigator => ({
  getDistance: (reader, grid) => grid.getDistance(getField(reader, grid), reader.x, reader.y),
  chooseInput(reader, grid): number {
    const field = getField(reader, grid);
    return grid.getDistance(field, reader.x, reader.y) === 0
      ? arrivalKeys
      : grid.getDescentKeys(field, reader.x, reader.y);
  },
});

function createExitGoal({ side, tiles }: PlayerAction & { kind: "leave" }): Omit<Goal, "step"> {
  const facing = FACING_BY_SIDE[side];
  // The outermost tiles of an opening are not reliable exit positions.
  const innerTiles = tiles.length > 2 ? tiles.slice(1, -1) : tiles;
  const isExit = (tile: CellRectangle): boolean =>
    innerTiles.some(({ column, row }) => column === tile.column && row === tile.row);
  return {
    isDone: (reader) => reader.screen === Screen.Leave && reader.readHeroField("facing") === facing,
    navigator: createFieldNavigator((_, grid) => grid.getField(tiles, isExit), FACING_KEYS[facing]),
  };
}

/** A distance in pixels beyond the contact range of a room object. */
const OBJECT_CLEARANCE = 8;

function createTouchGoal(roomObject: RoomObject, objectIndex: number): Omit<Goal, "step"> {
  const isDone = (reader: StateReader): boolean => {
    if (roomObject.kind === "stairs") return reader.screen === Screen.MoveToCheckpoint;
    if (roomObject.kind === "sign") return reader.screen === Screen.Text;
    if (roomObject.kind === "goal") return reader.isWon;
    if (roomObject.flag !== undefined)
      return (
        reader.isFlagSet(getSavedFlagIndex(roomObject.flag)) &&
        (roomObject.kind === "item" || reader.isFlagSet(SWITCH_FLAG))
      );
    return reader.isFlagSet(roomObject.kind === "item" ? getCollectedFlagIndex(objectIndex) : SWITCH_FLAG);
  };
  const getField = (reader: StateReader, grid: NavigationGrid): DistanceField => {
    // A room object activates only when contact begins, so a hero that spawns on one must first move off it.
    const mustStepOff =
      reader.touchedObjects.includes(roomObject) && getChebyshevDistance(reader, roomObject) <= OBJECT_CLEARANCE;
    return mustStepOff
      ? grid.getField(`off ${objectIndex}`, (tile) => getChebyshevDistance(tile, roomObject) >= OBJECT_CLEARANCE)
      : grid.getField(roomObject, (tile) => getChebyshevDistance(tile, roomObject) === 0);
  };
  return { isDone, navigator: createFieldNavigator(getField) };
}

/** The distance in pixels from a drop at which the hero is certain to collect it. */
const DROP_RANGE = 4;

/** The minimum range of an explosion from the hero's bounding box, for any facing. */
const BLAST_MARGIN = 3;

const isInBlastRange = ({ x, y }: Point, { column, row, columns, rows }: CellRectangle): boolean =>
  x + 8 + BLAST_MARGIN > column * CELL_WIDTH &&
  x - BLAST_MARGIN < (column + columns) * CELL_WIDTH &&
  y + 8 + BLAST_MARGIN > row * CELL_HEIGHT &&
  y - BLAST_MARGIN < (row + rows) * CELL_HEIGHT;

/** Navigates as if `gate` were open, so that the hero ends up pushing against it. */
function createGateGoal({ gate, usedItem }: PlayerAction & { kind: "open" }, reader: StateReader): Omit<Goal, "step"> {
  const [closedGrid, openedGrid] = [new NavigationGrid(reader), new NavigationGrid(reader, gate.cells)];
  const field = openedGrid.getField(
    gate,
    (tile, index) => rectanglesOverlap(tile, gate.cells) && !closedGrid.isWalkable(index),
  );
  const item = usedItem ? reader.getItemIndex(usedItem) : undefined;
  return {
    item,
    isDone: (reader) => reader.isFlagSet(getSavedFlagIndex(gate.flag)),
    navigator: {
      getDistance: ({ x, y }) => openedGrid.getDistance(field, x, y),
      chooseInput(reader): number {
        const { x, y } = reader;
        if (item && isInBlastRange(reader, gate.cells)) return chooseItemInput(reader, item, 0);
        // A door's wall cells slide the hero laterally, and the input must keep pointing at them meanwhile.
        const isGateWall = (column: number, row: number): boolean =>
          reader.isWall(column, row) && containsCell(gate.cells, column, row);
        const pushKeys = FACING_KEYS.find((_, facing) =>
          hasWallInBox(isGateWall, x + STEP_X[facing], y + STEP_Y[facing], 8, 8),
        );
        return pushKeys ?? openedGrid.getDescentKeys(field, x, y);
      },
    },
  };
}

/** A repeatable transaction is complete once each of its counters has moved from its value in `initialReader`. */
function createScriptGoal(effect: ScriptEffect, initialReader: StateReader): Omit<Goal, "step"> {
  const flagIndexes = listSetConditions(effect).map(getConditionFlag);
  const { destination, transaction, interaction, usedItem } = effect;
  const initialValues = initialReader.counterValues;
  const isDone = (reader: StateReader): boolean => {
    if (destination) return reader.screen === Screen.Leave && reader.isWarping;
    if (!flagIndexes.every((flagIndex) => reader.isFlagSet(flagIndex))) return false;
    if (!transaction?.isRepeatable) return true;
    const values = reader.counterValues;
    const hasChanged = values.some((value, counter) => value !== initialValues[counter]);
    return (
      hasChanged &&
      transaction.deltas.every(
        (delta, counter) => delta * (values[counter] - initialValues[counter]) >= Math.abs(delta),
      )
    );
  };
  if (!interaction)
    return { isDone, isPuzzle: true, item: usedItem ? initialReader.getItemIndex(usedItem) : undefined };
  const item = usedItem ? initialReader.getItemIndex(usedItem) : undefined;
  return { isDone, item, navigator: createContactNavigator(interaction.kind, interaction.object, item) };
}

/** Returns a goal that gains from `source` once. It is done already if the room must first be entered again. */
function createRefillGoal(
  step: GraphEdge,
  { origin, counter }: CounterSource,
  reader: StateReader,
): Omit<Goal, "step"> {
  const initialValue = reader.counterValues[counter];
  const hasGained = ({ counterValues }: StateReader): boolean => counterValues[counter] > initialValue;
  if (origin !== "enemies") {
    if ("kind" in origin) return createTouchGoal(origin, step.room.objects.indexOf(origin));
    const object = origin.interaction?.object;
    const isUsedUp = (state: StateReader): boolean =>
      !!(object?.item || object?.vanishes) && state.isObjectActive(object);
    return { ...createScriptGoal(origin, reader), isDone: (state) => hasGained(state) || isUsedUp(state) };
  }
  const drop = reader.entities.find(({ type }) => !type.isEnemy);
  if (!drop) return { isDone: ({ entities }) => entities.length === 0 || entities.some(({ type }) => !type.isEnemy) };
  return {
    isDone: ({ entities }) => !entities.some(({ slot, type }) => slot === drop.slot && type === drop.type),
    navigator: createFieldNavigator((_, grid) =>
      grid.getField(`drop ${drop.x} ${drop.y}`, (tile) => getChebyshevDistance(tile, drop) <= DROP_RANGE),
    ),
  };
}

/** Returns the goal for `step`, which must be in the current room. */
export function createGoal(step: GraphEdge, action: PlayerAction, reader: StateReader): Goal {
  switch (action.kind) {
    case "leave":
      return { step, ...createExitGoal(action) };
    case "touch":
      return { step, ...createTouchGoal(action.roomObject, step.room.objects.indexOf(action.roomObject)) };
    case "open":
      return { step, ...createGateGoal(action, reader) };
    case "fight":
      return { step, isDone: (reader) => reader.isFlagSet(CLEARED_FLAG) };
    case "script":
      return { step, ...createScriptGoal(action.effect, reader) };
    case "refill":
      return { step, ...createRefillGoal(step, action.counterSource, reader) };
    case "interact":
      return {
        step,
        ...createInteractionGoal(
          action.interactions,
          action.usedItem ? reader.getItemIndex(action.usedItem) : undefined,
        ),
      };
  }
}
