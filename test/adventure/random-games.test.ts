import { expect, test } from "vitest";
import { checkGame, generateGame } from "../support/game-fuzz/campaign.ts";

const WON_GAME_COUNT = 5;

test("random games keep every claim of their builds", () => {
  let wonCount = 0;
  for (let seed = 0; seed < 40 && wonCount < WON_GAME_COUNT; seed++) {
    const { outcome, detail } = checkGame(generateGame(seed), seed);
    expect(outcome, `npm run fuzz:games -- --from ${seed} --count 1: ${detail}`).not.toBe("failed");
    wonCount += Number(outcome === "won");
  }
  expect(wonCount).toBe(WON_GAME_COUNT);
});
