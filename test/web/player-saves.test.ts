/** Saving and input in the player. All tests share one browser and one export of the starter. */
import { mkdtempDisposableSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { BrowserContext, Page } from "playwright-core";
import { afterAll, afterEach, expect } from "vitest";
import { SYMBOLS } from "../../src/adventure/features/saves/password.ts";
import { copyStarter, PHONE, readCanvasPixels, rewriteFile, runCli, withServer } from "../support/browser.ts";
import { testWith } from "../support/tools.ts";
import { advanceFrames, installFakeClock } from "./fake-clock.ts";
import { findScreenTexts, readScreenTexts } from "./screen-text.ts";
import { shareBrowser } from "./shared-browser.ts";

/** Enough for any SaveKey operation. */
const SAVEKEY_FRAMES = 200;
const STATUSES = ["FIRE: SAVE", "OVERWRITE?", "NOT SAVED!", "SAVED"];

const directory = mkdtempDisposableSync(join(tmpdir(), "toady2600-"));
const gameDirectory = copyStarter(join(directory.path, "game"));
const exportPath = join(gameDirectory, "build", "index.html");
rewriteFile(join(gameDirectory, "game.ts"), (text) =>
  text
    .replace(/^\s*saves:.*\n/m, "")
    .replace(/title: .*/, 'title: "Toad Forest", saves: { name: "toad-forest", version: 1 },'),
);
expect(runCli(["export", gameDirectory]).stderr).toBe("");
afterAll(() => directory.remove());

const getBrowser = shareBrowser();
let context: BrowserContext;
afterEach(() => context?.close());

function testInBrowser(name, body, device = {}) {
  testWith("chromium", name, async () => {
    context = await (await getBrowser()).newContext(device);
    await body();
  });
}

async function openTab(initScript = "", url = pathToFileURL(exportPath).href): Promise<Page> {
  const page = await context.newPage();
  await installFakeClock(page);
  await page.addInitScript(initScript);
  await page.goto(url);
  await advanceFrames(page, 100);
  return page;
}

async function pressKey(page: Page, key: string, frameCount = 10) {
  await page.keyboard.press(key);
  await advanceFrames(page, frameCount);
}

const canContinue = async (page: Page) => (await findScreenTexts(page, "CONTINUE")).length > 0;
const readStorage = (page: Page) => page.evaluate("JSON.stringify({ ...localStorage })");
const readStatus = async (page: Page) => (await findScreenTexts(page, ...STATUSES))[0];

/** Selects the first option of the title screen, and opens the pause screen. */
async function startAndPause(page: Page, frameCount = 30) {
  await pressKey(page, "Space", frameCount);
  await pressKey(page, "Enter");
}

async function pressSave(page: Page) {
  await pressKey(page, "Space", SAVEKEY_FRAMES);
  return readStatus(page);
}

async function openTabAndSave(initScript?: string, url?: string) {
  const page = await openTab(initScript, url);
  await startAndPause(page);
  return { page, status: await pressSave(page) };
}

async function exportSave(page: Page) {
  await page.getByRole("button", { name: "Saves" }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Export save" }).click(),
  ]);
  return readFileSync(await download.path(), "utf8");
}

async function importSave(page: Page, text: string) {
  await page
    .locator("#save-file")
    .setInputFiles({ name: "a.json", mimeType: "application/json", buffer: Buffer.from(text) });
  await page.locator("#saves-message:not(:empty)").waitFor();
  return page.locator("#saves-message").textContent();
}

testInBrowser("two tabs ask before they replace each other's save, and the last save continues", async () => {
  const [firstTab, secondTab] = [await openTab(), await openTab()];
  for (const page of [firstTab, secondTab]) await startAndPause(page);
  expect(await pressSave(firstTab)).toBe("SAVED");
  const firstSave = await readStorage(firstTab);
  await expect.poll(() => readStorage(secondTab)).toBe(firstSave);
  expect([await pressSave(secondTab), await readStorage(secondTab)]).toEqual(["OVERWRITE?", firstSave]);
  expect([await pressSave(secondTab), await pressSave(secondTab)]).toEqual(["SAVED", "SAVED"]);
  await expect.poll(() => readStorage(firstTab)).toBe(await readStorage(secondTab));
  await secondTab.close();

  expect([await pressSave(firstTab), await pressSave(firstTab)]).toEqual(["OVERWRITE?", "SAVED"]);
  // A tab saves without asking only if the newest save is its own.
  expect(await pressSave(firstTab)).toBe("SAVED");
  expect(await canContinue(await openTab())).toBe(true);
});

