/** Items whose `take` or `use` sets the flag of a door. */
import type { FeatureGenerator } from "../game-draft.ts";

export const itemFlags: FeatureGenerator = {
  name: "item flags",
  percentage: 20,
  permittedErrors: ["unselectable-item"],
  addFeature(game) {
    game.addGate(({ lastRoomBefore }) => {
      const [name, flag] = [game.addSprite(game.createName("flute")), game.addFlag()];
      const { column, row } = game.rooms[0].reserveTile();
      const script = game.pickElement([
        `take() { setFlag("${flag}"); }`,
        `*use() { yield* wait(10); setFlag("${flag}"); }`,
        `*use() { if (heroAt(${column}, ${row})) setFlag("${flag}"); yield; }`,
      ]);
      // Random play can spend the only use.
      const ammo = script.startsWith("*") && game.rollPercentage(40) ? "ammo: 1, " : "";
      game.placeItem(
        game.addEntry("items", name, `defineItem({ sprite: "${name}", ${ammo}${script} })`),
        lastRoomBefore,
      );
      return ["door", `until ${flag}`];
    });
  },
};
