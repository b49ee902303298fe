// 4 projectiles home on a target. Speed changes by 1 per tick on each axis, up to 12; position changes by speed / 4.
import { array, int, ram } from "toady2600";

const MAX_SPEED = 12;

export const m = ram({
  targetX: int(0, 159),
  targetY: int(0, 175),
  x: array(4, int(0, 159)),
  y: array(4, int(0, 175)),
  speedX: array(4, int(-MAX_SPEED, MAX_SPEED)),
  speedY: array(4, int(-MAX_SPEED, MAX_SPEED)),
});

const clampValue = (value: number, lo: number, hi: number): number => Math.max(lo, Math.min(hi, value));

export function run(): void {
  for (let i = 0; i < 4; i++) {
    m.speedX[i] = clampValue(m.speedX[i] + Math.sign(m.targetX - m.x[i]), -MAX_SPEED, MAX_SPEED);
    m.speedY[i] = clampValue(m.speedY[i] + Math.sign(m.targetY - m.y[i]), -MAX_SPEED, MAX_SPEED);
    m.x[i] = clampValue(m.x[i] + (m.speedX[i] >> 2), 0, 159);
    m.y[i] = clampValue(m.y[i] + (m.speedY[i] >> 2), 0, 175);
  }
}
