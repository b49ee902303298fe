import { startGame } from "toady2600/testing";
import { expect, test } from "vitest";
import game from "./game.ts";

/** Starts a game, and closes the opening cutscene's message. */
function startAfterOpening() {
  const play = startGame(game, new URL(".", import.meta.url));
  play.step(120);
  play.press("fire");
  play.step(20);
  return play;
}

/** Returns the health that the hero loses by walking east through the forge's lava. */
function measureLavaDamage(hasBoots: boolean): number {
  const play = startAfterOpening();
  if (hasBoots) play.give("boots");
  play.goTo("forge", { x: 56, y: 40 });
  const { health } = play.hero;
  play.hold("right");
  play.step(30);
  return health - play.hero.health;
}

test("lava damages the hero only without the boots", () => {
  expect(measureLavaDamage(false)).toBeGreaterThan(0);
  expect(measureLavaDamage(true)).toBe(0);
});

test("pushing the block onto the plate opens the sluice", () => {
  const play = startAfterOpening();
  play.goTo("mill", { x: 16, y: 16 });
  expect(play.hasFlag("sluice")).toBe(false);
  play.hold("right");
  play.stepUntil(() => play.hasFlag("sluice"), 600);
});
