// 4 actors play animation clips from a table. A finished clip starts its `next`; a request with a higher priority
// pre-empts it.
import { array, int, ram, u8 } from "toady2600";

const CLIPS = [
  { first: 0, frames: 2, ticks: 30, next: 0, priority: 0 },
  { first: 2, frames: 4, ticks: 6, next: 1, priority: 1 },
  { first: 6, frames: 3, ticks: 4, next: 0, priority: 2 },
  { first: 9, frames: 2, ticks: 8, next: 4, priority: 3 },
  { first: 11, frames: 1, ticks: 12, next: 0, priority: 3 },
  { first: 12, frames: 4, ticks: 5, next: 0, priority: 4 },
];

export const m = ram({
  request: array(4, int(0, 5)),
  clip: array(4, int(0, 5)),
  frame: array(4, u8),
  timer: array(4, u8),
  spriteFrame: array(4, u8),
});

function startClip(i: number, clip: number): void {
  m.clip[i] = clip;
  m.frame[i] = 0;
  m.timer[i] = CLIPS[clip].ticks;
}

export function run(): void {
  for (let i = 0; i < 4; i++) {
    const clip = CLIPS[m.clip[i]];
    if (CLIPS[m.request[i]].priority > clip.priority) startClip(i, m.request[i]);
    else if (--m.timer[i] === 0) {
      if (++m.frame[i] === clip.frames) startClip(i, clip.next);
      else m.timer[i] = clip.ticks;
    }
    m.spriteFrame[i] = CLIPS[m.clip[i]].first + m.frame[i];
  }
}
