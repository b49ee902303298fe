/** Swords that have to be found, and equipment with a `use` that deals damage. */
import type { FeatureGenerator, GameDraft } from "../game-draft.ts";

/** Adds a weapon that the hero can find in a room up to `maxIndex`, and returns its name. */
export function addWeapon(game: GameDraft, maxIndex?: number): string {
  const name = game.addSprite(game.createName("weapon"));
  const arming = `arm(${game.pickInteger(1, 3)}, ${game.pickElement([7, 7, 10, 14])});`;
  const speed = game.rollPercentage(4) ? 6 : game.pickInteger(2, 4);
  const use = game.pickElement([
    `hero.rooted = true; aim(${game.pickElement([0, 4, 8, 12, 16])}); ${arming} showBlade(); yield* wait(12);`,
    `aim(${game.pickElement([0, 0, 4, 8, 12])}); ${arming} yield; while (fly(${speed})) { showBlade(); yield; }`,
    `aim(4); ${arming} for (let frames = 10; frames > 0; frames--) { showProp("${name}"); yield; }`,
  ]);
  const ammo = game.rollPercentage(25) && game.listEntryNames("items").length < 3 ? "ammo: 20, " : "";
  game.placeItem(
    game.addEntry("items", name, `defineItem({ sprite: "${name}", props: [], ${ammo}*use() { ${use} } })`),
    maxIndex,
  );
  return name;
}

export const weapons: FeatureGenerator = {
  name: "weapons",
  percentage: 35,
  permittedErrors: ["speed-range", "unselectable-item"],
  addFeature(game) {
    if (game.rollPercentage(60)) addWeapon(game);
    if (!game.rollPercentage(50)) return;
    const name = game.addSprite(game.pickElement(["sword", "blade"]));
    game.placeItem(game.addEntry("items", name, `defineItem({ sprite: "${name}", isSword: true })`), 0);
  },
};
