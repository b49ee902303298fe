// Finds the living enemy nearest to the hero by Manhattan distance (the first on a tie), and the direction to it.
import { array, int, ram, u8 } from "toady2600";

enum Dir {
  Left,
  Right,
  Up,
  Down,
}
const NO_TARGET = 6;

export const m = ram({
  heroX: int(0, 159),
  heroY: int(0, 175),
  x: array(6, int(0, 159)),
  y: array(6, int(0, 175)),
  health: array(6, u8),
  target: int(0, NO_TARGET),
  facing: int(0, 3),
});

export function run(): void {
  let best = 1000;
  let target = NO_TARGET;
  for (let i = 0; i < 6; i++) {
    if (m.health[i] === 0) continue;
    const distance = Math.abs(m.x[i] - m.heroX) + Math.abs(m.y[i] - m.heroY);
    if (distance < best) {
      best = distance;
      target = i;
    }
  }
  m.target = target;
  if (target === NO_TARGET) return;
  const dx = m.x[target] - m.heroX;
  const dy = m.y[target] - m.heroY;
  if (Math.abs(dx) > Math.abs(dy)) m.facing = dx < 0 ? Dir.Left : Dir.Right;
  else m.facing = dy < 0 ? Dir.Up : Dir.Down;
}
