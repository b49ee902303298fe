// One tick of 3 bouncing balls in 8.8 fixed point. A bounce keeps three quarters of the speed.
import { array, int, ram } from "toady2600";

const FLOOR = 160 * 256;
const GRAVITY = 24;
const TOP_SPEED = 1024;

export const m = ram({
  y: array(3, int(0, FLOOR)),
  speed: array(3, int(-TOP_SPEED, TOP_SPEED)),
  line: array(3, int(0, 160)),
});

export function run(): void {
  for (let i = 0; i < 3; i++) {
    let speed = Math.min(m.speed[i] + GRAVITY, TOP_SPEED);
    let y = m.y[i] + speed;
    if (y < 0) {
      y = 0;
      speed = 0;
    } else if (y > FLOOR) {
      y = FLOOR;
      speed = (speed >> 2) - speed;
    }
    m.y[i] = y;
    m.speed[i] = speed;
    m.line[i] = y >> 8;
  }
}
