import { expect, test } from "vitest";
import { NativeGame } from "../../../src/adventure/debug/native-runner.ts";
import { readAssetFiles } from "../../../src/adventure/engine.ts";
import { weapon } from "../../../src/adventure/schema/state.ts";
import { aim, defineGame, Facing, fly, hero, say, summon, wait } from "../../../src/index.ts";
import { createProject } from "./support.ts";

const startGame = (options, rooms) =>
  new NativeGame(defineGame({ title: "T", enemies: {}, ...options }), readAssetFiles(createProject(rooms)));

const createEnemy = (behave, summons?) => ({ sprite: "slime", health: 1, damage: 0, summons, behave });

function useItem(play) {
  play.step(2);
  play.hold("fire");
  play.step(25);
}

test("a summon in every frame does not starve the goal", () => {
  const nest = createEnemy(function* (self) {
    for (;;) {
      summon(self);
      yield;
    }
  }, "egg");
  const play = startGame(
    { enemies: { nest, egg: createEnemy(function* () {}) } },
    { yard: "enemies nest\ngoal at 4,5" },
  );
  play.goTo("yard", { x: 0, y: 40 });
  play.hold("right");
  expect(play.stepUntil(() => play.won, 60)).toBeGreaterThan(0);
});

test.each([0, 1])("a summon in every frame, from frame %i, does not starve the sword", (delay) => {
  const nest = createEnemy(function* (self) {
    yield* wait(delay);
    for (;;) {
      summon(self);
      yield;
    }
  }, "egg");
  const play = startGame({ enemies: { nest, egg: createEnemy(function* () {}) } }, {});
  play.goTo("yard", { x: 16, y: 40 });
  const enemy = play.addEnemy("nest", { x: 25, y: 40 });
  play.hero.facing = Facing.Right;
  play.step(20);
  play.press("fire");
  play.step(10);
  expect(enemy.health).toBe(0);
});

test.each([4, 8, 13, 40])("aim(%i) does not pass a wall of one cell, and nor does a following fly", (distance) => {
  const dart = {
    sprite: "bow",
    *use() {
      // A build finds this call in advance.
      fly(0);
      aim(distance);
      while (fly(4)) yield;
    },
  };
  const play = startGame(
    { items: { dart }, startsWith: ["dart"] },
    { yard: "door at 10,4-10,6 until open\nswitch at 4,2 as open\ngoal at 8,2" },
  );
  for (const [x, facing, weaponX] of [
    [32, Facing.Right, 32],
    [44, Facing.Left, 40],
  ]) {
    play.hold();
    play.goTo("yard", { x, y: 40 });
    play.hero.facing = facing;
    useItem(play);
    expect(weapon.x).toBe(weaponX);
  }
});

test("two summons in one frame both take effect", () => {
  const nest = createEnemy(function* (self) {
    summon(self);
    yield;
  }, "egg");
  const play = startGame(
    { enemies: { nest, egg: createEnemy(function* () {}) } },
    { yard: "enemies nest nest\ngoal at 4,5" },
  );
  play.goTo("yard", { x: 0, y: 40 });
  play.step(10);
  expect(play.enemies.map(play.nameOf).sort()).toEqual(["egg", "egg", "nest", "nest"]);
});

test.each([0, 1, 2])("a message in each polling cycle, %i frames into it, does not starve the goal", (delay) => {
  const scripts = {
    *riddle() {
      yield* wait(delay);
      for (;;) {
        say("hint");
        yield* wait(3);
      }
    },
  };
  const play = startGame({ scripts, texts: { hint: "Hi" } }, { yard: "script riddle\ngoal at 3,5" });
  play.goTo("yard", { x: 0, y: 40 });
  for (let press = 0; press < 500 && !play.won; press++) {
    play.hold("right", ...(press % 2 ? (["fire"] as const) : []));
    play.step(3);
  }
  expect(play.won).toBe(true);
});

test("a weapon that keeps flying stays in front of a wall", () => {
  const dart = {
    sprite: "bow",
    *use() {
      aim(0);
      for (;;) {
        fly(4);
        yield;
      }
    },
  };
  const play = startGame({ items: { dart }, startsWith: ["dart"] }, {});
  play.goTo("yard", { x: 40, y: 16 });
  play.hero.facing = Facing.Right;
  useItem(play);
  play.step(40);
  // The wall starts at x = 80, and the weapon collides at its centre.
  expect(weapon.x).toBe(72);
});

test("an item that turns the hero does not change which exit is taken", () => {
  const top = {
    sprite: "bow",
    *use() {
      for (;;) {
        hero.facing = Facing.Up;
        yield;
      }
    },
  };
  const play = startGame({ items: { top }, startsWith: ["top"] }, {});
  play.goTo("home", { x: 112, y: 40 });
  useItem(play);
  play.hold("right");
  play.step(20);
  expect([play.room, play.hero.y]).toEqual(["yard", 40]);
});
