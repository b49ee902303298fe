/** The sound player: music on both channels, and effects that override the second channel. */

import { createBinding } from "../assets/binding.ts";
import { buildTime, int, pool, ram, u8 } from "../lang/public.ts";
import { audio } from "../vcs/ports.ts";
import type { MusicTables } from "./table-types.ts";

const INDEX_TYPES = { tune: int(0, 0xffff), note: int(0, 0xffff), effect: int(0, 0xffff) };

const musicBinding = createBinding<MusicTables>("music");
export const getMusicTables = buildTime((): MusicTables => musicBinding.getValue());
const hasTunes = buildTime((): boolean => getMusicTables().tunes.size > 0);

/** Replaces the bound tables, and narrows the index types to their lengths. */
export function bindMusicTables(tables: MusicTables): void {
  musicBinding.bind(tables);
  Object.assign(INDEX_TYPES.tune, { hi: tables.parts.length / 2 - 1 });
  Object.assign(INDEX_TYPES.note, { hi: tables.score.length - tables.secondChannelOffset - 1 });
  Object.assign(INDEX_TYPES.effect, { hi: tables.steps.length - 1 });
}

/**
 * Tune 0 and effect 0 are silence. `remainingFrames` counts down to the next note or effect step. `requestedEffect`
 * replaces `effect` in the next frame; it makes each call of `playSound` a single store.
 */
export const sound = ram({
  tune: INDEX_TYPES.tune,
  effect: INDEX_TYPES.effect,
  requestedEffect: INDEX_TYPES.effect,
  remainingFrames: u8,
});
export const voices = pool(2, { note: INDEX_TYPES.note, remainingFrames: u8 });

/** At most one note starts per frame, so the other channel's can be a frame late. A threshold of 1 prevents drift. */
const NOTE_THRESHOLD = 1;
export const MAX_NOTE_FRAMES = 255 - NOTE_THRESHOLD;

const EFFECT_CHANNEL = 1;

/** An effect step stores its duration in the bits above the divider. */
export const DIVIDER_BITS = 5;

const getEffectIndex = buildTime((name: string): number => getMusicTables().getEffectIndex(name));
const hasEffect = buildTime((name: string): boolean => getMusicTables().effects.has(name));
const getTuneIndex = buildTime((name: string): number => getMusicTables().getTuneIndex(name));

export function playSound(name: string): void {
  sound.requestedEffect = getEffectIndex(name);
}

/** Plays the effect `name` if the game defines it, and otherwise does nothing. */
export function playOptionalSound(name: string): void {
  if (hasEffect(name)) playSound(name);
}

/** Does not restart `tune` if it is already playing. */
export function startTune(tune: number): void {
  if (!hasTunes() || tune === sound.tune) return;
  sound.tune = tune;
  for (let channel = 0; channel < voices.length; channel++) {
    voices[channel].note = getMusicTables().parts[2 * tune + channel].start;
    voices[channel].remainingFrames = NOTE_THRESHOLD + 1;
  }
}

/** Plays the tune `name` until another starts. An adventure starts the area's tune in each room. */
export const playTune = (name: string): void => startTune(getTuneIndex(name));

export const stopTune = (): void => startTune(0);

/** AUDV ignores the high nibble of `tone`, and AUDF the bits above the divider. */
function setChannel(channel: number, tone: number, pitch: number): void {
  audio[channel].divider = pitch;
  audio[channel].volume = tone;
  audio[channel].control = tone >> 4;
}

function playNote(channel: number): void {
  const { score, secondChannelOffset, notes, firstNonFinalNote, parts } = getMusicTables();
  const voice = voices[channel];
  const note = channel === 0 ? score[voice.note] : score[voice.note + secondChannelOffset];
  voice.remainingFrames += notes[note].frames;
  if (channel !== EFFECT_CHANNEL || sound.effect === 0) setChannel(channel, notes[note].tone, notes[note].divider);
  if (note < firstNonFinalNote) voice.note = parts[2 * sound.tune + channel].loopStart;
  else if (voice.note < score.length - secondChannelOffset - 1) voice.note++;
}

function playEffectStep(step: number): void {
  const { steps } = getMusicTables();
  const { tone, pitch } = steps[step];
  setChannel(EFFECT_CHANNEL, tone, pitch);
  sound.remainingFrames = pitch >> DIVIDER_BITS;
  sound.requestedEffect = 0;
  sound.effect = tone === 0 || step === steps.length - 1 ? 0 : step + 1;
}

function advanceMusic(): void {
  if (voices[0].remainingFrames !== 0) voices[0].remainingFrames--;
  if (voices[1].remainingFrames !== 0) voices[1].remainingFrames--;
  const channel = voices[1].remainingFrames < voices[0].remainingFrames ? 1 : 0;
  if (voices[channel].remainingFrames <= NOTE_THRESHOLD) playNote(channel);
}

export function advanceSound(): void {
  if (hasTunes()) advanceMusic();
  let step = sound.requestedEffect;
  if (step === 0) {
    if (sound.remainingFrames !== 0) {
      sound.remainingFrames--;
      return;
    }
    step = sound.effect;
    if (step === 0) return;
  }
  playEffectStep(step);
}
