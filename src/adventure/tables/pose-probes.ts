/** Entry functions that each reach one script. Lowering one shows which poses that script selects with `wear`. */

import { enemies, hero, room } from "../schema/state.ts";
import type { GameTables } from "../schema/tables.ts";
import { listActionScripts } from "./items.ts";

/** Returns an entry function for each behaviour, room script and item function of `tables`. */
export const createPoseProbes = (tables: GameTables): Map<unknown, () => void> =>
  new Map<unknown, () => void>([
    ...tables.enemies.enemyTypes.map(({ behave }): [unknown, () => void] => [
      behave,
      (): void => {
        enemies[0].behaviourScript = behave(enemies[0]);
      },
    ]),
    ...tables.scripts.scripts.map((script): [unknown, () => void] => [
      script,
      (): void => {
        room.script = script();
      },
    ]),
    ...listActionScripts(tables.items, tables.hero).map((use): [unknown, () => void] => [
      use,
      (): void => {
        hero.action = use();
      },
    ]),
    ...tables.items.items.map(({ take }): [unknown, () => void] => [take, (): void => take()]),
  ]);
