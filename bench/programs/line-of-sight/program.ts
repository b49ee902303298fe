// Walks a Bresenham line across a bitmap of 8 by 8 cells, until it reaches its target or a wall.
import { array, flag, int, ram, u8 } from "toady2600";

export const m = ram({
  walls: array(8, u8),
  fromX: int(0, 7),
  fromY: int(0, 7),
  toX: int(0, 7),
  toY: int(0, 7),
  isVisible: flag,
});

export function run(): void {
  let x = m.fromX;
  let y = m.fromY;
  const dx = Math.abs(m.toX - x);
  const dy = Math.abs(m.toY - y);
  const stepX = x < m.toX ? 1 : -1;
  const stepY = y < m.toY ? 1 : -1;
  let error = dx - dy;
  m.isVisible = false;
  for (let remaining = Math.max(dx, dy); remaining > 0; remaining--) {
    const doubled = error * 2;
    if (doubled > -dy) {
      error -= dy;
      x += stepX;
    }
    if (doubled < dx) {
      error += dx;
      y += stepY;
    }
    if (m.walls[y] & (128 >> x)) return;
  }
  m.isVisible = true;
}
