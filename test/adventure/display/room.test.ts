import { beforeEach, describe, expect, test } from "vitest";
import * as displayApi from "../../../src/adventure/display/index.ts";
import { FIRST_VISIBLE_LINE, renderScreen, SCREEN_WIDTH } from "../../../src/adventure/display/render.ts";
import { ROOM_LINE } from "../../../src/adventure/display/screen-layout.ts";
import { buildCartridge, type CartridgeOptions, describeFirstDifference } from "./cartridge.ts";
import { createSeededRandom, GRAPHICS, multiplexActors, showEmptyRoom, showRandomRoom } from "./fixtures.ts";

function createFrameChecker(options: CartridgeOptions = {}) {
  const game = buildCartridge(GRAPHICS, options);
  const atari = game.powerOn();
  return () => {
    expect(game.showFrame(atari)).toBe(19_912);
    expect(describeFirstDifference(atari.pixels, renderScreen(GRAPHICS, options.tv))).toBeUndefined();
    return atari.pixels;
  };
}

const expectReferenceFrame = createFrameChecker();
const WIDE_FRAME = GRAPHICS.actors.findIndex(({ wide }) => wide);

beforeEach(showEmptyRoom);

describe("the room kernel draws what the reference renderer draws", () => {
  test("with every object at every x and every y", () => {
    const getRandomInt = createSeededRandom(2);
    for (let step = 0; step < displayApi.ROOM_WIDTH; step++) {
      for (let cell = 0; cell < displayApi.WALL_BYTES; cell++) displayApi.display.cells[cell] = getRandomInt(256);
      for (const showSword of [displayApi.showHorizontalSword, displayApi.showVerticalSword]) {
        const mirrored = showSword === displayApi.showHorizontalSword;
        displayApi.showHero(step % 121, step % 81, step % GRAPHICS.hero.length, mirrored, false);
        showSword(step, (step + 4) % 88);
        displayApi.showProjectile(127 - step, step % 88);
        displayApi.showActor(0, step % 121, 4 + (step % 77), step % 40, mirrored);
        displayApi.showActor(1, step % 113, step % 77 < 30 ? 50 : 4, WIDE_FRAME, mirrored);
        multiplexActors();
        expectReferenceFrame();
      }
    }
  });

  test("with six actors, separated by the minimum gap", () => {
    for (let step = 0; step < 45; step++) {
      for (let slot = 0; slot < displayApi.getActorSlotCount(); slot++) {
        displayApi.showActor(slot, (step * 11 + slot * 47) % 121, 4 + (step % 17) + 12 * slot, slot, slot === step % 6);
      }
      multiplexActors();
      expectReferenceFrame();
    }
  });

  test.each<CartridgeOptions>([{ space: "superChip" }, { space: "zeroPage", tv: "pal60" }])(
    "in random rooms, %o",
    (options) => {
      const expectFrame = createFrameChecker(options);
      const getRandomInt = createSeededRandom(3);
      for (let room = 0; room < 100; room++) {
        showRandomRoom(getRandomInt);
        expectFrame();
      }
    },
  );
});

/**
 * The reference renderer reads the same record as the kernel, so these tests check the record's encoding of the
 * coordinates.
 */
describe("an object's pixels have the expected bounding box", () => {
  function measureBoundingBox(showObject: () => void) {
    const previousPixels = expectReferenceFrame().slice();
    showObject();
    multiplexActors();
    const changed = [...expectReferenceFrame().entries()].filter(([index, colour]) => colour !== previousPixels[index]);
    const columns = changed.map(([index]) => (index % SCREEN_WIDTH) - 16);
    const lines = changed.map(([index]) => Math.floor(index / SCREEN_WIDTH) + FIRST_VISIBLE_LINE - ROOM_LINE);
    return [Math.min(...columns), Math.max(...columns), Math.min(...lines), Math.max(...lines)];
  }

  test.each<[string, () => void, number[]]>([
    ["the hero", () => displayApi.showHero(120, 80, 0, false, true), [120, 127, 160, 175]],
    ["an actor", () => displayApi.showActor(3, 57, 30, 40, false), [57, 64, 60, 75]],
    ["an actor above the minimum y", () => displayApi.showActor(3, 0, 1, 40, false), [0, 7, 8, 23]],
    ["a wide actor", () => displayApi.showActor(0, 20, 72, WIDE_FRAME, false), [21, 36, 144, 175]],
    ["the horizontal sword", () => displayApi.showHorizontalSword(9, 84), [9, 16, 169, 170]],
    ["the vertical sword", () => displayApi.showVerticalSword(127, 1), [127, 127, 3, 14]],
    ["the projectile", () => displayApi.showProjectile(0, 0), [0, 3, 1, 6]],
  ])("%s", (_, showObject, expected) => expect(measureBoundingBox(showObject)).toEqual(expected));
});

test("the count is stored as BCD", () => {
  for (let count = 0; count < 100; count++) {
    displayApi.showCount(count);
    expect(displayApi.display.count.toString(16)).toBe(`${count}`);
  }
});
