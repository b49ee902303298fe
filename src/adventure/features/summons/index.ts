/** The `summon` function. Its requests wait until no room event is pending. */

import { buildTime, int, ram, u8 } from "../../../lang/public.ts";
import { playOptionalSound } from "../../../sound/player.ts";
import { spawnChildEnemy } from "../../runtime/child-enemies.ts";
import { detectWeaponHit } from "../../runtime/enemies.ts";
import { getEnemySlotCount } from "../../runtime/enemy-slots.ts";
import { isFeatureUsed } from "../../runtime/features.ts";
import { acceptPublicEnemy } from "../../runtime/public-enemy.ts";
import { createMissingOptionError } from "../../schema/diagnostics.ts";
import { type Enemy, enemies, game, weapon } from "../../schema/state.ts";
import { getEnemyTables } from "../../schema/tables.ts";
import { defineFeature } from "../../tables/feature.ts";
import { assumeField } from "../../tables/scenarios.ts";

const SLOT_SET = int(0, 0xff);

/** `requests` has a bit for each slot that has called `summon`. `skippedClock` is when a summon last replaced a hit test. */
const summoning = ram({ requests: SLOT_SET, skippedClock: u8 });

const getSlotBits = buildTime((): number[] => Array.from(enemies, (_, slot) => 1 << slot));

const canSummon = (typeIndex: number): boolean => getEnemyTables().enemyTypes[typeIndex].summonedType !== 0;

const requireSummonsOption = buildTime((): void => {
  if (!isFeatureUsed("summons")) throw createMissingOptionError("summon", "summons");
});

function requestSummon(self: Enemy): void {
  requireSummonsOption();
  if (canSummon(self.kind)) summoning.requests |= getSlotBits()[enemies.indexOf(self)];
}

/** Spawns the enemy named by the `summons` option, if a slot is free. */
export const summon = acceptPublicEnemy(requestSummon);

/** Weapon hits are tested in odd frames. Summons that replace the update in each of those would make enemies immune. */
function preventHitStarvation(): void {
  if (weapon.power === 0 || (game.clock & 1) === 0) return;
  if (((game.clock - 2) & 0xff) === summoning.skippedClock) detectWeaponHit();
  summoning.skippedClock = game.clock;
}

function serveRequest(): void {
  if (summoning.requests === 0) return;
  preventHitStarvation();
  let slot = getEnemySlotCount() - 1;
  while (slot > 0 && summoning.requests < getSlotBits()[slot]) slot--;
  summoning.requests ^= getSlotBits()[slot];
  const self = enemies[slot];
  spawnChildEnemy(self, getEnemyTables().enemyTypes[self.kind].summonedType);
  playOptionalSound("summon");
}

export const summons = defineFeature({
  name: "summons",
  isUsed: ({ game }) => Object.values(game.enemies).some((enemy) => enemy.summons),
  state: { summoning },
  resizeState: () => void Object.assign(SLOT_SET, { hi: 2 ** enemies.length - 1 }),
  hooks: {
    onRoomEnter() {
      summoning.requests = 0;
    },
    filterPendingWork: (pendingBits) => pendingBits | summoning.requests,
    onDeferredWork: serveRequest,
  },
  timing: {
    listAssumptions: ({ slotTypes }) =>
      slotTypes.flat().some(canSummon) ? [] : [assumeField(summoning, "requests", 0)],
    writers: [requestSummon],
  },
});
