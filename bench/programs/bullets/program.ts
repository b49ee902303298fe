// Tests three bullets against five enemies. A hit removes the bullet and damages the enemy.
import { array, flag, int, ram, u8 } from "toady2600";

export const m = ram({
  bulletX: array(3, int(0, 159)),
  bulletY: array(3, int(0, 191)),
  isFlying: array(3, flag),
  enemyX: array(5, int(0, 151)),
  enemyY: array(5, int(0, 179)),
  health: array(5, int(0, 9)),
  killCount: u8,
});

function isHit(bullet: number, enemy: number): boolean {
  const x = m.bulletX[bullet];
  const y = m.bulletY[bullet];
  return x >= m.enemyX[enemy] && x < m.enemyX[enemy] + 8 && y >= m.enemyY[enemy] && y < m.enemyY[enemy] + 12;
}

export function run(): void {
  for (let bullet = 0; bullet < 3; bullet++) {
    if (!m.isFlying[bullet]) continue;
    for (let enemy = 0; enemy < 5; enemy++) {
      if (m.health[enemy] > 0 && isHit(bullet, enemy)) {
        m.isFlying[bullet] = false;
        m.health[enemy]--;
        if (m.health[enemy] === 0) m.killCount = (m.killCount + 1) & 255;
        break;
      }
    }
  }
}
