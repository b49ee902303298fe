// Damages the enemies inside a circular blast, by their squared distance from its centre.
import { array, int, ram } from "toady2600";

export const m = ram({
  blastX: int(0, 159),
  blastY: int(0, 159),
  x: array(6, int(0, 159)),
  y: array(6, int(0, 159)),
  health: array(6, int(0, 99)),
  hitCount: int(0, 6),
});

const RADIUS = 24;

export function run(): void {
  let hitCount = 0;
  for (let i = 0; i < 6; i++) {
    const dx = Math.abs(m.x[i] - m.blastX);
    if (dx >= RADIUS) continue;
    const dy = Math.abs(m.y[i] - m.blastY);
    if (dy >= RADIUS) continue;
    const squaredDistance = dx * dx + dy * dy;
    if (squaredDistance >= RADIUS * RADIUS) continue;
    const damage = 20 - (squaredDistance >> 5);
    m.health[i] = m.health[i] > damage ? m.health[i] - damage : 0;
    hitCount++;
  }
  m.hitCount = hitCount;
}
