import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "vitest";
import { renderPlayerPage } from "../../src/cli/player-page.ts";
import { openPage, readCanvasPixels, withBrowser } from "../support/browser.ts";
import { assembleWithDasm } from "../support/dasm.ts";
import { testWith, withTemporaryDirectory } from "../support/tools.ts";
import { advanceFrames, installFakeClock } from "./fake-clock.ts";

/** The background's hue has one bit from INPT1 and one from INPT4. */
const SOURCE = `    processor 6502
    org $f000
Frame
    lda #2
    sta 0
    sta 2
    sta 2
    sta 2
    lda #0
    sta 0
    sta 1
    ldx #0
Line
    lda $09
    and #$80
    lsr
    sta $80
    lda $0c
    and #$80
    ora $80
    ora #$18
    sta 9
    sta 2
    dex
    bne Line
    jmp Frame
    org $fffc
    .word Frame, Frame
`;

testWith(["chromium", "dasm"], "X, a gamepad's B and a touch button are the second button, or else fire", () =>
  withTemporaryDirectory((directory) =>
    withBrowser(async (browser) => {
      const rom = assembleWithDasm(SOURCE).bytes.toBase64();
      for (const controller of ["genesis", "joystick"] as const) {
        const file = join(directory, `${controller}.html`);
        writeFileSync(file, renderPlayerPage({ title: "Pad", tv: "ntsc", rom, controllers: [controller] }));
        const { page } = await openPage(browser, pathToFileURL(file).href, {
          device: { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
          preparePage: installFakeClock,
        });
        const readColour = async (press: () => Promise<unknown>, release: () => Promise<unknown>) => {
          await press();
          await advanceFrames(page, 4);
          const colour = (await readCanvasPixels(page))[160 * 100 + 80];
          await release();
          await advanceFrames(page, 4);
          return colour;
        };
        const readKeyColour = (key: string) =>
          readColour(
            () => page.keyboard.down(key),
            () => page.keyboard.up(key),
          );
        const [idle, fire, second] = [await readKeyColour("q"), await readKeyColour("z"), await readKeyColour("x")];
        expect([second === idle, second === fire]).toEqual([false, controller === "joystick"]);

        const setGamepads = (list: string) => () => page.evaluate(`void (navigator.getGamepads = () => ${list})`);
        expect(
          await readColour(setGamepads("[{ axes: [], buttons: [{}, { pressed: true }] }]"), setGamepads("[]")),
        ).toBe(second);

        const button = page.locator("[data-touch=fire2]");
        expect(await button.count()).toBe(Number(controller === "genesis"));
        if (controller === "joystick") continue;
        const { x, y } = await button.boundingBox();
        const session = await page.context().newCDPSession(page);
        const touch = async () => {
          await session.send("Input.dispatchTouchEvent", {
            type: "touchStart",
            touchPoints: [{ x: x + 30, y: y + 30 }],
          });
          await page.locator("[data-held]").waitFor();
        };
        const release = () => session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
        expect(await readColour(touch, release)).toBe(second);
      }
    }),
  ),
);
