import { Facing } from "toady2600";
import { expect, test } from "vitest";
import { Screen, state } from "../../../src/adventure/program.ts";
import { createRandomReplay, iterateFrameKeys } from "../../../src/emulator/replay.ts";
import { InputDriver, isPlaying, overlapsWall, startInRoom } from "./support.ts";

test("the hero walks in 8 directions, and keeps the first facing on a diagonal", () => {
  const play = startInRoom("cave", 60, 40);
  for (const [horizontalKey, dx] of [
    ["left", -4],
    [undefined, 0],
    ["right", 4],
  ]) {
    for (const [verticalKey, dy] of [
      ["up", -4],
      [undefined, 0],
      ["down", 4],
    ]) {
      Object.assign(play.hero, { x: 60, y: 40 });
      play.hold(...[horizontalKey, verticalKey].filter(Boolean));
      play.step(4);
      expect([play.hero.x - 60, play.hero.y - 40]).toEqual([dx, dy]);
    }
  }
  play.press("up");
  play.hold("up", "left");
  play.step(3);
  expect(play.hero.facing).toBe(Facing.Up);
});

// The hall's pillar fills x 32..39 and y 16..31.
test.each([
  { from: [20, 10], key: "right", to: [42, 8] },
  { from: [50, 29], key: "left", to: [29, 32] },
  { from: [28, 40], key: "up", to: [24, 20] },
  { from: [37, 8], key: "down", to: [40, 29] },
  { from: [20, 20], key: "right", to: [24, 20] },
  { from: [32, 40], key: "up", to: [32, 32] },
])("walking $key from $from applies corner correction, or stops at a wall", ({ from, key, to }) => {
  const play = startInRoom("hall", from[0], from[1]);
  play.hold(key);
  play.step(24);
  expect([play.hero.x, play.hero.y]).toEqual(to);
});

test("the hero slides into a doorway, and is in the next room within a quarter of a second", () => {
  const play = startInRoom("hall", 110, 27);
  play.hold("right");
  play.stepUntil(() => !isPlaying(), 30);
  expect(play.stepUntil(isPlaying)).toBeLessThan(15);
  expect([play.room, play.hero.x, play.hero.y]).toEqual(["arena", 0, 32]);
});

test("damage causes knockback and one second of invulnerability", () => {
  const play = startInRoom("cave", 60, 40);
  const post = play.addEnemy("post", { x: 65, y: 40 });
  play.step(10);
  expect([play.hero.health, play.hero.x]).toEqual([13, 48]);
  post.x = 48;
  expect(play.stepUntil(() => play.hero.health < 13)).toBeGreaterThan(50);
  expect(play.hero.health).toBe(10);
});

test("defence reduces damage received to a minimum of 1, and attack increases damage dealt", () => {
  const play = startInRoom("cave", 60, 40, { items: ["defence-upgrade", "attack-upgrade"] });
  const post = play.addEnemy("post", { x: 60, y: 44 });
  play.step(70);
  expect(play.hero.health).toBe(14);
  play.hero.defence = 9;
  Object.assign(post, { x: play.hero.x, y: play.hero.y + 4 });
  play.step(70);
  expect(play.hero.health).toBe(13);
  Object.assign(post, { x: play.hero.x, y: play.hero.y + 12 });
  play.hero.facing = Facing.Down;
  play.press("fire");
  play.step(30);
  expect(post.health).toBe(7);
});

test("the sword hits once, only in front of the hero, and causes knockback", () => {
  const play = startInRoom("cave", 60, 40);
  const [front, behind] = [74, 50].map((x) => play.addEnemy("post", { x, y: 40 }));
  play.hero.facing = Facing.Right;
  play.press("fire");
  play.step(40);
  expect([front.health, front.x, behind.health]).toEqual([8, 86, 9]);
});

test("after death the hero respawns at the last stairs with full health, full ammunition and all items", () => {
  const play = startInRoom("hall", 30, 64, { items: ["bow"] });
  const driver = new InputDriver(play);
  driver.walkTo(16, 64);
  driver.exitRoom("right");
  play.hero.health = 1;
  state.hero.ammo[0] = 0;
  play.addEnemy("post", play.hero);
  driver.holdKeys([], 10);
  expect(state.game.screen).toBe(Screen.Dying);
  driver.runUntil(isPlaying, () => []);
  driver.holdKeys([], 30);
  expect([play.room, play.hero.x, play.hero.y]).toEqual(["cellar", 16, 64]);
  expect([play.hero.health, play.hero.ammo[0], play.has("bow")]).toEqual([16, 20, true]);
});

test.each(["arena", "trap", "armoury", "quarry", "throne"])(
  "random play from %s never moves the hero or an enemy into a wall",
  (room) => {
    const play = startInRoom(room, 40, 40, { empty: false, items: ["bombs", "key"] });
    for (const [frame, keys] of [...iterateFrameKeys(createRandomReplay(room.length, 4000), 4000)].entries()) {
      play.hold(...(frame % 300 < 25 ? ["fire"] : keys));
      play.step();
      if (!isPlaying()) continue;
      play.hero.health = 16;
      const getSize = (enemy) => (play.nameOf(enemy) === "king" ? 16 : 8);
      const isInTerrain = play.room === "moat" && play.has("boots") && play.hero.x < 64;
      const hasWallOverlap =
        (overlapsWall(play.hero) && !isInTerrain) ||
        play.enemies.some((enemy) => overlapsWall(enemy, getSize(enemy), getSize(enemy)));
      if (hasWallOverlap) expect.fail(`frame ${frame} in ${play.room}`);
    }
  },
);
