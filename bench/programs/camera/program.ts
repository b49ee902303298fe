// A camera eases toward the hero in a wide level, and four objects get their screen positions or are culled.
import { array, int, ram, u8 } from "toady2600";

export const m = ram({
  heroX: int(0, 4095),
  cameraX: int(0, 3936),
  objectX: array(4, int(0, 4095)),
  screenX: array(4, u8),
  column: u8,
});

const HIDDEN = 255;

export function run(): void {
  const target = Math.min(Math.max(m.heroX - 80, 0), 3936);
  const camera = m.cameraX + ((target - m.cameraX) >> 3);
  m.cameraX = camera;
  m.column = camera >> 4;
  for (let i = 0; i < 4; i++) {
    const x = m.objectX[i] - camera;
    m.screenX[i] = x >= 0 && x < 160 ? x : HIDDEN;
  }
}
