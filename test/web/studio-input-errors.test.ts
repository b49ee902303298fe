/** Common input errors in the studio, and the recovery from each. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { addFaultySlime, copyStarter, openPage, rewriteFile, withBrowser, withServer } from "../support/browser.ts";
import { testWith, withTemporaryDirectory } from "../support/tools.ts";

const POLL_OPTIONS = { timeout: 60_000 };

async function fixRangeFault(page: Page, gameDirectory: string) {
  const fault = page.getByRole("alert").getByText(/range fault \d+ at enemies\/slime\.ts:\d+/);
  const readFaultLine = async () => Number(/slime\.ts:(\d+)/.exec(await fault.textContent())[1]);
  const faultLine = await readFaultLine();
  rewriteFile(join(gameDirectory, "enemies", "slime.ts"), (text) => `// The fault moves down.\n${text}`);
  await expect.poll(readFaultLine, POLL_OPTIONS).toBe(faultLine + 1);
  rewriteFile(join(gameDirectory, "enemies", "slime.ts"), (text) => text.replace("self.health += 9;", ""));
  await page.getByRole("alert").waitFor({ state: "detached" });
  await page.getByRole("button", { name: "Pause", pressed: false }).click();
}

async function shiftScriptLines(page: Page, gameDirectory: string) {
  const resumePoint = page.getByRole("list", { name: "Actors" }).getByText(/slime\.ts:\d+/);
  const readDisplayedLine = async () => Number((await resumePoint.textContent())?.split(":")[1]);
  await page.getByRole("button", { name: "Step", exact: true }).click();
  const before = await readDisplayedLine();
  rewriteFile(join(gameDirectory, "enemies", "slime.ts"), (text) => `// The ROM stays the same.\n${text}`);
  await expect.poll(readDisplayedLine, POLL_OPTIONS).toBe(before + 1);
}

async function fixMistypedLine(page: Page, readRoomsText: () => string) {
  await page.getByLabel("Add a line").fill("flor blue0");
  await page.keyboard.press("Enter");
  const line = page.locator("input[aria-invalid=true]");
  expect(await line.inputValue()).toBe("flor blue0");
  await line.fill("floor blue0");
  await page.keyboard.press("Enter");
  await expect.poll(readRoomsText, POLL_OPTIONS).toContain("\nfloor blue0\n");
}

async function undoAddedEnemy(page: Page, readRoomsText: () => string) {
  const dropdown = page.getByLabel("Add an enemy");
  await dropdown.focus();
  await dropdown.selectOption("green-toady");
  await expect.poll(readRoomsText, POLL_OPTIONS).toContain("start at s\nenemies slime green-toady\n");
  await page.keyboard.press("Control+z");
  await expect.poll(readRoomsText, POLL_OPTIONS).toContain("start at s\nenemies slime\n");
  await page.keyboard.press("ArrowDown");
  expect(await page.getByRole("button", { name: "Remove slime" }).count()).toBe(1);
  await page.keyboard.press("Escape");
}

async function addItemOnOccupiedCell(page: Page, readRoomsText: () => string) {
  const tileMap = page.getByRole("button", { name: /^The walls of/ });
  const { width = 0, height = 0 } = (await tileMap.boundingBox()) ?? {};
  const position = { x: (20.5 * width) / 32, y: (7.5 * height) / 11 };
  await page.getByRole("button", { name: "Item", exact: true }).click();
  await tileMap.click({ position });
  const errorNotice = page.getByText("is occupied");
  await errorNotice.waitFor();
  await page.keyboard.press("1");
  await errorNotice.waitFor({ state: "detached" });
  await page.keyboard.press("2");
  await tileMap.click({ position, button: "right" });
  await expect.poll(readRoomsText, POLL_OPTIONS).not.toContain("sign at");
}

testWith(
  "chromium",
  "a range fault, a mistyped line, an unintended enemy and an occupied cell are each recoverable",
  () =>
    withTemporaryDirectory((gameDirectory) => {
      addFaultySlime(copyStarter(gameDirectory));
      const readRoomsText = () => readFileSync(join(gameDirectory, "rooms", "world.txt"), "utf8");
      return withServer(["studio", gameDirectory], (url) =>
        withBrowser(async (browser) => {
          const { page, pageErrors } = await openPage(browser, url);
          await fixRangeFault(page, gameDirectory);
          await shiftScriptLines(page, gameDirectory);
          for (const runStep of [fixMistypedLine, undoAddedEnemy, addItemOnOccupiedCell])
            await runStep(page, readRoomsText);
          expect(pageErrors).toEqual([]);
        }),
      );
    }),
  300_000,
);
