import { startGame } from "toady2600/testing";
import { expect, test } from "vitest";
import game from "./game.ts";

/** Starts a game in the room `glade`, with no enemies. Positions are relative to the room's top left. */
function startInEmptyGlade() {
  const play = startGame(game, new URL(".", import.meta.url));
  play.goTo("glade", { x: 40, y: 32 });
  play.removeEnemies();
  return play;
}

test("a Toady that is aligned with the hero pauses, then charges", () => {
  const play = startInEmptyGlade();
  const toady = play.addEnemy("green-toady", { x: 104, y: 32 });
  const { health } = play.hero;

  play.step(20);
  expect(toady.x).toBe(104);
  play.stepUntil(() => play.hero.health < health, 60);
  expect(toady.y).toBe(32);
});

test("one sword hit defeats a slime", () => {
  const play = startInEmptyGlade();
  play.addEnemy("slime", { x: 50, y: 32 });
  play.press("right");
  play.press("fire");
  play.step(40);
  expect(play.enemies).toHaveLength(0);
});
