/** The bot's default policy. It does not dodge; `Lookahead` does. */

import { KEY_BITS } from "../display/index.ts";
import { STEP_X, STEP_Y } from "../runtime/weapon.ts";
import type { Point } from "../world/index.ts";
import { chooseItemInput, FACING_KEYS, hasJustUsedItem, isChargingItem, tapKey } from "./controls.ts";
import { type DistanceField, getDirectionKeys, type NavigationGrid, UNREACHABLE } from "./distance-field.ts";
import { type Goal, getChebyshevDistance } from "./goals.ts";
import type { EnemySnapshot, StateReader } from "./state-reader.ts";

/** How to attack an enemy. */
export interface Tactic {
  /** The maximum distance from the enemy, in pixels. */
  readonly range: number;
  /** The equipment index. The default is the sword. */
  readonly item?: number;
  /** The required facing. The default is any facing. */
  readonly facing?: number;
}

/** The sword's hitbox is one tile in front of the hero. */
export const SWORD_TACTIC: Tactic = { range: 15 };

/** Distances at which to wait for an enemy that is currently immune to the sword. */
const STANDOFF_DISTANCES = { range: 36, minDistance: 26, maxPathLength: 48 };

/** The hero risks contact if the distance on both axes is less than this. */
const MIN_SEPARATION = 8;
const CONTACT_COST = 60;
/** The distance in pixels that the hero can move between the sword swing and the item use, while fire is held. */
const CHARGE_DISTANCE = 7;
export const FACINGS = [0, 1, 2, 3];

/** Returns the signed distance on one axis from a tile at `from` to the nearest tile of an entity at `to`. */
const getAxisOffset = (from: number, to: number, extraSize: number): number =>
  from < to ? to - from : Math.min(to + extraSize - from, 0);

type Target = Pick<EnemySnapshot, "x" | "y" | "type">;

function isAhead(
  { x, y }: Point,
  facing: number,
  enemy: Target,
  minDistance: number,
  maxDistance: number,
  maxLateralOffset: number,
): boolean {
  const deltaX = getAxisOffset(x, enemy.x, enemy.type.extraWidth);
  const deltaY = getAxisOffset(y, enemy.y, enemy.type.extraHeight);
  const forwardDistance = deltaX * STEP_X[facing] + deltaY * STEP_Y[facing];
  return (
    forwardDistance >= minDistance &&
    forwardDistance <= maxDistance &&
    Math.abs(facing < 2 ? deltaY : deltaX) <= maxLateralOffset
  );
}

const listFacings = ({ facing }: Tactic): readonly number[] => (facing === undefined ? FACINGS : [facing]);

/** Returns the facing that puts `enemy` within the range of `tactic`, or undefined if none does. */
export const findAttackFacing = (from: Point, enemy: EnemySnapshot, tactic: Tactic): number | undefined =>
  listFacings(tactic).find((facing) => isAhead(from, facing, enemy, 1, tactic.range, tactic.item ? 5 : 7));

/** Returns the distance field to the attack positions. The enemy's position is rounded to increase cache hits. */
function getAttackField(
  grid: NavigationGrid,
  { x, y, type }: EnemySnapshot,
  tactic: Tactic,
  minDistance = MIN_SEPARATION,
): DistanceField {
  const enemy = { x: (x & ~3) + 1, y: (y & ~3) + 1, type };
  const sizeClass = (type.extraWidth >> 3) + (type.extraHeight >> 2);
  const cacheKey = (((enemy.x * 128 + enemy.y) * 4 + sizeClass) * 8 + (tactic.facing ?? 4)) * 128 + tactic.range;
  const facings = listFacings(tactic);
  const isInContact = (tile: Point): boolean =>
    Math.abs(getAxisOffset(tile.x, enemy.x, type.extraWidth)) < MIN_SEPARATION &&
    Math.abs(getAxisOffset(tile.y, enemy.y, type.extraHeight)) < MIN_SEPARATION;
  return grid.getField(
    cacheKey,
    (tile) =>
      facings.some((facing) =>
        isAhead(tile, facing, enemy, minDistance, tactic.range + 1, Math.max(minDistance - MIN_SEPARATION, 5)),
      ),
    (tile) => (isInContact(tile) ? CONTACT_COST : 0),
  );
}

/** Prefers enemies that summon others, because otherwise the fight does not terminate. */
export function selectTarget(reader: StateReader, enemies: readonly EnemySnapshot[]): EnemySnapshot | undefined {
  const getTargetCost = (enemy: EnemySnapshot): number =>
    getChebyshevDistance(reader, enemy) +
    (enemy.invulnerable ? 1000 : 0) +
    (enemy.health === 0 ? 2000 : 0) -
    (enemy.type.summons ? 200 : 0);
  return enemies.reduce<EnemySnapshot | undefined>(
    (best, enemy) => (best && getTargetCost(best) <= getTargetCost(enemy) ? best : enemy),
    undefined,
  );
}

export function getAttackDistance(reader: StateReader, grid: NavigationGrid, enemy: EnemySnapshot): number {
  const distance = grid.getDistance(getAttackField(grid, enemy, SWORD_TACTIC), reader.x, reader.y);
  return distance === UNREACHABLE ? 2 * getChebyshevDistance(reader, enemy) : distance;
}