testInBrowser("a double tap of fire in a new game does not replace the save", async () => {
  await openTabAndSave();
  const page = await openTab();
  const save = await readStorage(page);
  await pressKey(page, "ArrowDown");
  await startAndPause(page);
  await pressKey(page, "Space", 8);
  expect([await pressSave(page), await readStorage(page)]).toEqual(["OVERWRITE?", save]);
});

testInBrowser("Enter starts the game, and accepts a typed password", async () => {
  const page = await openTab();
  await pressKey(page, "Enter", 30);
  await pressKey(page, "Enter");
  expect(await readStatus(page)).toBe("FIRE: SAVE");
  const [password] = (await readScreenTexts(page))
    .filter((text) => [...text].every((character) => SYMBOLS.includes(character)))
    .sort((a, b) => b.length - a.length);

  const newPage = await openTab();
  for (const key of ["ArrowDown", "Enter"]) await pressKey(newPage, key);
  expect(await findScreenTexts(newPage, "FIRE: ENTER")).toHaveLength(1);
  const keys = [...password].flatMap((symbol) => [...new Array(SYMBOLS.indexOf(symbol)).fill("ArrowUp"), "ArrowRight"]);
  await newPage.evaluate(`for (const code of ${JSON.stringify(keys)}) {
    for (const type of ["keydown", "keyup"]) document.body.dispatchEvent(new KeyboardEvent(type, { code, key: code, bubbles: true }));
    advanceFrames(2);
  }`);
  await pressKey(newPage, "Enter", 30);
  await pressKey(newPage, "Enter");
  expect(await findScreenTexts(newPage, "FIRE: SAVE", password)).toHaveLength(2);
});

testInBrowser("a save continues after the title has changed", async () => {
  expect((await openTabAndSave()).status).toBe("SAVED");
  const renamedPath = join(gameDirectory, "build", "renamed.html");
  writeFileSync(renamedPath, readFileSync(exportPath, "utf8").replace('"title":"Toad Forest"', '"title":"Renamed"'));
  const page = await openTab("", pathToFileURL(renamedPath).href);
  expect([await page.title(), await canContinue(page)]).toEqual(["Renamed", true]);
});

testInBrowser("a save continues after play has moved to another port", () =>
  withServer(["play", gameDirectory], (firstUrl) =>
    withServer(["play", gameDirectory], async (secondUrl) => {
      expect((await fetch(new URL("/", firstUrl))).status).toBe(403);
      expect((await openTabAndSave("", firstUrl)).status).toBe("SAVED");
      expect(await canContinue(await openTab("", secondUrl))).toBe(true);
    }),
  ),
);

for (const title of ["Toad Forest", "An earlier title"]) {
  testInBrowser(`a save that the 0.1.0 player stored under "${title}" continues`, async () => {
    const legacyStorage = readFileSync(new URL("browser-save-0.1.0.json", import.meta.url), "utf8").replaceAll(
      "Toad Forest",
      title,
    );
    const page = await openTab(`Object.assign(localStorage, ${legacyStorage})`);
    expect(await canContinue(page)).toBe(true);
    await startAndPause(page, SAVEKEY_FRAMES);
    expect(await pressSave(page)).toBe("SAVED");
  });
}

const REFUSE_STORAGE =
  "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('', 'SecurityError') } })";
const REFUSE_WRITES = "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }";

for (const [cause, initScript] of Object.entries({ refused: REFUSE_STORAGE, full: REFUSE_WRITES })) {
  testInBrowser(
    `if storage is ${cause}, the game says so, and an exported save continues after an import`,
    async () => {
      const { page, status } = await openTabAndSave(initScript);
      expect([status, await page.locator("#unsaved").isVisible()]).toEqual(["NOT SAVED!", true]);
      const saveText = await exportSave(page);
      expect(await importSave(page, saveText)).toContain("will replace");
      await page.getByRole("button", { name: "Replace and restart" }).click();
      await advanceFrames(page, 100);
      expect(await canContinue(page)).toBe(true);
    },
  );
}

