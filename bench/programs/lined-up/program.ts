// Tests whether `enemyX` is within 5 pixels of `heroX`. The distance does not wrap: 0 and 255 are 255 apart.
import { ram, u8 } from "toady2600";

export const m = ram({ enemyX: u8, heroX: u8, linedUp: u8 });

export function run(): void {
  m.linedUp = Math.abs(m.enemyX - m.heroX) <= 5 ? 1 : 0;
}
