/** Keeps the tempo of music and effects, whose durations are in sixtieths of a second, at any frame rate. */

import { createBinding } from "../assets/binding.ts";
import { buildTime, int, ram } from "../lang/public.ts";
import { TV_STANDARDS, type TvStandard } from "../vcs/tv.ts";
import { advanceSound } from "./player.ts";

/** At 50 frames per second, every fifth frame has two sound ticks. */
const FRAMES_PER_EXTRA_TICK = 5;

const tempo = ram({ framesUntilExtraTick: int(0, FRAMES_PER_EXTRA_TICK - 1) });

const tvBinding = createBinding<TvStandard>("television standard");
export const bindTvStandard = tvBinding.bind;
bindTvStandard(TV_STANDARDS.ntsc);

const needsExtraTicks = buildTime((): boolean => tvBinding.getValue().frameRate === 50);

/** Advances the sound player by one frame's duration. */
export function updateSound(): void {
  if (!needsExtraTicks()) {
    advanceSound();
    return;
  }
  const hasExtraTick = tempo.framesUntilExtraTick === 0;
  tempo.framesUntilExtraTick = hasExtraTick ? FRAMES_PER_EXTRA_TICK - 1 : tempo.framesUntilExtraTick - 1;
  for (let tickCount = hasExtraTick ? 2 : 1; tickCount > 0; tickCount--) advanceSound();
}
