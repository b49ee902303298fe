/** Renders a sound's notes as bars on a piano roll. */
import type { Note } from "../../../adventure/world/index.ts";
import { VOICES } from "../../../assets/pitch.ts";

export const ROLL_HEIGHT = 32;

const WAVEFORMS = [...VOICES.values()].flat();
/** Noise has no pitch, so it is drawn as a waveform with this period. */
const NOISE_PERIOD = 15;

/**
 * Returns a note's pitch in octaves below the audio clock. It depends on `control` as well as `divider`, because a
 * voice may have waveforms with two different periods.
 */
const getOctavesBelowClock = ({ control, divider }: Note): number =>
  Math.log2((divider + 1) * (WAVEFORMS.find((waveform) => waveform.control === control)?.length ?? NOISE_PERIOD));

/** Returns an SVG path for each of `channels`, with one x unit per frame and the highest note at y = 0. */
export function createPianoRollPaths(channels: readonly (readonly Note[])[]): string[] {
  const octaveOffsets = channels.flatMap((notes) => notes.filter(({ volume }) => volume > 0).map(getOctavesBelowClock));
  const minOffset = Math.min(...octaveOffsets);
  const octaveRange = Math.max(1, Math.max(...octaveOffsets) - minOffset);
  return channels.map((notes) => {
    let frame = 0;
    const bars = notes.map((note) => {
      const y = (((getOctavesBelowClock(note) - minOffset) / octaveRange) * ROLL_HEIGHT).toFixed(1);
      frame += note.frames;
      return note.volume > 0 ? `M${frame - note.frames} ${y}h${note.frames * 0.9}` : "";
    });
    return bars.join("");
  });
}
