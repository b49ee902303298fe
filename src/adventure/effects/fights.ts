/** What the hero needs in order to clear a room. */
import { containsValue } from "../../compiler/analysis/interval.ts";
import type { TrackedState, Transition } from "../../compiler/effects/model.ts";
import type { Diagnostic } from "../../diagnostics/diagnostic.ts";
import type { EnemyType } from "../schema/table-types/enemies.ts";
import { getSpawnClosure } from "../tables/enemy-types.ts";
import { CELL_HEIGHT, CELL_WIDTH, COLUMNS, createTile, ROWS } from "../world/geometry.ts";
import type { Fight, Requirement } from "../world/index.ts";
import { combineRequirements, NO_REQUIREMENT, requireAssumption, requireItems } from "../world/proof/requirements.ts";
import { canEnemyBeShutOut, createRoomArena, listSpawnPoints, type RoomArena } from "./arenas.ts";
import { createUndefeatableEnemyDiagnostic } from "./diagnostics.ts";
import { EffectKind, ENGINE_POSITION } from "./effect-model.ts";
import { CLEARED_QUERY, findRequirements, type GameContext, listReachableTiles } from "./room-context.ts";
import type { ScriptAnalysis } from "./script-analysis.ts";
import { checkSelectable, listSwordRequirements, type UsableItem } from "./weapons.ts";

export interface RoomContext extends GameContext {
  readonly index: number;
  readonly usableItems: readonly UsableItem[];
  /** Every script that can run in the room. */
  readonly scripts: readonly ScriptAnalysis[];
  readonly errors: Diagnostic[];
  /** These are shared by all rooms. */
  readonly arenas: RoomArena[];
  readonly exposureCache: Map<string, Requirement[]>;
}

/** Returns the roster of room `index`, and every type that it can spawn. */
export function listEnemyTypes({ world, tables, story }: GameContext, index: number): EnemyType[] {
  const { enemyTypes, getTypeIndex } = tables.enemies;
  const roster = world.rooms[index].roster.enemyTypes.map((name) => getTypeIndex(name));
  const spawnedTypes = (story.spawnsByRoom.get(index) ?? []).map(({ typeIndex }) => typeIndex);
  return getSpawnClosure(enemyTypes, [...roster, ...spawnedTypes]).map((typeIndex) => enemyTypes[typeIndex]);
}

/** Returns whether all, some or none of the positions in `x` and `y` put `enemyType` entirely in `region`. */
function classifyPosition(
  { analyses, index }: RoomContext,
  { extraWidth, extraHeight }: EnemyType,
  region: number,
  { x, y }: TrackedState,
): "all" | "some" | "none" {
  if (x.lo === ENGINE_POSITION.lo) return "all";
  const { regionMap } = analyses[index];
  const isInside = (left: number, top: number): boolean => {
    const columns = [
      Math.floor(left / CELL_WIDTH),
      Math.ceil(left / CELL_WIDTH),
      Math.ceil((left + extraWidth) / CELL_WIDTH),
    ];
    const rows = [
      Math.floor(top / CELL_HEIGHT),
      Math.ceil(top / CELL_HEIGHT),
      Math.ceil((top + extraHeight) / CELL_HEIGHT),
    ];
    return columns.every((column) =>
      rows.every(
        (row) => column < COLUMNS && row < ROWS && regionMap.getRegionIndex(createTile(column, row)) === region,
      ),
    );
  };
  const results = new Set<boolean>();
  for (let left = x.lo; left <= x.hi && results.size < 2; left++)
    for (let top = y.lo; top <= y.hi; top++) results.add(isInside(left, top));
  return results.size > 1 ? "some" : results.has(true) ? "all" : "none";
}

