/** Steps a page's player with a fake clock, so that results do not depend on the machine's load. */
import type { Page } from "playwright-core";
import { readCanvasPixels } from "../support/browser.ts";

/** Also records the highest audio sample that the page plays, in `window.peakSample`. */
export const installFakeClock = (page: Page) =>
  page.addInitScript(`
    let [now, callbacks] = [0, []];
    window.requestAnimationFrame = (callback) => callbacks.push(callback);
    window.advanceFrames = (frames) => {
      for (let i = 0; i < frames; i++, now += 1000 / 60) for (const callback of callbacks.splice(0)) callback(now);
    };
    window.peakSample = 0;
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (when) {
      peakSample = Math.max(peakSample, ...this.buffer.getChannelData(0));
      start.call(this, when);
    };
  `);

export const advanceFrames = (page: Page, frameCount: number) => page.evaluate(`advanceFrames(${frameCount})`);

/** Returns the hero's horizontal displacement in the 20 frames after `action`. Nothing else in the room may move. */
export async function measureHeroMovement(page: Page, action: () => Promise<unknown>): Promise<number> {
  const before = await readCanvasPixels(page);
  await action();
  await advanceFrames(page, 20);
  const after = await readCanvasPixels(page);
  // Walls and floor cover more of a row than the hero, so a changed pixel with a rare colour belongs to the hero.
  const countColourInRow = (pixels: number[], index: number) =>
    pixels.slice(index - (index % 160), index - (index % 160) + 160).filter((colour) => colour === pixels[index])
      .length;
  const changedIndexes = [...after.keys()].filter((index) => after[index] !== before[index]);
  const findHeroCentre = (pixels: number[]) => {
    const heroIndexes = changedIndexes.filter((index) => countColourInRow(pixels, index) <= 8);
    return heroIndexes.reduce((sum, index) => sum + (index % 160), 0) / heroIndexes.length;
  };
  return findHeroCentre(after) - findHeroCentre(before);
}
