// Rolls a drop from a weighted table with a 16-bit xorshift generator, and then its amount with dice.
import { int, ram, u8, u16 } from "toady2600";

export const m = ram({ seed: u16, luck: int(0, 31), item: int(0, 5), amount: u8 });

const WEIGHTS = [100, 60, 45, 30, 15, 6];
const DICE_COUNTS = [0, 3, 2, 1, 1, 1];

function getRandomByte(): number {
  let seed = m.seed;
  seed ^= (seed << 7) & 0xffff;
  seed ^= seed >> 9;
  seed ^= (seed << 8) & 0xffff;
  m.seed = seed;
  return seed & 255;
}

export function run(): void {
  let roll = Math.min(getRandomByte() + m.luck, 255);
  let item = 0;
  while (item < 5 && roll >= WEIGHTS[item]) roll -= WEIGHTS[item++];
  m.item = item;
  let amount = 0;
  for (let die = 0; die < DICE_COUNTS[item]; die++) amount += (getRandomByte() % 6) + 1;
  m.amount = amount;
}
