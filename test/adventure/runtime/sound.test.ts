import { playSound } from "toady2600";
import { expect, test } from "vitest";
import { state } from "../../../src/adventure/program.ts";
import { getWorld } from "../../../src/adventure/schema/tables.ts";
import { startInRoom } from "./support.ts";

const formatTone = ({ control, divider, volume }) => (volume === 0 ? "rest" : `${control} ${divider} ${volume}`);
const decodeRegisters = ({ control, divider, volume }) => ({ control, divider: divider & 31, volume: volume & 15 });
const expandToFrames = (notes) => notes.flatMap((note) => new Array(note.frames).fill(formatTone(note)));
const getExpectedChannels = (sounds, name: string) =>
  sounds.find((sound) => sound.name === name).channels.map(expandToFrames);

function recordAudio(play, frames: number) {
  const recorded = [[], []];
  for (let frame = 0; frame < frames; frame++) {
    play.step();
    for (const channel of [0, 1]) recorded[channel].push(formatTone(decodeRegisters(state.audio[channel])));
  }
  return recorded;
}

test("a tune loops as written on both channels, the second a frame behind the first, and never drifts", () => {
  const play = startInRoom("hall", 56, 40);
  const [first, second] = getExpectedChannels(getWorld().tunes, "march");
  const recorded = recordAudio(play, 50 * first.length + 1);
  expect(recorded[0].slice(0, -1)).toEqual(new Array(50).fill(first).flat());
  expect(recorded[1].slice(1)).toEqual(new Array(50).fill(second).flat());
});

test("an effect overrides the second channel, and the tune then resumes on it", () => {
  const play = startInRoom("hall", 56, 40);
  const [first, second] = getExpectedChannels(getWorld().tunes, "march");
  const [effect] = getExpectedChannels(getWorld().effects, "death");
  playSound("death");
  const recorded = recordAudio(play, 3 * first.length + 1);
  expect(recorded[0].slice(0, first.length)).toEqual(first);
  expect(recorded[1].slice(0, effect.length + 1)).toEqual([...effect, "rest"]);
  expect(recorded[1].slice(-second.length)).toEqual(second);
});

test("an area without music is silent", () => {
  const play = startInRoom("hall", 56, 40);
  play.step(10);
  play.goTo("cellar", { x: 56, y: 16 });
  play.step(2);
  expect(new Set(recordAudio(play, 600).flat())).toEqual(new Set(["rest"]));
});
