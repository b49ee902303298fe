import { getSampleRate, getSamplesPerFrame } from "./atari.ts";
import { AudioBuffer, Config, TiaAudio } from "./core.ts";

const CLOCKS_PER_FRAME = 262 * 228;

/** The values of AUDC, AUDF and AUDV, and their duration. */
interface Note {
  readonly control: number;
  readonly divider: number;
  readonly volume: number;
  readonly frames: number;
}

/** Plays up to two `channels` of notes on the TIA's audio circuit alone, and yields the samples of each frame. */
export function* synthesiseNotes(
  channels: readonly (readonly Note[])[],
): Generator<Float32Array<ArrayBuffer>, void, void> {
  const samples = new Float32Array(getSamplesPerFrame("ntsc"));
  const buffer = new AudioBuffer(samples, getSampleRate("ntsc"));
  const circuit = new TiaAudio(Config.create());
  circuit.setFrameBufferFactory(() => buffer);
  const voices = circuit.getChannels();
  const notesByFrame = channels.map((notes) => notes.flatMap((note) => new Array<Note>(note.frames).fill(note)));

  for (let frame = 0; notesByFrame.some((notes) => frame < notes.length); frame++) {
    for (const [index, notes] of notesByFrame.entries()) {
      voices[index].audc(notes[frame]?.control ?? 0);
      voices[index].audf(notes[frame]?.divider ?? 0);
      voices[index].audv(notes[frame]?.volume ?? 0);
    }
    for (let clock = 0; clock < CLOCKS_PER_FRAME; clock++) circuit.tick();
    yield samples;
  }
}