function chooseApproachInput(reader: StateReader, grid: NavigationGrid, enemy: EnemySnapshot, tactic: Tactic): number {
  const field = getAttackField(grid, enemy, tactic);
  const remainingDistance = field[grid.findNearestTile(field, reader.x, reader.y)];
  if (remainingDistance !== 0 && remainingDistance !== UNREACHABLE)
    return grid.getDescentKeys(field, reader.x, reader.y);
  const deltaX = getAxisOffset(reader.x, enemy.x, enemy.type.extraWidth);
  const deltaY = getAxisOffset(reader.y, enemy.y, enemy.type.extraHeight);
  // Align on one axis first, then reduce the distance on the other.
  const isAligned = Math.min(Math.abs(deltaX), Math.abs(deltaY)) <= 4;
  const keys =
    Math.abs(deltaX) > Math.abs(deltaY) === isAligned ? getDirectionKeys(deltaX, 0) : getDirectionKeys(0, deltaY);
  return keys || FACING_KEYS[reader.readHeroField("facing") ^ 1];
}

const chooseStandoffInput = (reader: StateReader, grid: NavigationGrid, enemy: EnemySnapshot): number =>
  grid.getDescentKeys(
    getAttackField(grid, enemy, STANDOFF_DISTANCES, STANDOFF_DISTANCES.minDistance),
    reader.x,
    reader.y,
  );

const isVulnerableToSword = ({ invulnerable, stun, health, type }: EnemySnapshot): boolean =>
  !invulnerable && stun < 3 && health > 0 && type.requiredItem === 0;

/** The engine updates the facing before the swing, so one frame's input can do both. */
function chooseSwordInput(reader: StateReader, enemies: readonly EnemySnapshot[], tactic: Tactic): number {
  if (reader.readHeroField("actionState") || reader.heldKeys & KEY_BITS.fire) return 0;
  const { swordFlags } = reader.gameInfo;
  if (swordFlags.length > 0 && !swordFlags.some((flagIndex) => reader.isFlagSet(flagIndex))) return 0;
  for (const enemy of enemies) {
    const facing = isVulnerableToSword(enemy) ? findAttackFacing(reader, enemy, tactic) : undefined;
    if (facing !== undefined)
      return KEY_BITS.fire | (facing === reader.readHeroField("facing") ? 0 : FACING_KEYS[facing]);
  }
  return 0;
}

export function chooseAttackInput(
  reader: StateReader,
  grid: NavigationGrid,
  enemies: readonly EnemySnapshot[],
  tactic: Tactic,
): number {
  const target = selectTarget(reader, enemies);
  if (!target) return 0;
  const facing = findAttackFacing(reader, target, tactic);
  const directionKeys =
    facing === undefined
      ? chooseApproachInput(reader, grid, target, tactic)
      : facing === reader.readHeroField("facing")
        ? 0
        : FACING_KEYS[facing];
  if (!tactic.item) return chooseSwordInput(reader, enemies, tactic) || directionKeys;
  if (tactic.item > 0 && (isChargingItem(reader) || reader.readHeroField("item") !== tactic.item))
    return chooseItemInput(reader, tactic.item, directionKeys);
  if (target.invulnerable && tactic.facing === undefined) return chooseStandoffInput(reader, grid, target);
  const isNear = findAttackFacing(reader, target, { ...tactic, range: tactic.range + CHARGE_DISTANCE }) !== undefined;
  return isNear ? chooseItemInput(reader, tactic.item, directionKeys) : directionKeys;
}

function chooseFightInput(reader: StateReader, grid: NavigationGrid, enemies: readonly EnemySnapshot[]): number {
  const target = selectTarget(reader, enemies);
  if (!target || (!target.invulnerable && target.type.requiredItem === 0))
    return chooseAttackInput(reader, grid, enemies, SWORD_TACTIC);
  // A standoff position can be behind a wall, from which no item can hit the target.
  const isFar = !target.invulnerable && getAttackDistance(reader, grid, target) > STANDOFF_DISTANCES.maxPathLength;
  return isFar ? chooseApproachInput(reader, grid, target, SWORD_TACTIC) : chooseStandoffInput(reader, grid, target);
}

function choosePickupInput(reader: StateReader, grid: NavigationGrid, entities: readonly EnemySnapshot[]): number {
  const drop = entities.find(({ type }) => !type.isEnemy);
  if (!drop || !reader.needsSupplies) return 0;
  const field = grid.getField(-1 - drop.x * 128 - drop.y, (tile) => getChebyshevDistance(tile, drop) <= 4);
  return grid.getDistance(field, reader.x, reader.y) < 200 ? grid.getDescentKeys(field, reader.x, reader.y) : 0;
}

/** Returns the key bits for the next gameplay frame. */
export function chooseDefaultInput(
  reader: StateReader,
  grid: NavigationGrid,
  entities: readonly EnemySnapshot[],
  goal: Goal,
): number {
  // An item reads the facing in the frame after its use.
  if (hasJustUsedItem(reader)) return 0;
  const enemies = entities.filter(({ type }) => type.isEnemy);
  if (goal.item && reader.getAmmo(goal.item) === 0 && !reader.readHeroField("actionState"))
    return tapKey(reader, KEY_BITS.reset);
  const priorityKeys =
    (goal.item && isChargingItem(reader) ? 0 : chooseSwordInput(reader, enemies, SWORD_TACTIC)) ||
    choosePickupInput(reader, grid, entities);
  return (
    priorityKeys ||
    (goal.navigator ? goal.navigator.chooseInput(reader, grid) : chooseFightInput(reader, grid, enemies))
  );
}
