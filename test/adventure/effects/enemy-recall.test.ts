import { expect, test } from "vitest";
import { loadGame } from "../../../src/adventure/build.ts";
import { checkGame, generateGame } from "../../support/game-fuzz/campaign.ts";
import { createTileMap } from "../world/support.ts";
import { createProject, defineTestEnemy } from "./support.ts";

const listArenas = (description) => loadGame(createProject(description)).engine.arenas.resources;
const FIGHT = "enemies foe\ngoal at 8,2 after cleared";

test("the bot defeats an enemy that keeps moving itself to a computed position in a wall", () => {
  const files = {
    "game.ts": `import { defineGame, hero } from "toady2600";
      export default defineGame({ title: "T", enemies: { foe: { sprite: "hero", health: 2, damage: 0,
        *behave(self) { for (;;) { self.x = hero.y > 0 ? 120 : 40; self.y = 40; yield; } } } } });`,
    "rooms/world.txt": `area a\nroom r at 0,0\n${createTileMap("", [22, 1, 8, 9])}\nstart at 2,1\n${FIGHT}`,
    "sprites/sprites.txt": generateGame(0).files["sprites/sprites.txt"],
  };
  expect(checkGame({ files, permittedErrors: [] }, 0)).toEqual({ outcome: "won" });
});

test.each([
  ["while (true) yield* wander(self);", FIGHT, 0],
  ["self.x = 40; self.y = 16;", FIGHT, 0],
  ["self.x = hero.x;", "enemies foe\ngoal at 8,2", 0],
  ["self.x = hero.x;", FIGHT, 1],
  ["enemies[1].y = 0;", FIGHT, 1],
  ["", `${FIGHT}\ndoor at west until cleared`, 0],
  // The hero enters inside this door, which then closes the part of the room to its north.
  ["", "enemies foe\ngoal at 8,8 after cleared\ndoor at 0,4-19,4 until cleared\nstairs at 8,1 to home arrive 8,8", 1],
])("the script `%s` with `%s` needs %i arenas", (body, yard, count) => {
  expect(listArenas({ options: defineTestEnemy(body), yard })).toHaveLength(count);
});
