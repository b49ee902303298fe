import { fileURLToPath } from "node:url";
import { NativeGame } from "../../../src/adventure/debug/native-runner.ts";
import { readAssetFiles } from "../../../src/adventure/engine.ts";
import { openProjectDirectory } from "../../../src/cli/project-files.ts";
import game from "../../fixtures/combat-game/game.ts";

export const combatProject = openProjectDirectory(
  fileURLToPath(new URL("../../fixtures/combat-game", import.meta.url)),
);

/** Starts the fixture, with `options` replaced, in its empty room. */
export function startInHall(x: number, y: number, options = {}): NativeGame {
  const play = new NativeGame({ ...game, ...options }, readAssetFiles(combatProject));
  play.goTo("hall", { x, y });
  return play;
}
