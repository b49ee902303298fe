/** HUD layouts, counters on the pause screen, the explored map, fonts and endings. */
import type { FeatureGenerator } from "../game-draft.ts";

export const screens: FeatureGenerator = {
  name: "screens",
  percentage: 30,
  addFeature(game) {
    const addCounter = (max: number): string => {
      const name = game.createName("gems");
      const options = `max: ${max}, initial: ${game.pickInteger(0, max)}, icon: "${game.addSprite(name)}"`;
      game.declarations.push(`const ${name} = defineCounter({ ${options} });`);
      return game.addEntry("counters", name, name);
    };
    const gauges = game.pickElement([
      () => [],
      () => ['"healthNumber"', addCounter(99)],
      () => ['"item"', addCounter(9)],
      () => [addCounter(50), addCounter(99)],
      () => [addCounter(game.pickElement([255, 999, 9999])), '"item"'],
    ])();
    game.options.hud = `[${[...(game.rollPercentage(70) ? ['"health"'] : []), ...gauges].join(", ")}]`;
    game.options.pause = `{ map: "${game.pickElement(["explored", "explored", "overview", "none"])}" }`;
    game.options.ending = '[{ text: "Ça y est (100%)", colour: "yellow6" }, "Übung ♪"]';
    game.sprites.set(
      "font",
      ['font "♪ g"', ".## ...", ".#. .##", ".#. #.#", "##. .##", "##. ..#", "... ##."].join("\n"),
    );
  },
};
