import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { renderPlayerPage } from "../../src/cli/player-page.ts";
import { createTestRom } from "../emulator/test-rom.ts";
import {
  addFaultySlime,
  copyStarter,
  openPage,
  readCanvasPixels,
  runCli,
  withBrowser,
  withServer,
} from "../support/browser.ts";
import { testWith, withTemporaryDirectory } from "../support/tools.ts";
import { advanceFrames, installFakeClock, measureHeroMovement } from "./fake-clock.ts";

testWith(
  "chromium",
  "Mirewood starts, the keyboard and gamepad move the hero, and a save persists across a reload",
  () =>
    withServer(["play", "games/mirewood"], (url) =>
      withBrowser(async (browser) => {
        const { page, pageErrors } = await openPage(browser, url, { preparePage: installFakeClock });
        await advanceFrames(page, 100);
        const titlePixels = await readCanvasPixels(page);
        expect(new Set(titlePixels).size).toBeGreaterThan(2);
        await page.keyboard.press("Space");
        await advanceFrames(page, 30);
        expect(await readCanvasPixels(page)).not.toEqual(titlePixels);

        const rightMovement = await measureHeroMovement(page, () => page.keyboard.down("ArrowRight"));
        await page.keyboard.up("ArrowRight");
        const leftMovement = await measureHeroMovement(page, () =>
          page.evaluate("navigator.getGamepads = () => [null, { axes: [-1, 0], buttons: [] }]"),
        );
        expect([rightMovement > 5, leftMovement < -5]).toEqual([true, true]);
        expect(await page.evaluate("peakSample")).toBeGreaterThan(0);

        await page.evaluate("navigator.getGamepads = () => []");
        for (const key of ["Enter", "Space"]) {
          await page.keyboard.press(key);
          await advanceFrames(page, key === "Enter" ? 10 : 120);
        }
        await page.reload();
        await advanceFrames(page, 100);
        const countForegroundPixels = (pixels: number[]) => pixels.filter((colour) => colour !== pixels[0]).length;
        expect(countForegroundPixels(await readCanvasPixels(page)), "the title now offers to continue").toBeGreaterThan(
          countForegroundPixels(titlePixels),
        );

        await page.keyboard.press("p");
        await page.keyboard.press("Space");
        const pausedPixels = await readCanvasPixels(page);
        await advanceFrames(page, 20);
        expect(await readCanvasPixels(page)).toEqual(pausedPixels);

        const [download] = await Promise.all([page.waitForEvent("download"), page.locator("#download").click()]);
        expect([download.suggestedFilename(), readFileSync(await download.path()).length]).toEqual([
          "Mirewood.bin",
          32_768,
        ]);
        expect(pageErrors).toEqual([]);
      }),
    ),
);

testWith(
  "chromium",
  "a range fault shows its source line and a restart button, and the page fits a small viewport without scrolling",
  () =>
    withTemporaryDirectory((directory) =>
      withBrowser(async (browser) => {
        addFaultySlime(copyStarter(directory));
        expect(runCli(["export", directory]).status).toBe(0);
        const { page } = await openPage(browser, pathToFileURL(join(directory, "build", "index.html")).href, {
          device: { viewport: { width: 640, height: 360 } },
          preparePage: installFakeClock,
        });
        expect(await page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]")).toEqual([640, 360]);
        await advanceFrames(page, 60);
        const titleColours = new Set(await readCanvasPixels(page));
        await page.keyboard.press("Space");
        await advanceFrames(page, 120);
        expect(await page.locator("#crash").innerText()).toMatch(/stopped\s+range fault \d+ at enemies\/slime\.ts:\d+/);
        await page.getByRole("button", { name: "Restart" }).click();
        await advanceFrames(page, 60);
        expect([await page.locator("#crash").isVisible(), new Set(await readCanvasPixels(page))]).toEqual([
          false,
          titleColours,
        ]);
      }),
    ),
);

const isPaused = (page: Page) => page.locator("#overlay").isVisible();

testWith(["chromium", "dasm"], "an exported page escapes the title, and pauses when its tab is hidden", () =>
  withTemporaryDirectory((directory) =>
    withBrowser(async (browser) => {
      const title = "</script><img src=x onerror=fault()> $& <!--";
      const file = join(directory, "game.html");
      writeFileSync(file, renderPlayerPage({ title, tv: "ntsc", rom: createTestRom().toBase64() }));
      expect(readFileSync(file).length).toBeLessThan(300_000);
      const { page, pageErrors } = await openPage(browser, pathToFileURL(file).href);
      expect([await page.locator("h1").textContent(), await isPaused(page)]).toEqual([title, false]);

      await page.evaluate(
        "Object.defineProperty(document, 'hidden', { value: true }), document.dispatchEvent(new Event('visibilitychange'))",
      );
      expect(await isPaused(page)).toBe(true);
      await page.locator("#fullscreen").click();
      await page.waitForFunction("document.fullscreenElement");
      expect(pageErrors).toEqual([]);
    }),
  ),
);
