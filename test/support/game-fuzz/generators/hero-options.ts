/** The hero's speed, stats and actions, and equipment that steers its weapon or moves the hero. */
import type { FeatureGenerator } from "../game-draft.ts";

export const heroOptions: FeatureGenerator = {
  name: "hero options",
  percentage: 35,
  permittedErrors: ["unselectable-item"],
  addFeature(game) {
    const pickSpeed = (): number => game.pickInteger(2, 4);
    const pickAction = (): string =>
      game.pickElement([
        `hero.rooted = true; hero.airborne = true; for (let frames = 8; frames > 0 && pushHero(hero.facing, ${pickSpeed()}); frames--) yield;`,
        'hero.shielded = true; while (isHeld("fire2")) yield;',
        `aim(0); arm(1, 7); yield; for (let frames = 14; frames > 0 && !findHitEnemy() && fly(3); frames--) yield; while (flyToHero(${pickSpeed()})) yield;`,
        `hero.rooted = true; aim(0); while (fly(4)) yield; while (pushHero(hero.facing, ${pickSpeed()})) yield;`,
      ]);
    const primaryAction = game.pickElement([
      "yield* swingSword(); yield* wait(10);",
      "aim(4); arm(1, 7); yield* wait(2); for (let frames = 8; frames > 0 && fly(4); frames--) yield;",
    ]);
    game.addEntry("hero", "speed", `${game.pickElement([0.75, 1, 1.1, 1.25, 1.5, 2])}`);
    game.addEntry("hero", game.pickElement(["attack", "defence"]), `${game.pickInteger(0, 2)}`);
    if (game.rollPercentage(40)) game.addEntry("hero", "primaryAction", `function* () { ${primaryAction} }`);
    if (game.rollPercentage(40)) {
      const name = game.addSprite(game.createName("tool"));
      game.placeItem(game.addEntry("items", name, `defineItem({ sprite: "${name}", *use() { ${pickAction()} } })`));
    } else game.addEntry("hero", "secondaryAction", `function* () { ${pickAction()} }`);
  },
};
