import { Facing } from "toady2600";
import { startGame } from "toady2600/testing";
import { describe, expect, test } from "vitest";
import { greenToady as mirewoodToady } from "../../../games/mirewood/enemies/green-toady.ts";
import { greenToady as starterToady } from "../../../templates/starter/enemies/green-toady.ts";
import fixtureGame from "../../fixtures/all-features-game/game.ts";
import { FIXTURE_DIRECTORY, overlapsWall } from "./support.ts";

const PAUSE_FRAMES = 30;

describe.each([
  ["the starter", starterToady],
  ["Mirewood", mirewoodToady],
])("the Green Toady of %s", (_, greenToady) => {
  const game = { ...fixtureGame, enemies: { ...fixtureGame.enemies, toady: greenToady } };

  /** The cave has no obstacles: floor from 8,8 to 112,72, with doorways at y 32 to 48 on both sides. */
  function startInCave() {
    const play = startGame(game, FIXTURE_DIRECTORY);
    const spawnToady = (hero: number[], [x, y]: number[]) => {
      play.goTo("cave", { x: hero[0], y: hero[1] });
      play.removeEnemies();
      play.hero.health = play.hero.maxHealth;
      return play.addEnemy("toady", { x, y });
    };
    return { play, meet: spawnToady };
  }

  test("wanders from its first frame, slowly, and in every direction", () => {
    const { play, meet: spawnToady } = startInCave();
    const toady = spawnToady([0, 80], [60, 40]);
    play.step();
    expect([toady.x, toady.y]).not.toEqual([60, 40]);
    const facings = new Set();
    let distance = 0;
    for (let frame = 0; frame < 600; frame++) {
      const { x, y } = toady;
      play.step();
      distance += Math.abs(toady.x - x) + Math.abs(toady.y - y);
      facings.add(toady.facing);
    }
    expect(facings.size).toBe(4);
    expect(distance).toBeGreaterThan(200);
    expect(distance).toBeLessThanOrEqual(300);
  });

  test("stops at exactly -5..5 on either axis, for every distance that fits in a room", () => {
    const { play, meet: spawnToady } = startInCave();
    const doesStop = (hero: number[], start: number[]) => {
      const toady = spawnToady(hero, start);
      play.step();
      return toady.x === start[0] && toady.y === start[1];
    };
    for (const x of [8, 60, 108]) {
      for (let heroX = 0; heroX <= 120; heroX++) expect(doesStop([heroX, 40], [x, 8])).toBe(Math.abs(heroX - x) <= 5);
    }
    for (const y of [8, 40, 72]) {
      for (let heroY = 0; heroY <= 80; heroY++) expect(doesStop([100, heroY], [20, y])).toBe(Math.abs(heroY - y) <= 5);
    }
  });

  test.each([
    { hero: [100, 19], start: [31, 16], facing: Facing.Right, end: [112, 16] },
    { hero: [20, 11], start: [91, 16], facing: Facing.Left, end: [8, 16] },
    { hero: [45, 60], start: [40, 11], facing: Facing.Down, end: [40, 72] },
    { hero: [35, 10], start: [40, 61], facing: Facing.Up, end: [40, 8] },
    { hero: [90, 40], start: [21, 40], facing: Facing.Right, end: [120, 40] },
  ])(
    "pauses, then charges from $start to the wall or doorway at $end without steering",
    ({ hero, start, facing, end }) => {
      const { play, meet: spawnToady } = startInCave();
      const toady = spawnToady(hero, start);
      play.step(PAUSE_FRAMES);
      expect([toady.x, toady.y, toady.facing]).toEqual([...start, facing]);
      // Moves the hero off the charge's path, to a position that is not aligned with its end.
      Object.assign(play.hero, { x: 70, y: 28 });
      const frames = play.stepUntil(() => toady.x === end[0] && toady.y === end[1], 60);
      expect(frames).toBe(Math.ceil((Math.abs(end[0] - start[0]) + Math.abs(end[1] - start[1])) / 2));
      play.stepUntil(() => toady.x !== end[0] || toady.y !== end[1], 10);
      expect(Math.abs(toady.x - end[0]) + Math.abs(toady.y - end[1])).toBe(1);
    },
  );

  test("when both axes are aligned, faces along the one with the greater distance, and vertically in a tie", () => {
    const { play, meet: spawnToady } = startInCave();
    const getFacing = (dx: number, dy: number) => {
      const toady = spawnToady([60 + dx, 40 + dy], [60, 40]);
      play.step();
      return toady.facing;
    };
    expect([getFacing(5, 2), getFacing(2, -5), getFacing(-4, 4)]).toEqual([Facing.Right, Facing.Up, Facing.Down]);
  });

  test("each instance has its own state, and none ever overlaps a wall", () => {
    const play = startGame(game, FIXTURE_DIRECTORY);
    play.goTo("arena", { x: 0, y: 40 });
    const speeds = new Set();
    for (let frame = 0; frame < 3000; frame++) {
      if (frame % 90 === 0) Object.assign(play.hero, { x: 8 + ((frame * 7) % 97), y: 24 + (frame % 31), health: 16 });
      const before = play.enemies.map(({ x, y }) => x + y);
      play.step();
      speeds.add(
        play.enemies
          .map(({ x, y }, slot) => Math.abs(x + y - before[slot]))
          .slice(0, 3)
          .sort()
          .join(),
      );
      expect(play.enemies.filter((enemy) => overlapsWall(enemy))).toEqual([]);
    }
    expect(speeds).toContain("0,1,2");
  });

  test("survives a hit, and then resumes its charge", () => {
    const { play, meet: spawnToady } = startInCave();
    const toady = spawnToady([60, 16], [74, 16]);
    play.hero.facing = Facing.Right;
    play.press("fire");
    play.stepUntil(() => toady.stun > 0, 4);
    expect(toady.health).toBe(greenToady.health - 1);
    expect(toady.health).toBeGreaterThan(1);
    play.hero.y = 60;
    play.stepUntil(() => toady.x === 8, 120);
    expect(toady.y).toBe(16);
  });
});
