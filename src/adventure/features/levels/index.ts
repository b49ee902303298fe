/** Experience and levels. */
import { playOptionalSound } from "../../../sound/player.ts";
import { raiseMaxHealth } from "../../runtime/inventory.ts";
import type { SavedField } from "../../schema/feature.ts";
import { hero, MAX_EXPERIENCE } from "../../schema/state.ts";
import { getEnemyTables, getHeroTables } from "../../schema/tables.ts";
import { defineFeature } from "../../tables/feature.ts";

function gainExperience(amount: number): void {
  const total = hero.experience + amount;
  const level = hero.level;
  if (level > getHeroTables().levels.length || total < getHeroTables().levels[level - 1]) {
    hero.experience = Math.min(total, MAX_EXPERIENCE);
    return;
  }
  hero.experience = 0;
  hero.level = level + 1;
  raiseMaxHealth(1);
  playOptionalSound("level");
}

const createLevelFields = (levelCount: number): SavedField[] => [
  {
    ...{ name: "level", min: 1, max: levelCount + 1 },
    readOffset: () => hero.level - 1,
    writeOffset(offset: number): void {
      hero.level = Math.min(offset, levelCount) + 1;
    },
  },
  {
    ...{ name: "experience", min: 0, max: MAX_EXPERIENCE },
    readOffset: () => hero.experience,
    writeOffset(offset: number): void {
      hero.experience = Math.min(offset, MAX_EXPERIENCE);
    },
  },
];

export const levels = defineFeature({
  name: "levels",
  isUsed: ({ game }) => !!game.levels?.length,
  listSavedFields: ({ game: { levels = [] } }) => createLevelFields(levels.length),
  hooks: { onEnemyDefeat: (enemy) => gainExperience(getEnemyTables().enemyTypes[enemy.kind].experience) },
});
