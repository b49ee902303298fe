// Deals eight cards in a random order, by a Fisher-Yates shuffle with an 8-bit congruential generator.
import { array, int, ram, u8 } from "toady2600";

export const m = ram({ seed: u8, cards: array(8, int(0, 7)) });

function getRandomBelow(limit: number): number {
  m.seed = (m.seed * 13 + 7) & 255;
  return (m.seed * limit) >> 8;
}

export function run(): void {
  for (let i = 0; i < 8; i++) m.cards[i] = i;
  for (let i = 7; i > 0; i--) {
    const j = getRandomBelow(i + 1);
    const card = m.cards[i];
    m.cards[i] = m.cards[j];
    m.cards[j] = card;
  }
}