/** Returns the transitions of `enemyType`'s script, grouped by where they leave it in relation to `region`. */
function groupTransitionsByPosition(
  context: RoomContext,
  enemyType: EnemyType,
  region: number,
): Map<ReturnType<typeof classifyPosition>, Transition[]> {
  const { transitions, effects } = context.getScript(enemyType.behave);
  if (!effects.has(EffectKind.SetX) && !effects.has(EffectKind.SetY)) return new Map([["all", [...transitions]]]);
  const positions = new Map<string, ReturnType<typeof classifyPosition>>();
  return Map.groupBy(transitions, ({ target: { trackedState } }) =>
    positions.getOrInsertComputed(JSON.stringify([trackedState.x, trackedState.y]), () =>
      classifyPosition(context, enemyType, region, trackedState),
    ),
  );
}

/** Returns whether an enemy of the room can leave `region` in a way that the hero cannot follow. */
const canEnemyStray = (context: RoomContext, enemyTypes: readonly EnemyType[], region: number): boolean =>
  canEnemyBeShutOut(context, context.index, region) ||
  context.scripts.some(({ effects }) => effects.has(EffectKind.MoveEnemy)) ||
  enemyTypes.some((type) =>
    groupTransitionsByPosition(context, type, region)
      .keys()
      .some((position) => position !== "all"),
  );

/**
 * Returns the alternatives with which `enemyType` is vulnerable again and again. There are none if it is then always
 * outside `region`. Any other position is made reachable by features/enemy-recall.
 */
function findExposureRequirements(context: RoomContext, enemyType: EnemyType, region: number): Requirement[] {
  const script = context.getScript(enemyType.behave);
  const { SetInvulnerable, SetX, SetY } = EffectKind;
  if (![SetInvulnerable, SetX, SetY].some((kind) => script.effects.has(kind))) return [NO_REQUIREMENT];
  const isCertain = ({ target }: Transition): boolean => target.trackedState.invulnerable.hi === 0;
  const isPossible = ({ target }: Transition): boolean => target.trackedState.invulnerable.lo === 0;
  const isEverReachable = groupTransitionsByPosition(context, enemyType, region)
    .entries()
    .some(([position, transitions]) => position !== "none" && transitions.some(isPossible));
  if (!isEverReachable) return [];
  const goal = {
    ...{ isCertain, isPossible, isPermanent: false, restart: "never" as const },
    tiles: listReachableTiles(script, context.analyses[context.index], region),
    fixedAnswers: new Map([[CLEARED_QUERY, false]]),
  };
  const claim = `enemy "${enemyType.name}" keeps becoming vulnerable`;
  return context.exposureCache.getOrInsertComputed(`${claim} ${goal.tiles}`, () =>
    findRequirements(context, script, goal, claim),
  );
}

/** Returns the alternatives with which the hero can deal all the damage that `enemyType` and its like can take. */
function findWeaponRequirements(context: RoomContext, enemyType: EnemyType): Requirement[] {
  const { world, index, tables, usableItems } = context;
  const { requiredItem } = enemyType;
  const acceptsSword = requiredItem === 0 || requiredItem === tables.hero.swordItem;
  const requiredName = tables.items.equipment[requiredItem].name;
  const weapons = usableItems.filter(
    ({ name, hits }) => hits.length > 0 && (requiredItem === 0 || name === requiredName),
  );
  const { source, enemyTypes: roster } = world.rooms[index].roster;
  if (!acceptsSword) context.errors.push(...checkSelectable(weapons, source));
  const countHits = (weapon: UsableItem, typeIndex: number): number => {
    const type = tables.enemies.enemyTypes[typeIndex];
    if (typeIndex === 0) return 0;
    const isTarget = tables.items.equipment[type.requiredItem].name === (requiredItem === 0 ? "" : weapon.name);
    const children = [type.successorType, type.secondSuccessorType];
    const ownHitCount = isTarget ? Math.ceil(type.health / weapon.minPower) : 0;
    return children.reduce((sum, child) => sum + countHits(weapon, child), ownHitCount);
  };
  const itemRequirements = weapons.flatMap((weapon) => {
    if (weapon.replacedBy) return [];
    const hitCount = roster.reduce((sum, name) => sum + countHits(weapon, tables.enemies.getTypeIndex(name)), 0);
    const claim = `the ${weapon.name}'s ${weapon.maxUseCount} uses, with any restocks, are enough for enemy "${enemyType.name}"`;
    return combineRequirements(weapon.hits, [
      hitCount > weapon.maxUseCount ? requireAssumption(claim, source) : NO_REQUIREMENT,
    ]);
  });
  return [...(acceptsSword ? listSwordRequirements(context, usableItems) : []), ...itemRequirements];
}

