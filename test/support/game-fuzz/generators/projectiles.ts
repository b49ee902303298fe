/** Projectiles that enemies and room scripts fire. */
import type { FeatureGenerator } from "../game-draft.ts";

export const projectiles: FeatureGenerator = {
  name: "projectiles",
  percentage: 30,
  addFeature(game) {
    const names = Array.from({ length: game.pickInteger(1, 3) }, () => game.createName("projectile"));
    for (const name of names) {
      const speed = game.pickElement([0.25, 0.7, 1, 1.5, 2.75, 4]);
      const options = `speed: ${speed}, damage: ${game.pickInteger(1, 2)}, maxCount: ${game.pickInteger(1, 4)}`;
      game.declarations.push(`const ${name} = defineProjectile({ ${options} });`);
    }
    game.enemyActions.push(() => {
      const angle = game.pickElement(["", ", { offset: random() }", ", { angle: getAngleToHero(self) - 1 }"]);
      return `fireProjectile(self, ${game.pickElement(names)}${angle}); yield* wait(${game.pickInteger(1, 60)});`;
    });
    game.roomActions.push(
      () => `if (!wasPressed("fire")) fireProjectileFrom({ x: random(), y: 40 }, ${game.pickElement(names)}); yield;`,
    );
  },
};
