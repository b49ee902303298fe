import { defineGame } from "toady2600";
import { expect, test } from "vitest";
import { state } from "../../../src/adventure/program.ts";
import { ActionState } from "../../../src/adventure/schema/state.ts";
import { createRandomReplay, iterateFrameKeys } from "../../../src/emulator/replay.ts";
import game from "../../fixtures/combat-game/game.ts";
import { defineTestEnemy, defineTestScript, getVerdict } from "../effects/support.ts";
import { overlapsWall } from "../runtime/support.ts";
import { startInHall } from "./combat-game.ts";

const SPEEDS = [0.25, 0.75, 1.1, 1.25, 1.5, 1.75, 2];

test.each(SPEEDS)("at speed %d the hero covers that distance on both axes, and stops at every cell", (speed) => {
  const play = startInHall(4, 8, { hero: { speed } });
  play.hold("right", "down");
  const positions = Array.from({ length: 24 }, () => {
    play.step();
    return play.hero.x;
  });
  expect(Math.abs(play.hero.x - 4 - 24 * speed)).toBeLessThanOrEqual(1);
  expect(Math.abs(play.hero.y - 8 - 24 * speed)).toBeLessThanOrEqual(1);
  for (let x = 8; x <= play.hero.x; x += 4) expect(positions).toContain(x);
});

test.each([1.25, 2])("at speed %d, with dashes and the hookshot, the hero never overlaps a wall", (speed) => {
  const play = startInHall(40, 64, { hero: { ...game.hero, speed }, startsWith: ["hookshot"] });
  for (const keys of iterateFrameKeys(createRandomReplay(7, 3000), 3000)) {
    play.hold(...keys, ...(play.frames % 50 === 0 ? ["fire2"] : play.frames % 200 < 45 ? ["fire"] : []));
    play.step();
    if (play.room !== "hall") play.goTo("hall", { x: 40, y: 64 });
    expect(overlapsWall(play.hero)).toBe(false);
  }
});

test("the initial stats apply to damage in both directions", () => {
  const play = startInHall(40, 24);
  const statue = play.addEnemy("statue", { x: 40, y: 34 });
  play.press("fire");
  play.step(4);
  expect(statue.health).toBe(9 - 2);
  play.addEnemy("statue", play.hero);
  play.stepUntil(() => play.hero.health < 20, 60);
  expect(play.hero.health).toBe(20 - 2);
});

test("the second button starts the secondary action, and a dash stops flush with a wall of one cell", () => {
  const play = startInHall(5, 64);
  play.hero.facing = 0;
  play.press("fire2");
  play.step(10);
  expect([play.hero.x, play.hero.rooted]).toEqual([16, false]);
});

test("one button reaches the item after a long primary action, and the secondary action from the pause screen", () => {
  const play = startInHall(40, 8, { startsWith: ["hookshot"] });
  const holdFire = () => {
    play.step();
    play.hold("fire");
    play.step(90);
    play.hold();
  };
  holdFire();
  expect([play.hero.x, play.hero.y]).toEqual([40, 72]);
  for (const key of ["up", "select", "right", "select"]) {
    play.press(key);
    play.step(5);
  }
  const { y } = play.hero;
  holdFire();
  expect([play.hero.item, play.hero.y]).toEqual([0, y - 24]);
});

test("without a secondary action, the second button uses the item: a boomerang homes on an enemy, then on the hero", () => {
  const play = startInHall(16, 16, { hero: {} });
  const statue = play.addEnemy("statue", { x: 64, y: 40 });
  play.press("fire2");
  play.hold("down");
  play.stepUntil(() => play.hero.actionState === ActionState.Idle, 60);
  expect([statue.health, state.weapon.x, state.weapon.y]).toEqual([8, play.hero.x, play.hero.y]);
  expect(play.hero.y).toBeGreaterThan(40);
});

test.each([
  ["fire2", "spitter", 80, 0, 0],
  ["fire", "spitter", 80, 0, 0],
  ["fire2", "spitter", 80, 1, 2],
  ["fire2", "statue", 45, 0, 0],
  ["fire2", "statue", 45, 1, 3],
])(
  "with %s holding the shield, a %s at x = %d deals a hero with facing %d %d damage",
  (key, name, x, facing, damage) => {
    const play = startInHall(40, 24, { hero: {}, startsWith: ["shield"] });
    play.hero.facing = facing;
    play.step();
    play.hold(key);
    play.step(30);
    play.addEnemy(name, { x, y: 24 });
    play.step(40);
    expect(8 - play.hero.health).toBe(damage);
    play.hold();
    play.step(2);
    expect(play.hero.shielded).toBe(false);
  },
);

test.each([
  [{ hero: { speed: 3 } }, /`speed`.*0.25 to 2/],
  [{ hero: { sped: 1 } }, /sped/],
  [{ hero: { health: 4 }, health: 5 }, /the game has a `health` option/],
  [{ pause: false }, /one button cannot reach both/],
])("defineGame rejects %j", (options, message) => expect(() => defineGame({ ...game, ...options })).toThrow(message));

const FIGHT = "enemies foe\ngoal at 8,2 after cleared";
const CRACKED_WALL = "cracked at 20,5-21,5 as open\ngoal at 28,2";
const describeAction = (name, body) => `hero: { *${name}() { ${body} } },`;
const FOE = defineTestEnemy("");

test.each([
  [describeAction("primaryAction", "aim(8); arm(1, 7); yield;") + FOE, FIGHT, /^proved$/],
  [describeAction("primaryAction", "pushHero(hero.facing, 4); yield;") + FOE, FIGHT, /^undefeatable-enemy/],
  [`hero: { *primaryAction() {}, secondaryAction: swingSword },${FOE}`, FIGHT, /^proved$/],
  [
    describeAction("primaryAction", "aim(0); arm(1, 7); flyTowards({ x: 8, y: 8 }, 4); yield;") + FOE,
    FIGHT,
    /^assumed/,
  ],
  [describeAction("secondaryAction", "aim(0); arm(1, 16); yield* wait(20);"), CRACKED_WALL, /^proved$/],
  [describeAction("secondaryAction", "pushHero(hero.facing, 5);"), "goal at 8,2", /^speed-range/],
  [describeAction("secondaryAction", "weapon.x = 0;"), "goal at 8,2", /^internal-field/],
  [defineTestScript("while (true) { pushHero(1, 1); yield; }"), "script riddle\ngoal at 8,2", /^assumed.*get past/],
])("the proof of %s", (options, yard, verdict) => expect(getVerdict({ options, yard })).toMatch(verdict));
