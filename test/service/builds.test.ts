import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { Inspector } from "../../src/adventure/debug/inspector.ts";
import { createBuildEnvironment } from "../../src/cli/studio/build-environment.ts";
import { createServiceHost } from "../../src/cli/studio/service-host.ts";
import { Atari } from "../../src/emulator/atari.ts";
import { FullBuilder } from "../../src/service/full-build.ts";
import { PreviewBuilder } from "../../src/service/preview-build.ts";
import type { BuildResult } from "../../src/service/protocol.ts";
import { BuildScheduler } from "../../src/service/scheduler.ts";
import { copyStarter, rewriteFile } from "../support/browser.ts";
import { withTemporaryDirectory } from "../support/tools.ts";

function renderMeadow(result, beforeRender?: (inspector: Inspector) => void) {
  const { rom, debugMap } = result.cartridge;
  const atari = new Atari(Uint8Array.fromBase64(rom));
  const inspector = new Inspector(atari, debugMap);
  inspector.startGameAt({ room: "meadow", x: 0, y: 40, items: [], keys: 0 });
  beforeRender?.(inspector);
  atari.runFrames(2);
  expect(inspector.scene).toMatchObject({ room: "meadow", enemies: [{ name: "slime" }, { name: "slime" }] });
  return atari.pixels.toHex();
}

const options = { tv: "ntsc", optimize: "balanced" } as const;
const replaceInFile = (root: string, file: string, pattern: string, replacement: string) =>
  rewriteFile(join(root, file), (text) => text.replace(pattern, replacement));

test("a preview and a RAM wall patch render the same pixels as a full build", () =>
  withTemporaryDirectory((directory) => {
    const environment = createBuildEnvironment({ root: copyStarter(directory), options });
    const [fullBuilder, previewBuilder] = [new FullBuilder(environment), new PreviewBuilder(environment)];
    const firstBuild = fullBuilder.buildFull();
    expect(fullBuilder.buildFull().milliseconds, "a reused result keeps its build time").toBe(firstBuild.milliseconds);
    previewBuilder.preparePreviews();
    expect(previewBuilder.buildPreview()).toBeUndefined();

    replaceInFile(directory, "sprites/enemies.txt", "########  ########  sky4", "#.#.#.#.  #.#.#.#.  red4");
    const spritePreview = previewBuilder.buildPreview();
    expect(renderMeadow(spritePreview) === renderMeadow(firstBuild)).toBe(false);

    replaceInFile(directory, "rooms/world.txt", "######.....######...........####", "######.....######..........#####");
    const fullBuild = fullBuilder.buildFull();
    const [before, after] = [firstBuild, fullBuild].map(
      ({ world }) => world?.layouts[world.rooms.find(({ name }) => name === "meadow")?.layout ?? 0].rows ?? [],
    );
    expect(renderMeadow(fullBuild) === renderMeadow(spritePreview)).toBe(false);
    expect(
      renderMeadow(spritePreview, (inspector) => inspector.patchWalls(before, after)) === renderMeadow(fullBuild),
    ).toBe(true);
    expect(renderMeadow(previewBuilder.buildPreview()) === renderMeadow(fullBuild)).toBe(true);

    replaceInFile(directory, "rooms/world.txt", "enemies slime slime", "enemies slime slmie");
    expect(previewBuilder.buildPreview()).toBeUndefined();
    expect(fullBuilder.buildFull()).toMatchObject({
      symbols: firstBuild.symbols,
      problems: [{ isError: true, text: expect.stringContaining("slmie") }],
    });

    replaceInFile(directory, "rooms/world.txt", "slmie", "green-toady");
    expect(previewBuilder.buildPreview()).toBeDefined();
    replaceInFile(directory, "enemies/green-toady.ts", "wait(", "wait(1 + ");
    expect(previewBuilder.buildPreview()).toBeUndefined();
  }));

test(
  "a preview is never exported, and the last verified cartridge replaces it if its full build exceeds the cycle budget",
  { timeout: 120_000 },
  () =>
    withTemporaryDirectory(async (directory) => {
      const root = copyStarter(directory);
      const expensiveLoop = "for (let n = 0; n < 60; n++) self.facing = (self.facing + n) & 3;";
      replaceInFile(root, "enemies/slime.ts", "*behave(self) {", `*behave(self) { ${expensiveLoop}`);
      replaceInFile(root, "rooms/world.txt", "enemies slime slime", "enemies slime");
      replaceInFile(root, "rooms/world.txt", "enemies green-toady slime", "enemies green-toady");
      const results: BuildResult[] = [];
      const scheduler = new BuildScheduler(createServiceHost({ root, options }), (result) => results.push(result));
      try {
        scheduler.requestBuild();
        const verifiedCartridge = await scheduler.getVerifiedCartridge();
        await scheduler.pendingPreparation;
        replaceInFile(root, "rooms/world.txt", "enemies slime", "enemies slime slime slime slime");
        scheduler.requestBuild();
        expect(await scheduler.getVerifiedCartridge()).toBe(verifiedCartridge);
        expect(
          results.map(({ cartridge, isPreview }) => (isPreview ? "preview" : cartridge === verifiedCartridge)),
        ).toEqual([true, "preview", true, false]);
        expect(results[3].problems[0].text).toContain("cycles");
      } finally {
        scheduler.close();
      }
    }),
);

test("a build with an infinite loop times out, and its diagnostic names the likely cause", () =>
  withTemporaryDirectory(async (root) => {
    writeFileSync(join(root, "game.ts"), "while (true) {}");
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const result = await new Promise<BuildResult>((resolve) => {
      new BuildScheduler(createServiceHost({ root, options }), resolve).requestBuild();
      void vi.runAllTimersAsync();
    }).finally(() => vi.useRealTimers());
    expect(result.problems).toEqual([expect.objectContaining({ text: expect.stringContaining("infinite loop") })]);
  }));
