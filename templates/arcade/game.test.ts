import { readFileSync } from "node:fs";
import { startGame } from "toady2600/testing";
import { ball, player0, score } from "toady2600/vcs";
import { expect, test } from "vitest";
import cartridge, { game, motion } from "./game.ts";

const directory = new URL(".", import.meta.url);

/** Leaves the title screen, and serves the first ball. */
function serveBall() {
  const play = startGame(cartridge, directory);
  play.step(2);
  play.press("fire");
  play.press("fire");
  return play;
}

test("the first brick that the ball hits scores 10 points, and sends it back down", () => {
  const play = serveBall();
  const { brickCount } = game;
  play.stepUntil(() => motion.dy > 0);
  expect([score.value, game.brickCount]).toEqual([10, brickCount - 1]);
});

test("the left end of the bat sends the ball to the left", () => {
  const play = serveBall();
  Object.assign(motion, { x: player0.x, y: 75, dx: 0, dy: 1 });
  play.stepUntil(() => motion.dy < 0, 10);
  expect(motion.dx).toBe(-1.5);
});

test("a missed ball costs a life", () => {
  const play = serveBall();
  Object.assign(motion, { x: 25, y: 75, dx: 0, dy: 1 });
  play.step(20);
  expect(game.lives).toBe(2);
  expect(ball.y).toBeGreaterThan(87);
});

test("the demo breaks three bricks or more without losing a life", () => {
  const play = startGame(cartridge, directory);
  play.replay(readFileSync(new URL("replays/demo.txt", directory), "utf8"));
  expect(game.lives).toBe(3);
  expect(game.brickCount).toBeLessThanOrEqual(75);
});
