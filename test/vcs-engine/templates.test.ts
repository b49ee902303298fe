import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { iterateFrameKeys, parseReplay } from "../../src/emulator/replay.ts";
import { buildGame } from "../../src/service/engines.ts";
import { assembleWithDasm } from "../support/dasm.ts";
import { createEditedProject, openRepositoryProject } from "../support/projects.ts";
import { runStella } from "../support/stella.ts";
import { testWith } from "../support/tools.ts";
import { buildSource, powerOn } from "./support.ts";

const FRAME_COUNT = 200;

const listCodeBlocks = (page, language) =>
  [...readFileSync(`docs/${page}.md`, "utf8").matchAll(new RegExp(`\`\`\`${language}\\n(.*?)\\n\`\`\``, "gs"))].map(
    ([, code]) => code,
  );

for (const name of ["arcade", "kernel"])
  testWith(
    ["stella", "dasm"],
    `the ${name} template is 4K, dasm reassembles it, and Stella plays its demo as the player does`,
    () => {
      const build = buildGame(openRepositoryProject(`templates/${name}`));
      expect([build.report.scheme, build.warnings, build.report.checks]).toEqual(["4K", [], []]);
      expect(assembleWithDasm(build.formatTextFiles().asm).bytes).toEqual(build.bin);

      const replay = parseReplay(readFileSync(`templates/${name}/replays/demo.txt`, "utf8"), "demo.txt");
      const stella = runStella(build.bin, { frames: FRAME_COUNT, replay });
      const { atari } = powerOn(build);
      for (const keys of iterateFrameKeys(replay, FRAME_COUNT).drop(1)) {
        atari.holdKeys(keys);
        atari.runFrame();
      }
      expect(stella.steadyFrames).toBe(FRAME_COUNT - 10);
      expect(Buffer.compare(stella.pixels.subarray(0, 192 * 160), atari.pixels.subarray(0, 192 * 160))).toBe(0);
    },
  );

test("the manual's minimal game has at most 20 lines and 1.5K of ROM", () => {
  const [code] = listCodeBlocks("vcs", "ts");
  const { report } = buildSource(code);
  expect(code.split("\n").length).toBeLessThanOrEqual(20);
  expect([report.scheme, report.rom.used <= 1536, 128 - report.ram.used]).toEqual(["4K", true, 113]);
});

test("the games of the tutorial and of the kernel manual build", () => {
  const [sprites] = listCodeBlocks("vcs-tutorial", "text");
  for (const code of [...listCodeBlocks("vcs-tutorial", "ts").slice(0, 2), ...listCodeBlocks("kernels", "ts")]) {
    const files = createEditedProject(
      { "game.ts": code, "sprites/orchard.txt": sprites },
      openRepositoryProject("templates/arcade"),
    );
    expect(powerOn(buildGame(files)).atari.runFrame()).toBe(262 * 76);
  }
});
