import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { type BotResult, playGame } from "../../../src/adventure/bot/bot.ts";
import { ExplorationModel, LEARNING_FRAMES, PAUSE_FRAMES } from "../../../src/adventure/bot/exploration-model.ts";
import { createBotGameInfo } from "../../../src/adventure/bot/game-info.ts";
import { HumanInputModel, REACTION_FRAMES } from "../../../src/adventure/bot/input-model.ts";
import { Lookahead } from "../../../src/adventure/bot/lookahead.ts";
import { runPlaytest } from "../../../src/adventure/bot/playtest.ts";
import { runSoakTest } from "../../../src/adventure/bot/soak.ts";
import { linkGame } from "../../../src/adventure/build.ts";
import { runReplay } from "../../../src/adventure/debug/run-replay.ts";
import { KEY_BITS } from "../../../src/adventure/display/index.ts";
import { Screen } from "../../../src/adventure/schema/state.ts";
import { formatPlaytestSummary } from "../../../src/cli/commands/playtest.ts";
import { writeSolution } from "../../../src/cli/commands/solve.ts";
import { FastCpu } from "../../../src/emulator/fast-cpu.ts";
import { parseReplay } from "../../../src/emulator/replay.ts";
import { createEditedProject } from "../../support/projects.ts";
import { withTemporaryDirectory } from "../../support/tools.ts";
import { createTileMap } from "../world/support.ts";

/** Links a game with a horizontal row of rooms. Each element of `rooms` has the extra lines of one room. */
function linkRoomRow(code: string, ...rooms: string[]) {
  const row = rooms.map((lines, index) => {
    const sides = `${index > 0 ? "w" : ""}${index < rooms.length - 1 ? "e" : ""}`;
    return `room r${index} at ${index},0\n${createTileMap(sides)}\n${index === 0 ? "start at 4,5\n" : ""}${lines}`;
  });
  const imports = "aim, arm, defineGame, faceHero, heart, hero, heroAt, int, ram, setFlag, step, wait";
  return linkGame(
    createEditedProject({
      "game.ts": `import { ${imports} } from "toady2600";\n${code}`,
      "rooms/world.txt": `flag 0 solved\nflag 1 found\narea row\n${row.join("\n")}\n`,
    }),
  );
}

