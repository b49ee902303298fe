import { Facing } from "toady2600";
import { expect, test } from "vitest";
import { state } from "../../../src/adventure/program.ts";
import { move } from "../../../src/adventure/runtime/movement.ts";
import { getAnimationTables } from "../../../src/adventure/schema/tables.ts";
import { InputDriver, overlapsWall, startInRoom } from "./support.ts";

const listEnemyNames = (play) => play.enemies.map(play.nameOf);

test.each([
  ["slime", 8],
  ["king", 16],
])("a %s moves as far as it can, pixel by pixel, from every position at every speed", (name, size) => {
  const play = startInRoom("arena", 0, 40);
  const self = play.addEnemy(name, { x: 0, y: 0 });
  const mismatches = [];
  for (let x = 0; x <= 120; x++) {
    for (let y = 0; y <= 80; y++) {
      if (overlapsWall({ x, y }, size, size)) continue;
      for (const [facing, [dx, dy]] of [
        [1, 0],
        [-1, 0],
        [0, 1],
        [0, -1],
      ].entries()) {
        const speed = (x + 2 * y + facing) % 6;
        const getPositionAfter = (pixels: number) => ({ x: x + dx * pixels, y: y + dy * pixels });
        const isValidPosition = (position) => position.x >= 0 && position.y >= 0 && !overlapsWall(position, size, size);
        let distance = 0;
        while (distance < Math.min(speed, 4) && isValidPosition(getPositionAfter(distance + 1))) distance++;
        Object.assign(self, { x, y });
        const isUnblocked = move(self, facing, speed);
        if (
          self.x !== getPositionAfter(distance).x ||
          self.y !== getPositionAfter(distance).y ||
          isUnblocked !== (distance === Math.min(speed, 4))
        ) {
          mismatches.push({ x, y, facing, speed });
        }
      }
    }
  }
  expect(mismatches.slice(0, 5)).toEqual([]);
});

test.each([
  { y: 40, health: 14, endsAt: 18 },
  { y: 20, health: 16, endsAt: 36 },
])(
  "a projectile moves towards the hero along y = $y, and deals damage unless the pillar blocks it",
  ({ y, health, endsAt }) => {
    const play = startInRoom("hall", 12, y);
    const spitter = play.addEnemy("spitter", { x: 60, y });
    play.step(20);
    Object.assign(spitter, { x: 60, y });
    play.stepUntil(() => state.projectile.damage > 0, 5);
    play.stepUntil(() => state.projectile.damage === 0, 30);
    expect([state.projectile.x, play.hero.health]).toEqual([endsAt, health]);
  },
);

test.each([
  [[], false],
  [["lantern"], true],
])("in a dark room, with %j, whether an enemy shoots is %j", (items, shoots) => {
  const play = startInRoom("cellar", 24, 40, { items });
  play.addEnemy("spitter", { x: 96, y: 40 });
  const fired = Array.from({ length: 60 }, () => {
    play.step();
    return state.projectile.damage > 0;
  });
  expect(fired.includes(true)).toBe(shoots);
});

test("a defeated big slime spawns two slimes, which count as undefeated enemies", () => {
  const play = startInRoom("cave", 8, 8);
  play.addEnemy("big-slime", { x: 60, y: 40 }).health = 0;
  play.step(3);
  expect([listEnemyNames(play), state.room.enemyCount]).toEqual([["slime", "slime"], 2]);
});

test("an invulnerable enemy takes no damage, and does not block hits on another", () => {
  const play = startInRoom("cave", 60, 40);
  const [snail, post] = ["snail", "post"].map((name) => play.addEnemy(name, { x: 72, y: 40 }));
  play.hero.facing = Facing.Right;
  play.press("fire");
  play.step(20);
  expect([snail.health, post.health, snail.animation]).toEqual([
    1,
    8,
    getAnimationTables().getPoseAnimation("snail", "shell"),
  ]);
  play.step(200);
  play.press("fire");
  play.step(30);
  expect(listEnemyNames(play)).toEqual(["post"]);
});

test("an enemy that needs the bow takes no damage from the sword", () => {
  const play = startInRoom("cave", 60, 40, { items: ["bow"] });
  play.addEnemy("ghost", { x: 72, y: 40 });
  play.hero.facing = Facing.Right;
  play.press("fire");
  play.step(40);
  expect(listEnemyNames(play)).toEqual(["ghost"]);
  new InputDriver(play).useItem();
  expect(listEnemyNames(play)).toEqual([]);
});

test("a boss summons until the room is full, is not interrupted by hits, and changes phase", () => {
  const play = startInRoom("throne", 8, 8, { empty: false });
  const [king] = play.enemies;
  for (let frame = 0; frame < 600; frame++) {
    play.hero.health = 16;
    play.step();
  }
  expect(listEnemyNames(play)).toEqual(["king", "slime", "slime", "slime"]);
  Object.assign(king, { health: 3, stun: 250 });
  play.stepUntil(() => state.projectile.damage > 0, 200);
  expect(king.stun).toBeGreaterThan(0);
});

test("a roster with a flag stays defeated, and any other respawns", () => {
  const play = startInRoom("throne", 8, 8, { empty: false });
  play.enemies[0].health = 0;
  play.step(3);
  play.goTo("throne", { x: 8, y: 8 });
  expect([listEnemyNames(play), play.hasFlag("king")]).toEqual([[], true]);
  play.goTo("arena", { x: 0, y: 40 });
  for (const enemy of play.enemies) enemy.health = 0;
  play.step(12);
  expect(listEnemyNames(play)).toEqual([]);
  play.goTo("arena", { x: 0, y: 40 });
  expect(listEnemyNames(play)).toHaveLength(4);
});

test("with four `drops` entries, half of all defeats drop an item, which the hero can collect", () => {
  const play = startInRoom("cave", 8, 8, { items: ["bow"] });
  const dropCounts = { "": 0, heart: 0, ammo: 0 };
  for (let seed = 0; seed < 256; seed++) {
    const slime = play.addEnemy("post", { x: 60, y: 40 });
    state.game.seed = seed;
    slime.health = 0;
    play.step(2);
    const drop = play.nameOf(slime);
    dropCounts[drop]++;
    Object.assign(play.hero, { x: 60, y: 40, health: 5 });
    play.hero.ammo[0] = 18;
    play.step(3);
    expect([play.hero.health, play.hero.ammo[0], slime.kind]).toEqual([
      drop === "heart" ? 7 : 5,
      drop === "ammo" ? 20 : 18,
      0,
    ]);
    play.hero.x = 8;
  }
  expect(dropCounts).toEqual({ "": 128, heart: 64, ammo: 64 });
});

test("experience raises the level up to the maximum, and each level adds 1 to maxHealth", () => {
  const play = startInRoom("cave", 8, 8);
  const levels = Array.from({ length: 30 }, () => {
    play.addEnemy("post", { x: 60, y: 40 }).health = 0;
    play.step(3);
    return play.hero.level;
  });
  expect([levels.indexOf(2), levels.indexOf(3), levels.at(-1), play.hero.maxHealth]).toEqual([2, 12, 3, 18]);
});
