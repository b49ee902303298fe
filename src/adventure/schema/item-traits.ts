/** Resolves the traits of a game's items. The tables and the winnability proof both read only the result. */
import type { GameDefinition, ItemDefinition } from "./definitions.ts";

export type ItemTrait = "opensLocks" | "lightsRooms" | "isSword";

export type ResolvedItem = ItemDefinition & Required<Pick<ItemDefinition, "kind" | ItemTrait>>;

/** A trait that `item` omits defaults to true if `name` is `key`, `lantern` or `sword` and the item's kind permits it. */
function resolveItem(name: string, item: ItemDefinition): ResolvedItem {
  const canBeKey = (item.kind ?? "upgrade") === "upgrade" && !item.use && !item.isSword && !item.lightsRooms;
  const { opensLocks = name === "key" && canBeKey, kind = opensLocks ? "upgrade" : "equipment" } = item;
  const isEquipment = kind === "equipment";
  const { lightsRooms = isEquipment && name === "lantern", isSword = isEquipment && name === "sword" } = item;
  return { ...item, kind, opensLocks, lightsRooms, isSword };
}

export const listItems = ({ items = {} }: GameDefinition): [name: string, item: ResolvedItem][] =>
  Object.entries(items).map(([name, item]) => [name, resolveItem(name, item)]);

export const listItemsWithTrait = (game: GameDefinition, trait: ItemTrait): string[] =>
  listItems(game).flatMap(([name, item]) => (item[trait] ? [name] : []));

/** Returns whether the hero starts without a sword. A game that defines no sword always has one. */
export function isSwordCollectable(game: GameDefinition): boolean {
  const swords = listItemsWithTrait(game, "isSword");
  return swords.length > 0 && !swords.some((name) => game.startsWith?.includes(name));
}

/** The names that stand for the hero's own actions where the proof and the bot name an item. */
export const ACTION_NAMES = { primary: "primary action", secondary: "secondary action" };