describe("a game with a puzzle, an item-only enemy and two bosses", () => {
  const linkedGame = linkRoomRow(
    `const STONES = [{ column: 24, row: 2 }, { column: 6, row: 8 }, { column: 14, row: 2 }];
    const enemy = { sprite: "slime", health: 3, damage: 1 };
    export default defineGame({
      title: "Riddles",
      items: { heart, wand: { sprite: "key", *use() { aim(20); arm(1, 7); yield* wait(4); } } },
      enemies: {
        ward: { ...enemy, needs: "wand", *behave() {} },
        guard: { ...enemy, boss: true, *behave(self) { while (true) { self.invulnerable = hero.x < self.x + 8; yield; } } },
        chaser: { ...enemy, boss: true, *behave(self) { while (true) { faceHero(self); yield; step(self, 1); yield; } } },
      },
      scripts: {
        *stones() {
          for (let index = 0; index < 3; index++) while (!heroAt(STONES[index].column, STONES[index].row)) yield;
          setFlag("solved");
        },
      },
    });`,
    "script stones sets solved\nitem wand at 16,5 as found after solved\nitem heart at 26,9",
    "enemies ward\ndoor at east until cleared",
    "enemies guard\ndoor at east until cleared",
    "enemies chaser\ngoal at 26,2 after cleared",
  );
  const gameInfo = createBotGameInfo(linkedGame);

  let defaultRun: { run: BotResult; minHealth: number } | undefined;
  /** Returns the result of a run with the default options, which is computed once. */
  function getDefaultRun() {
    let minHealth = Infinity;
    const onFrame = (reader) => (minHealth = reader.isPlaying ? Math.min(minHealth, reader.health) : minHealth);
    defaultRun ??= { run: playGame(gameInfo, { onFrame }), minHealth };
    return defaultRun;
  }

  test("the bot solves the script, finds the required item and the vulnerable side, and takes no damage", () => {
    const { run, minHealth } = getDefaultRun();
    expect(run).toMatchObject({ diagnostics: [], roomCount: 4, itemCount: 1, deathCount: 0 });
    expect(minHealth).toBe(8);
    expect(runReplay(linkedGame, run.replay, { frames: run.frames }).winFrame).toBeDefined();
  });

  test("with `completeAll`, the bot also collects optional items", () => {
    expect(playGame(gameInfo, { completeAll: true })).toMatchObject({ diagnostics: [], itemCount: 2 });
  });

  test("a playtest detects which boss a stationary hero can defeat", () => {
    const result = runPlaytest(gameInfo, { players: 2 });
    expect(result).toMatchObject({ wins: [{ rooms: 4 }, { rooms: 4 }], areas: [{ name: "row", health: 8 }] });
    const [guard, chaser] = result.bosses;
    expect(chaser.stationaryWinCount).toBeGreaterThan(9);
    expect(guard.stationaryWinCount).toBeLessThan(3);
    expect(formatPlaytestSummary(result, { players: 2 })).toMatch(/^chaser .* YES, \d+ of 36 ways$/m);
  });

  test("a game with no reachable goal reports bot-lost", () => {
    const rooms = gameInfo.world.rooms.map((room) => ({ ...room, objects: [], script: undefined }));
    const { diagnostics } = playGame({ ...gameInfo, world: { ...gameInfo.world, rooms } });
    expect(diagnostics).toMatchObject([{ code: "bot-lost", cause: expect.stringContaining("room r0") }]);
  });

  test("a cartridge that jams is reported", () => {
    const rom = gameInfo.program.rom.with(gameInfo.program.kernelOffset, 0x02);
    expect(
      playGame({ ...gameInfo, program: { ...gameInfo.program, rom, kernelOffset: -1 } }).diagnostics,
    ).toMatchObject([{ code: "bot-hung" }]);
  });

  test("a replay that does not reproduce the win reports bot-not-confirmed, and is not written to the output file", () =>
    withTemporaryDirectory((directory) => {
      // The confirmation run receives no input, as if the replay were encoded incorrectly.
      const holdKeysSpy = vi.spyOn(FastCpu.prototype, "holdKeys").mockImplementation(() => {});
      const solveGame = () => writeSolution(directory, linkedGame, join(directory, "win.txt"), false);
      expect(solveGame).toThrow(
        expect.objectContaining({ diagnostics: [expect.objectContaining({ code: "bot-not-confirmed" })] }),
      );
      expect(["win.txt", "build/stuck.txt"].map((name) => existsSync(join(directory, name)))).toEqual([false, true]);
      holdKeysSpy.mockRestore();
      solveGame();
      // The bot is deterministic, so a second run produces the same replay.
      const writtenReplay = parseReplay(readFileSync(join(directory, "win.txt"), "utf8"), "win.txt");
      expect(writtenReplay).toEqual(getDefaultRun().run.replay);
    }));

  test("HumanInputModel observes a state change after REACTION_FRAMES", () => {
    const [actual, estimated, inputModel] = [new Lookahead(gameInfo), new Lookahead(gameInfo), new HumanInputModel(0)];
    const runFrame = (keys = 0) =>
      actual.machine.runFrameWithKeys(inputModel.applyInputErrors(keys, actual.reader, actual.machine.ram));
    for (let frame = 0; frame < 60; frame++) runFrame(frame === 10 ? 8 : 0);
    actual.machine.writeSlot(gameInfo.debugMap.hero.x, 100);
    let delayFrames = 0;
    for (; inputModel.estimateState(estimated) && estimated.reader.x !== 100 && delayFrames < 99; delayFrames++)
      runFrame();
    expect(delayFrames).toBe(REACTION_FRAMES);
  });
});

