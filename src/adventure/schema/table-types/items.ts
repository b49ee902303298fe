/** The types of the item tables, and of the hero's initial state. */

import type { NameResolver } from "../../../assets/name-resolver.ts";
import type { Script } from "../../../lang/public.ts";
import type { SpriteFrame } from "../../display/index.ts";

export interface ItemEntry {
  readonly take: () => void;
  /** The index of the pickup text, or 0 for none. */
  readonly text: number;
  readonly isSupply?: boolean;
}

export interface EquipmentEntry {
  readonly name: string;
  /** The flag that is set while the hero owns it. */
  readonly ownershipFlag: number;
  readonly usable: boolean;
  readonly use: () => Script;
}

/** An animation index, and the offsets that are subtracted from a tile's position to centre the sprite on that tile. */
export interface WeaponSprite {
  readonly animation: number;
  readonly offsetX: number;
  readonly offsetY: number;
}

export interface ItemTables {
  readonly items: readonly ItemEntry[];
  readonly equipment: readonly EquipmentEntry[];
  readonly ammoCapacities: readonly number[];
  readonly icons: readonly SpriteFrame[];
  readonly getItemIndex: NameResolver<number>;
  readonly getEquipmentIndex: NameResolver<number>;
  readonly getItemAnimation: (item: number) => number;
  readonly getWeaponSprite: NameResolver<WeaponSprite>;
  readonly getOwnershipFlag: NameResolver<number>;
}

export interface HeroTables {
  readonly initialHealth: number;
  readonly primaryAction?: () => Script;
  readonly secondaryAction?: () => Script;
  /** One function for each field of the game's own state that a new game resets. */
  readonly fieldResets: readonly (() => void)[];
  /** The experience required for each level after the previous one. */
  readonly levels: readonly number[];
  readonly initialItems: readonly number[];
  /** The index of the first item with `isSword`, or 0 if there is none. It stands for every sword in `weapon.item`. */
  readonly swordItem: number;
  /** The ownership flags of the items with `isSword`. */
  readonly swordFlags: readonly number[];
}
