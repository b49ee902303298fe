/** The bot's goals for custom objects: touching them, hitting them, and playing the solution of a block puzzle. */
import { KEY_BITS } from "../display/index.ts";
import { STEP_X, STEP_Y } from "../runtime/weapon.ts";
import { Screen } from "../schema/state.ts";
import { COLUMNS, createTile, rectanglesOverlap } from "../world/geometry.ts";
import type { CustomObject, Interaction, Point } from "../world/index.ts";
import {
  applyPush,
  type BlockPuzzle,
  createPositionSet,
  findWalkablePositions,
  getPosition,
  hasPosition,
  type Push,
  type PuzzleGoal,
  solveBlockPuzzle,
} from "../world/rooms/block-puzzle.ts";
import { isSolid } from "../world/rooms/obstacles.ts";
import { chooseItemInput, FACING_KEYS, tapKey } from "./controls.ts";
import { type NavigationGrid, TILES } from "./distance-field.ts";
import type { Goal, Navigator } from "./goal-types.ts";
import type { StateReader } from "./state-reader.ts";

const FACINGS = [0, 1, 2, 3];

/** Returns the direction in which `object` is one tile from `from`, at most `tolerance` to one side, or undefined. */
const findFacingTowards = (from: Point, object: Point, tolerance: number): number | undefined =>
  FACINGS.find((facing) => {
    const [deltaX, deltaY] = [object.x - from.x - 8 * STEP_X[facing], object.y - from.y - 8 * STEP_Y[facing]];
    return Math.abs(facing < 2 ? deltaY : deltaX) <= tolerance && (facing < 2 ? deltaX : deltaY) === 0;
  });

/** Walks to `object`, and touches or hits it again and again. */
export function createContactNavigator(kind: "touch" | "hit", object: CustomObject, item?: number): Navigator {
  const isApproachedFromSide = isSolid(object) || kind === "hit";
  const getField = (reader: StateReader, grid: NavigationGrid): Uint16Array => {
    const position = reader.getObjectPosition(object);
    const getDistance = ({ x, y }: Point): number => Math.max(Math.abs(x - position.x), Math.abs(y - position.y));
    const key = `object ${position.x} ${position.y} ${isApproachedFromSide}`;
    if (!isApproachedFromSide)
      return reader.isTouching(object)
        ? grid.getField(`off ${key}`, (tile) => getDistance(tile) >= 8)
        : grid.getField(key, (tile) => getDistance(tile) <= (object.isAutonomous ? 4 : 0));
    const target = { x: position.x & ~3, y: position.y & ~7 };
    const hasAlignedTile = TILES.some(
      (tile, index) => grid.isWalkable(index) && findFacingTowards(tile, target, 0) !== undefined,
    );
    return grid.getField(key, (tile) => findFacingTowards(tile, target, hasAlignedTile ? 0 : 4) !== undefined);
  };
  return {
    getDistance: (reader, grid) => grid.getDistance(getField(reader, grid), reader.x, reader.y),
    chooseInput(reader, grid): number {
      const field = getField(reader, grid);
      const { x, y } = reader.getObjectPosition(object);
      const isOnTarget = grid.getDistance(field, reader.x, reader.y) === 0;
      const facing = isApproachedFromSide
        ? findFacingTowards(reader, { x: x & ~3, y: y & ~7 }, isOnTarget ? 4 : 0)
        : undefined;
      if (facing === undefined) return grid.getDescentKeys(field, reader.x, reader.y);
      // A script starts only when contact begins, so the joystick is released in between.
      if (kind === "touch") return reader.isTouching(object) ? 0 : FACING_KEYS[facing];
      const turnKeys = facing === reader.readHeroField("facing") ? 0 : FACING_KEYS[facing];
      return item ? chooseItemInput(reader, item, turnKeys) : turnKeys || tapKey(reader, KEY_BITS.fire);
    },
  };
}

const listBlockPositions = (reader: StateReader): number[] =>
  reader.room.customObjects
    .filter(({ pushable }) => pushable)
    .map((block) => getPosition(reader.getObjectPosition(block)))
    .sort((a, b) => a - b);

function readPuzzle(reader: StateReader): BlockPuzzle {
  const blocks = listBlockPositions(reader);
  const isFloorCell = (column: number, row: number, isBlocked: boolean): boolean =>
    !isBlocked || blocks.some((block) => [0, 1].includes(row * COLUMNS + column - block));
  const createFloor = (isBlocked: (column: number, row: number) => boolean): Int32Array =>
    createPositionSet((column, row) =>
      [column, column + 1].every((cell) => isFloorCell(cell, row, isBlocked(cell, row))),
    );
  const hazards = reader.hazards;
  const heroFloor = createFloor((column, row) => reader.isBlockingHero(column, row)).map(
    (mask, row) =>
      mask &
      createPositionSet((column) => !hazards.some((cells) => rectanglesOverlap(cells, createTile(column, row))))[row],
  );
  const blockFloor = createFloor((column, row) => reader.isWall(column, row));
  return { blocks, heroFloor, blockFloor, hero: getPosition(reader) };
}

