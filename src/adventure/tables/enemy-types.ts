/**
 * The types that an enemy slot can hold. Index 0 is empty, followed by the drops, the small enemies and the large
 * enemies.
 */

import { createNameResolver } from "../../assets/intern-table.ts";
import { CONTACT_RADIUS } from "../runtime/enemies.ts";
import type { EnemyDefinition } from "../schema/definitions.ts";
import { createEnemySizeError, createSpawnCycleError, createSpawnSizeError } from "../schema/diagnostics.ts";
import { listItemsWithTrait } from "../schema/item-traits.ts";
import type { EnemyTables, EnemyType } from "../schema/table-types/enemies.ts";
import type { ItemTables } from "../schema/table-types/items.ts";
import { countEnemySlots, getMaxEnemies } from "./actor-slots.ts";
import type { AnimationRegistry } from "./animations.ts";
import type { GameSource } from "./feature.ts";
import { runEmptyScript } from "./items.ts";
import { checkEnemyTypeCount } from "./table-limits.ts";

const MAX_ENEMY_ROWS = 16;

const EMPTY_SLOT_TYPE: EnemyType = {
  name: "",
  animation: 0,
  health: 1,
  damage: 0,
  experience: 0,
  extraWidth: 0,
  extraHeight: 0,
  spanX: 0,
  spanY: 0,
  boss: false,
  projectileDamage: 0,
  summonedType: 0,
  successorType: 0,
  secondSuccessorType: 0,
  requiredItem: 0,
  item: 0,
  behave: runEmptyScript,
};

const createHitbox = (
  extraWidth: number,
  extraHeight: number,
): Pick<EnemyType, `extra${"Width" | "Height"}` | `span${"X" | "Y"}`> => ({
  extraWidth,
  extraHeight,
  spanX: 2 * CONTACT_RADIUS + 1 + extraWidth,
  spanY: 2 * CONTACT_RADIUS + 1 + extraHeight,
});

/** Returns `initialTypes` and every type that they can spawn, transitively. */
export function getSpawnClosure(enemyTypes: readonly EnemyType[], initialTypes: readonly number[]): number[] {
  const closure = new Set(initialTypes);
  for (const typeIndex of closure)
    for (const childType of [
      enemyTypes[typeIndex].summonedType,
      enemyTypes[typeIndex].successorType,
      enemyTypes[typeIndex].secondSuccessorType,
    ])
      closure.add(childType);
  return [...closure].filter((typeIndex) => typeIndex !== 0);
}

export function createEnemyTables(
  { game, world }: GameSource,
  animationRegistry: AnimationRegistry,
  items: ItemTables,
): EnemyTables {
  const isLarge = ({ sprite, behave }: EnemyDefinition): boolean => {
    const { wide, height } = animationRegistry.getSprite(sprite, behave);
    return wide || height > 8;
  };
  const enemies = Object.entries(game.enemies).sort(([, a], [, b]) => Number(isLarge(a)) - Number(isLarge(b)));
  checkEnemyTypeCount(Object.keys(game.enemies));
  const dropNames = [...new Set(game.drops)];
  const firstEnemyType = 1 + dropNames.length;
  const getTypeIndex = createNameResolver(
    "enemy in game.ts",
    enemies.map(([name], index) => [name, firstEnemyType + index]),
  );
  const getSupplyIndex = createNameResolver(
    "supply in game.ts",
    Object.entries(game.items ?? {}).flatMap(([name, { kind }]) =>
      kind === "supply" ? [[name, items.getItemIndex(name)]] : [],
    ),
  );

  const swords = listItemsWithTrait(game, "isSword");
  const getRequiredItem = ({ needs, behave }: EnemyDefinition): number =>
    needs ? items.getEquipmentIndex(swords.includes(needs) ? swords[0] : needs, behave) : 0;

  const createEnemyType = (name: string, enemy: EnemyDefinition): EnemyType => {
    const { sprite, health, damage, experience = 1, boss = false, shot = 0, leaves = [], behave } = enemy;
    const enemySprite = animationRegistry.getSprite(sprite, behave);
    const { wide, height } = enemySprite;
    if (height > MAX_ENEMY_ROWS) throw createEnemySizeError(name, enemySprite, MAX_ENEMY_ROWS);
    const [summonedType, successorType, secondSuccessorType] = [enemy.summons, leaves[0], leaves[1]].map((childName) =>
      childName ? getTypeIndex(childName, behave) : 0,
    );
    return {
      ...{
        name,
        health,
        damage,
        experience,
        boss,
        projectileDamage: shot,
        summonedType,
        successorType,
        secondSuccessorType,
        behave,
        item: 0,
      },
      animation: animationRegistry.addEnemyAnimations(sprite),
      ...createHitbox(wide ? 8 : 0, height > 8 ? 8 : 0),
      requiredItem: getRequiredItem(enemy),
    };
  };
  const enemyTypes = [
    EMPTY_SLOT_TYPE,
    ...dropNames.map((name) => ({
      ...EMPTY_SLOT_TYPE,
      ...createHitbox(0, 0),
      name,
      item: getSupplyIndex(name),
      animation: items.getItemAnimation(getSupplyIndex(name)),
    })),
    ...enemies.map(([name, enemy]) => createEnemyType(name, enemy)),
  ];
  for (const typeIndex of enemyTypes.keys()) checkChildTypes(enemyTypes, typeIndex);
  const drops = Array.from({ length: 8 }, (_, index) => dropNames.indexOf(game.drops?.[index] ?? "") + 1);
  const firstLargeType = firstEnemyType + enemies.filter(([, enemy]) => !isLarge(enemy)).length;
  return {
    enemyTypes,
    maxEnemies: getMaxEnemies(game),
    slotCount: countEnemySlots({ game, world }),
    firstEnemyType,
    firstLargeType,
    drops,
    getTypeIndex,
    supplies: enemyTypes.slice(0, firstEnemyType).map(({ item }) => item),
  };
}

function checkChildTypes(enemyTypes: readonly EnemyType[], typeIndex: number): void {
  const parent = enemyTypes[typeIndex];
  for (const child of [parent.summonedType, parent.successorType, parent.secondSuccessorType].map(
    (childType) => enemyTypes[childType],
  )) {
    if (child.extraWidth > parent.extraWidth || child.extraHeight > parent.extraHeight) {
      throw createSpawnSizeError(parent.name, child.name, parent.behave);
    }
  }
  const typesWithoutSummons = enemyTypes.map((enemyType) => ({ ...enemyType, summonedType: 0 }));
  if (getSpawnClosure(typesWithoutSummons, [parent.successorType, parent.secondSuccessorType]).includes(typeIndex))
    throw createSpawnCycleError(parent.name, parent.behave);
}
