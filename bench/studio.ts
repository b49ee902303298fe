/** Times the studio in Chromium, from saving a file until the page has drawn the same room from a new cartridge. */
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page } from "playwright-core";
import { VISIBLE_HEIGHT } from "../src/adventure/debug/screen.ts";
import { openPage, ROOT, withBrowser, withServer } from "../test/support/browser.ts";
import { findTool, withTemporaryDirectory } from "../test/support/tools.ts";
import { CODE_EDIT, CONTENT_EDITS, type FileEdit } from "./edits.ts";
import { formatTable } from "./table.ts";

/** Odd, because runs alternately apply and revert the edit, and it must remain applied. */
const RUN_COUNT = 5;
/** The delay between a completed build and the next edit. */
const EDIT_DELAY_MS = 2500;

/** While the game is paused, the player draws only when it receives a new cartridge. */
const DRAW_TIMESTAMP_SCRIPT = `
  const { putImageData } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.putImageData = function (...args) {
    putImageData.apply(this, args);
    if (this.canvas.height === ${VISIBLE_HEIGHT}) window.drawnAt ??= Date.now();
  };
`;

async function measureEditLatency(
  page: Page,
  gameDirectory: string,
  [title, file, from, to]: FileEdit,
): Promise<string[]> {
  const originalText = readFileSync(join(gameDirectory, file), "utf8");
  if (!from.test(originalText)) throw new Error(`${file} has no match for ${from}`);
  const seconds: number[] = [];
  for (let run = 0; run < RUN_COUNT; run++) {
    await sleep(EDIT_DELAY_MS);
    await page.evaluate("window.drawnAt = undefined");
    const saveTime = Date.now();
    writeFileSync(join(gameDirectory, file), run % 2 === 0 ? originalText.replace(from, to) : originalText);
    const drawTime = await page.waitForFunction("window.drawnAt", undefined, { polling: 200 });
    seconds.push((Number(await drawTime.jsonValue()) - saveTime) / 1000);
    await page.getByText("Built in").waitFor();
  }
  seconds.sort((a, b) => a - b);
  return [title, seconds[RUN_COUNT >> 1].toFixed(2), seconds[RUN_COUNT - 1].toFixed(2)];
}

/** `dist` must be built. */
export async function reportStudio(): Promise<void> {
  if (!findTool("chromium")) return console.log("The studio is not measured: chromium is not on the PATH.\n");
  await withTemporaryDirectory((gameDirectory) => {
    cpSync(join(ROOT, "games", "mirewood"), gameDirectory, { recursive: true });
    return withServer(["studio", gameDirectory], (url) =>
      withBrowser(async (browser) => {
        const { page } = await openPage(browser, url, {
          preparePage: (newPage) => newPage.addInitScript(DRAW_TIMESTAMP_SCRIPT),
        });
        await page.getByText("Built in").waitFor();
        await page.getByRole("combobox", { name: "Room" }).selectOption("causeway");
        for (const name of ["Play this room", "Pause"]) await page.getByRole("button", { name, exact: true }).click();
        const rows: string[][] = [];
        for (const edit of [...CONTENT_EDITS, CODE_EDIT])
          rows.push(await measureEditLatency(page, gameDirectory, edit));
        console.log(
          `The studio on Mirewood, from a save to the new cartridge on the screen; seconds, in ${RUN_COUNT} runs`,
        );
        console.log(formatTable([["", "median", "slowest"], ...rows]));
      }),
    );
  });
}
