/** Tests of the committed replays. After a gameplay change, `npm run replays` regenerates them. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createBotGameInfo } from "../../../src/adventure/bot/game-info.ts";
import { runSoakTest } from "../../../src/adventure/bot/soak.ts";
import { linkGame } from "../../../src/adventure/build.ts";
import { runReplay } from "../../../src/adventure/debug/run-replay.ts";
import { getCollectedFlagIndex, getSavedFlagIndex } from "../../../src/adventure/runtime/flags.ts";
import { openProjectDirectory } from "../../../src/cli/project-files.ts";
import { startGame } from "../../../src/cli/testing.ts";
import { readCell } from "../../../src/emulator/machine.ts";
import { getReplayLength, iterateFrameKeys, parseReplay } from "../../../src/emulator/replay.ts";
import { GAMES } from "../../cartridge/games.ts";
import { ReferenceCpu } from "../../emulator/reference-cpu.ts";
import { getMirewoodCartridge } from "../../support/mirewood.ts";

const STALE_MESSAGE = "the replay is out of date: run `npm run replays`";

describe.each(GAMES)("$name", ({ name, directory, game }) => {
  const linkedGame = name === "Mirewood" ? getMirewoodCartridge() : linkGame(openProjectDirectory(directory));
  const gameInfo = createBotGameInfo(linkedGame);
  const readReplayText = (file) => readFileSync(join(directory, "replays", file), "utf8");
  const readReplay = (file) => parseReplay(readReplayText(file), file);

  test("win.txt wins on the ROM and in Node on the same frame, and FastCpu matches 6502.ts in RAM and cycles", () => {
    const replay = readReplay("win.txt");
    const frames = getReplayLength(replay);
    const frameKeys = iterateFrameKeys(replay, frames);
    const reference = new ReferenceCpu(gameInfo.program);
    const { machine, winFrame, faults } = runReplay(linkedGame, replay, {
      frames,
      profile: true,
      onFrame(fastCpu) {
        reference.holdKeys(frameKeys.next().value);
        reference.runFrame();
        if (Buffer.compare(fastCpu.ram, reference.ram) === 0) return;
        expect(fastCpu.ram, `RAM after frame ${fastCpu.frames}`).toEqual(reference.ram);
      },
    });
    expect(machine.cyclesByOffset.findIndex((cycles, offset) => cycles !== reference.cyclesByOffset[offset])).toBe(-1);
    expect(faults).toEqual([]);
    expect(winFrame, STALE_MESSAGE).toBeDefined();

    const native = startGame(game, directory);
    native.replay(readReplayText("win.txt"));
    expect({ won: native.won, frames: native.frames }).toEqual({ won: true, frames: winFrame });
  });

  if (name !== "Mirewood") return;

  test("tour.txt visits every room, collects every item and wins", () => {
    const { rooms } = linkedGame.world;
    const { room, flags, game, screens } = gameInfo.debugMap;
    const unvisitedRooms = new Set(rooms);
    const uncollectedItems = new Set(rooms.flatMap(({ objects }) => objects.filter(({ kind }) => kind === "item")));
    const replay = readReplay("tour.txt");
    const { winFrame } = runReplay(linkedGame, replay, {
      frames: getReplayLength(replay),
      onFrame(machine) {
        if (readCell(machine, game.screen) !== screens.play) return;
        const currentRoom = rooms[readCell(machine, room.index)];
        unvisitedRooms.delete(currentRoom);
        for (const [objectIndex, roomObject] of currentRoom.objects.entries()) {
          const flagIndex =
            roomObject.flag === undefined ? getCollectedFlagIndex(objectIndex) : getSavedFlagIndex(roomObject.flag);
          if (readCell(machine, flags.cells, flagIndex >> 3) & (1 << (flagIndex & 7)))
            uncollectedItems.delete(roomObject);
        }
      },
    });
    expect(winFrame, STALE_MESSAGE).toBeDefined();
    expect([...unvisitedRooms, ...uncollectedItems].map(({ source }) => source)).toEqual([]);
  });

  test("random play from every room and save finds no fault, no hang and no wall overlap", () => {
    expect(runSoakTest(gameInfo, readReplay("tour.txt"), 60_000, 1)).toMatchObject({
      frames: 60_000,
      roomCount: linkedGame.world.rooms.length,
      findings: [],
    });
  });
});
