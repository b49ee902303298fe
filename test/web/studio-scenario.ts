import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { expect } from "vitest";
import { parseReplay } from "../../src/emulator/replay.ts";
import { openPage, PHONE, readCanvasPixels } from "../support/browser.ts";
import { advanceFrames, installFakeClock, measureHeroMovement } from "./fake-clock.ts";

const getButton = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const waitForBuild = (page: Page) => page.getByLabel("Build").getByText("Built in").waitFor();
const readFrameNumber = async (page: Page) => Number((await page.getByText(/^frame \d+$/).textContent())?.slice(6));

async function paintOverSpawnPoint(page: Page, readRoomsText: () => string) {
  const point = page
    .getByRole("list", { name: "Spawn points" })
    .getByRole("listitem")
    .filter({ hasNotText: "unsafe" })
    .first();
  const [pointNumber, column, row] = ((await point.textContent()) ?? "").split(/\D+/).map(Number);
  const statusItem = page
    .getByRole("list", { name: "Spawn points" })
    .getByRole("listitem")
    .nth(pointNumber - 1);
  const box = await page.getByRole("button", { name: /^The walls of/ }).boundingBox();
  if (!box) throw new Error("the room's tile map has no bounding box");
  const moveMouse = (x: number) =>
    page.mouse.move(box.x + ((x + 0.5) * box.width) / 32, box.y + ((row + 0.5) * box.height) / 11);

  const before = readRoomsText().split("\n");
  await moveMouse(column);
  await page.mouse.down();
  await moveMouse(column + 1);
  await statusItem.getByText("unsafe: overlaps a wall").waitFor();
  await page.mouse.up();
  await expect
    .poll(
      () =>
        readRoomsText()
          .split("\n")
          .filter((line, index) => line !== before[index])
          .map((line) => line.slice(column, column + 2)),
      { timeout: 30_000 },
    )
    .toEqual(["##"]);
}

async function debugEnemyScript(page: Page) {
  await getButton(page, "Play this room").click();
  await page.getByText("Playing meadow").waitFor();
  await page
    .getByRole("list", { name: "Actors" })
    .getByText(/enemies\/green-toady\.ts:\d+: .*yield/)
    .waitFor();
  await getButton(page, "Step").click();
  const frame = await readFrameNumber(page);
  await getButton(page, "Step").click();
  expect(await readFrameNumber(page)).toBe(frame + 1);
  await getButton(page, "Rewind").click();
  expect(await readFrameNumber(page)).toBeLessThan(frame + 1);
}

async function recoverFromBuildError(page: Page, scriptPath: string) {
  const originalText = readFileSync(scriptPath, "utf8");
  writeFileSync(scriptPath, originalText.replace("yield* wait(30)", "yield* wait(Math.random())"));
  await page
    .getByRole("list", { name: "Problems" })
    .getByText(/enemies\/green-toady\.ts:\d+:\d+/)
    .waitFor();
  await page.getByText("Last successful build").waitFor();
  const frame = await readFrameNumber(page);
  await getButton(page, "Step").click();
  expect(await readFrameNumber(page)).toBe(frame + 1);

  writeFileSync(scriptPath, originalText.replace("health: 4", "health: 9"));
  await page.getByRole("list", { name: "Actors" }).getByText("health 9").waitFor();
  await page.getByText("Playing meadow").waitFor();
}

async function playWithTouch(browser: Browser, file: string) {
  const { page, pageErrors } = await openPage(browser, pathToFileURL(file).href, {
    device: PHONE,
    preparePage: installFakeClock,
  });
  const getElementCentre = (selector: string): Promise<{ x: number; y: number }> =>
    page.evaluate(
      `(({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 }))(document.querySelector("${selector}").getBoundingClientRect())`,
    );
  await advanceFrames(page, 60);
  const titlePixels = await readCanvasPixels(page);
  const [fire, stick] = [await getElementCentre(".fire"), await getElementCentre(".stick")];
  await page.touchscreen.tap(fire.x, fire.y);
  await advanceFrames(page, 30);
  expect(await readCanvasPixels(page)).not.toEqual(titlePixels);

  const cdpSession = await page.context().newCDPSession(page);
  const pushStick = () =>
    cdpSession.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ ...stick, x: stick.x + 50 }] });
  expect(await measureHeroMovement(page, pushStick)).toBeGreaterThan(5);
  expect([await page.evaluate("document.documentElement.scrollWidth"), pageErrors]).toEqual([PHONE.viewport.width, []]);
}

/** Runs a typical first editing session on a fresh copy of the starter in `gameDirectory`. */
export async function runStudioScenario(browser: Browser, url: string, gameDirectory: string) {
  const readRoomsText = () => readFileSync(join(gameDirectory, "rooms", "world.txt"), "utf8");
  const { page, pageErrors } = await openPage(browser, url);
  await waitForBuild(page);
  await getButton(page, "Pause").click();
  await getButton(page, "Map").click();
  await getButton(page, "Room meadow").dblclick();

  await paintOverSpawnPoint(page, readRoomsText);
  await getButton(page, "Remove slime").first().click();
  await page.getByLabel("Add an enemy").selectOption("green-toady");
  await page.getByLabel("Add an enemy").blur();
  await expect.poll(readRoomsText, { timeout: 30_000 }).toContain("enemies slime green-toady\n");
  await debugEnemyScript(page);
  await recoverFromBuildError(page, join(gameDirectory, "enemies", "green-toady.ts"));

  await getButton(page, "Record").click();
  await page.keyboard.press("Space");
  await page.keyboard.press(".");
  await getButton(page, "Record").click();
  const noticeText = (await page.getByText(/Saved replays/).textContent()) ?? "";
  const replayName = readdirSync(join(gameDirectory, "replays")).find((name) => noticeText.includes(name)) ?? "";
  expect(parseReplay(readFileSync(join(gameDirectory, "replays", replayName), "utf8"), replayName)[0].keys).toEqual([
    "fire",
  ]);

  const [download] = await Promise.all([page.waitForEvent("download"), getButton(page, "Export").click()]);
  const file = join(gameDirectory, download.suggestedFilename());
  await download.saveAs(file);
  expect(JSON.parse(readFileSync(join(gameDirectory, "toady.lock.json"), "utf8")).releases).toHaveLength(1);
  expect(pageErrors).toEqual([]);
  await page.close();
  await playWithTouch(browser, file);
}