function findDefeatRequirements(context: RoomContext, enemyType: EnemyType, region: number): Requirement[] {
  const { name, behave } = enemyType;
  const script = context.getScript(behave);
  const healthWrites = script.effects.get(EffectKind.SetHealth) ?? [];
  const regeneration = healthWrites.find(({ args }) => args[0].hi > 0);
  const alterations = context.scripts.flatMap(({ effects }) => effects.get(EffectKind.AlterEnemy) ?? []);
  const hindrance = regeneration ?? alterations.find(({ args }) => args[0].lo === 0);
  const assistance = healthWrites.find(({ args }) => containsValue(args[0], 0)) ?? alterations.at(0);
  const claim = `enemy "${name}" can be defeated`;
  const exposure = findExposureRequirements(context, enemyType, region);
  const errorCount = context.errors.length;
  const weapons = findWeaponRequirements(context, enemyType);
  const requirements = combineRequirements(exposure, weapons, [
    hindrance ? requireAssumption(claim, hindrance.source) : NO_REQUIREMENT,
  ]);
  if (requirements.length > 0 || context.errors.length > errorCount) return requirements;
  if (assistance) return [requireAssumption(claim, assistance.source)];

  const positionWrite = [EffectKind.SetX, EffectKind.SetY].flatMap((kind) => script.effects.get(kind) ?? []).at(0);
  const isNeverVulnerable = script.transitions.every(({ target }) => target.trackedState.invulnerable.lo > 0);
  const { name: roomName, roster } = context.world.rooms[context.index];
  const requiredName = context.tables.items.equipment[enemyType.requiredItem].name;
  const [source, reason] =
    exposure.length > 0
      ? [
          roster.source,
          requiredName
            ? `it needs the ${requiredName}, which the hero cannot obtain, or whose \`use\` never calls \`arm\` and then yields`
            : "neither the hero's actions nor any item that the hero can obtain calls `arm` and then yields",
        ]
      : positionWrite && !isNeverVulnerable
        ? [positionWrite.source, "this position is in a wall, in a gate, or cut off from the room's largest region"]
        : [
            script.effects.get(EffectKind.SetInvulnerable)?.[0].source ?? script.source,
            "it is invulnerable at every `yield`",
          ];
  context.errors.push(createUndefeatableEnemyDiagnostic(source, name, roomName, reason));
  return [];
}

/** Returns the ways to clear the room. Call it only if something depends on that. */
export function listFights(context: RoomContext): Fight[] {
  const { roster, name } = context.world.rooms[context.index];
  const { combatRegion } = context.analyses[context.index];
  const spawnRegions = listSpawnPoints(context, context.index).map(({ region }) => region);
  const regions = [...new Set([combatRegion ?? [], spawnRegions].flat())];
  const enemyTypes = listEnemyTypes(context, context.index);
  const { enemyTypes: allTypes } = context.tables.enemies;
  const selfSummoner = enemyTypes.find((type) =>
    getSpawnClosure(allTypes, [type.summonedType]).includes(allTypes.indexOf(type)),
  );
  if (enemyTypes.length > 0 && regions.length === 1 && canEnemyStray(context, enemyTypes, regions[0]))
    context.arenas.push(createRoomArena(context, context.index, regions[0]));
  const assumptions = [
    regions.length > 1 && `every enemy of room ${name} can be reached`,
    selfSummoner && `enemy "${selfSummoner.name}" can be defeated faster than it is summoned`,
  ].flatMap((claim) => (claim ? [[requireAssumption(claim, roster.source)]] : []));
  return regions.flatMap((region) =>
    combineRequirements(
      [requireItems(roster.needs)],
      ...assumptions,
      ...enemyTypes.map((enemyType) => findDefeatRequirements(context, enemyType, region)),
    ).map((requirement) => ({ ...requirement, region })),
  );
}
