import { expect, test } from "vitest";
import { createPianoRollPaths, ROLL_HEIGHT } from "../../src/web/studio/views/piano-roll.ts";

/** The AUDC values of the square voice's waveforms, whose periods are 2 and 6 clock ticks. */
const [SHORT_SQUARE, LONG_SQUARE] = [4, 12];
const NOISE = 8;

const createNote = (control: number, divider: number, volume = 8) => ({ control, divider, volume, frames: 10 });

const parseBars = (path: string) =>
  [...path.matchAll(/M([^ ]+) ([^h]+)h([^M]+)/g)].map(([, x, y, width]) => ({ x: +x, y: +y, width: +width }));

test("notes an octave apart are evenly spaced from the bottom to the top, across a change of waveform", () => {
  // The periods are 96, 48, 24, 12 and 6 ticks. The dividers alone are not monotonic.
  const notes = [
    createNote(LONG_SQUARE, 15),
    createNote(LONG_SQUARE, 7),
    createNote(SHORT_SQUARE, 11),
    createNote(SHORT_SQUARE, 5),
    createNote(SHORT_SQUARE, 2),
  ];
  expect(parseBars(createPianoRollPaths([notes])[0])).toEqual(
    [1, 0.75, 0.5, 0.25, 0].map((fraction, index) => ({ x: 10 * index, y: fraction * ROLL_HEIGHT, width: 9 })),
  );
});

test("a rest has a duration but no bar, and all channels share one pitch axis", () => {
  const paths = createPianoRollPaths([
    [createNote(LONG_SQUARE, 31, 0), createNote(SHORT_SQUARE, 14)],
    [createNote(NOISE, 7)],
  ]);
  expect(paths.map(parseBars)).toEqual([[{ x: 10, y: 0, width: 9 }], [{ x: 0, y: ROLL_HEIGHT, width: 9 }]]);
});
