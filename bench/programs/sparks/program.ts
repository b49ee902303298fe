// One tick of six sparks that fall and fade. An emitter restarts the first one that has expired.
import { array, int, ram, u8 } from "toady2600";

export const m = ram({
  x: array(6, u8),
  y: array(6, u8),
  dx: array(6, int(-4, 3)),
  dy: array(6, int(-16, 15)),
  life: array(6, int(0, 31)),
  colour: array(6, u8),
  emitterX: u8,
  emitterY: u8,
  noise: u8,
});

export function run(): void {
  let hasEmitted = false;
  for (let i = 0; i < 6; i++) {
    if (m.life[i] > 0) {
      m.life[i]--;
      m.x[i] = (m.x[i] + m.dx[i]) & 255;
      m.y[i] = (m.y[i] + (m.dy[i] >> 2)) & 255;
      if (m.dy[i] < 15) m.dy[i]++;
      m.colour[i] = 0x20 | (m.life[i] >> 1);
    } else if (!hasEmitted) {
      hasEmitted = true;
      m.x[i] = m.emitterX;
      m.y[i] = m.emitterY;
      m.dx[i] = (m.noise & 7) - 4;
      m.dy[i] = -16;
      m.life[i] = 16 + (m.noise >> 4);
    }
  }
}
