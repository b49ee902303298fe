import type { Enemy } from "../schema/script-access.ts";
import type * as state from "../schema/state.ts";

/** Every `Enemy` that a script can obtain is an enemy slot, so `action` is returned unchanged. */
export const acceptPublicEnemy = <Args extends unknown[], Result>(
  action: (self: state.Enemy, ...args: Args) => Result,
): ((self: Enemy, ...args: Args) => Result) => action as (self: Enemy, ...args: Args) => Result;
