import { describe, expect, test } from "vitest";
import { state } from "../../../src/adventure/program.ts";
import { holdFor, startInRoom } from "./support.ts";

const getMoverPosition = (index) => [state.movers[index].x, state.movers[index].y];

describe("solid objects", () => {
  test("an NPC stops the hero, and speaks once for each contact", () => {
    const play = startInRoom("yard", 16, 32);
    play.hold("up");
    play.stepUntil(() => !!play.text, 30);
    expect([play.text.join(" "), play.hero.y]).toEqual([expect.stringMatching(/push the/i), 24]);
    play.step(25);
    play.hold("up", "fire");
    play.step(2);
    holdFor(play, 30, "up");
    expect([play.text, play.hero.y]).toEqual([undefined, 24]);
    play.step(2);
    holdFor(play, 6, "up");
    expect(play.text).toBeDefined();
  });

  test("walking along an NPC does not start its script", () => {
    const play = startInRoom("yard", 8, 24);
    holdFor(play, 30, "right");
    expect([play.text, play.hero.x]).toEqual([undefined, 38]);
  });

  test("a chest gives its item once, also after the hero has left", () => {
    const play = startInRoom("works", 112, 12);
    for (let visit = 0; visit < 2; visit++) {
      play.goTo("works", { x: 112, y: 12 });
      for (let touch = 0; touch < 2; touch++) {
        holdFor(play, 12, "down");
        play.step(4);
      }
      expect([play.hero.keys, play.hasFlag("key-chest"), play.hero.y]).toEqual([1, true, 16]);
    }
  });

  test("a pot blocks its passage until it is hit, and is back on the next visit", () => {
    const play = startInRoom("works", 76, 16);
    holdFor(play, 20, "right");
    expect(play.hero.x).toBe(84);
    play.press("fire");
    holdFor(play, 35, "right");
    expect(play.hero.x).toBeGreaterThan(96);
    play.goTo("works", { x: 76, y: 16 });
    holdFor(play, 20, "right");
    expect(play.hero.x).toBe(84);
  });

  test.each([
    [[], 2, false],
    [["lantern"], 1, false],
    [["lantern"], 2, true],
  ])("with %j, touching %i of the torches that share a flag sets it: %s", (items, torchCount, expected) => {
    const play = startInRoom("hall", 32, 16, items);
    for (const x of [32, 92].slice(0, torchCount)) {
      play.hero.x = x;
      holdFor(play, 8, "up");
      play.step(4);
    }
    expect(play.hasFlag("lit")).toBe(expected);
  });

  test("an object with `after` appears only once the hero has left its tile", () => {
    const play = startInRoom("hall", 104, 72);
    play.setFlag("lit");
    play.step(12);
    holdFor(play, 12, "left");
    expect(play.hero.x).toBe(92);
    play.step(12);
    play.hold("right");
    play.stepUntil(() => play.has("boots"), 20);
    expect(play.hero.x).toBe(96);
  });
});

describe("push blocks", () => {
  test.each([37, 40, 43])("a hero at y = %i pushes the block onto the plate, which opens the door", (y) => {
    const play = startInRoom("yard", 20, y);
    play.hold("right");
    play.stepUntil(() => play.hasFlag("bridge"), 200);
    expect(getMoverPosition(0)).toEqual([76, 40]);
  });

  test("a block stays off the room's edge, and pushing on restarts the room", () => {
    const play = startInRoom("yard", 40, 56);
    play.hold("up");
    play.stepUntil(() => getMoverPosition(0)[1] === 8, 200);
    play.step(60);
    expect([getMoverPosition(0), play.hero.y]).toEqual([[40, 8], 16]);
    play.stepUntil(() => play.hero.y === 56, 60);
    holdFor(play, 8);
    expect(getMoverPosition(0)).toEqual([40, 40]);
  });

  test("a block keeps its position across a text screen", () => {
    const play = startInRoom("yard", 40, 48);
    holdFor(play, 14, "up");
    Object.assign(play.hero, { x: 16, y: 24 });
    holdFor(play, 6, "up");
    play.closeText();
    Object.assign(play.hero, { x: 28, y: 32 });
    holdFor(play, 8, "right");
    expect([getMoverPosition(0), play.hero.x]).toEqual([[40, 32], 32]);
  });

  test("a block does not move onto an enemy", () => {
    const play = startInRoom("yard", 32, 40);
    const slime = play.addEnemy("slime", { x: 48, y: 40 });
    play.hold("right");
    for (let frame = 0; frame < 30; frame++) {
      Object.assign(slime, { x: 48, y: 40 });
      play.step();
    }
    expect(getMoverPosition(0)).toEqual([40, 40]);
  });
});

test("a teleporter moves the hero, and the one at the destination waits until the hero has stepped off", () => {
  const play = startInRoom("works", 100, 48);
  play.hold("right");
  play.stepUntil(() => play.room === "vault", 30);
  holdFor(play, 30);
  expect([play.room, play.hero.x, play.hero.y]).toEqual(["vault", 16, 40]);
  holdFor(play, 10, "right");
  play.hold("left");
  play.stepUntil(() => play.room === "works", 30);
});

test("a trap patrols between two walls, and damages the hero", () => {
  const play = startInRoom("hall", 8, 16);
  const positions = Array.from({ length: 140 }, () => {
    play.step();
    return getMoverPosition(0);
  });
  expect(new Set(positions.map(([x]) => x))).toEqual(new Set([64]));
  expect([Math.min, Math.max].map((select) => select(...positions.map(([, y]) => y)))).toEqual([8, 72]);
  Object.assign(play.hero, { x: 64, y: 40 });
  play.stepUntil(() => play.hero.health === 7, 140);
});
