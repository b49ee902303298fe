import { expect, test } from "vitest";
import { buildCartridge } from "../../src/adventure/build.ts";
import { runReplay } from "../../src/adventure/debug/run-replay.ts";
import { getReplayLength, parseReplay } from "../../src/emulator/replay.ts";
import { openRepositoryProject } from "../support/projects.ts";
import { runStella } from "../support/stella.ts";
import { testWith } from "../support/tools.ts";

const files = openRepositoryProject("templates/village");
const village = buildCartridge(files);
const replay = parseReplay(files.readProjectFile("replays/win.txt") ?? "", "win.txt");
const frames = getReplayLength(replay);

test("the village fits F4SC with 16 bytes of RAM free, and its proofs need no assumption", () => {
  const { scheme, ram, assumptions, checks, warnings } = village.report;
  expect({ scheme, assumptions, checks, warnings }).toEqual({
    scheme: "F4SC",
    assumptions: [],
    checks: [],
    warnings: [],
  });
  expect(ram.size - ram.used).toBeGreaterThanOrEqual(16);
});

test("the village's replay wins", () => {
  expect(runReplay(village, replay, { frames }).winFrame).toBeDefined();
});

testWith("stella", "every frame of the village's replay has 262 lines in Stella", () => {
  const { steadyFrames, portFaults } = runStella(village.bin, { frames, replay });
  expect([steadyFrames, portFaults]).toEqual([frames - 10, []]);
});
