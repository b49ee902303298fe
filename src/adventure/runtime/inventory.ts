/** The hero's items, ammunition, health and experience. */

import { buildTime } from "../../lang/public.ts";
import { hideItem, MAX_HEALTH, showCount, showItem } from "../display/index.ts";
import { hero, MAX_AMMO_ITEMS } from "../schema/state.ts";
import { getItemTables } from "../schema/tables.ts";
import { LIMITS } from "../world/index.ts";
import { getHook, isFeatureUsed } from "./features.ts";
import { isFlagSet } from "./flags.ts";

const getOwnershipFlag = buildTime((name: string): number => getItemTables().getOwnershipFlag(name));

/** Returns whether the hero owns the equipment `name`. */
export const has = (name: string): boolean => isFlagSet(getOwnershipFlag(name));

/** Returns whether any of `ownershipFlags`, a build-time constant, is set. */
export function ownsAnyItem(ownershipFlags: readonly number[]): boolean {
  if (ownershipFlags.length === 1) return isFlagSet(ownershipFlags[0]);
  for (const ownershipFlag of ownershipFlags) if (isFlagSet(ownershipFlag)) return true;
  return false;
}

export function addKey(): void {
  hero.keys = Math.min(hero.keys + 1, LIMITS.flags);
}

export function heal(amount: number): void {
  hero.health = Math.min(hero.health + amount, hero.maxHealth);
}

/** Adds `amount` to `hero.maxHealth`, and restores full health. */
export function raiseMaxHealth(amount: number): void {
  hero.maxHealth = Math.min(hero.maxHealth + amount, MAX_HEALTH);
  hero.health = hero.maxHealth;
}

/** Adds `amount` to the ammunition of every item that has any, up to its `ammo` capacity. */
export function restock(amount: number): void {
  for (let ammoIndex = 0; ammoIndex < getItemTables().ammoCapacities.length; ammoIndex++) {
    hero.ammo[ammoIndex] = Math.min(hero.ammo[ammoIndex] + amount, getItemTables().ammoCapacities[ammoIndex]);
  }
}

/**
 * Items with ammunition have the first indexes, from 1. Returns the selected item's index in `hero.ammo`, which may be
 * out of range.
 */
const getAmmoIndex = (): number => (hero.item - 1) & 0xff;
const isValidAmmoIndex = (ammoIndex: number): boolean =>
  isFeatureUsed("ammo") && ammoIndex < Math.min(getItemTables().ammoCapacities.length, MAX_AMMO_ITEMS);

export function showSelectedItem(): void {
  if (!isFeatureUsed("equipment")) return;
  const ammoIndex = getAmmoIndex();
  if (hero.item === 0) hideItem();
  else showItem(ammoIndex);
  if (isValidAmmoIndex(ammoIndex)) showCount(hero.ammo[ammoIndex]);
}

/** Decrements the selected item's ammunition. Returns false if it is already 0. */
export function spendAmmo(): boolean {
  const ammoIndex = getAmmoIndex();
  if (!isValidAmmoIndex(ammoIndex)) return true;
  const remaining = hero.ammo[ammoIndex];
  if (remaining === 0) return false;
  hero.ammo[ammoIndex] = remaining - 1;
  return true;
}

export function grantItem(item: number): void {
  getHook("onItemGrant")(item);
  getItemTables().items[item].take();
}
