import { defineEnemy, defineProjectile, fireProjectile, fireProjectileFrom, getAngleToHero, shoot } from "toady2600";
import { expect, test } from "vitest";
import { state } from "../../../src/adventure/program.ts";
import { startInHall } from "./combat-game.ts";

const { projectiles, projectileSlots, display } = state;

/** Starts with the hero at `x`, `y`, and an enemy at 60, 32 that runs `behave`. */
function startWithTurret(x: number, y: number, behave, options = {}) {
  const turret = defineEnemy({ sprite: "enemy", health: 1, damage: 0, behave, ...options });
  const play = startInHall(x, y, { hero: {}, enemies: { spitter: turret, statue: turret, imp: turret } });
  return { play, turret: play.addEnemy("statue", { x: 60, y: 32 }) };
}

test.each([0.25, 1.1, 1.5])("at speed %d, a projectile stays within 2 pixels of its line at each angle", (speed) => {
  const ball = defineProjectile({ speed, damage: 1 });
  let angle = 0;
  const { play } = startWithTurret(4, 8, function* (self) {
    fireProjectile(self, ball, { angle, offset: -16 });
    yield;
  });
  for (; angle < 16; angle++) {
    play.goTo("hall", { x: 4, y: 8 });
    play.addEnemy("statue", { x: 60, y: 32 });
    for (let frame = 1; frame <= 16; frame++) {
      play.step();
      // With four slots, each moves on alternate frames.
      if (frame % 2 !== 0) continue;
      const tolerance = frame === 16 ? 0.8 : 2;
      const [x, y] = [Math.cos, Math.sin].map((getAxis) => frame * speed * getAxis((angle * Math.PI) / 8));
      expect(Math.abs(projectiles[0].x - 60 - x)).toBeLessThanOrEqual(tolerance);
      expect(Math.abs(projectiles[0].y - 32 - y)).toBeLessThanOrEqual(tolerance);
    }
  }
});

test("getAngleToHero is within a degree of the nearest angle to Math.atan2", () => {
  const { play, turret } = startWithTurret(4, 8, function* () {});
  let maxError = 0;
  for (const [x, y] of [
    [0, 0],
    [120, 80],
    [60, 32],
  ]) {
    Object.assign(turret, { x, y });
    for (let position = 0; position < 121 * 81; position++) {
      Object.assign(play.hero, { x: position % 121, y: Math.floor(position / 121) });
      const error = (Math.atan2(play.hero.y - y, play.hero.x - x) * 180) / Math.PI - 22.5 * getAngleToHero(turret);
      if (play.hero.x !== x || play.hero.y !== y) maxError = Math.max(maxError, Math.abs(((error + 900) % 360) - 180));
    }
  }
  expect(maxError).toBeLessThan(11.25 + 1);
});

test("each kind is limited by its maxCount and all by four, and each projectile is drawn in turn", () => {
  const [single, many] = [1, 4].map((maxCount) => defineProjectile({ speed: 0.5, damage: 1, maxCount }));
  const results = [];
  const { play } = startWithTurret(
    4,
    8,
    function* (self) {
      for (const [angle, type] of [single, single, many, many, many, many].entries())
        results.push(fireProjectile(self, type, { angle: 3 * angle }));
      shoot(self);
      yield;
    },
    { shot: 1 },
  );
  play.step(12);
  expect(results).toEqual([true, false, true, true, true, false]);
  const shownSlots = Array.from({ length: 10 }, () => {
    play.step();
    return [...projectiles, state.projectile].findIndex(
      ({ x }, slot) => x + 2 === display.projectileX && slot === projectileSlots.shown,
    );
  });
  expect(shownSlots.toSorted()).toEqual([0, 0, 1, 1, 2, 2, 3, 3, 4, 4]);
  play.stepUntil(() => projectileSlots.mask === 0, 300);
  expect([...projectileSlots.countByType].slice(0, 2)).toEqual([0, 0]);
});

test.each([
  { x: 8, facing: 0, shielded: false, health: 8, description: "a wall of one cell stops it" },
  { x: 32, facing: 0, shielded: false, health: 5, description: "it damages the hero" },
  { x: 32, facing: 0, shielded: true, health: 8, description: "the shield stops it" },
  { x: 32, facing: 1, shielded: true, health: 5, description: "it damages the hero from behind the shield" },
])("at the highest speed, $description", ({ x, facing, shielded, health }) => {
  const ball = defineProjectile({ speed: 4, damage: 3 });
  const { play } = startWithTurret(x, 64, function* () {
    fireProjectileFrom({ x: 46, y: 64 }, ball);
    yield;
  });
  Object.assign(play.hero, { facing, shielded });
  play.step(20);
  expect([play.hero.health, projectileSlots.mask]).toEqual([health, 0]);
});

test("a slow projectile leaves a solid source", () => {
  const ball = defineProjectile({ speed: 0.5, damage: 1 });
  const { play } = startWithTurret(52, 32, function* () {
    fireProjectileFrom({ x: 52, y: 64 }, ball);
    yield;
  });
  play.step(60);
  expect(play.hero.health).toBe(7);
});

test.each([
  { speed: 5, damage: 1 },
  { speed: 1, damage: 0 },
  { speed: 1, damage: 1, maxCount: 5 },
])("defineProjectile rejects %j", (options) => expect(() => defineProjectile(options)).toThrow(/defineProjectile/));
