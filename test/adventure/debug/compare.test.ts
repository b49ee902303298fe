import { expect, test } from "vitest";
import { linkGame } from "../../../src/adventure/build.ts";
import { findFirstDifference } from "../../../src/adventure/debug/compare.ts";
import { NativeGame } from "../../../src/adventure/debug/native-runner.ts";
import { readAssetFiles } from "../../../src/adventure/engine.ts";
import { parseReplay } from "../../../src/emulator/replay.ts";
import { defineGame, key, ram, u8 } from "../../../src/index.ts";
import { createProjectFiles, generateLargeGame } from "../../support/large-game.ts";
import { createEditedProject } from "../../support/projects.ts";
import { createTileMap } from "../world/support.ts";

test("a game's own state blocks are paired by field names, in any declaration order", () => {
  const files = createEditedProject({
    "game.ts": `import { defineGame, ram, u8 } from "toady2600";
      const up = ram({ comparedUpCount: u8 });
      const down = ram({ comparedDownCount: u8 });
      export default defineGame({
        title: "Counters",
        enemies: { counter: { sprite: "slime", health: 1, damage: 0, *behave(self) {
          while (true) { self.invulnerable = ++up.comparedUpCount === --down.comparedDownCount; yield; }
        } } },
      });`,
    "rooms/world.txt": `area test\nroom only at 0,0\n${createTileMap("")}\nstart at 4,5\nenemies counter\ngoal at 26,2\n`,
  });
  const down = ram({ comparedDownCount: u8 });
  const up = ram({ comparedUpCount: u8 });
  function* behave(self) {
    while (true) {
      self.invulnerable = ++up.comparedUpCount === --down.comparedDownCount;
      yield;
    }
  }
  const game = defineGame({
    title: "Counters",
    enemies: { counter: { sprite: "slime", health: 1, damage: 0, behave } },
  });
  const linkedGame = linkGame(files);
  const native = new NativeGame(game, readAssetFiles(files));
  const compareRuns = (onFrame?: () => void) =>
    findFirstDifference(linkedGame, native, parseReplay("10 fire\n12", "input"), { frames: 100, onFrame });

  expect(compareRuns()).toBeUndefined();
  expect(up.comparedUpCount).toBeGreaterThan(10);
  expect(compareRuns(() => up.comparedUpCount++)).toMatchObject({ field: "up_comparedUpCount", node: 1, rom: 0 });

  ram({ comparedUpCount: u8 });
  expect(() => compareRuns()).toThrow("expected 1 state block named { comparedUpCount }");
});

test("a game with several sprite banks is compared with the frame indexes of its build", () => {
  const enemies = Object.fromEntries(
    [0, 1].map((type) => [`enemy-${type}`, { sprite: `enemy-${type}`, health: 1, damage: 1, *behave() {} }]),
  );
  const texts = generateLargeGame({ roomCount: 60, enemyTypeCount: 2, frameCount: 240, signCount: 60 });
  const files = createProjectFiles({
    ...texts,
    "game.ts": `import { defineGame, key } from "toady2600";
      export default defineGame({ title: "T", items: { key },
        enemies: ${JSON.stringify(enemies).replaceAll('"damage":1', '"damage":1, *behave() {}')} });`,
  });
  const linkedGame = linkGame(files);
  expect(linkedGame.artwork.spriteBanks.length).toBeGreaterThan(1);
  const native = new NativeGame(defineGame({ title: "T", items: { key }, enemies }), readAssetFiles(files));
  const replay = parseReplay("10 fire\n12\n30 up\n62 right", "input");
  expect(findFirstDifference(linkedGame, native, replay, { frames: 300 })).toBeUndefined();
  expect(native.room).not.toBe("r0");
});
