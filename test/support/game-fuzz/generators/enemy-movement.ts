/** The movement API, writes to an enemy's position, and invulnerability. */
import type { FeatureGenerator } from "../game-draft.ts";

export const enemyMovement: FeatureGenerator = {
  name: "enemy movement",
  percentage: 100,
  permittedErrors: ["speed-range", "undefeatable-enemy", "internal-field"],
  addFeature(game) {
    const pickSpeed = (): number => (game.rollPercentage(2) ? 5 : game.pickInteger(1, 4));
    const repeatFrames = (body: string): string =>
      `for (let frames = ${game.pickInteger(5, 60)}; frames > 0; frames--) { ${body} }`;
    game.enemyActions.push(
      () => repeatFrames("yield* wander(self);"),
      () => repeatFrames("yield* wander(self);"),
      () => `yield* wait(${game.pickInteger(1, 40)});`,
      () => `faceHero(self); yield; while (step(self, ${pickSpeed()})) yield; yield* wait(30);`,
      () => `turn(self); ${repeatFrames(`step(self, ${pickSpeed()}); yield;`)} yield* wait(20);`,
      // The bot does not retreat from an enemy that stays on top of it, so a pursuer rests.
      () => `${repeatFrames("move(self, towardsHero(self), 1); yield* wait(2);")} yield* wait(60);`,
      () =>
        `self.invulnerable = true; yield* wait(20); ${game.rollPercentage(95) ? "self.invulnerable = false;" : ""} yield* wait(60);`,
      () =>
        `${game.pickElement([
          `self.x = ${4 * game.pickInteger(0, 24)}; self.y = ${8 * game.pickInteger(1, 8)};`,
          "self.x = 16 + (random() & 63);",
          "self.y = random() & 63;",
          "self.x = Math.min(self.x + 12, 104);",
          "self.x = Math.max(hero.x - 24, 0);",
        ])} yield* wait(60);`,
    );
  },
};
