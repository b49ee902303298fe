import { beforeAll, expect, test } from "vitest";
import { type LinkedGame, linkGame } from "../../src/adventure/build.ts";
import { openRepositoryProject } from "../support/projects.ts";
import { listScenarioViolations } from "../support/scenario-induction.ts";

let game: LinkedGame;
beforeAll(() => {
  game = linkGame(openRepositoryProject("test/fixtures/all-features-game"));
});

test("no write of the engine or of a script leaves the timing scenarios of a room", () => {
  expect(listScenarioViolations(game, game.program.listScenarios())).toEqual([]);
});

test("a scenario that omits an enemy's contact event is refuted", () => {
  const scenarios = game.program
    .listScenarios()
    .filter(({ name }) => name === "room den")
    .map((scenario) => ({
      ...scenario,
      assume: scenario.assume.map((item) =>
        item.key === "event" ? { ...item, values: item.values.slice(0, -1) } : item,
      ),
    }));
  expect(listScenarioViolations(game, scenarios).join()).toMatch(/room den, overscan .* can be/);
});
