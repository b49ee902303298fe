/** The author's own `ram`, and counters that run for as long as a script does. */
import type { FeatureGenerator } from "../game-draft.ts";

export const ownState: FeatureGenerator = {
  name: "own state",
  percentage: 40,
  permittedErrors: ["free-running-counter"],
  addFeature(game) {
    const max = game.pickElement([3, 9, 200]);
    game.declarations.push(`const tally = ram({ count: int(0, ${max}), isSet: flag });`);
    const listStatements = (): string[] => [
      `if (tally.count < ${max}) tally.count++; yield;`,
      "tally.isSet = !tally.isSet; yield;",
      "tally.count = random() & 3; yield;",
      // This has a range check that can fail.
      ...(game.rollPercentage(15) ? ["tally.count++; yield;"] : []),
    ];
    for (const actions of [game.enemyActions, game.roomActions]) actions.push(() => game.pickElement(listStatements()));
    game.enemyActions.push(
      () =>
        "for (let age = 0; self.health > 1; age++) { if ((age & 31) === 0) turn(self); step(self, 1); yield; } yield;",
    );
  },
};
