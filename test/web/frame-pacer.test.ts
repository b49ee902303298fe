import { expect, test } from "vitest";
import { FramePacer } from "../../src/web/player/frame-pacer.ts";

const simulateRefreshes = (hertz: number, jitter = 0) => {
  const pacer = new FramePacer();
  return Array.from({ length: hertz * 10 + 1 }, (_, index) =>
    pacer.takeDueFrameCount((index * 1000) / hertz + (index % 2) * jitter),
  );
};

test.each([30, 50, 60, 75, 120, 144, 240])("a %i Hz display runs 600 frames in ten seconds", (hertz) => {
  expect(simulateRefreshes(hertz).reduce((sum, frames) => sum + frames)).toBe(600);
});

test("jitter on a 60 Hz display neither drops nor repeats a frame", () => {
  expect(new Set(simulateRefreshes(60, -3).slice(1))).toEqual(new Set([1]));
});

test("at most four frames run after a long stall", () => {
  const pacer = new FramePacer();
  expect([0, 60_000, 60_017].map((now) => pacer.takeDueFrameCount(now))).toEqual([0, 4, 1]);
});
