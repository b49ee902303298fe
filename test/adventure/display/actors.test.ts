import { beforeEach, expect, test } from "vitest";
import {
  ACTOR_GAP,
  createSpriteMultiplexer,
  DEFAULT_ACTOR_SLOTS,
  hideActor,
  ROOM_HEIGHT,
  setActorSlotCount,
  showActor,
} from "../../../src/adventure/display/index.ts";
import { listDrawnSlots } from "../../../src/adventure/display/render.ts";
import { listComparisons, MAX_ACTOR_SLOTS } from "../../../src/adventure/display/sorting-networks.ts";
import { createSeededRandom, createSingleGroups, GRAPHICS, multiplexActors, showEmptyRoom } from "./fixtures.ts";

beforeEach(showEmptyRoom);

function runMultiplexer(frameCount: number, arrangeActors = multiplexActors): number[][] {
  return Array.from({ length: frameCount }, () => {
    arrangeActors();
    return listDrawnSlots();
  });
}

const countDrawnFrames = (drawLists: number[][], slot: number) =>
  drawLists.filter((slots) => slots.includes(slot)).length;

const listPermutations = (items: number[]): number[][] =>
  items.length === 0
    ? [[]]
    : items.flatMap((item) =>
        listPermutations(items.filter((candidate) => candidate !== item)).map((rest) => [item, ...rest]),
      );

test("actors with 8 blank lines between them are all drawn in one frame, in any slot order", () => {
  for (const slots of listPermutations([0, 1, 2, 3, 4, 5])) {
    for (const [rank, slot] of slots.entries()) showActor(slot, 0, 4 + 12 * rank, 0, false);
    expect(runMultiplexer(1)).toEqual([slots]);
  }
});

test("two actors with 6 blank lines between them are drawn in alternate frames", () => {
  showActor(0, 0, 20, 0, false);
  showActor(1, 0, 31, 0, false);
  expect(["0 1 0 1", "1 0 1 0"]).toContain(runMultiplexer(4).join(" "));
});

test.each([2, 3, 4, 5])(
  "%i actors on the same lines are drawn equally often, and an actor on other lines does not flicker",
  (actorCount) => {
    for (let slot = 0; slot < actorCount; slot++) showActor(slot, 20 * slot, 10 + ((slot * 3) % 5), 0, false);
    showActor(5, 0, 60, 0, false);
    runMultiplexer(DEFAULT_ACTOR_SLOTS);
    const drawLists = runMultiplexer(60);
    for (let slot = 0; slot < actorCount; slot++) expect(countDrawnFrames(drawLists, slot)).toBe(60 / actorCount);
    expect(countDrawnFrames(drawLists, 5)).toBe(60);
  },
);

test("of three actors that overlap in a chain, each is drawn in every other frame", () => {
  for (const slot of [0, 1, 2]) showActor(slot, 0, 10 + 8 * slot, 0, false);
  runMultiplexer(DEFAULT_ACTOR_SLOTS);
  const drawLists = runMultiplexer(20);
  expect([0, 1, 2].map((slot) => countDrawnFrames(drawLists, slot))).toEqual([10, 10, 10]);
});

test("an actor that extends past the bottom of the room is not drawn", () => {
  showActor(0, 0, 81, 0, false);
  expect(runMultiplexer(1)).toEqual([[]]);
});

test.each([
  [1, 3],
  [3, 10],
  [6, 100],
  [8, 15],
  [11, 15],
])(
  "with %i slots, drawn actors never overlap, an isolated actor never flickers, and each is drawn in turn",
  (slotCount, roomCount) => {
    setActorSlotCount(slotCount);
    const arrangeActors = createSpriteMultiplexer(GRAPHICS.actors, createSingleGroups(slotCount));
    const getRandomInt = createSeededRandom(4);
    for (let room = 0; room < roomCount; room++) {
      const actors = Array.from({ length: 1 + getRandomInt(slotCount) }, (_, slot) => {
        const frameIndex = GRAPHICS.actors.length - 1 - getRandomInt(12);
        const height = GRAPHICS.actors[frameIndex].rows.length;
        return { slot, frameIndex, height, y: getRandomInt(ROOM_HEIGHT), waitFrames: 0 };
      });
      type Actor = (typeof actors)[number];
      const hasOverlap = (a: Actor, b: Actor) =>
        a !== b && a.y < b.y + b.height + ACTOR_GAP && b.y < a.y + a.height + ACTOR_GAP;
      for (let slot = 0; slot < slotCount; slot++) hideActor(slot);
      runMultiplexer(1, arrangeActors);
      for (let frame = 0; frame < 40; frame++) {
        for (const actor of actors) {
          actor.y = Math.min(Math.max(actor.y + getRandomInt(5) - 2, ACTOR_GAP), ROOM_HEIGHT - actor.height);
          showActor(actor.slot, 0, actor.y, actor.frameIndex, false);
        }
        const drawn = runMultiplexer(1, arrangeActors)[0].map((slot) => actors[slot]);
        for (const actor of actors) {
          actor.waitFrames = drawn.includes(actor) ? 0 : actor.waitFrames + 1;
          if (actor.waitFrames === 0) expect(drawn.some((candidate) => hasOverlap(actor, candidate))).toBe(false);
          else expect(actors.some((candidate) => hasOverlap(actor, candidate))).toBe(true);
          if (frame >= 2 * slotCount) expect(actor.waitFrames).toBeLessThan(slotCount);
        }
      }
    }
  },
);

test("two actors of one group are drawn in alternate frames, and either alone in every frame", () => {
  setActorSlotCount(4);
  const arrangeActors = createSpriteMultiplexer(GRAPHICS.actors, [[0, 3], [1], [2]]);
  for (const slot of [0, 1, 3]) showActor(slot, 0, 64 - 20 * slot, 0, false);
  expect(["1,0 3,1 1,0 3,1", "3,1 1,0 3,1 1,0"]).toContain(runMultiplexer(4, arrangeActors).join(" "));
  hideActor(0);
  expect(runMultiplexer(2, arrangeActors).join(" ")).toBe("3,1 3,1");
  showActor(0, 0, 64, 0, false);
  hideActor(3);
  expect(runMultiplexer(2, arrangeActors).join(" ")).toBe("1,0 1,0");
});

test("each sorting network sorts every sequence of zeros and ones, and therefore every sequence", () => {
  for (let length = 1; length <= MAX_ACTOR_SLOTS; length++) {
    const comparisons = listComparisons(length);
    const unsortedInputs = Array.from({ length: 2 ** length }, (_, input) => input).filter((input) => {
      const bits = Array.from({ length }, (_, rank) => (input >> rank) & 1);
      for (const [first, second] of comparisons) if (bits[first] > bits[second]) [bits[first], bits[second]] = [0, 1];
      return bits.join("").includes("10");
    });
    expect(unsortedInputs).toEqual([]);
  }
});
