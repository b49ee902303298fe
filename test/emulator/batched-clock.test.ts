import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Atari } from "../../src/emulator/atari.ts";
import { RandomBytes } from "../../src/emulator/random.ts";
import { iterateFrameKeys, parseReplay, type Replay } from "../../src/emulator/replay.ts";
import { ROOT } from "../support/browser.ts";
import { getMirewoodCartridge } from "../support/mirewood.ts";

/**
 * Returns the first difference between the batched clock and the stock clock of 6502.ts, or else the number of distinct
 * colours drawn.
 */
function compareClocks(rom: Uint8Array, replay: Replay, frameCount: number) {
  const [exact, batched] = [false, true].map((batched) => new Atari(rom, { sound: true, batchedClock: batched }));
  const colours = new Set<number>();
  for (const keys of iterateFrameKeys(replay, frameCount)) {
    for (const atari of [exact, batched]) {
      atari.holdKeys(keys);
      atari.runFrame();
    }
    if (exact.cycles !== batched.cycles) return { difference: `the length of frame ${exact.frames}` };
    for (const output of ["pixels", "samples"] as const) {
      if (Buffer.from(exact[output].buffer).equals(Buffer.from(batched[output].buffer))) continue;
      const mismatchIndex = exact[output].findIndex((value, index) => value !== batched[output][index]);
      if (mismatchIndex >= 0) return { difference: `${output}[${mismatchIndex}] of frame ${exact.frames}` };
    }
    if (exact.frames % 10 === 0) for (const colour of exact.pixels) colours.add(colour);
  }
  return { colours: colours.size };
}

/** Returns a ROM that writes varying values to the TIA's registers at random cycles. */
function createRandomTiaRom(seed: number): Uint8Array {
  const random = new RandomBytes(seed);
  const [LDA, ADC, STA, NOP, JMP, VSYNC, WSYNC, HMOVE] = [0xa9, 0x69, 0x85, 0xea, 0x4c, 0, 2, 0x2a];
  const code = [STA, 0x80, LDA, 2, STA, VSYNC, STA, WSYNC, LDA, 0, STA, VSYNC, 0xa5, 0x80];
  while (code.length < 3700) {
    code.push(ADC, random.nextByte(), STA, 1 + (random.nextByte() % (HMOVE + 1)));
    code.push(...new Array(random.nextByte() % 4).fill(NOP));
    // 6502.ts copies unchanged lines instead of rendering them.
    if (random.nextByte() < 40) code.push(...new Array(1 + (random.nextByte() % 4)).fill([STA, WSYNC]).flat());
  }
  const rom = new Uint8Array(32_768);
  rom.set([...code, JMP, 0x00, 0xf1], 0x100);
  rom.set([0x00, 0xf1], 0xffc);
  return rom;
}

test.each([1, 2, 3, 4, 5, 6])(
  "both clocks produce the same video, audio and timing for random TIA writes (seed %i)",
  (seed) => {
    expect(compareClocks(createRandomTiaRom(seed), [], 60)).toEqual({
      colours: expect.toSatisfy((count) => count > 30),
    });
  },
);

test("both clocks produce the same video, audio and timing for the first 1500 frames of Mirewood", {
  timeout: 300_000,
}, () => {
  const directory = join(ROOT, "games", "mirewood");
  const replay = parseReplay(readFileSync(join(directory, "replays", "win.txt"), "utf8"), "win.txt");
  const { bin } = getMirewoodCartridge();
  expect(compareClocks(bin, replay, 1500)).toEqual({ colours: expect.toSatisfy((count) => count > 15) });
});
