// One tick of two balls that rebound from the walls and from a paddle, whose hit position sets the angle.
import { array, int, ram, u8 } from "toady2600";

export const m = ram({
  x: array(2, int(0, 159)),
  y: array(2, int(0, 191)),
  dx: array(2, int(-3, 3)),
  dy: array(2, int(-2, 2)),
  paddleX: int(0, 127),
  missCount: u8,
});

const ANGLES = [-3, -2, -1, -1, 1, 1, 2, 3];

export function run(): void {
  for (let i = 0; i < 2; i++) {
    const x = m.x[i] + m.dx[i];
    if (x < 4 || x > 155) m.dx[i] = -m.dx[i];
    else m.x[i] = x;
    const y = m.y[i] + m.dy[i];
    if (y < 8) m.dy[i] = 2;
    else if (y < 180) m.y[i] = y;
    else {
      const offset = m.x[i] - m.paddleX;
      if (offset >= 0 && offset < 32) {
        m.dx[i] = ANGLES[offset >> 2];
        m.dy[i] = -2;
      } else {
        m.y[i] = 20;
        m.missCount = (m.missCount + 1) & 255;
      }
    }
  }
}
