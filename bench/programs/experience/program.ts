// Shares experience among three heroes, who gain levels and health at 16-bit thresholds.
import { array, flag, int, ram } from "toady2600";

export const m = ram({
  reward: int(0, 2000),
  experience: array(3, int(0, 9999)),
  level: array(3, int(0, 7)),
  health: array(3, int(0, 999)),
  isAlive: array(3, flag),
});

const THRESHOLDS = [100, 250, 600, 1200, 2400, 4500, 8000];

export function run(): void {
  for (let i = 0; i < 3; i++) {
    const share = m.isAlive[i] ? m.reward : m.reward >> 2;
    const experience = Math.min(m.experience[i] + share, 9999);
    m.experience[i] = experience;
    while (m.level[i] < 7 && experience >= THRESHOLDS[m.level[i]]) {
      m.level[i]++;
      m.health[i] = Math.min(m.health[i] + m.level[i] * 12, 999);
    }
  }
}
