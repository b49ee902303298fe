/** The types of the enemy tables. */

import type { NameResolver } from "../../../assets/name-resolver.ts";
import type { Script } from "../../../lang/public.ts";
import type { Enemy } from "../state.ts";

export interface EnemyType {
  readonly name: string;
  readonly animation: number;
  readonly health: number;
  readonly damage: number;
  readonly experience: number;
  readonly extraWidth: number;
  readonly extraHeight: number;
  /** The number of hero positions on each axis that are in contact with it. */
  readonly spanX: number;
  readonly spanY: number;
  readonly boss: boolean;
  readonly projectileDamage: number;
  /** Type indexes, or 0. On defeat, `successorType` spawns in the same slot and `secondSuccessorType` in a free one. */
  readonly summonedType: number;
  readonly successorType: number;
  readonly secondSuccessorType: number;
  /** Item indexes, or 0: the only item that can damage it, and the item that a drop grants. */
  readonly requiredItem: number;
  readonly item: number;
  readonly behave: (self: Enemy) => Script;
}

export interface EnemyTables {
  readonly enemyTypes: readonly EnemyType[];
  readonly maxEnemies: number;
  /** The number of slots that the game can fill. */
  readonly slotCount: number;
  readonly firstEnemyType: number;
  readonly firstLargeType: number;
  /** Eight type indexes. A defeated enemy is replaced by a random one. */
  readonly drops: readonly number[];
  /** The item index that each type below `firstEnemyType` grants. */
  readonly supplies: readonly number[];
  readonly getTypeIndex: NameResolver<number>;
}