testInBrowser("an imported save is stored, and any other file is rejected", async () => {
  const { page } = await openTabAndSave();
  const saveText = await exportSave(page);
  await page.evaluate("localStorage.clear()");
  for (const [text, message] of [
    [saveText.slice(0, -9), "is not a save file"],
    [saveText.replace("toad-forest", "other"), "belongs to another game"],
    [`\uFEFF${saveText}\r\n`, "will replace"],
  ]) {
    await importSave(page, text);
    await page.getByText(message).waitFor();
    expect(await page.evaluate("localStorage.length")).toBe(0);
  }
  await page.getByRole("button", { name: "Replace and restart" }).click();
  expect(await canContinue(await openTab())).toBe(true);
});

const setGamepad = (page: Page, mapping: string, pressedButton?: number) =>
  page.evaluate(
    `navigator.getGamepads = () => [{ mapping: "${mapping}", axes: [], buttons: { ${pressedButton}: { pressed: true } } }]`,
  );

/** Starts a game, and returns a function that tests whether `action` changes the screen, in which nothing else moves. */
async function startGame(page: Page) {
  await pressKey(page, "Space", 100);
  const pixels = (await readCanvasPixels(page)).join();
  return async (action: () => Promise<unknown>) => {
    await action();
    await advanceFrames(page, 20);
    return (await readCanvasPixels(page)).join() !== pixels;
  };
}

testInBrowser(
  "Reset is ignored while the player is paused, and on a gamepad without the standard mapping",
  async () => {
    const page = await openTab();
    const changesScreen = await startGame(page);
    const pressResetWhilePaused = async () => {
      for (const key of ["p", "F2", "p"]) await pressKey(page, key, 2);
    };
    expect(await changesScreen(pressResetWhilePaused)).toBe(false);
    expect(await changesScreen(() => setGamepad(page, "", 8))).toBe(false);
    expect(await changesScreen(() => setGamepad(page, "standard", 8))).toBe(true);
  },
);

testInBrowser("a gamepad alone starts and resumes the game", async () => {
  const page = await openTab();
  await setGamepad(page, "standard", 0);
  await advanceFrames(page, 30);
  expect(await findScreenTexts(page, "NEW GAME")).toEqual([]);
  await pressKey(page, "p");
  expect(await page.locator("#overlay").isVisible()).toBe(true);
  await setGamepad(page, "standard", 9);
  await advanceFrames(page, 10);
  expect([await page.locator("#overlay").isVisible(), await readStatus(page)]).toEqual([false, undefined]);
});

testInBrowser(
  "on a phone, Reset must be held, targets are 44 px, sound ignores the silent switch, and there is help",
  async () => {
    const page = await openTab("navigator.audioSession = { type: 'auto' }");
    const changesScreen = await startGame(page);
    const resetButton = page.locator("[data-touch=reset]");
    expect(await changesScreen(() => resetButton.tap())).toBe(false);
    const holdReset = async () => {
      const { x, y } = await resetButton.boundingBox();
      const session = await context.newCDPSession(page);
      await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: x + 20, y: y + 20 }] });
      await page.locator("[data-held]").waitFor();
      await advanceFrames(page, 60);
      await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    };
    expect(await changesScreen(holdReset)).toBe(true);
    expect(await page.evaluate("navigator.audioSession.type")).toBe("playback");

    await page.getByRole("button", { name: "Help" }).tap();
    expect(await page.getByRole("dialog").innerText()).toMatch(/Move.*Fire.*Select.*Reset.*Pause.*Mute.*Full screen/s);
    const targets = await page.locator("button:visible, [data-touch]").all();
    const boxes = await Promise.all(targets.map((target) => target.boundingBox()));
    expect(Math.min(...boxes.flatMap(({ width, height }) => [width, height]))).toBeGreaterThanOrEqual(44);
  },
  PHONE,
);
