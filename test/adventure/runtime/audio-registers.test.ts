import { expect, test } from "vitest";
import { linkGame } from "../../../src/adventure/build.ts";
import { findFirstDifference } from "../../../src/adventure/debug/compare.ts";
import { NativeGame } from "../../../src/adventure/debug/native-runner.ts";
import { readAssetFiles } from "../../../src/adventure/engine.ts";
import { state } from "../../../src/adventure/program.ts";
import { Atari } from "../../../src/emulator/atari.ts";
import { parseReplay } from "../../../src/emulator/replay.ts";
import { REGISTERS } from "../../../src/vcs/hardware.ts";
import starter from "../../../templates/starter/game.ts";
import { openRepositoryProject } from "../../support/projects.ts";

test("after every frame, the TIA's audio registers hold what Node stored in `audio`", () => {
  const files = openRepositoryProject("templates/starter");
  const game = linkGame(files);
  const machine = new Atari(game.linked.assembly.bytes);
  const writtenValues = new Map();
  machine.traceBus(({ kind, address, value }) => kind === "write" && writtenValues.set(address, value));
  machine.runFrames(2);
  const distinctStates = new Set();
  const onFrame = () => {
    const actual = [0, 1].map((channel) =>
      ["AUDC", "AUDF", "AUDV"].map((name) => writtenValues.get(REGISTERS.get(name + channel))),
    );
    expect(actual).toEqual([...state.audio].map(({ control, divider, volume }) => [control, divider, volume]));
    distinctStates.add(`${actual}`);
  };
  const native = new NativeGame(starter, readAssetFiles(files));
  const replay = parseReplay("10 fire\n12\n40 fire\n42", "input");
  expect(findFirstDifference(game, native, replay, { frames: 90, machine, onFrame })).toBeUndefined();
  expect(distinctStates.size).toBeGreaterThan(4);
});
