import { describe, expect, test } from "vitest";
import { Atari } from "../../src/emulator/atari.ts";
import { createHeadlessCpu } from "../../src/emulator/headless.ts";
import { RandomBytes } from "../../src/emulator/random.ts";
import { CARTRIDGE_SCHEMES, detectScheme, getRomSize } from "../../src/vcs/cartridge-schemes.ts";
import { getTaggedFileName } from "../../src/vcs/flash-cartridges.ts";
import { assembleWithDasm } from "../support/dasm.ts";
import { runStella } from "../support/stella.ts";
import { testWith } from "../support/tools.ts";
import { buildCounterGame, computeExpectedColour } from "./counter-engine.ts";

/** No two of these tables fit in one bank. */
function createTables(count) {
  const random = new RandomBytes(count);
  return Array.from({ length: count }, () => Array.from({ length: 2048 }, () => random.nextByte()));
}

const getColourAddress = ({ linked }) => linked.assembly.symbols.get("screen_colour");

function getFirstDiagnostic(action) {
  try {
    action();
  } catch (error) {
    if (error.diagnostics) return error.diagnostics[0];
    throw error;
  }
  throw new Error("the build succeeded; expected a diagnostic");
}

describe.each(CARTRIDGE_SCHEMES)("$name", (scheme) => {
  // Ten banks are more than the cartridge window has mirrors.
  const tables = createTables(Math.min(scheme.bankCount, 10));
  let cachedBuild: ReturnType<typeof buildCounterGame> | undefined;
  const getBuild = () => (cachedBuild ??= buildCounterGame(tables, { scheme: scheme.name }));

  test("both emulators detect it and compute Node's result from any start bank", () => {
    const build = getBuild();
    expect([build.bin.length, build.report.scheme, build.warnings]).toEqual([getRomSize(scheme), scheme.name, []]);
    expect(detectScheme(build.bin)).toBe(scheme);
    const cpu = createHeadlessCpu(build);
    const consoles = [0, scheme.bankCount - 1].map((startBank) => new Atari(build.bin, { startBank }));
    for (const machine of [cpu, ...consoles]) {
      for (let frame = 0; frame <= 4; frame++) machine.runFrame();
      expect(machine.peek(getColourAddress(build))).toBe(computeExpectedColour(tables, 4));
    }
    expect(consoles[0].runFrame()).toBe(262 * 76);
  });

  testWith(["stella", "dasm"], "Stella detects it from a plain .bin, and dasm reassembles it", () => {
    const build = getBuild();
    const run = runStella(build.bin, { frames: 14 });
    expect([run.scheme, run.format, run.steadyFrames, run.portFaults]).toEqual([scheme.name, "NTSC", 4, []]);
    expect(run.ram[getColourAddress(build) - 0x80]).toBe(computeExpectedColour(tables, 13));
    expect(Buffer.compare(assembleWithDasm(build.formatTextFiles().asm).bytes, build.bin)).toBe(0);
  });
});

describe("automatic selection", () => {
  test.each([
    [1, 2, "4K"],
    [3, 2, "F6"],
    [1, 100, "F8SC"],
    [3, 100, "F6SC"],
    [9, 2, "EFSC"],
    // The tables alone exceed the 6502's address space.
    [33, 2, "BFSC"],
  ])("%i tables and an array of %i bytes get %s", (tableCount, ramBytes, name) => {
    expect(buildCounterGame(createTables(tableCount), {}, ramBytes).report.scheme).toBe(name);
  });

  test("a requested scheme is never replaced, and its overflow is reported at the author's largest item", () => {
    expect(getFirstDiagnostic(() => buildCounterGame(createTables(3), { scheme: "4K" }))).toMatchObject({
      code: "rom-full",
      source: { file: "game.ts", line: expect.toSatisfy((line) => line > 3) },
      fix: expect.stringContaining("a larger scheme"),
    });
    expect(getFirstDiagnostic(() => buildCounterGame([[1, 2]], { scheme: "F4" }, 100))).toMatchObject({
      code: "ram-full",
      source: { file: "game.ts", line: 3 },
      fix: expect.stringContaining("SuperChip"),
    });
  });
});

test.each(["F8", "F4SC", "EFSC"])("a table of other schemes' signatures leaves none in an %s image", (scheme) => {
  const text = "\x85\x3f\x85\x3f\x85\x3f\x85\x3e\xa9\x00TJ3ELENIN\xad\xe5\xff";
  const tables = [[...Buffer.from(text, "latin1")]];
  const build = buildCounterGame(tables, { scheme });
  expect(Buffer.from(build.bin).toString("latin1")).not.toMatch(/\x85\x3f|\x85\x3e|TJ3E|LENIN|\xad\xe5\xff/);
  const cpu = createHeadlessCpu(build);
  for (let frame = 0; frame <= text.length; frame++) {
    cpu.runFrame();
    expect(cpu.peek(getColourAddress(build))).toBe(computeExpectedColour(tables, frame));
  }
});

testWith("stella", "Stella detects PAL50 from its 312 lines, and PAL60 from the name of the copy", () => {
  const pal50 = runStella(buildCounterGame([[1, 2]], { tv: "pal50" }).bin, { frames: 14, tv: "pal50" });
  expect([pal50.format, pal50.steadyFrames]).toEqual(["PAL", 4]);
  const { bin, linked } = buildCounterGame([[1, 2]], { tv: "pal60", scheme: "DFSC" });
  const pal60 = runStella(bin, { frames: 14, fileName: getTaggedFileName("game", linked.target.scheme, "pal60") });
  expect([pal60.scheme, pal60.format, pal60.steadyFrames]).toEqual(["DFSC", "PAL60", 4]);
});
