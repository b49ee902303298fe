import { expect, test } from "vitest";
import { CONTENT_EDITS } from "../../bench/edits.ts";
import { type LinkedGame, linkGame } from "../../src/adventure/build.ts";
import { createDebugMap } from "../../src/adventure/debug/debug-map.ts";
import { Inspector } from "../../src/adventure/debug/inspector.ts";
import { runReplay } from "../../src/adventure/debug/run-replay.ts";
import { Atari } from "../../src/emulator/atari.ts";
import { getReplayLength, parseReplay } from "../../src/emulator/replay.ts";
import { Previewer } from "../../src/service/previewer.ts";
import { createEditedProject, openRepositoryProject } from "../support/projects.ts";

function startInRoom(game: LinkedGame, room: string) {
  const atari = new Atari(game.linked.assembly.bytes);
  const inspector = new Inspector(atari, createDebugMap(game));
  inspector.startGameAt({ room, x: 60, y: 40, items: [], keys: 0 });
  atari.runFrames(20);
  return { atari, inspector };
}

const formatPixels = ({ atari }) => atari.pixels.toHex();

test("previews of Mirewood's asset edits, from one compilation, behave as a full build does", {
  timeout: 300_000,
}, () => {
  const original = openRepositoryProject("games/mirewood");
  const previewer = new Previewer(original, {});
  let files = original;
  let lastPreview = previewer.createPreview(files) as LinkedGame;
  for (const [title, file, pattern, replacement] of CONTENT_EDITS.slice(0, -1)) {
    files = createEditedProject({ [file]: (text) => text.replace(pattern, replacement) }, files);
    const preview = previewer.createPreview(files) as LinkedGame;
    expect(preview?.linked.assembly.bytes, title).toBeDefined();
    expect(Buffer.compare(preview.linked.assembly.bytes, lastPreview.linked.assembly.bytes), title).not.toBe(0);
    lastPreview = preview;
  }
  // The last edit adds stairs, and so a respawn point to the save format.
  const [, file, pattern, replacement] = CONTENT_EDITS[CONTENT_EDITS.length - 1];
  const filesWithStairs = createEditedProject({ [file]: (text) => text.replace(pattern, replacement) }, files);
  expect(previewer.createPreview(filesWithStairs)).toBeUndefined();

  const fullBuild = linkGame(files);
  for (const room of ["hag-isle", "causeway", fullBuild.world.rooms.at(-1)?.name ?? ""]) {
    const [previewRun, fullRun] = [lastPreview, fullBuild].map((game) => startInRoom(game, room));
    expect(previewRun.inspector.scene).toEqual({ ...fullRun.inspector.scene, room });
    expect(formatPixels(previewRun) === formatPixels(fullRun), room).toBe(true);
  }

  // A preview skips SaveKey detection, so it reaches the title screen three frames earlier.
  const recorded = parseReplay(original.readProjectFile("replays/tour.txt") ?? "", "tour.txt");
  const tour = recorded.map((change) => ({ ...change, frame: change.frame - 3 }));
  expect(
    runReplay(previewer.createPreview(original) as LinkedGame, tour, { frames: getReplayLength(tour) }).winFrame,
  ).toBeDefined();
});

test("a full build continues identically from a copy of its preview's state", () => {
  const files = createEditedProject();
  const previewRun = startInRoom(new Previewer(files, {}).createPreview(files) as LinkedGame, "glade");
  const fullBuild = linkGame(files);
  const atari = new Atari(fullBuild.linked.assembly.bytes);
  const inspector = new Inspector(atari, createDebugMap(fullBuild));
  inspector.copyStateFrom(previewRun.inspector);
  atari.runFrames(99);
  previewRun.atari.runFrames(100);
  expect(inspector.scene).toEqual({ ...previewRun.inspector.scene, room: "glade" });
  expect(formatPixels({ atari }) === formatPixels(previewRun)).toBe(true);
});

test("an edit that enables an engine feature, or changes a table that is not patchable, has no preview", () => {
  const previewer = new Previewer(createEditedProject(), {});
  const previewEdit = (file, pattern, replacement) =>
    previewer.createPreview(createEditedProject({ [file]: (text) => text.replace(pattern, replacement) }));
  expect(previewEdit("rooms/world.txt", "start at s", "$&\nswitch at 24,6")).toBeUndefined();
  expect(previewEdit("music/tunes.txt", "c5 . a4 c5", "c5 . c5 a4")).toBeUndefined();
  expect(previewEdit("rooms/world.txt", "start at s", '$&\nsign at 24,6 says "Hello"')).toBeDefined();
  const room = ["room nook at 5,5", "#".repeat(32), ...new Array(9).fill(`##${".".repeat(28)}##`), "#".repeat(32)];
  expect(previewEdit("rooms/world.txt", /$/, `\n${room.join("\n")}\n`)).toBeDefined();
});
