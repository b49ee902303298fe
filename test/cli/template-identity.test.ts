import { expect, test } from "vitest";
import { linkGame } from "../../src/adventure/build.ts";
import { runReplay } from "../../src/adventure/debug/run-replay.ts";
import { personaliseTemplate } from "../../src/cli/commands/template-identity.ts";
import { getReplayLength, parseReplay } from "../../src/emulator/replay.ts";
import { createEditedProject } from "../support/projects.ts";

function createStarterFiles(directoryName) {
  const starter = createEditedProject();
  const files = new Map(["game.ts", "replays/win.txt"].map((path) => [path, starter.readProjectFile(path)]));
  personaliseTemplate(files, directoryName);
  return Object.fromEntries(files);
}

test("a new game has its own title and save name, and its replay wins", () => {
  const files = createStarterFiles('crème_"bog');
  expect(files["game.ts"]).not.toBe(createStarterFiles('crème_"bog')["game.ts"]);
  const linkedGame = linkGame(createEditedProject(files));
  expect(linkedGame.game).toMatchObject({ title: "Creme Bog", saves: { name: expect.stringMatching(/^creme-bog-/) } });
  const replay = parseReplay(files["replays/win.txt"], "win.txt");
  expect(runReplay(linkedGame, replay, { frames: getReplayLength(replay) }).winFrame).toBeDefined();
});
