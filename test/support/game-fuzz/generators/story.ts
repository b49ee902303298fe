/** Counters, shops, dialogue and cutscenes. */
import type { FeatureGenerator } from "../game-draft.ts";

export const shops: FeatureGenerator = {
  name: "shops",
  percentage: 30,
  addFeature(game) {
    const icon = game.rollPercentage(50) ? `, icon: "${game.addSprite("coin")}"` : "";
    game.declarations.push(`const coins = defineCounter({ max: ${game.pickElement([9, 99, 999])}${icon} });`);
    game.addEntry("counters", "coins", "coins");
    const adds = "adds: { counter: coins, amount: 3 }";
    game.addEntry("items", "coin", `defineItem({ sprite: "${game.addSprite("coin")}", kind: "supply", ${adds} })`);
    game.addEntry("items", "pass", `defineItem({ sprite: "${game.addSprite("pass")}", opensLocks: true })`);
    game.addGate(({ lastRoomBefore }) => {
      const purchase = `{ counter: coins, price: ${game.pickInteger(1, 3)}, flag: "${game.addFlag()}" }`;
      const script = `*onTouch() { if (yield* askYesNo("You have {coins}. Buy?")) yield* buyItem("pass", ${purchase}); }`;
      const name = game.createName("merchant");
      game.addEntry("objects", name, `defineObject({ sprite: "${game.addSprite("merchant")}", ${script} })`);
      game.pickRoom(lastRoomBefore)?.addObject(`object ${name}`);
      game.pickRoom(lastRoomBefore)?.addObject("item coin", game.rollPercentage(70) ? `as ${game.addFlag()}` : "");
      return ["locked", `as ${game.addFlag()}`];
    });
  },
};

export const gameScripts: FeatureGenerator = {
  name: "game scripts",
  percentage: 30,
  addFeature(game) {
    const statements = [
      'yield* showMessage("Health {number}", hero.health);',
      'if ((yield* askChoice("Which?", ["One", "Two", "Three"])) === 1) yield* showMessage("Two");',
      "lockInput(); yield* fadeOut(); yield* wait(5); yield* fadeIn(); unlockInput();",
    ];
    const createBody = (): string => `${game.pickElement(statements)} ${game.pickElement(statements)}`;
    for (const option of ["onNewGame", "onRoomEnter", "onDeath"])
      if (game.rollPercentage(50)) game.options[option] = `function* () { ${createBody()} }`;
    if (game.rollPercentage(50)) game.options.onDefeat = "() => heal(1)";
  },
};
