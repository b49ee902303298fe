/** The pitches that the TIA can play. Its audio clock is divided by 1 to 32, and then by the waveform's period. */

/** Two ticks per scanline on an NTSC console. PAL60 is uniformly 16 cents lower, so its intervals are the same. */
const AUDIO_CLOCK_HZ = 3_579_545 / 114;

/** A note whose pitch error exceeds this number of cents produces a warning. */
export const TOLERANCE_CENTS = 25;

interface Waveform {
  /** The AUDC register value. */
  readonly control: number;
  /** The period in audio clock ticks. Undefined for noise, which has no pitch. */
  readonly length?: number;
}

/** The waveforms of each voice. An explicit divider such as `@12` uses the first one. */
export const VOICES: ReadonlyMap<string, readonly Waveform[]> = new Map<string, Waveform[]>([
  [
    "square",
    [
      { control: 4, length: 2 },
      { control: 12, length: 6 },
    ],
  ],
  [
    "bass",
    [
      { control: 6, length: 31 },
      { control: 12, length: 6 },
    ],
  ],
  ["buzz", [{ control: 1, length: 15 }]],
  ["reed", [{ control: 7, length: 31 }]],
  ["noise", [{ control: 8 }]],
  ["rumble", [{ control: 3 }]],
]);

const NOTE_NAMES: readonly string[] = ["c", "c#", "d", "d#", "e", "f", "f#", "g", "g#", "a", "a#", "b"];
const A4 = 57;

/** Parses a note name such as `f#4`, and returns the number of semitones above c0. */
export function parseSemitone(text: string): number | undefined {
  const [, letter, accidental, octave] = /^([a-g])([#b]?)(\d)$/.exec(text) ?? [];
  if (!letter) return undefined;
  return Number(octave) * 12 + NOTE_NAMES.indexOf(letter) + Number(accidental === "#") - Number(accidental === "b");
}

export interface Tuning {
  readonly control: number;
  readonly divider: number;
  /** The pitch error; positive if sharp. */
  readonly cents: number;
}

/** Returns the register values whose pitch is nearest to `semitone`, or undefined if `waveforms` are unpitched. */
export function findNearestTuning(waveforms: readonly Waveform[], semitone: number): Tuning | undefined {
  const hertz = 440 * 2 ** ((semitone - A4) / 12);
  let best: Tuning | undefined;
  for (const { control, length } of waveforms) {
    for (let divider = 0; length && divider < 32; divider++) {
      const cents = Math.round(1200 * Math.log2(AUDIO_CLOCK_HZ / length / (divider + 1) / hertz));
      if (!best || Math.abs(cents) < Math.abs(best.cents)) best = { control, divider, cents };
    }
  }
  return best;
}

/** Returns the notes that `waveforms` play within `TOLERANCE_CENTS`, sorted by distance from `semitone`. */
export const listNotesInTune = (waveforms: readonly Waveform[], semitone = 0): string[] =>
  Array.from({ length: 108 }, (_, note) => note)
    .filter((note) => Math.abs(findNearestTuning(waveforms, note)?.cents ?? Infinity) <= TOLERANCE_CENTS)
    .sort((a, b) => Math.abs(a - semitone) - Math.abs(b - semitone))
    .map((note) => `${NOTE_NAMES[note % 12]}${Math.floor(note / 12)}`);
