import { expect, test } from "vitest";
import { holdFor, startInRoom } from "./support.ts";

test("lava damages a hero without the boots, and is floor with them", () => {
  for (const [items, expectedHealth] of [
    [[], 7],
    [["boots"], 8],
  ]) {
    const play = startInRoom("works", 36, 48, items);
    holdFor(play, 30, "right");
    expect(play.hero.health).toBe(expectedHealth);
    if (items.length > 0) expect(play.hero.x).toBe(66);
  }
});

test("terrain has no effect while only the hero's edge is on it", () => {
  const play = startInRoom("works", 43, 40);
  play.step(10);
  expect(play.hero.health).toBe(8);
});

test("mud halves the walking speed", () => {
  const play = startInRoom("hall", 80, 32);
  holdFor(play, 20, "right");
  expect(play.hero.x).toBe(90);
});

test("the hero slides on ice after a run, but not after a small step", () => {
  for (const [frameCount, isSliding] of [
    [2, false],
    [12, true],
  ]) {
    const play = startInRoom("hall", 24, 32);
    holdFor(play, frameCount, "right");
    play.step(30);
    expect(play.hero.x > 24 + frameCount).toBe(isSliding);
  }
});

test("a current carries the hero at half speed, and can be walked against", () => {
  const play = startInRoom("works", 100, 72);
  const startX = play.hero.x;
  play.step(20);
  expect(play.hero.x).toBe(startX - 10);
  holdFor(play, 20, "right");
  expect(play.hero.x).toBe(startX);
});

test("a pit deals its damage, and returns the hero to where it entered", () => {
  const play = startInRoom("works", 20, 40);
  play.hold("down");
  play.stepUntil(() => play.hero.health < 8, 40);
  holdFor(play, 8);
  expect([play.hero.x, play.hero.y, play.hero.health]).toEqual([20, 40, 6]);
});
