/** Measures the wall-clock speed of an exported game in Chromium, with video and audio enabled. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import type { BasicKey } from "../src/emulator/keys.ts";
import { iterateFrameKeys, parseReplay } from "../src/emulator/replay.ts";
import { GAMEPAD_BINDINGS } from "../src/web/player/gamepads.ts";
import { openPage, ROOT, runCli, withBrowser } from "../test/support/browser.ts";
import { findTool, withTemporaryDirectory } from "../test/support/tools.ts";
import { formatTable } from "./table.ts";

const WARM_UP_FRAMES = 120;
const MEASURED_FRAMES = 1200;
/** Chromium's CPU throttling rates, which simulate slower devices. */
const SLOWDOWNS = [1, 2, 4];

/** The player polls the gamepads once per frame, so this mock both plays a replay and counts the frames. */
const createGamepadScript = (buttonsByFrame: readonly (readonly number[])[]): string => `
  const held = ${JSON.stringify(buttonsByFrame)};
  const waiting = [];
  let frame = 0;
  window.framesFromNow = (count) => new Promise((resolve) => { waiting[frame + count] = resolve; });
  window.clock = () => ({ frame, time: performance.now() });
  navigator.getGamepads = () => {
    const buttons = Array.from({ length: 16 }, (_, button) => ({ pressed: held[frame]?.includes(button) }));
    waiting[++frame]?.();
    return [{ axes: [], buttons }];
  };
`;

async function measurePlayer(browser: Browser, file: string, gamepad: string, slowdown: number): Promise<string[]> {
  const { page, pageErrors } = await openPage(browser, pathToFileURL(file).href, {
    preparePage: (newPage) => newPage.addInitScript(gamepad),
  });
  const cdpSession = await page.context().newCDPSession(page);
  await cdpSession.send("Performance.enable", { timeDomain: "threadTicks" });
  await cdpSession.send("Emulation.setCPUThrottlingRate", { rate: slowdown });
  // The browser starts audio only after a user gesture.
  await page.keyboard.press("q");

  const sampleAfterFrames = async (frames: number): Promise<{ frame: number; time: number; busy: number }> => {
    const clock: { frame: number; time: number } = await page.evaluate(`framesFromNow(${frames}).then(clock)`);
    const { metrics } = await cdpSession.send("Performance.getMetrics");
    return { ...clock, busy: 1000 * (metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN) };
  };
  const [start, end] = [await sampleAfterFrames(WARM_UP_FRAMES), await sampleAfterFrames(MEASURED_FRAMES)];
  await page.close();
  if (pageErrors.length > 0) throw new Error(pageErrors.join("\n"));
  const frames = end.frame - start.frame;
  return [
    slowdown === 1 ? "this machine" : `slowed ${slowdown} times`,
    ((1000 * frames) / (end.time - start.time)).toFixed(1),
    ((end.busy - start.busy) / frames).toFixed(1),
  ];
}

/** `dist` must be built. */
export async function reportPlayer(gameDirectory = "games/mirewood"): Promise<void> {
  if (!findTool("chromium")) return console.log("The player is not measured: chromium is not on the PATH.\n");
  const replay = join(ROOT, gameDirectory, "replays", "win.txt");
  const keys = iterateFrameKeys(
    parseReplay(readFileSync(replay, "utf8"), replay),
    2 * (WARM_UP_FRAMES + MEASURED_FRAMES),
  );
  const gamepad = createGamepadScript(
    [...keys].map((heldKeys) => heldKeys.map((key) => GAMEPAD_BINDINGS[key as BasicKey][0])),
  );
  await withTemporaryDirectory(async (temporaryDirectory) => {
    const file = join(temporaryDirectory, "index.html");
    const { status, stderr } = runCli(["export", gameDirectory, "-o", file]);
    if (status !== 0) throw new Error(stderr);
    await withBrowser(async (browser) => {
      const rows: string[][] = [];
      for (const slowdown of SLOWDOWNS) rows.push(await measurePlayer(browser, file, gamepad, slowdown));
      console.log(
        `The export of ${gameDirectory} in Chromium ${browser.version()}, over ${MEASURED_FRAMES} frames of win.txt`,
      );
      console.log(formatTable([["processor", "frames/s", "CPU ms per frame, of 16.7"], ...rows]));
    });
  });
}
