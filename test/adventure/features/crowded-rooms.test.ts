/** Rooms with more than four enemies. */

import { array, defineEnemy, defineGame, enemies, key, ram, summon, u8, wander } from "toady2600";
import { expect, test } from "vitest";
import { playGame } from "../../../src/adventure/bot/bot.ts";
import { createBotGameInfo } from "../../../src/adventure/bot/game-info.ts";
import { buildCartridge } from "../../../src/adventure/build.ts";
import { NativeGame } from "../../../src/adventure/debug/native-runner.ts";
import { listDrawnSlots } from "../../../src/adventure/display/render.ts";
import { readAssetFiles } from "../../../src/adventure/engine.ts";
import { getKeyBits } from "../../../src/emulator/keys.ts";
import { iterateFrameKeys } from "../../../src/emulator/replay.ts";
import { LockstepMachine } from "../../support/game-fuzz/lockstep.ts";
import { createEditedProject, openCachedStarter } from "../../support/projects.ts";

const updates = ram({ counts: array(8, u8) });

const createEnemy = (behave, options = {}) =>
  defineEnemy({ sprite: "slime", health: 1, damage: 0, behave, ...options });

function* countUpdates(self) {
  while (true) {
    updates.counts[enemies.indexOf(self)]++;
    yield;
  }
}

/** Starts the starter in its meadow, which has `enemyCount` of `slime`. */
function startMeadow(enemyCount, slime, options = {}) {
  const files = createEditedProject({
    "rooms/world.txt": (text) => text.replace("enemies slime slime", `enemies${" slime".repeat(enemyCount)}`),
  });
  const game = defineGame({
    title: "Crowd",
    enemies: { slime, "green-toady": createEnemy(countUpdates) },
    items: { key },
    maxEnemies: 8,
    ...options,
  });
  const play = new NativeGame(game, readAssetFiles(files));
  play.goTo("meadow", { x: 0, y: 40 });
  return play;
}

function measureUpdateCounts(play) {
  updates.counts.fill(0);
  play.step(20);
  return [...updates.counts];
}

test.each([
  [4, {}, [20, 20, 20, 20, 0, 0, 0, 0]],
  [5, {}, [10, 20, 20, 20, 10, 0, 0, 0]],
  [8, {}, [10, 10, 10, 10, 10, 10, 10, 10]],
  [6, { alternateEnemyUpdates: false }, [20, 20, 20, 20, 20, 20, 0, 0]],
  [2, { maxEnemies: 2 }, [20, 20, 0, 0, 0, 0, 0, 0]],
])("%i enemies with the options %j are updated %j times in 20 frames", (enemyCount, options, expected) => {
  expect(measureUpdateCounts(startMeadow(enemyCount, createEnemy(countUpdates), options))).toEqual(expected);
});

test("an enemy updates on every frame once its partner is defeated", () => {
  const play = startMeadow(8, createEnemy(countUpdates));
  enemies[1].health = 0;
  enemies[6].health = 0;
  play.step(6);
  expect(measureUpdateCounts(play)).toEqual([10, 0, 20, 10, 10, 20, 0, 10]);
});

test("eight enemies spawn at the eight spawn points, and each is drawn", () => {
  const play = startMeadow(8, createEnemy(countUpdates));
  expect(new Set(play.enemies.map(({ x, y }) => `${x},${y}`)).size).toBe(8);
  const drawnSlots = new Set();
  for (let frame = 0; frame < 12; frame++) {
    play.step();
    for (const slot of listDrawnSlots()) drawnSlots.add(slot);
  }
  expect([...drawnSlots].sort()).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
});

test.each([0, 3, 4, 7])("the enemy in slot %i of 8 deals contact damage", (slot) => {
  const play = startMeadow(8, createEnemy(countUpdates, { damage: 1 }));
  Object.assign(enemies[slot], { x: play.hero.x, y: play.hero.y });
  play.step(5);
  expect(play.hero.health).toBe(7);
});

test.each([4, 8])("`wander` moves each of %i enemies one pixel in two frames", (enemyCount) => {
  const play = startMeadow(
    enemyCount,
    createEnemy(function* (self) {
      while (true) yield* wander(self);
    }),
  );
  const distances = play.enemies.map(() => 0);
  for (let frame = 0; frame < 200; frame++) {
    const positions = play.enemies.map(({ x, y }) => x + y);
    play.step();
    for (const [slot, { x, y }] of play.enemies.entries()) distances[slot] += Math.abs(x + y - positions[slot]);
  }
  expect(distances.filter((distance) => distance < 80 || distance > 100)).toEqual([]);
});

test("an enemy that summons in every update fills `maxEnemies` slots, and starves none", () => {
  const summoner = createEnemy(
    function* (self) {
      while (true) {
        summon(self);
        yield;
      }
    },
    { summons: "green-toady" },
  );
  const play = startMeadow(1, summoner, { maxEnemies: 7 });
  play.step(40);
  expect(play.enemies).toHaveLength(7);
  expect(measureUpdateCounts(play).map((count) => count > 0)).toEqual([
    false,
    true,
    true,
    true,
    true,
    true,
    true,
    false,
  ]);
});

test("with 8 enemies and 2 objects in a room, the ROM equals Node, holds its cycle bounds and can be won", () => {
  const roster = `enemies${" slime green-toady".repeat(4)}`;
  const project = createEditedProject(
    {
      "game.ts": (text) => text.replace("items:", "maxEnemies: 8, health: 24, items:"),
      "rooms/world.txt": (text) => text.replace("enemies green-toady slime", `${roster}\nsign at 26,7 says "Eight!"`),
    },
    openCachedStarter(),
  );
  const cartridge = buildCartridge(project);
  expect(cartridge.artwork.actorSlotCount).toBe(10);
  const gameInfo = createBotGameInfo(cartridge);
  const { replay, frames } = playGame(gameInfo);
  const machine = new LockstepMachine(cartridge, gameInfo);
  for (const keys of iterateFrameKeys(replay, frames).drop(1)) machine.runFrameWithKeys(getKeyBits(keys));
  expect(machine.reader.isWon).toBe(true);
});
