// Counts down the timers of a set of eight status effects, and applies those that remain to health and speed.
import { array, int, ram, u8 } from "toady2600";

export const m = ram({
  effects: u8,
  timers: array(8, u8),
  immunities: u8,
  health: int(0, 200),
  speed: int(0, 8),
  frame: u8,
});

const [POISON, BURN, REGENERATE, SLOW, HASTE, FROZEN] = [1, 2, 4, 8, 16, 32];

export function run(): void {
  let effects = m.effects & ~m.immunities;
  for (let i = 0; i < 8; i++) {
    if (!(effects & (1 << i))) continue;
    if (m.timers[i] === 0) effects &= ~(1 << i);
    else m.timers[i]--;
  }
  m.effects = effects;
  if ((m.frame & 3) === 0) {
    let change = 0;
    if (effects & POISON) change -= 1;
    if (effects & BURN) change -= 3;
    if (effects & REGENERATE) change += 2;
    m.health = Math.max(0, Math.min(200, m.health + change));
  }
  let speed = 4;
  if (effects & SLOW) speed >>= 1;
  if (effects & HASTE) speed <<= 1;
  m.speed = effects & FROZEN ? 0 : speed;
}