describe("ExplorationModel", () => {
  const gameInfo = createBotGameInfo(
    linkGame(
      createEditedProject({
        "game.ts": `import { defineGame } from "toady2600";
          export default defineGame({
            title: "Fork",
            ending: "The end",
            enemies: { post: { sprite: "slime", health: 1, damage: 1, *behave() {} } },
          });`,
        "rooms/world.txt": `area fork
          room far at 0,0\n${createTileMap("e")}\nenemies post
          room near at 1,0\n${createTileMap("we")}\nsign at 16,2 says "Nothing lies this way."
          room hub at 2,0\n${createTileMap("we")}\nstart at 15,5
          room end at 3,0\n${createTileMap("w")}\ngoal at 26,2\n`,
      }),
    ),
  );

  test("explores dead ends outside the shortest route, and adds pauses for each room and word", () => {
    expect(runPlaytest(gameInfo, { players: 1 }).wins).toMatchObject([{ rooms: 2, pauseFrames: 0 }]);
    const { wins } = runPlaytest(gameInfo, { players: 6, newcomers: true });
    const endingFrames = PAUSE_FRAMES.textScreen + 2 * PAUSE_FRAMES.word;
    expect(wins).toHaveLength(6);
    expect(wins).toContainEqual(
      expect.objectContaining({ rooms: 2, pauseFrames: 2 * PAUSE_FRAMES.newRoom + endingFrames }),
    );
    const fullExplorations = wins.filter(({ rooms }) => rooms === 4);
    expect(fullExplorations.length).toBeGreaterThan(0);
    for (const { pauseFrames } of fullExplorations) {
      expect(pauseFrames).toBeGreaterThanOrEqual(
        4 * PAUSE_FRAMES.newRoom + endingFrames + PAUSE_FRAMES.textScreen + 4 * PAUSE_FRAMES.word,
      );
    }
  });

  test("cannot dodge an enemy type before observing it for LEARNING_FRAMES", () => {
    const [{ machine, reader }, explorationModel] = [new Lookahead(gameInfo), new ExplorationModel(0)];
    for (let frame = 0; frame < 60; frame++) machine.runFrameWithKeys(frame === 10 ? KEY_BITS.fire : 0);
    machine.writeSlot(
      gameInfo.debugMap.room.index,
      gameInfo.world.rooms.findIndex(({ name }) => name === "far"),
    );
    machine.writeSlot(gameInfo.debugMap.game.screen, Screen.Enter);
    while (!reader.isPlaying) machine.runFrameWithKeys(0);
    let frames = 0;
    for (; !explorationModel.canDodge(reader) && frames < 9999; frames++) explorationModel.observeFrame(reader);
    expect(frames).toBe(LEARNING_FRAMES);
  });
});

describe("defects that the build cannot detect", () => {
  const createFaultyGameInfo = (behaviour: string, lines = "enemies enemy\ngoal at 26,2 after cleared") =>
    createBotGameInfo(
      linkRoomRow(
        `const counter = ram({ hits: int(0, 1) });
        export default defineGame({
          title: "Faults",
          enemies: { enemy: { sprite: "slime", health: 9, damage: 0, *behave(self) { ${behaviour} } } },
          scripts: { *never() { while (hero.health !== 0) yield; setFlag("solved"); } },
        });`,
        "",
        lines,
      ),
    );

  test("an invulnerable enemy inside a wall", () => {
    const gameInfo = createFaultyGameInfo("self.invulnerable = hero.level < 9; self.y = hero.level - 1; yield;");
    const { diagnostics, replay } = playGame(gameInfo);
    expect(diagnostics).toMatchObject([{ code: "bot-stuck", source: { file: "rooms/world.txt" } }]);
    expect(diagnostics[0].cause).toMatch(/room r1 at frame \d+, trying to defeat the enemies: it cannot defeat enemy/);
    expect(runSoakTest(gameInfo, replay, 2000, 1).findings).toEqual([
      expect.stringMatching(/^room r1, .*enemy overlaps a wall/),
    ]);
  });

  test("a script that never sets its declared flag", () => {
    const { diagnostics } = playGame(createFaultyGameInfo("", "script never sets solved\ngoal at 26,2 after solved"));
    expect(diagnostics[0].cause).toMatch(/room r1 .* satisfy the script never: no input sequence/);
  });

  test("a range fault", () => {
    const gameInfo = createFaultyGameInfo("yield* wait(20); while (true) { counter.hits++; yield; }");
    const { diagnostics, replay } = playGame(gameInfo);
    expect(diagnostics).toMatchObject([{ code: "range-fault", source: { file: "game.ts" } }]);
    expect(runSoakTest(gameInfo, replay, 2000, 1).findings).toEqual([expect.stringMatching(/^room r1, .*range fault/)]);
  });
});
