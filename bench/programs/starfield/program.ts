// Scrolls eight stars in four layers of parallax. A star that leaves the screen returns on a random line.
import { array, int, ram, u8 } from "toady2600";

export const m = ram({
  x: array(8, int(0, 160 * 64 - 1)),
  y: array(8, int(0, 127)),
  pixel: array(8, int(0, 159)),
  speed: int(0, 31),
  seed: u8,
});

const WIDTH = 160 * 64;

export function run(): void {
  for (let i = 0; i < 8; i++) {
    let x = m.x[i] - (m.speed << (i & 3));
    if (x < 0) {
      x += WIDTH;
      m.seed = m.seed & 1 ? (m.seed >> 1) ^ 0xb8 : m.seed >> 1;
      m.y[i] = m.seed & 127;
    }
    m.x[i] = x;
    m.pixel[i] = x >> 6;
  }
}
