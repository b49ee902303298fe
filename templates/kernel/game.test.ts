import { readFileSync } from "node:fs";
import { startGame } from "toady2600/testing";
import { score, screen } from "toady2600/vcs";
import { expect, test } from "vitest";
import cartridge, { game } from "./game.ts";
import { boat, item, riverKernel } from "./kernel.ts";

const directory = new URL(".", import.meta.url);

function startRiver() {
  const play = startGame(cartridge, directory);
  play.step(2);
  play.press("fire");
  expect(screen.kernel).toBe(riverKernel);
  return play;
}

test("a coin scores 100 points, and makes the river faster", () => {
  const play = startRiver();
  const { speed } = game;
  Object.assign(item, { x: boat.x, y: 72, isRock: false });
  play.step(2);
  expect(score.value).toBe(100);
  expect(game.speed).toBeGreaterThan(speed);
});

test("a rock costs a life", () => {
  const play = startRiver();
  Object.assign(item, { x: boat.x, y: 72, isRock: true });
  play.stepUntil(() => game.lives === 2, 60);
});

test("so does the bank", () => {
  const play = startRiver();
  play.hold("left");
  play.stepUntil(() => game.lives === 2, 120);
});

test("the demo collects three coins or more with its first boat", () => {
  const play = startGame(cartridge, directory);
  play.replay(readFileSync(new URL("replays/demo.txt", directory), "utf8"));
  expect(game.lives).toBe(3);
  expect(game.coinCount).toBeGreaterThanOrEqual(3);
});