/** Returns a push whose repetition ends at an obstacle, which restarts the room. */
function findRestartPush({ heroFloor, blocks, hero }: BlockPuzzle): Push | undefined {
  const walkable = findWalkablePositions(heroFloor, blocks, hero);
  return blocks
    .flatMap((block) =>
      FACINGS.map((facing) => ({ block, facing, stance: block - 2 * STEP_X[facing] - COLUMNS * STEP_Y[facing] })),
    )
    .sort((a, b) => Number(b.stance === hero) - Number(a.stance === hero))
    .find(({ stance }) => hasPosition(walkable, stance));
}

/** The weight of one remaining push, in frames of walking. */
const PUSH_COST = 12;
/** The weight of one remaining object, which exceeds the walk across a room. */
const REMAINING_GOAL_COST = 130;

/** Plays the pushes that solve `goal` from the blocks' current positions, or restarts the room if there are none. */
export function createPuzzleGoal(goal: PuzzleGoal): Required<Pick<Goal, "isDone" | "navigator">> {
  const plans = new Map<string, readonly Push[] | undefined>();
  function getPlan(reader: StateReader): readonly Push[] | undefined {
    const key = `${listBlockPositions(reader)}`;
    if (plans.has(key)) return plans.get(key);
    const puzzle = readPuzzle(reader);
    const pushes = solveBlockPuzzle(puzzle, goal);
    if (typeof pushes === "string") return plans.set(key, undefined).get(key);
    let { blocks } = puzzle;
    for (const [index, push] of pushes.entries()) {
      plans.set(`${blocks}`, pushes.slice(index));
      blocks = applyPush(blocks, push);
    }
    return plans.set(`${blocks}`, []).get(key);
  }
  const getNextPush = (reader: StateReader): Push | undefined => {
    const plan = getPlan(reader);
    return plan ? plan.at(0) : findRestartPush(readPuzzle(reader));
  };
  const arePlatesActive = (reader: StateReader): boolean =>
    reader.room.customObjects
      .filter((object) => object.activatedByBlock && goal.plates.includes(getPosition(object)))
      .every((plate) => reader.isObjectActive(plate));
  const getField = (grid: NavigationGrid, position: number): Uint16Array =>
    grid.getField(`position ${position}`, (_, index) => index === position);
  return {
    isDone: (reader) =>
      reader.isPlaying && getPlan(reader)?.length === 0 && !reader.hasObjectEvent && arePlatesActive(reader),
    navigator: {
      getDistance(reader, grid): number {
        const push = getNextPush(reader);
        const walkDistance = push ? grid.getDistance(getField(grid, push.stance), reader.x, reader.y) : 0;
        return PUSH_COST * (getPlan(reader)?.length ?? 0) + walkDistance / 16;
      },
      chooseInput(reader, grid): number {
        const push = reader.hasObjectEvent ? undefined : getNextPush(reader);
        if (!push) return reader.hasObjectEvent ? reader.heldKeys : 0;
        const field = getField(grid, push.stance);
        const isInStance = grid.getDistance(field, reader.x, reader.y) === 0;
        return isInStance ? FACING_KEYS[push.facing] : grid.getDescentKeys(field, reader.x, reader.y);
      },
    },
  };
}

/** Returns the goal of performing each of `interactions` until its object is active. */
export function createInteractionGoal(interactions: readonly Interaction[], item?: number): Omit<Goal, "step"> {
  const goals = interactions.map((interaction) => {
    if (interaction.kind === "push") return createPuzzleGoal(interaction);
    const { kind, object } = interaction;
    const isDone = (reader: StateReader): boolean =>
      object.to
        ? reader.screen === Screen.Enter && reader.x === object.to.x && reader.y === object.to.y
        : reader.isObjectActive(object);
    return { isDone, navigator: createContactNavigator(kind, object, kind === "hit" ? item : undefined) };
  });
  const listRemaining = (reader: StateReader): typeof goals => goals.filter(({ isDone }) => !isDone(reader));
  return {
    item,
    isDone: (reader) => listRemaining(reader).length === 0,
    navigator: {
      getDistance(reader, grid): number {
        const [next, ...laterGoals] = listRemaining(reader);
        return next ? next.navigator.getDistance(reader, grid) + REMAINING_GOAL_COST * laterGoals.length : 0;
      },
      chooseInput: (reader, grid) => listRemaining(reader).at(0)?.navigator.chooseInput(reader, grid) ?? 0,
    },
  };
}
