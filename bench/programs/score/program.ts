// Adds `points` to a score that saturates at 9999, updates `best`, and splits the score into four decimal digits.
import { array, int, ram, u8 } from "toady2600";

export const m = ram({ score: int(0, 9999), best: int(0, 9999), points: u8, digits: array(4, int(0, 9)) });

export function run(): void {
  m.score = Math.min(m.score + m.points, 9999);
  if (m.score > m.best) m.best = m.score;
  let remaining = m.score;
  for (let i = 3; i >= 0; i--) {
    m.digits[i] = remaining % 10;
    remaining = Math.floor(remaining / 10);
  }
}
