import { expect, test } from "vitest";
import { playGame } from "../../src/adventure/bot/bot.ts";
import { createBotGameInfo } from "../../src/adventure/bot/game-info.ts";
import { buildCartridge } from "../../src/adventure/build.ts";
import { createEditedProject, openCachedStarter } from "../support/projects.ts";
import { readRecipes } from "../support/tutorial.ts";

const MAX_RECIPE_LINES = 25;

test.each(readRecipes().map((recipe) => [recipe.title, recipe]))(
  "the recipe %j builds, and the bot wins it",
  (_, { edits, blocks }) => {
    expect(edits.length).toBeGreaterThan(0);
    expect(edits).toHaveLength(blocks.length);
    expect(blocks.join("\n").split("\n").length).toBeLessThanOrEqual(MAX_RECIPE_LINES);
    const project = edits.reduce(
      (files, { file, editText }) => createEditedProject({ [file]: editText }, files),
      openCachedStarter(),
    );
    const cartridge = buildCartridge(project);
    expect(cartridge.warnings).toEqual([]);
    expect(playGame(createBotGameInfo(cartridge)).diagnostics).toEqual([]);
  },
);
