import { expect, test } from "vitest";
import { buildCartridge, type Cartridge, linkGame } from "../../src/adventure/build.ts";
import { renderLastFrame, runReplay } from "../../src/adventure/debug/run-replay.ts";
import { Atari, SCREEN_WIDTH } from "../../src/emulator/atari.ts";
import { getReplayLength, parseReplay } from "../../src/emulator/replay.ts";
import { createEditedProject, openRepositoryProject } from "../support/projects.ts";
import { runStella } from "../support/stella.ts";
import { testWith } from "../support/tools.ts";

const readWinningReplay = (files) => parseReplay(files.readProjectFile("replays/win.txt"), "win.txt");
const starterReplay = readWinningReplay(createEditedProject());
const getWinFrame = (game, replay) => runReplay(game, replay, { frames: getReplayLength(replay) }).winFrame;
const withScheme = (name) =>
  createEditedProject({ "game.ts": (text) => text.replace("defineGame({", `defineGame({\n  scheme: "${name}",`) });

const starterBuilds = new Map<string, Cartridge>();
const buildStarter = (options = {}) =>
  starterBuilds.getOrInsertComputed(JSON.stringify(options), () => buildCartridge(createEditedProject(), options));

function getFirstDiagnostic(files, options = {}) {
  try {
    buildCartridge(files, options);
  } catch (error) {
    if (error.diagnostics) return error.diagnostics[0];
    throw error;
  }
  throw new Error("the build succeeded; expected a diagnostic");
}

test("the starter defaults to F4SC, and wins in the same frame with `scheme` set to F6SC", () => {
  const small = buildCartridge(withScheme("f6sc"));
  expect([buildStarter().report.scheme, small.report.scheme, small.bin.length]).toEqual(["F4SC", "F6SC", 16_384]);
  expect(getWinFrame(small, starterReplay)).toBe(getWinFrame(buildStarter(), starterReplay) ?? "a win");
});

test("a scheme that cannot hold an adventure is reported in the author's files", () => {
  const files = withScheme("F4");
  const line = files.readProjectFile("game.ts").split("\n").indexOf('  scheme: "F4",') + 1;
  expect(getFirstDiagnostic(files)).toMatchObject({ code: "no-cartridge-ram", source: { file: "game.ts", line } });
  expect(getFirstDiagnostic(files, { scheme: "F8SC" })).toMatchObject({
    code: "rom-full",
    cause: "the kernels and their graphics need 3 banks of ROM; F8SC has 2",
    source: { file: expect.stringMatching(/^(rooms|sprites|music|enemies)\//) },
  });
});

test("Mirewood's winning replay wins on BFSC", () => {
  const files = openRepositoryProject("games/mirewood");
  expect(getWinFrame(linkGame(files, { scheme: "BFSC" }), readWinningReplay(files))).toBeGreaterThan(0);
}, 120_000);

test("a change to an enemy's script leaves the bound of vertical blank unchanged", () => {
  const edits = { "enemies/slime.ts": (text) => text.replace("while (true)", "yield;\n    while (true)") };
  const [before, after] = [buildStarter(), buildCartridge(createEditedProject(edits))];
  expect(after.report.rom.used).not.toBe(before.report.rom.used);
  expect(after.report.time.windows[0].worst).toBe(before.report.time.windows[0].worst);
});

test("pictures and sprites whose rows form the signature of 3F are stored without it, and drawn as authored", () => {
  const rows = ["#....#.#", "..######"];
  const repeatRows = (count, suffix) => Array.from({ length: count }, (_, row) => `${rows[row % 2]}${suffix} green4`);
  const heroRows = /(?<=pose \w+\n)([#.].*\n){8}/g;
  const edits = {
    "sprites/title.txt": `picture title\n${repeatRows(8, ".".repeat(40)).join("\n")}\n`,
    "sprites/hero.txt": (text) => text.replace(heroRows, `${repeatRows(8, "").join("\n")}\n`),
    "sprites/things.txt": (text) => text.replace(/(?<=sprite key\n)(.*\n){8}/, `${rows[0]} lime6\n${rows[1]}\n`),
  };
  const game = buildCartridge(createEditedProject(edits));
  expect([Buffer.from(game.bin).includes(Buffer.from([0x85, 0x3f])), game.warnings]).toEqual([false, []]);

  /** Returns the 8-pixel patterns in the authored colour, from the top of the screen, without repeats. */
  const listDrawnRows = (frames) => {
    const pixels = renderLastFrame(game, starterReplay, { frames });
    const colour = game.world.pictures[0].colours[0];
    const text = Array.from(pixels, (pixel) => (pixel === colour ? "#" : ".")).join("");
    const lines = text.match(new RegExp(`.{${SCREEN_WIDTH}}`, "g"));
    const patterns = lines.flatMap((line) => rows.filter((row) => line.includes(`..${row}..`)));
    return patterns.filter((pattern, index) => pattern !== patterns[index - 1]);
  };
  const startFrame = starterReplay.find(({ keys }) => keys.length > 0).frame;
  for (const frames of [startFrame, startFrame + 12])
    expect(listDrawnRows(frames)).toEqual([...rows, ...rows, ...rows, ...rows]);
});

test("PAL50 has 312 lines, the same gameplay, and the same notes in each second", () => {
  const pal50 = buildStarter({ tv: "pal50" });
  expect(getWinFrame(pal50, starterReplay)).toBe(getWinFrame(buildStarter(), starterReplay) ?? "a win");

  /** Returns the time in seconds of the first changes of AUDF0, in the title tune. */
  const listNoteTimes = ({ bin, report: { tv } }, frameRate, lineCount) => {
    const atari = new Atari(bin, { tv });
    const times = [];
    let divider = 0;
    atari.traceBus(({ kind, address, value }) => {
      if (kind !== "write" || address !== 0x17 || value === divider) return;
      divider = value;
      times.push(atari.frames / frameRate);
    });
    atari.runFrames(3 * frameRate);
    expect(atari.runFrame()).toBe(76 * lineCount);
    return times.map((time) => time - times[0]).slice(0, 8);
  };
  const expectedTimes = listNoteTimes(buildStarter(), 60, 262);
  expect(expectedTimes).toHaveLength(8);
  expect(listNoteTimes(pal50, 50, 312)).toEqual(
    expectedTimes.map((expectedTime) => expect.toSatisfy((time) => Math.abs(time - expectedTime) < 1 / 40)),
  );
});

testWith("stella", "Stella draws the same picture as 6502.ts for a DFSC cartridge in PAL50", () => {
  const game = buildStarter({ tv: "pal50", scheme: "DFSC" });
  const run = runStella(game.bin, { frames: 120, replay: starterReplay, tv: "pal50" });
  expect([run.scheme, run.format, run.steadyFrames, run.portFaults]).toEqual(["DFSC", "PAL", 110, []]);
  expect(Buffer.compare(run.pixels, renderLastFrame(game, starterReplay, { frames: 120 }))).toBe(0);
});
