import { fileURLToPath } from "node:url";
import { startGame } from "toady2600/testing";
import game from "../../fixtures/objects-game/game.ts";

export const FIXTURE_PATH = "test/fixtures/objects-game";

/** Starts the fixture game with the hero at `x`, `y` in `room`, without enemies. */
export function startInRoom(room, x, y, items = []) {
  const play = startGame(game, fileURLToPath(new URL(`../../../${FIXTURE_PATH}`, import.meta.url)));
  for (const item of items) play.give(item);
  play.goTo(room, { x, y });
  play.removeEnemies();
  play.step(2);
  return play;
}

export function holdFor(play, frameCount, ...keys) {
  play.hold(...keys);
  play.step(frameCount);
  play.hold();
}
