import { expect, test } from "vitest";
import { playGame } from "../../../src/adventure/bot/bot.ts";
import { createBotGameInfo } from "../../../src/adventure/bot/game-info.ts";
import { buildCartridge } from "../../../src/adventure/build.ts";
import { findFirstDifference } from "../../../src/adventure/debug/compare.ts";
import { openRepositoryProject } from "../../support/projects.ts";
import { FIXTURE_PATH, startInRoom } from "./support.ts";

test("the bot wins a game with every kit object and terrain effect, and Node equals the ROM throughout", () => {
  const cartridge = buildCartridge(openRepositoryProject(FIXTURE_PATH));
  expect(cartridge.assumptions).toEqual([]);
  const { diagnostics, replay, frames, deathCount } = playGame(createBotGameInfo(cartridge));
  expect([diagnostics, deathCount]).toEqual([[], 0]);
  expect(findFirstDifference(cartridge, startInRoom("yard", 16, 40), replay, { frames })).toBeUndefined();
});
