/**
 * The item tables. Index 0 is no item, followed by equipment with ammunition, other equipment, and the remaining items.
 */

import { createNameResolver } from "../../assets/intern-table.ts";
import type { Script } from "../../lang/public.ts";
import { ICON_HEIGHT } from "../display/index.ts";
import { ALWAYS_FLAG, getEquipmentFlagIndex } from "../runtime/flags.ts";
import { addKey } from "../runtime/inventory.ts";
import { getCounterDefinition } from "../schema/counters.ts";
import type { GameDefinition } from "../schema/definitions.ts";
import { createIconSizeError, createLimitError } from "../schema/diagnostics.ts";
import { listItems, type ResolvedItem } from "../schema/item-traits.ts";
import { MAX_AMMO_ITEMS, Screen } from "../schema/state.ts";
import type { HeroTables, ItemTables } from "../schema/table-types/items.ts";
import type { AnimationRegistry } from "./animations.ts";
import type { TextRegistry } from "./text-screens.ts";

const MAX_EQUIPMENT = 8;

export function* runEmptyScript(): Script {}
function ignorePickup(): void {}

/** Returns every script of the game that can run as `hero.action`. */
export const listActionScripts = ({ equipment }: ItemTables, hero: HeroTables): (() => Script)[] =>
  [...equipment.map(({ use }) => use), hero.primaryAction, hero.secondaryAction].filter((script) => !!script);

const isEquipment = ({ kind }: ResolvedItem): boolean => kind === "equipment";

function createTakeAction({ adds, take }: ResolvedItem): (() => void) | undefined {
  if (!adds) return take;
  const { add } = getCounterDefinition(adds.counter);
  return function addToItemCounter(): void {
    add(adds.amount);
    take?.();
  };
}

function createPickupAction(item: ResolvedItem): () => void {
  const [{ opensLocks }, take] = [item, createTakeAction(item)];
  if (!opensLocks || !take) return take ?? (opensLocks ? addKey : ignorePickup);
  return function takeKey(): void {
    addKey();
    take();
  };
}

export function createItemTables(
  game: GameDefinition,
  animationRegistry: AnimationRegistry,
  textRegistry: TextRegistry,
): ItemTables {
  const getSortKey = (item: ResolvedItem): number => (item.ammo ? 0 : isEquipment(item) ? 1 : 2);
  const sortedItems = listItems(game).sort(([, a], [, b]) => getSortKey(a) - getSortKey(b));
  const equipmentItems = sortedItems.filter(([, item]) => isEquipment(item));
  const ammoCapacities = sortedItems.flatMap(([, { ammo }]) => ammo ?? []);
  if (equipmentItems.length > MAX_EQUIPMENT)
    throw createLimitError("equipment items", equipmentItems.length, MAX_EQUIPMENT);
  if (ammoCapacities.length > MAX_AMMO_ITEMS)
    throw createLimitError("items with `ammo`", ammoCapacities.length, MAX_AMMO_ITEMS);

  const icons = equipmentItems.map(([name, { sprite, use }]) => {
    const icon = animationRegistry.getSprite(sprite, use);
    if (icon.height > ICON_HEIGHT) throw createIconSizeError(name, icon, ICON_HEIGHT);
    return icon.poses[0].frames[0];
  });
  const propLists = [
    ...equipmentItems.map(([, { sprite, props, use }]) => ({ names: props ? [sprite, ...props] : [], use })),
    { names: game.hero?.props ?? [], use: game.hero?.primaryAction ?? game.hero?.secondaryAction },
  ];
  const weaponSprites = propLists.flatMap(({ names, use }) =>
    names.map((name) => {
      const { wide, height } = animationRegistry.getSprite(name, use);
      return [
        name,
        {
          animation: animationRegistry.addStaticAnimation(name),
          offsetX: wide ? 4 : 0,
          offsetY: Math.max(height - 8, 0) >> 1,
        },
      ] as const;
    }),
  );
  const assignIndexes = (entries: typeof sortedItems): [string, number][] =>
    entries.map(([name], index) => [name, index + 1]);
  const addPickupText = (name: string, item: ResolvedItem): number => {
    // Closing a text screen redraws the room, so a lantern or boots take effect immediately.
    const text = item.text ?? (isEquipment(item) ? `You found the ${name}!` : undefined);
    return text && !game.startsWith?.includes(name)
      ? textRegistry.addText(text, Screen.Redraw, item.use ?? item.take)
      : 0;
  };
  const equipment = [
    { name: "", ownershipFlag: ALWAYS_FLAG, usable: false, use: runEmptyScript },
    ...equipmentItems.map(([name, { use }], bit) => ({
      name,
      ownershipFlag: getEquipmentFlagIndex(bit),
      usable: !!use,
      use: use ?? runEmptyScript,
    })),
  ];
  const getEquipmentIndex = createNameResolver("equipment in game.ts", assignIndexes(equipmentItems));
  return {
    items: [
      { take: ignorePickup, text: 0 },
      ...sortedItems.map(([name, item]) => ({
        take: createPickupAction(item),
        text: addPickupText(name, item),
        isSupply: item.kind === "supply",
      })),
    ],
    equipment,
    ammoCapacities,
    icons,
    getItemIndex: createNameResolver("item in game.ts", assignIndexes(sortedItems)),
    getEquipmentIndex,
    getOwnershipFlag: (name, location) => equipment[getEquipmentIndex(name, location)].ownershipFlag,
    getItemAnimation: (item) =>
      animationRegistry.addStaticAnimation(sortedItems[item - 1][1].sprite, sortedItems[item - 1][1].take),
    getWeaponSprite: createNameResolver("sprite among the items' `props`", weaponSprites),
  };
}
