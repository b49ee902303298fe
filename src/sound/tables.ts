/** Music tables: one byte per note of a tune, and two bytes per step of an effect. */

import { createNameResolver, InternTable } from "../assets/intern-table.ts";
import type { Assets, Note } from "../assets/model.ts";
import { DIVIDER_BITS, MAX_NOTE_FRAMES } from "./player.ts";
import type { ChannelPart, EffectStep, MusicTables } from "./table-types.ts";

const REST: Note = { control: 0, divider: 0, volume: 0, frames: MAX_NOTE_FRAMES };
const SILENCE: ChannelPart = { start: 0, loopStart: 0 };
const END_STEP: EffectStep = { tone: 0, pitch: 0 };
const MAX_STEP_FRAMES = 256 >> DIVIDER_BITS;

const packTone = ({ control, volume }: Note): number => (control << 4) | volume;

function createEffectSteps(note: Note): EffectStep[] {
  const { divider, volume, frames } = note;
  // A rest needs a non-zero control value to distinguish it from `END_STEP`.
  const tone = packTone(volume === 0 ? { ...note, control: 1 } : note);
  return Array.from({ length: Math.ceil(frames / MAX_STEP_FRAMES) }, (_, index) => {
    const length = Math.min(frames - index * MAX_STEP_FRAMES, MAX_STEP_FRAMES);
    return { tone, pitch: ((length - 1) << DIVIDER_BITS) | divider };
  });
}

const splitLongNote = (note: Note): Note[] =>
  note.frames > MAX_NOTE_FRAMES
    ? [note.frames >> 1, (note.frames + 1) >> 1].map((frames) => ({ ...note, frames }))
    : [note];

export function createMusicTables(assets: Pick<Assets, "tunes" | "effects">): MusicTables {
  const splitTunes = assets.tunes.map((tune) => ({
    ...tune,
    channels: tune.channels.map((part) => part.flatMap(splitLongNote)),
  }));
  const finalNotes = new InternTable(
    REST,
    ...splitTunes.flatMap(({ channels }) => channels.flatMap((part) => part.slice(-1))),
  );
  const nonFinalNotes = new InternTable<Note>();
  const firstNonFinalNote = finalNotes.entries.length;
  const [firstScore, secondScore] = [[0], [0]];
  const appendPart = (score: number[], notes: readonly Note[] | undefined, loops: boolean): ChannelPart => {
    if (!notes) return SILENCE;
    const start = score.length;
    score.push(
      ...notes.map((note, index) =>
        index === notes.length - 1 ? finalNotes.add(note) : firstNonFinalNote + nonFinalNotes.add(note),
      ),
    );
    return { start, loopStart: loops ? start : SILENCE.start };
  };
  const parts = splitTunes.flatMap(({ channels, loops }) => [
    appendPart(firstScore, channels[0], loops),
    appendPart(secondScore, channels[1], loops),
  ]);
  // Both channels then have the same range of positions, that of the longer one.
  const secondChannelOffset = Math.min(firstScore.length, secondScore.length);
  const tunes = new Map(assets.tunes.map(({ name }, index) => [name, index + 1]));

  const steps = [END_STEP];
  const effects = new Map<string, number>();
  for (const { name, channels } of assets.effects) {
    effects.set(name, steps.length);
    steps.push(...channels[0].flatMap(createEffectSteps), END_STEP);
  }
  return {
    ...{ firstNonFinalNote, steps, tunes, effects },
    score: [...firstScore, ...secondScore],
    secondChannelOffset,
    notes: [...finalNotes.entries, ...nonFinalNotes.entries].map((note) => ({ ...note, tone: packTone(note) })),
    titleTune: tunes.get("title") ?? 0,
    victoryTune: tunes.get("victory") ?? 0,
    parts: [SILENCE, SILENCE, ...parts].map(({ start, loopStart }, index) => {
      const firstPosition = index % 2 === 0 ? 0 : firstScore.length - secondChannelOffset;
      return { start: firstPosition + start, loopStart: firstPosition + loopStart };
    }),
    getTuneIndex: createNameResolver("tune in music/", [...tunes]),
    getEffectIndex: createNameResolver("effect in music/", [...effects]),
  };
}
